"""Where a cradle's pivots and balls are. The origin is the centre of the first ball as it hangs."""

import numpy as np
from numpy.typing import NDArray

from cradle_sym.generated import pendulum
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.rest import Row

Array = NDArray[np.float64]


def pivots(cradle: Cradle) -> Array:
    """x and y of each pivot, shape (balls, 2)."""
    spacing = Row(cradle).horizontal_distances(np.zeros(cradle.balls))
    return np.column_stack((np.append(0.0, np.cumsum(spacing)), cradle._each("length")))


def centres(cradle: Cradle, angles: Array) -> Array:
    """x and y of each ball on its arc, for angles of shape (..., balls)."""
    x, y = pendulum.centre(angles, cradle._each("length"))
    return np.stack((pivots(cradle)[:, 0] + x, y), axis=-1)

"""Where a cradle's pivots and balls are. The origin is the centre of the first ball as it hangs."""

import numpy as np

from cradle_sym.models.cradle.formulas import pendulum
from cradle_sym.models.cradle.parameters import Pendulums
from cradle_sym.models.cradle.rest import Row
from cradle_sym.quantities import Array
from cradle_sym.shapes import Balls, Lines, Shape

OVERHANG = 1.5  # of the beam at each end, in radii


def pivots(cradle: Pendulums) -> Array:
    """x and y of each pivot, shape (balls, 2)."""
    spacing = Row(cradle).horizontal_distances(np.zeros(cradle.balls))
    return np.column_stack((np.append(0.0, np.cumsum(spacing)), cradle.each("length")))


def shapes(cradle: Pendulums, angles: Array) -> list[Shape]:
    """A beam through the highest pivot, a post down to each other, the strings and the balls."""
    hung, radius = pivots(cradle), cradle.each("radius")
    x, y = pendulum.of(cradle).centre(theta=angles)
    centres = np.stack((hung[:, 0] + x, y), axis=-1)
    tops = np.column_stack((hung[:, 0], np.full(len(hung), hung[:, 1].max())))
    left, right = tops[:1] - (OVERHANG * radius[0], 0), tops[-1:] + (OVERHANG * radius[-1], 0)

    def still(places: Array) -> Array:
        return np.broadcast_to(places, (len(angles), *places.shape))

    return [
        Lines(still(left), still(right), "beam"),
        Lines(still(hung), still(tops), "post"),
        Lines(still(hung), centres, "string"),
        Balls(centres, radius, np.abs(angles[0]) > np.abs(angles[0]).max() / 2),
    ]

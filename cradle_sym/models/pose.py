"""A rigid body's place and turn in space, as several models have them first in their state.

In q they are x, y, z and a quaternion; in v, the velocity and the spin in the body's own axes.
"""

from operator import attrgetter

import numpy as np

from cradle_sym.formulas.calls import Formulas
from cradle_sym.model import Coordinate, leading_index
from cradle_sym.quantities import Array, Label

QUATERNION, SPIN = slice(3, 7), slice(3, 6)

rigid = Formulas(
    "rigid_motion",
    {name: f"{name}x {name}y {name}z" for name in "rvwFn"}
    | {"q": "qw qx qy qz", "c": "x y z", "tau": "tx ty tz", "moments": "I1 I2 I3"},
    {"m": attrgetter("mass"), "g": attrgetter("gravity")},
)


def place(prefix: str = "") -> list[Coordinate]:
    return [Coordinate(prefix + axis, "m", Label(f"{prefix}v{axis}", "m/s")) for axis in "xyz"]


COORDINATES = (*place(), *(Coordinate(f"q{part}") for part in "wxyz"))
VELOCITIES = (
    *(one.rate for one in place() if one.rate),
    *(Label(f"omega_{axis}", "rad/s") for axis in "xyz"),
)


def rates(q: Array, v: Array) -> Array:
    """Of the coordinates, row by row. Any after the quaternion have theirs in v."""
    turning = rigid.quaternion_rate(q=q.T[QUATERNION], w=v.T[SPIN])
    return np.column_stack((v[:, : SPIN.start], *turning, v[:, SPIN.stop :]))


def leading_coordinate(q: Array, size: float) -> int:
    """That which ranges widest, with lengths measured against the body's size."""
    scale = np.full(q.shape[1], 2 * size)
    scale[QUATERNION] = 1
    reach = np.ptp(q, axis=0) / scale
    return leading_index(reach, reach)


def turns(q: Array) -> Array:
    """For each row, the matrix from the body's axes to the world's."""
    axes = (np.column_stack(rigid.to_world(q=q.T[QUATERNION], c=axis)) for axis in np.eye(3))
    return np.stack(list(axes), axis=-1)


def normalise(q: Array) -> None:
    """Scale the quaternions of some rows to 1, where they are off by more than rounding."""
    norm = np.linalg.norm(q[:, QUATERNION], axis=1, keepdims=True)
    q[:, QUATERNION] /= np.where(abs(norm - 1) > 4 * np.finfo(float).eps, norm, 1.0)

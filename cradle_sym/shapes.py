"""A model's geometry as data, in metres, for any renderer to draw.

An array of places has a row for each frame. Its last axis is x, y in a plane, or x, y, z in space.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.quantities import Array


class Balls(NamedTuple):
    centres: Array  # (frames, balls, axes)
    radii: Array
    marked: NDArray[np.bool_]  # those that the eye should follow


class Lines(NamedTuple):
    """A beam and its posts stand still, and the view is centred on the beam."""

    starts: Array  # (frames, lines, axes)
    ends: Array
    role: Literal["string", "rod", "beam", "post"]


class Marker(NamedTuple):
    """A named point of no size, which leaves a trail."""

    name: str
    path: Array  # (frames, axes)


class Wall(NamedTuple):
    """The line normal · (x, y) = level, with a level for each frame. The normal points inward."""

    normal: Array
    level: Array
    point: str  # the marker that it stops

    @property
    def along(self) -> Array:
        return np.array([self.normal[1], -self.normal[0]])


class Polyhedron(NamedTuple):
    """Convex, and about the origin."""

    corners: Array
    faces: list[Array]  # each a ring of corners
    normals: Array  # outward


class Solid(NamedTuple):
    """A polyhedron that moves. Its pivot and its points are in its own axes."""

    outline: Polyhedron
    centres: Array  # (frames, 3)
    turns: Array  # (frames, 3, 3), from its own axes to the world's
    pivot: Array = np.zeros((0, 3))  # one row, or none
    points: Array = np.zeros((0, 3))  # where it can touch the floor
    shows_axes: bool = True


class Floor(NamedTuple):
    """The plane normal · (x, y, z) = offset."""

    normal: Array
    offset: float


class Crowd(NamedTuple):
    """Many solids, each a polyhedron or a sphere's radius. Those that move come first."""

    outlines: list[Polyhedron | float]
    poses: Array  # (frames, solids, 7): the centre, and the quaternion w, x, y, z
    moving: int


Shape = Balls | Lines | Marker | Wall | Solid | Floor | Crowd

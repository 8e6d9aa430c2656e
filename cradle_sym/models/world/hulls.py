"""A convex hull's faces, volume, centre and inertia."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.checks import is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.models.polyhedra import hull_of
from cradle_sym.models.rigid_checks import Vector, vector
from cradle_sym.models.world.formulas import solids
from cradle_sym.quantities import Array
from cradle_sym.shapes import Polyhedron

MOST_POINTS = 2_000
FLAT = 1e-5  # the least extent over the greatest
ROUNDED = 1e-13


class Polytope(NamedTuple):
    outline: Polyhedron  # about the centre of mass
    centre: Vector
    volume: float
    gyration: Array  # the inertia of a unit mass


def checked_points(name: str, value: Any) -> tuple[Vector, ...]:
    rows = list(value) if is_list(value) else [value]
    if not all(map(is_list, rows)):
        raise InputError(f"{name} is {shown(value)}, but must be a list of points [x, y, z].")
    if not 4 <= len(rows) <= MOST_POINTS:
        flat = " Fewer are flat." * (len(rows) < 4)
        raise InputError(f"{name} has {len(rows):,} points, but needs 4 to {MOST_POINTS:,}.{flat}")
    points = tuple(vector(f"{name} (point {i})", row) for i, row in enumerate(rows, 1))
    extents = np.linalg.svd(points - np.mean(points, axis=0), compute_uv=False)
    if not extents[2] > FLAT * extents[0]:
        raise InputError(
            f"{name} lie in one plane, so the hull is flat. Give it a thickness, or use a thin Box."
        )
    if not 1e-9 < extents[0] < 1e10:
        raise InputError(f"{name} span about {extents[0]:.1g} m, but must span 1e-9 to 1e9 m.")
    return points


@lru_cache(maxsize=64)
def polytope_of(points: tuple[Vector, ...]) -> Polytope:
    from scipy.spatial import ConvexHull

    middle = np.mean(points, axis=0)
    hull = ConvexHull(points - middle)
    triangles = hull.points[hull.simplices]  # each with the middle makes a tetrahedron
    volumes = abs(np.linalg.det(triangles)) / 6
    volume = volumes.sum()
    centre = volumes @ triangles.sum(axis=1) / (4 * volume)
    by_axis = triangles.transpose(2, 1, 0)
    second = [[solids.second_moment(V=volumes, a=a, b=b).sum() for a in by_axis] for b in by_axis]
    spread = np.array(second) / volume - np.outer(centre, centre)
    spread[abs(spread) < ROUNDED * spread.max()] = 0
    gyration = np.trace(spread) * np.eye(3) - (spread + spread.T) / 2
    outline = hull_of(hull.points[hull.vertices] - centre)
    return Polytope(outline, tuple((middle + centre).tolist()), float(volume), gyration)

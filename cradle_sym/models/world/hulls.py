"""A convex hull's faces, volume, centre and inertia."""

from functools import lru_cache
from itertools import product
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
CREASE = 1e-9  # radians: triangles that are less bent make one face


class Polytope(NamedTuple):
    outline: Polyhedron  # about the centre of mass
    edges: Array  # one end, the way to the other, and the normals of the two faces
    centre: Vector
    volume: float
    gyration: Array  # the inertia of a unit mass


def _cube() -> Polytope:
    """A box is this one stretched. It is written out, since SciPy is slow to import."""
    axes, signs = np.eye(3), list(product((-1.0, 1.0), repeat=2))
    normals, faces, edges = [], [], []
    for x, y, z in (np.roll(axes, k, axis=0) for k in range(3)):
        normals += [x, -x]
        faces += [side + np.array([y + z, z - y, -y - z, y - z]) for side in (x, -x)]
        edges += [np.hstack((s * y + t * z - x, 2 * x, s * y, t * z)) for s, t in signs]
    outline = Polyhedron(np.vstack(faces[:2]), faces, np.array(normals))
    return Polytope(outline, np.array(edges), (0.0, 0.0, 0.0), 8.0, 2 / 3 * axes)


CUBE = _cube()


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
    edges = _edges(hull, centre)
    return Polytope(outline, edges, tuple((middle + centre).tolist()), float(volume), gyration)


def _edges(hull: Any, centre: Array) -> Array:
    """A triangle's k-th neighbour lies opposite its k-th corner."""
    own, k = np.nonzero(hull.neighbors > np.arange(len(hull.neighbors))[:, np.newaxis])
    start, end = (hull.points[hull.simplices[own, (k + step) % 3]] for step in (1, 2))
    left, right = hull.equations[own, :3], hull.equations[hull.neighbors[own, k], :3]
    edges = np.hstack((start - centre, end - start, left, right))
    return edges[np.linalg.norm(left - right, axis=1) > CREASE]

"""Convex polyhedra, in which solids are drawn."""

import numpy as np

from cradle_sym.quantities import Array
from cradle_sym.shapes import Polyhedron

IN_PLANE = 1e-6  # of the size


def hull_of(points: Array) -> Polyhedron:
    """The convex hull, with those of its triangles joined that lie in one plane."""
    from scipy.spatial import ConvexHull

    hull = ConvexHull(points)
    corners, faces = hull.points[hull.vertices], []
    _, first = np.unique(hull.equations[:, :3].round(6) + 0.0, axis=0, return_index=True)
    for plane in hull.equations[first]:
        face = corners[abs(corners @ plane[:3] + plane[3]) < IN_PLANE * abs(corners).max()]
        spokes = face - face.mean(axis=0)
        angles = np.arctan2(spokes @ np.cross(plane[:3], spokes[0]), spokes @ spokes[0])
        faces.append(face[np.argsort(angles)])
    return Polyhedron(corners, faces, hull.equations[first, :3])


def cylinder_corners(radius: float, height: float, sides: int) -> Array:
    """Of a prism about the z axis."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    ends = (-height / 2, height / 2)
    return np.array([(radius * np.cos(a), radius * np.sin(a), z) for z in ends for a in angles])

"""The shape in which a rigid body is drawn: a convex solid in the body's axes."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from cradle_sym.models.body.model import RigidBody
from cradle_sym.run import Array

SIDES = 16  # of a round body
THINNEST = 0.02  # of the longest side, so that a plate or a rod can be seen
ALIKE = 1e-6


class Solid(NamedTuple):
    corners: Array
    faces: list[Array]  # each a ring of corners
    normals: Array  # outward


def solid_of(body: RigidBody) -> Solid:
    """The hull of its contact points if they enclose its centre, else a solid of its inertia."""
    points = np.array(body.contact_points).reshape(-1, 3)
    if len(points) > 3 and np.linalg.matrix_rank(points - points[0], ALIKE * body._size) == 3:
        hull = ConvexHull(points)
        if (hull.equations[:, 3] < 0).all():
            return _faced(hull)
    return _faced(ConvexHull(_like_inertia(body)))


def _like_inertia(body: RigidBody) -> Array:
    """A uniform box, or a cylinder if just two moments are equal."""
    moments, axes = body._principal
    spread = np.sqrt(np.maximum(moments.sum() / 2 - moments, 0) / body.mass)  # root mean square
    spread = np.maximum(spread, THINNEST * spread.max())
    odd = [i for i in range(3) if np.isclose(moments[i - 1], moments[i - 2], rtol=ALIKE, atol=0)]
    points = np.sqrt(3) * np.array(list(product((-1, 1), repeat=3)))
    if len(odd) == 1:
        angles = (np.arange(SIDES) + 0.5) * 2 * np.pi / SIDES
        rims = [(z, 2 * np.cos(a), 2 * np.sin(a)) for z in (-(3**0.5), 3**0.5) for a in angles]
        points = np.roll(rims, odd[0], axis=1)
    return Rotation.from_quat(np.roll(axes, -1)).apply(points * spread)


def _faced(hull: ConvexHull) -> Solid:
    """Joins the hull's triangles that lie in one plane."""
    corners, faces = hull.points[hull.vertices], []
    _, first = np.unique(hull.equations[:, :3].round(6) + 0.0, axis=0, return_index=True)
    for plane in hull.equations[first]:
        face = corners[abs(corners @ plane[:3] + plane[3]) < ALIKE * abs(corners).max()]
        spokes = face - face.mean(axis=0)
        angles = np.arctan2(spokes @ np.cross(plane[:3], spokes[0]), spokes @ spokes[0])
        faces.append(face[np.argsort(angles)])
    return Solid(corners, faces, hull.equations[first, :3])

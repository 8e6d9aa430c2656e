"""The shape in which a rigid body is drawn."""

from itertools import product

import numpy as np

from cradle_sym.models import pose
from cradle_sym.models.body.parameters import Body
from cradle_sym.models.polyhedra import cylinder_corners, hull_of
from cradle_sym.quantities import Array
from cradle_sym.shapes import Floor, Polyhedron, Shape, Solid

SIDES = 16  # of a round body
MERIDIANS = 24  # of a sphere, whose facets then lie within 2% of its radius
THINNEST = 0.02  # of the longest side, so that a plate or a rod can be seen
ALIKE = 1e-6


def shapes(body: Body, q: Array) -> list[Shape]:
    pivot, points = (np.reshape(x, (-1, 3)) for x in ([body.pivot or ()], body.contact_points))
    solid = Solid(outline_of(body), q[:, :3], pose.turns(q), pivot, points[body.radii == 0])
    return [solid, Floor(*body.plane)] if len(points) else [solid]


def outline_of(body: Body) -> Polyhedron:
    """The hull of what touches the plane if it encloses the centre, else a solid of its inertia."""
    spheres = zip(np.array(body.contact_points), body.radii, strict=True)
    surfaces = [centre + radius * _globe() for centre, radius in spheres if radius]
    points = np.vstack([np.reshape(body.contact_points, (-1, 3))[body.radii == 0], *surfaces])
    if len(points) > 3 and np.linalg.matrix_rank(points - points[0], ALIKE * body.extent) == 3:
        hull = hull_of(points)
        if ((hull.corners @ hull.normals.T).max(axis=0) > 0).all():
            return hull
    return hull_of(np.vstack([_like_inertia(body), *surfaces]))


def _globe() -> Array:
    """Where the meridians and the parallels of a unit sphere cross."""
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, MERIDIANS // 2 + 1)[1:-1]
    rings = [cylinder_corners(np.cos(a), 2 * np.sin(a), MERIDIANS)[MERIDIANS:] for a in latitudes]
    return np.vstack([(0, 0, -1), *rings, (0, 0, 1)])


def _like_inertia(body: Body) -> Array:
    """A uniform box, or a cylinder if just two moments are equal."""
    from scipy.spatial.transform import Rotation

    moments, axes = body.principal
    spread = np.sqrt(np.maximum(moments.sum() / 2 - moments, 0) / body.mass)  # root mean square
    spread = np.maximum(spread, THINNEST * spread.max())
    odd = [i for i in range(3) if np.isclose(moments[i - 1], moments[i - 2], rtol=ALIKE, atol=0)]
    points = np.sqrt(3) * np.array(list(product((-1, 1), repeat=3)))
    if len(odd) == 1:
        points = np.roll(cylinder_corners(2, 2 * 3**0.5, SIDES), odd[0] + 1, axis=1)
    return Rotation.from_quat(np.roll(axes, -1)).apply(points * spread)

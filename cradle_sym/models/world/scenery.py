"""What a world looks like."""

from functools import lru_cache
from itertools import product

import numpy as np

from cradle_sym.models.polyhedra import cylinder_corners, hull_of
from cradle_sym.models.world.assembly import CONJUGATE, Layout, to_world
from cradle_sym.models.world.bodies import Body, Box, Hull, Plane, Sphere
from cradle_sym.models.world.parameters import Setup
from cradle_sym.quantities import Array
from cradle_sym.shapes import Crowd, Floor, Lines, Polyhedron, Shape

SIDES, RINGS = 20, 4  # of a round body, and of a capsule's end


def shapes(world: Setup, layout: Layout, q: Array) -> list[Shape]:
    moving, solids = len(world.moving), layout.bodies["solids"]
    bodies = [world.bodies[i] for i in layout.numbers]
    still = np.broadcast_to(layout.poses[moving:], (len(q), len(layout.poses) - moving, 7))
    poses = np.concatenate((q.reshape(len(q), moving, 7), still), axis=1)
    crowd = Crowd(list(map(_outline, bodies[:solids])), poses[:, :solids], moving)
    planes = [body for body in bodies if isinstance(body, Plane)]
    floors = [Floor(np.array(one.normal), float(np.dot(one.normal, one.point))) for one in planes]
    return [crowd, _arms(layout, poses), *floors]


def _arms(layout: Layout, poses: Array) -> Lines:
    """From each joint's anchor to the centres of its moving bodies."""
    joints = layout.joints
    ends = np.concatenate((joints["first"], joints["second"]))
    arms = np.vstack((joints["frames"][:, 9:12], joints["frames"][:, 21:]))
    ends, arms = (part[ends < layout.bodies["moving"]] for part in (ends, arms))
    arms = to_world(layout.bodies["mount"][ends] * CONJUGATE, arms)
    centres = poses[:, ends, :3]
    return Lines(centres + to_world(poses[:, ends, 3:], arms), centres, "rod")


def _outline(body: Body) -> Polyhedron | float:
    if isinstance(body, Sphere):
        return body.radius
    if isinstance(body, Hull):
        return body.polytope.outline
    return _polyhedron(isinstance(body, Box), body.geometry.half, body.geometry.skin)


@lru_cache(maxsize=256)
def _polyhedron(square: bool, half: tuple[float, ...], skin: float) -> Polyhedron:
    if square:
        return hull_of(np.array(list(product((-1, 1), repeat=3))) * half)
    if not skin:
        return hull_of(cylinder_corners(half[0], 2 * half[2], SIDES))
    rises = np.linspace(0, 0.45 * np.pi, RINGS)
    rings = [(skin * np.cos(rise), 2 * (half[2] + skin * np.sin(rise))) for rise in rises]
    return hull_of(np.vstack([cylinder_corners(*ring, SIDES // 2) for ring in rings]))

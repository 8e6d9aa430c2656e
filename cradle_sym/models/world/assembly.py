"""From a world and a start to the arrays that its engine takes."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.checks import counted, numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.laws import RIGID_LAWS
from cradle_sym.models.pose import rigid
from cradle_sym.models.rigid_checks import NEARLY_UNIT
from cradle_sym.models.world.bodies import LOADS, ZERO, Body, Geometry, Hull, Plane
from cradle_sym.models.world.hulls import CUBE
from cradle_sym.models.world.joints import LOCKS
from cradle_sym.models.world.parameters import BROAD_PHASES, Setup
from cradle_sym.quantities import Array
from cradle_sym.world.linkage import refuse_unknown_symbols
from cradle_sym.world.task import Assembly

MOST_STEPS = 1e9
MOST_TURNING = 1000  # radians in a step
TORN = 1e-2  # radians, or of a body's size: a start that strains a joint more is refused
REMEDY = "Make the start with world.state()."
GROUND = Plane()
CONJUGATE = np.array([1.0, -1.0, -1.0, -1.0])


class Layout(NamedTuple):
    """All that does not depend on the start. `poses` are those that the bodies were given."""

    numbers: list[int]
    poses: Array
    shapes: dict[str, Any]
    bodies: dict[str, Any]
    joints: dict[str, Any]


def layout_of(world: Setup) -> Layout:
    refuse_unknown_symbols()
    order = sorted(
        range(len(world.bodies)),
        key=lambda i: (world.bodies[i].fixed, isinstance(world.bodies[i], Plane)),
    )
    bodies, moving = [*(world.bodies[i] for i in order), GROUND], len(world.moving)
    mass, moments, mount = (
        np.ones(len(bodies)),
        np.ones((len(bodies), 3)),
        np.zeros((len(bodies), 4)),
    )
    mass[:moving], mount[:, 0] = [body.mass for body in bodies[:moving]], 1
    for i, body in enumerate(bodies[:moving]):
        inertia = body.inertia
        moments[i] = inertia.diagonal()
        if inertia[0, 1] or inertia[0, 2] or inertia[1, 2]:
            moments[i], mount[i] = _principal(inertia)
    scale = np.column_stack((mass, moments)) ** -0.5
    scale[moving:] = 0
    loads = np.array([[body.given.get(name, ZERO) for name in LOADS] for body in bodies])
    poses = np.array([(*body.position, *body.quaternion) for body in bodies])
    fields = {
        "count": len(bodies),
        "moving": moving,
        "solids": sum(not isinstance(body, Plane) for body in bodies),
        "mass": mass,
        "moments": moments,
        "scale": scale,
        "mount": mount,
        "loads": loads.reshape(-1, 12),
        "loaded": loads.any(axis=(1, 2)),
    }
    joints = _joints(world, order, poses[:, :3], _product(poses[:, 3:], mount * CONJUGATE))
    return Layout(order, poses, _shapes(world, bodies), fields, joints)


def _principal(inertia: Array) -> tuple[Array, Array]:
    """The moments, and the quaternion from the body's axes to theirs."""
    from scipy.spatial.transform import Rotation

    moments, axes = np.linalg.eigh(inertia)
    return moments, np.roll(Rotation.from_matrix(axes.T * np.linalg.det(axes)).as_quat(), 1)


def _product(p: Array, q: Array) -> Array:
    """Of quaternions, along the last axis."""
    turning = rigid.quaternion_rate(q=np.moveaxis(p, -1, 0), w=np.moveaxis(q[..., 1:], -1, 0))
    return p * q[..., :1] + 2 * np.stack(turning, axis=-1)


def to_world(turn: Array, vectors: Array) -> Array:
    """Along the last axis of each."""
    return np.stack(
        rigid.to_world(q=np.moveaxis(turn, -1, 0), c=np.moveaxis(vectors, -1, 0)), axis=-1
    )


def _shapes(world: Setup, bodies: list[Body]) -> dict[str, Any]:
    geometry = Geometry(*zip(*(body.geometry for body in bodies), strict=True))  # type: ignore[arg-type]
    hulls = {id(CUBE): CUBE} | {id(x.polytope): x.polytope for x in bodies if isinstance(x, Hull)}
    place = {key: i for i, key in enumerate(hulls)}
    outlines = [hull.outline for hull in hulls.values()]
    faces = [face for outline in outlines for face in outline.faces]
    fields: dict[str, Any] = {
        "kind": [body.code for body in bodies],
        "half": geometry.half,
        "radius": geometry.skin,
        "inner": geometry.inner,
        "outer": geometry.outer,
        "friction": [_own(body.friction, world.friction) for body in bodies],
        "restitution": [_own(body.restitution, world.restitution) for body in bodies],
        "hull": [place[id(body.polytope)] if isinstance(body, Hull) else 0 for body in bodies],
    }
    for table, starts, parts in (
        ("vertices", "first_vertex", [outline.corners for outline in outlines]),
        ("normals", "first_face", [outline.normals for outline in outlines]),
        ("corners", "first_corner", faces),
        ("edges", "first_edge", [hull.edges for hull in hulls.values()]),
    ):
        fields[table] = np.vstack(parts)
        fields[starts] = np.cumsum([0, *map(len, parts)])
    return {name: np.array(value) for name, value in fields.items()}


def _own(value: float | None, usual: float) -> float:
    return usual if value is None else value


def _joints(world: Setup, order: list[int], centres: Array, turns: Array) -> dict[str, Any]:
    place: dict[str | None, int] = {world.names[number]: i for i, number in enumerate(order)}
    place[None] = len(order)
    ends = np.array([(place[one.second], place[one.first]) for one in world.joints], np.int64)
    ends = ends.reshape(-1, 2)
    ends = np.where(ends[:, 1:] < len(world.moving), ends, ends[:, ::-1])
    axis = np.array([one.axis or (0.0, 0.0, 1.0) for one in world.joints]).reshape(-1, 3)
    across = np.cross(axis, np.eye(3)[abs(axis).argmin(axis=1)])
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    anchor = np.array([one.anchor for one in world.joints]).reshape(-1, 3)
    frames = [
        to_world(turns[end] * CONJUGATE, vectors)
        for end in ends.T
        for vectors in (across, np.cross(axis, across), axis, anchor - centres[end])
    ]
    locks = np.array([LOCKS[one.kind] for one in world.joints], np.int64)
    return {
        "count": len(ends),
        "first": ends[:, 0],
        "second": ends[:, 1],
        "locks": locks,
        "frames": np.hstack(frames),
    }


def assembly_of(world: Setup, layout: Layout, q0: Any, v0: Any) -> Assembly:
    count, mount = len(world.moving), layout.bodies["mount"]
    names = [f"{world.bodies[i].shape} {world.names[i]!r}" for i in layout.numbers]
    q, v = _checked_start(world, q0, v0, names)
    poses = np.vstack((q, layout.poses[count:]))
    turns = _product(poses[:, 3:], mount * CONJUGATE)
    _check_joints(layout, poses[:, :3], turns, names)
    velocity = np.zeros((len(poses), 6))
    velocity[:count] = np.hstack((v[:, :3], to_world(mount[:count], v[:, 3:])))
    velocity[:count] /= layout.bodies["scale"][:count, [0, 0, 0, 1, 2, 3]]
    settings = {
        "step": world.step,
        "iterations": world.iterations,
        "law": RIGID_LAWS[world.contact],
        "sleeps": world.sleep,
        "gravity": world.gravity_vector,
    }
    fixed = {world.names[i] for i in layout.numbers[count:]}
    return Assembly(
        q0=q.ravel(),
        v0=v.ravel(),
        longest_run=MOST_STEPS * world.step,
        settings=settings,
        broad_phase=list(BROAD_PHASES).index(world.broad_phase),
        shapes=layout.shapes,
        bodies=layout.bodies | {"position": poses[:, :3], "turn": turns, "velocity": velocity},
        joints=layout.joints,
        names=names,
        numbers=np.array(layout.numbers),
        senses=np.array([-1.0 if one.first in fixed else 1.0 for one in world.joints]),
        tidy=partial(_to_own_axes, mount[:count]),
    )


def _to_own_axes(mount: Array, bodies: Any, q: Array, v: Array) -> None:
    turned = mount[bodies, 1:].any(axis=1)
    q[..., turned, 3:] = _product(q[..., turned, 3:], mount[bodies][turned])
    v[..., turned, 3:] = to_world(mount[bodies][turned] * CONJUGATE, v[..., turned, 3:])


def _checked_start(world: Setup, q0: Any, v0: Any, names: list[str]) -> tuple[Array, Array]:
    count = len(world.moving)
    q = _rows("q0", q0, count, 7)
    v = np.zeros((count, 6)) if v0 is None else _rows("v0", v0, count, 6)
    norms = np.linalg.norm(q[:, 3:], axis=1)
    if abs(norms - 1).max() > NEARLY_UNIT:
        i = abs(norms - 1).argmax()
        raise InputError(
            f"q0 gives {names[i]} the quaternion {shown(q[i, 3:])}, whose norm is not 1. {REMEDY}"
        )
    q[:, 3:] /= np.where(abs(norms - 1) > 4 * np.finfo(float).eps, norms, 1.0)[:, np.newaxis]
    spins = abs(v[:, 3:]).max(axis=1)
    if spins.max() * world.step > MOST_TURNING:
        raise InputError(
            f"step is {world.step:g} s, in which {names[spins.argmax()]} turns by more than "
            f"{MOST_TURNING} radians. Use a smaller step."
        )
    return q, v


def _rows(name: str, value: Any, count: int, width: int) -> Array:
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], np.ndarray):
        raise InputError(f"{name} holds both q and v. Write simulate(world, *world.state(), ...).")
    values = numbers(name, value)
    if len(values) != count * width:
        raise InputError(
            f"{name} has {counted(len(values), 'value')}, but needs {count * width:,}: {width} for "
            f"each body that moves. {REMEDY}"
        )
    return values.reshape(count, width)


def _check_joints(layout: Layout, centres: Array, turns: Array, names: list[str]) -> None:
    joints = layout.joints
    first, second, frames = joints["first"], joints["second"], joints["frames"].reshape(-1, 2, 4, 3)
    d, e = (to_world(turns[end, None], frames[:, i]) for i, end in enumerate((first, second)))
    offset = e[:, 3] + centres[second] - d[:, 3] - centres[first]
    size = layout.shapes["outer"][second] + np.linalg.norm(e[:, 3], axis=1)
    turned = np.linalg.norm(e - d, axis=2)
    strains = np.einsum("jk,jik->ji", offset / size[:, None], d[:, :3]), turned[:, [2, 2, 0]]
    locked = joints["locks"][:, None] >> np.arange(6) & 1
    for joint in np.flatnonzero((abs(np.hstack(strains)) * locked > TORN).any(axis=1)):
        raise InputError(
            f"q0 tears joint {joint + 1} apart, which holds {names[second[joint]]}. {REMEDY}"
        )

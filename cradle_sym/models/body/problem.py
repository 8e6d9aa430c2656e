"""A rigid body as the engine sees it: its points are contacts, and a pivot is three constraints."""

from functools import cache, partial
from typing import Any

import numpy as np

from cradle_sym.errors import SimulationError
from cradle_sym.language import Message
from cradle_sym.laws import RIGID_LAWS
from cradle_sym.models import pose
from cradle_sym.models.body.formulas import LINKAGE, sphere
from cradle_sym.models.body.loads import LOAD_NAMES, Load
from cradle_sym.models.body.parameters import Body
from cradle_sym.models.body.start import checked_start
from cradle_sym.problem import Coulomb, FastRate, Problem
from cradle_sym.quantities import Array
from cradle_sym.tapes.layout import Layout, offset, pack
from cradle_sym.tapes.mechanism import Mechanism

STEPS_WITH_FUNCTIONS = 2000  # a function may hide a pulse, of which no step warns
NEARLY_ALONG = 0.99  # a cosine


def body_problem(body: Body, q0: Any, v0: Any, start_time: float) -> Problem:
    notes: list[Message] = []
    q, v = checked_start(body, q0, v0, notes)
    spheres, points = _spheres(body, q), len(body.contact_points)
    rows, (p, layout), functions = len(spheres["radius"]), _values(body, spheres), []
    loads = [getattr(body, name) for name in LOAD_NAMES]
    for name, load in zip(LOAD_NAMES, loads, strict=True):
        if callable(load):
            functions.append(Load(name, load, p[offset(layout.shared, name) :][:1]))
            functions[-1].check_start(start_time, q, v)
    own_work = not pose.rigid.of(body).vanishes("power", without="Fx Fy Fz tx ty tz")
    return Problem(
        code=_mechanism(layout),
        parameters=p,
        q0=q,
        v0=v,
        law=RIGID_LAWS[body.contact],
        first_body=np.zeros(rows, np.int64),
        restitution=np.append(np.full(points, body.restitution), np.ones(rows - points)),
        gap_size=np.linalg.norm(spheres["centre"], axis=1) + abs(spheres["offset"]),
        constraints=rows - points,
        frictions=_frictions(body),
        switches=body.switch_times,
        fewest_steps=STEPS_WITH_FUNCTIONS if functions else Problem.fewest_steps,
        fast_rates=partial(_fast_rates, v, lasting=not (points or functions)),
        q_scale=np.array([body.extent] * 3 + [1.0] * 4),
        rough=bool(functions) or any(LINKAGE.values(body)),  # nothing is known of either
        driven=own_work or any(load is not None for load in loads),
        notes=notes + LINKAGE.notes("rigid_motion"),
        tidy=pose.normalise,  # no formula depends on the quaternion's norm
        fault=partial(_fault, functions),
    )


def _frictions(body: Body) -> list[Coulomb]:
    if not any(body.coefficients):
        return []
    for name in ("slip", "slip_bias"):
        sphere.arguments(name)  # refuses a project that lacks them
    return [Coulomb(point, slips=2) for point in range(len(body.contact_points))]


def _tangents(normal: Array) -> Array:
    """The world's x, or y if that is nearly the normal, laid into the plane; then one across it."""
    axis = np.eye(3)[int(abs(normal[0]) > NEARLY_ALONG)]
    first = axis - (axis @ normal) * normal
    first /= np.linalg.norm(first)
    return np.array([first, np.cross(normal, first)])


def _fast_rates(v: Array, lasting: bool) -> list[FastRate]:
    spin = float(np.linalg.norm(v[3:]))
    return [FastRate(spin, f"angular_velocity is {spin:g} rad/s", "a slower spin", lasting)]


def _fault(functions: list[Load]) -> BaseException | None:
    for load in functions:
        if isinstance(load.error, Exception):
            error = SimulationError(load.failure)
            error.__cause__ = load.error
            return error
        if load.error is not None:
            return load.error
    # Ctrl-C may have come before a load could catch anything.
    return KeyboardInterrupt() if any(load.slot[0] < 0 for load in functions) else None


def _spheres(body: Body, q: Array) -> dict[str, Array]:
    """The contact points, then the pivot against each of three planes."""
    normal, level = body.plane
    spheres = zip(body.contact_points, body.radii, strict=True)
    rows = [(*centre, *normal, level + radius, radius) for centre, radius in spheres]
    if body.pivot is not None:
        held = pose.rigid.of(body, r=q[:3], q=q[3:], c=body.pivot, d=0.0)
        rows += [(*body.pivot, *axis, held.gap(n=axis), 0.0) for axis in np.eye(3)]
    table = np.array(rows).reshape(-1, 8)
    return {
        "centre": table[:, :3],
        "normal": table[:, 3:6],
        "offset": table[:, 6],
        "radius": table[:, 7],
    }


def _values(body: Body, spheres: dict[str, Array]) -> tuple[Array, Layout]:
    """The contacts are followed by two slips for each point, if there is friction."""
    moments, axes = body.principal
    shared = {"mass": body.mass, "gravity": body.gravity, "moments": moments, "axes": axes}
    shared |= {"inertia": np.ravel(body.inertia), "coefficients": body.coefficients}
    loads = {name: load for name in LOAD_NAMES if (load := getattr(body, name)) is not None}
    shared |= {name: 0.0 if callable(load) else load for name, load in loads.items()}
    contacts, points = len(spheres["radius"]), len(body.contact_points) * any(body.coefficients)
    owners = np.append(np.arange(contacts), np.arange(points).repeat(2))
    items = {name: values[owners] for name, values in spheres.items()}
    if points:
        tangents = np.tile(_tangents(body.plane[0]), (points, 1))
        items["tangent"] = np.vstack([np.zeros((contacts, 3)), tangents])
        items["shape"] = np.repeat([0.0, 1.0], [contacts, 2 * points])
    return pack(
        shared | {"added": LINKAGE.values(body)},
        items=(len(owners), items),
        contacts=contacts,
        has_friction=bool(points),
        functions=tuple(name for name in loads if callable(loads[name])),
        constants=tuple(name for name in loads if not callable(loads[name])),
    )


@cache
def _mechanism(layout: Layout) -> Mechanism:
    return Mechanism("body", LINKAGE.linked, layout, 7, 6)

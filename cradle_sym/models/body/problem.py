"""A rigid body as the engine sees it: its points are contacts, and a pivot is three constraints."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from cradle_sym.errors import SimulationError
from cradle_sym.language import Message
from cradle_sym.laws import RIGID_LAWS
from cradle_sym.models import pose
from cradle_sym.models.body import layout
from cradle_sym.models.body.formulas import LINKAGE, sphere
from cradle_sym.models.body.loads import Load
from cradle_sym.models.body.parameters import Body
from cradle_sym.models.body.start import checked_start
from cradle_sym.problem import Coulomb, FastRate, Kernels, Problem
from cradle_sym.quantities import Array

STEPS_WITH_FUNCTIONS = 2000  # a function may hide a pulse, of which no step warns
NEARLY_ALONG = 0.99  # a cosine


def body_problem(body: Body, q0: Any, v0: Any, start_time: float) -> Problem:
    notes: list[Message] = []
    q, v = checked_start(body, q0, v0, notes)
    rows, points = _rows(body, q), len(body.contact_points)
    p, functions = _parameters(body, rows), []
    loads = [getattr(body, name) for name in layout.LOAD_NAMES]
    for index, load in enumerate(loads):
        if callable(load):
            functions.append(Load(index, load, p))
            functions[-1].check_start(start_time, q, v)
        elif load is not None:
            p[layout.LOADS + 3 * index :][:3] = load
    own_work = not pose.rigid.of(body).vanishes("power", without="Fx Fy Fz tx ty tz")
    return Problem(
        kernels=_kernels,
        parameters=p,
        q0=q,
        v0=v,
        law=RIGID_LAWS[body.contact],
        first_body=np.zeros(len(rows), np.int64),
        restitution=np.append(np.full(points, body.restitution), np.ones(len(rows) - points)),
        gap_size=np.linalg.norm(rows[:, : layout.NORMAL], axis=1) + abs(rows[:, layout.OFFSET]),
        constraints=len(rows) - points,
        frictions=_frictions(body),
        switches=body.switch_times,
        fewest_steps=STEPS_WITH_FUNCTIONS if functions else Problem.fewest_steps,
        fast_rates=partial(_fast_rates, v, lasting=not (points or functions)),
        q_scale=np.array([body.extent] * 3 + [1.0] * 4),
        rough=bool(functions) or any(LINKAGE.values(body)),  # nothing is known of either
        driven=own_work or any(load is not None for load in loads),
        notes=notes + LINKAGE.notes("rigid_motion"),
        tidy=pose.normalise,  # no formula depends on the quaternion's norm
        fault=partial(_fault, functions, p),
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
    return np.append(first, np.cross(normal, first))


def _fast_rates(v: Array, lasting: bool) -> list[FastRate]:
    spin = float(np.linalg.norm(v[3:]))
    return [FastRate(spin, f"angular_velocity is {spin:g} rad/s", "a slower spin", lasting)]


def _fault(functions: list[Load], p: Array) -> BaseException | None:
    for load in functions:
        if isinstance(load.error, Exception):
            error = SimulationError(load.failure)
            error.__cause__ = load.error
            return error
        if load.error is not None:
            return load.error
    # Ctrl-C may have come before a load could catch anything.
    return KeyboardInterrupt() if p[layout.FAILED] else None


def _rows(body: Body, q: Array) -> Array:
    normal, offset = body.plane
    spheres = zip(body.contact_points, body.radii, strict=True)
    rows = [(*centre, *normal, offset + radius, radius) for centre, radius in spheres]
    if body.pivot is not None:
        held = pose.rigid.of(body, r=q[:3], q=q[3:], c=body.pivot, d=0.0)
        rows += [(*body.pivot, *axis, held.gap(n=axis), 0.0) for axis in np.eye(3)]
    return np.array(rows).reshape(-1, layout.ROW_SIZE)


def _parameters(body: Body, rows: Array) -> Array:
    p = np.concatenate([np.zeros(layout.ROWS), rows.ravel(), LINKAGE.values(body)])
    p[layout.ADDED] = layout.ROWS + rows.size
    p[layout.MASS], p[layout.GRAVITY], p[layout.POINTS] = body.mass, body.gravity, len(rows)
    p[layout.MOMENTS : layout.AXES], p[layout.AXES : layout.INERTIA] = body.principal
    p[layout.INERTIA : layout.LOADS] = np.ravel(body.inertia)
    if any(body.coefficients):
        p[layout.GRIP : layout.ROWS] = *body.coefficients, *_tangents(body.plane[0])
    return p


@cache
def _kernels() -> Kernels:
    from cradle_sym.engine.machine_code import compile_kernels  # imports LLVM

    return compile_kernels("body", *LINKAGE.linked(), [Path(layout.__file__).read_bytes()])

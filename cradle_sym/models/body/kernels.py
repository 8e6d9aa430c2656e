"""A rigid body's functions for the engine, from the generated formulas. See `Kernels`."""

from math import isfinite, nan, sqrt

from cradle_sym.generated import rigid_motion as rigid
from cradle_sym.models.body.layout import (
    ANSWERED,
    AXES,
    BODY_FORCE,
    BODY_TORQUE,
    CALLBACKS,
    COMPILED,
    FAILED,
    GRAVITY,
    INERTIA,
    LOADS,
    MASS,
    MOMENTS,
    POINTS,
    ROW_SIZE,
    ROWS,
    STATE,
    WORLD_FORCE,
    WORLD_TORQUE,
)
from cradle_sym.runtime.intrinsics import call
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

Vector = tuple[float, float, float]


@kernel
def vector(values: Floats, at: int) -> Vector:
    return values[at], values[at + 1], values[at + 2]


@kernel
def quaternion(values: Floats, at: int) -> tuple[float, float, float, float]:
    return values[at], values[at + 1], values[at + 2], values[at + 3]


@kernel
def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def post_state(t: float, q: Floats, v: Floats, p: Floats) -> None:
    norm = sqrt(q[3] ** 2 + q[4] ** 2 + q[5] ** 2 + q[6] ** 2)
    p[STATE] = t
    for i in range(7):
        p[STATE + 1 + i] = q[i] if i < 3 else q[i] / norm
    for i in range(6):
        p[STATE + 8 + i] = v[i]


@kernel
def load(p: Floats, k: int) -> Vector:
    """Python has the last word where compiled code fails. If it fails too, NaN ends the run."""
    at = LOADS + 3 * k
    if p[COMPILED + k]:
        call(int(p[COMPILED + k]), (p,))
        if isfinite(p[at] + p[at + 1] + p[at + 2]):
            return vector(p, at)
    if p[CALLBACKS + k] and not p[FAILED]:
        p[ANSWERED] = 0.0
        call(int(p[CALLBACKS + k]), (p,))
        p[FAILED] = 1.0 - p[ANSWERED]
    return (nan, nan, nan) if p[FAILED] else vector(p, at)


def motion(
    t: float,
    q: Floats,
    v: Floats,
    p: Floats,
    first: int,
    count: int,
    dq: Floats,
    dv: Floats,
    dissipated: Floats,
    supplied: Floats,
) -> None:
    turn, axes, spin = quaternion(q, 3), quaternion(p, AXES), vector(v, 3)
    post_state(t, q, v, p)
    force = plus(load(p, WORLD_FORCE), rigid.to_world(*(turn + load(p, BODY_FORCE))))
    torque = plus(load(p, BODY_TORQUE), rigid.to_body(*(turn + load(p, WORLD_TORQUE))))
    principal = rigid.to_body(*(axes + spin)) + rigid.to_body(*(axes + torque))
    turning = rigid.angular_acceleration(*(principal + vector(p, MOMENTS)))
    dq[0], dq[1], dq[2] = vector(v, 0)
    dq[3], dq[4], dq[5], dq[6] = rigid.quaternion_rate(*(turn + spin))
    dv[0], dv[1], dv[2] = rigid.acceleration(force[0], force[1], force[2], p[MASS], p[GRAVITY])
    dv[3], dv[4], dv[5] = rigid.to_world(*(axes + turning))
    dissipated[0], supplied[0] = 0.0, rigid.power(*(vector(v, 0) + spin + force + torque))


@kernel
def point_and_normal(p: Floats, k: int) -> tuple[float, ...]:
    return vector(p, ROWS + ROW_SIZE * k) + vector(p, ROWS + ROW_SIZE * k + 3)


@kernel
def gap(q: Floats, p: Floats, k: int) -> float:
    place = vector(q, 0) + quaternion(q, 3) + point_and_normal(p, k)
    return rigid.gap(*(place + (p[ROWS + ROW_SIZE * k + 6],)))


def probe(
    t: float,
    q: Floats,
    v: Floats,
    p: Floats,
    first: int,
    count: int,
    gaps: Floats,
    rates: Floats,
    watches: Floats,
) -> None:
    state = quaternion(q, 3) + vector(v, 0) + vector(v, 3)
    for k in range(int(p[POINTS])):
        gaps[k], rates[k] = gap(q, p, k), rigid.gap_rate(*(state + point_and_normal(p, k)))


def row(t: float, q: Floats, v: Floats, p: Floats, k: int, jacobian: Floats, terms: Floats) -> None:
    turn, contact = quaternion(q, 3), point_and_normal(p, k)
    gradient = rigid.gap_gradient(*(turn + contact))
    for i in range(6):
        jacobian[i] = gradient[i]
    terms[0], terms[1] = gap(q, p, k), 0.0
    terms[2] = rigid.gap_bias(*(turn + vector(v, 3) + contact))


def mass(t: float, q: Floats, p: Floats, first: int, count: int, matrices: Floats) -> None:
    for i in range(36):
        matrices[i] = 0.0
    for i in range(3):
        matrices[7 * i] = p[MASS]
        for j in range(3):
            matrices[6 * (3 + i) + 3 + j] = p[INERTIA + 3 * i + j]


def energy(t: float, q: Floats, v: Floats, p: Floats, terms: Floats) -> None:
    spin = rigid.to_body(*(quaternion(p, AXES) + vector(v, 3)))
    terms[0] = rigid.kinetic_energy(*(vector(v, 0) + spin + (p[MASS],) + vector(p, MOMENTS)))
    terms[1] = rigid.potential_energy(q[2], p[MASS], p[GRAVITY])

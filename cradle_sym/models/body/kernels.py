"""A rigid body's functions for the engine, from the generated formulas. See `Kernels`.

Each call offers a formula more than it now takes, for the sake of edited derivations.
"""

from math import isfinite, nan, sqrt

from cradle_sym.models.body.formulas import sphere
from cradle_sym.models.body.layout import (
    ANSWERED,
    AXES,
    BODY_FORCE,
    BODY_TORQUE,
    CALLBACKS,
    CENTRE,
    COMPILED,
    FAILED,
    GRAVITY,
    GRIP,
    INERTIA,
    LOADS,
    MASS,
    MOMENTS,
    NORMAL,
    OFFSET,
    POINTS,
    RADIUS,
    ROW_SIZE,
    ROWS,
    STATE,
    TANGENTS,
    WORLD_FORCE,
    WORLD_TORQUE,
)
from cradle_sym.models.pose import rigid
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
def principal_turn(q: Floats, p: Floats) -> tuple[float, float, float, float]:
    """The quaternion from the principal axes, which the derivation has, to the world."""
    (w, x, y, z), (a, b, c, d) = quaternion(q, 3), quaternion(p, AXES)
    return (
        w * a - x * b - y * c - z * d,
        w * b + x * a + y * d - z * c,
        w * c - x * d + y * a + z * b,
        w * d + x * c - y * b + z * a,
    )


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
    r, velocity, m, g = vector(q, 0), vector(v, 0), p[MASS], p[GRAVITY]
    force = plus(load(p, WORLD_FORCE), rigid.to_world(q=turn, c=load(p, BODY_FORCE)))
    torque = plus(load(p, BODY_TORQUE), rigid.to_body(q=turn, c=load(p, WORLD_TORQUE)))
    w, tau = rigid.to_body(q=axes, c=spin), rigid.to_body(q=axes, c=torque)
    turning = rigid.angular_acceleration(
        w=w, tau=tau, moments=vector(p, MOMENTS), r=r, q=principal_turn(q, p), v=velocity, m=m, g=g
    )
    dq[0], dq[1], dq[2] = velocity
    dq[3], dq[4], dq[5], dq[6] = rigid.quaternion_rate(q=turn, w=spin)
    dv[0], dv[1], dv[2] = rigid.acceleration(
        F=force, m=m, g=g, r=r, q=principal_turn(q, p), v=velocity, w=w
    )
    dv[3], dv[4], dv[5] = rigid.to_world(q=axes, c=turning)
    dissipated[0] = 0.0
    supplied[0] = rigid.power(v=velocity, w=spin, F=force, tau=torque, r=r, m=m, g=g)


@kernel
def point_and_normal(p: Floats, k: int) -> tuple[Vector, Vector]:
    return vector(p, ROWS + ROW_SIZE * k + CENTRE), vector(p, ROWS + ROW_SIZE * k + NORMAL)


@kernel
def gap(q: Floats, p: Floats, k: int) -> float:
    c, n = point_and_normal(p, k)
    d = p[ROWS + ROW_SIZE * k + OFFSET]
    return rigid.gap(r=vector(q, 0), q=quaternion(q, 3), c=c, n=n, d=d)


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
    turn, velocity, spin = quaternion(q, 3), vector(v, 0), vector(v, 3)
    for k in range(int(p[POINTS])):
        c, n = point_and_normal(p, k)
        gaps[k] = gap(q, p, k)
        rates[k] = rigid.gap_rate(q=turn, v=velocity, w=spin, c=c, n=n, r=vector(q, 0))


@kernel
def unit(axis: int) -> Vector:
    """Zero for an axis that is not 0, 1 or 2."""
    return 1.0 * (axis == 0), 1.0 * (axis == 1), 1.0 * (axis == 2)


@kernel
def slip_row(q: Floats, v: Floats, p: Floats, slip: int, jacobian: Floats, terms: Floats) -> None:
    point, turn = slip // 2, quaternion(q, 3)
    (c, n), t = point_and_normal(p, point), vector(p, TANGENTS + 3 * (slip % 2))
    k, e, a = (
        rigid.to_body(q=turn, c=n),
        rigid.to_body(q=turn, c=t),
        p[ROWS + ROW_SIZE * point + RADIUS],
    )
    for i in range(6):  # the slip is linear in the velocities
        jacobian[i] = sphere.slip(v=unit(i), w=unit(i - 3), c=c, t=t, k=k, e=e, a=a)
    terms[0] = terms[1] = 0.0
    terms[2] = sphere.slip_bias(v=vector(v, 0), w=vector(v, 3), c=c, t=t, k=k, e=e, a=a)


def row(t: float, q: Floats, v: Floats, p: Floats, k: int, jacobian: Floats, terms: Floats) -> None:
    if k >= p[POINTS]:
        slip_row(q, v, p, k - int(p[POINTS]), jacobian, terms)
        return
    turn, (c, n) = quaternion(q, 3), point_and_normal(p, k)
    gradient = rigid.gap_gradient(q=turn, c=c, n=n, r=vector(q, 0))
    for i in range(6):
        jacobian[i] = gradient[i]
    terms[0], terms[1] = gap(q, p, k), 0.0
    terms[2] = rigid.gap_bias(q=turn, w=vector(v, 3), c=c, n=n, r=vector(q, 0), v=vector(v, 0))


def grip(t: float, q: Floats, v: Floats, p: Floats, point: int, terms: Floats) -> None:
    terms[0], terms[1] = p[GRIP], p[GRIP + 1]


def mass(t: float, q: Floats, p: Floats, first: int, count: int, matrices: Floats) -> None:
    for i in range(36):
        matrices[i] = 0.0
    for i in range(3):
        matrices[7 * i] = p[MASS]
        for j in range(3):
            matrices[6 * (3 + i) + 3 + j] = p[INERTIA + 3 * i + j]


def energy(t: float, q: Floats, v: Floats, p: Floats, terms: Floats) -> None:
    spin, m = rigid.to_body(q=quaternion(p, AXES), c=vector(v, 3)), p[MASS]
    terms[0] = rigid.kinetic_energy(v=vector(v, 0), w=spin, m=m, moments=vector(p, MOMENTS))
    terms[1] = rigid.potential_energy(r=vector(q, 0), q=principal_turn(q, p), m=m, g=p[GRAVITY])

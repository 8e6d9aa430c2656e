"""A rigid body as a `Mechanism`. Each item is a sphere whose centre stays above a plane.

Each call offers a formula more than it now takes, for the sake of edited derivations.
"""

from typing import Any

import numpy as np

from cradle_sym.models.body.formulas import sphere
from cradle_sym.models.pose import rigid
from cradle_sym.tapes.layout import Entry, Values, Vector, plus


def principal_turn(q: Vector, p: Values) -> Vector:
    """The quaternion from the principal axes, which the derivation has, to the world."""
    (w, x, y, z), (a, b, c, d) = q[3:], p.axes
    return (
        w * a - x * b - y * c - z * d,
        w * b + x * a + y * d - z * c,
        w * c - x * d + y * a + z * b,
        w * d + x * c - y * b + z * a,
    )


def load(name: str, t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    if name not in p.functions:
        return getattr(p, name) if name in p.constants else (0.0, 0.0, 0.0)
    norm = np.sqrt(sum(x * x for x in q[3:]))
    return p.call(name, [t, *q[:3], *(x / norm for x in q[3:]), *v], 3)


def motion(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    r, turn, velocity, spin, m, g = q[:3], q[3:], v[:3], v[3:], p.mass, p.gravity
    force, torque = load("world_force", t, q, v, p), load("body_torque", t, q, v, p)
    force = plus(force, rigid.to_world(q=turn, c=load("body_force", t, q, v, p)))
    torque = plus(torque, rigid.to_body(q=turn, c=load("world_torque", t, q, v, p)))
    w, tau = rigid.to_body(q=p.axes, c=spin), rigid.to_body(q=p.axes, c=torque)
    turning = rigid.angular_acceleration(
        w=w, tau=tau, moments=p.moments, r=r, q=principal_turn(q, p), v=velocity, m=m, g=g
    )
    moving = rigid.acceleration(F=force, m=m, g=g, r=r, q=principal_turn(q, p), v=velocity, w=w)
    return (
        [*velocity, *rigid.quaternion_rate(q=turn, w=spin)],
        [*moving, *rigid.to_world(q=p.axes, c=turning)],
        0.0,
        rigid.power(v=velocity, w=spin, F=force, tau=torque, r=r, m=m, g=g),
    )


def energy(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    spin = rigid.to_body(q=p.axes, c=v[3:])
    kinetic = rigid.kinetic_energy(v=v[:3], w=spin, m=p.mass, moments=p.moments)
    return kinetic, rigid.potential_energy(r=q[:3], q=principal_turn(q, p), m=p.mass, g=p.gravity)


def mass(t: Any, q: Vector, p: Values) -> Vector:
    moving = [x for i in range(3) for x in (*[0.0] * i, p.mass)]
    return moving + [x for i in range(3) for x in (0.0, 0.0, 0.0, *p.inertia[3 * i :][: i + 1])]


def gap(q: Vector, p: Values, point: Entry) -> Any:
    return rigid.gap(r=q[:3], q=q[3:], c=point.centre, n=point.normal, d=point.offset)


def gaps(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    values, rates = [], []
    for point in map(p.item, range(p.contacts)):
        values.append(gap(q, p, point))
        rate = rigid.gap_rate(q=q[3:], v=v[:3], w=v[3:], c=point.centre, n=point.normal, r=q[:3])
        rates.append(rate)
    return values, rates


def slip_row(q: Vector, v: Vector, p: Values) -> Vector:
    point = p.item()
    c, t, a = point.centre, point.tangent, point.radius
    k, e = rigid.to_body(q=q[3:], c=point.normal), rigid.to_body(q=q[3:], c=t)
    jacobian = []
    for unit in np.eye(6).tolist():  # the slip is linear in the velocities
        jacobian.append(sphere.slip(v=unit[:3], w=unit[3:], c=c, t=t, k=k, e=e, a=a))
    return jacobian, (0.0, 0.0, sphere.slip_bias(v=v[:3], w=v[3:], c=c, t=t, k=k, e=e, a=a))


def rows(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    """A contact, then a slip."""
    c, n = p.item().centre, p.item().normal
    bias = rigid.gap_bias(q=q[3:], w=v[3:], c=c, n=n, r=q[:3], v=v[:3])
    contact = rigid.gap_gradient(q=q[3:], c=c, n=n, r=q[:3]), (gap(q, p, p.item()), 0.0, bias)
    return [contact, slip_row(q, v, p)] if p.has_friction else [contact]


def grips(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    return [p.coefficients]

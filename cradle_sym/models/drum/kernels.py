"""The drum as a `Mechanism`. Drum and ball are one body, and each player is an item.

Each call offers a formula more than it now takes, for the sake of edited derivations.
"""

from typing import Any

import numpy as np

from cradle_sym.models.drum.formulas import formulas, spring
from cradle_sym.models.drum.layout import BALL_Q, BALL_V
from cradle_sym.models.pose import rigid
from cradle_sym.tapes.layout import Entry, Values, Vector, minus, plus

TOUCHING = 1e-6  # of the radius: a ball this near the head's plane has reached it
BALANCED = 1e-12  # of the ropes' tensions together: less of their sum is rounding
NOTHING = 0.0, 0.0, 0.0


def beyond(a: Vector, least: Any) -> Vector:
    return [x * (abs(x) > least) for x in a]


def sizes(p: Values) -> Vector:
    return p.radius, p.height, p.players, p.rope, p.sag, p.gravity, p.across, p.along


def in_drum(q: Vector, a: Vector) -> Vector:
    x, y, z = a
    return rigid.to_body(q=q[3:BALL_Q], x=x, y=y, z=z)


def in_world(q: Vector, a: Vector) -> Vector:
    return rigid.to_world(q=q[3:BALL_Q], c=a)


def tension(t: Any, p: Values, player: Entry) -> Any:
    since = t - player.start
    if p.repeats:
        since = since - p.period * np.floor(np.maximum(0.0, since) / p.period)
        since = np.where(t > player.start, np.maximum(0.0, since), since)
    return np.where((since >= 0.0) & (since < player.lasting), player.force, p.holding)


def ropes(t: Any, q: Vector, p: Values) -> tuple[Vector, Vector]:
    """Their force and their torque, along the drum's axes."""
    force: Vector = NOTHING
    torque: Vector = NOTHING
    least = 0.0
    for player in map(p.item, range(p.players)):
        hand, pull = in_drum(q, minus(player.hand, q[:3])), tension(t, p, player)
        phi, M = player.bearing, p.mass
        force = plus(force, formulas.rope_force(p=hand, phi=phi, T=pull, M=M, sizes=sizes(p)))
        torque = plus(torque, formulas.rope_torque(p=hand, phi=phi, T=pull, M=M, sizes=sizes(p)))
        least += BALANCED * pull
    if p.soft:  # under a compliant law, step control would take that rounding for motion
        return beyond(force, least), beyond(torque, least * p.radius)
    return force, torque


def ball_from_drum(q: Vector, v: Vector) -> tuple[Vector, Vector]:
    return in_drum(q, minus(q[BALL_Q:], q[:3])), in_drum(q, minus(v[BALL_V:], v[:3]))


def gap(d: Vector, p: Values) -> Any:
    return formulas.gap(d=d, sizes=sizes(p))


def ball_level(q: Vector, p: Values) -> Any:
    """Its height counts from the head of the resting drum."""
    return gap((0.0, 0.0, q[BALL_Q + 2]), p)


def motion(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    force, torque = ropes(t, q, p)
    velocity, omega, turn, none = v[:3], v[3:BALL_V], q[3:BALL_Q], NOTHING
    inertia, own = (p.across, p.across, p.along), sizes(p)
    M, m, g, z = p.mass, p.ball_mass, p.gravity, q[2]
    dq = [*velocity, *rigid.quaternion_rate(q=turn, w=omega)]
    dv = [*formulas.acceleration(F=in_world(q, force), M=M, z=z, v=velocity, sizes=own)]
    dv += rigid.angular_acceleration(
        w=omega, tau=torque, moments=inertia, r=q[:3], q=turn, v=velocity, m=M, g=g
    )
    along = in_drum(q, velocity)
    power = formulas.power(F=force, tau=torque, v=along, omega=omega, M=M, z=z, sizes=own)
    if p.has_ball:
        flight, z = v[BALL_V:], ball_level(q, p)
        dq += flight
        dv += formulas.acceleration(F=none, M=m, z=z, v=flight, sizes=own)
        power += formulas.power(F=none, tau=none, v=flight, omega=none, M=m, z=z, sizes=own)
    return dq, dv, 0.0, power


def energy(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    M, m, own = p.mass, p.ball_mass, sizes(p)
    kinetic = formulas.moving_energy(v=v[:3], M=M, sizes=own)
    kinetic += formulas.turning_energy(omega=v[3:BALL_V], M=M, sizes=own)
    potential = formulas.potential_energy(z=q[2], M=M, sizes=own)
    if p.has_ball:
        kinetic += formulas.moving_energy(v=v[BALL_V:], M=m, sizes=own)
        potential += formulas.potential_energy(z=ball_level(q, p), M=m, sizes=own)
    return kinetic, potential


def mass(t: Any, q: Vector, p: Values) -> Vector:
    diagonal = [*[p.mass] * 3, p.across, p.across, p.along, *[p.ball_mass] * 3 * p.has_ball]
    return [x for i, entry in enumerate(diagonal) for x in (*[0.0] * i, entry)]


def gaps(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    if not p.has_ball:
        return [], []
    d, w = ball_from_drum(q, v)
    return [gap(d, p)], [formulas.gap_rate(d=d, w=w, omega=v[3:BALL_V], sizes=sizes(p))]


def watches(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    over = through = 1.0
    if p.has_ball:
        d, _ = ball_from_drum(q, v)
        inside = formulas.margin(d=d, sizes=sizes(p))
        over, through = np.maximum(inside, gap(d, p) - TOUCHING * p.radius), gap(d, p) + p.height
    return 0.5 - p.too_few, 0.5 - p.too_close, p.sag - q[2], over, 0.5 - p.too_late, through


def rows(t: Any, q: Vector, v: Vector, p: Values) -> Vector:
    if not p.has_ball:
        return []
    d, w = ball_from_drum(q, v)
    factors = formulas.gap_gradient(d=d, sizes=sizes(p))
    normal = in_world(q, factors[:3])
    bias = formulas.gap_bias(d=d, w=w, omega=v[3:BALL_V], sizes=sizes(p))
    return [([*minus(NOTHING, normal), *factors[3:6], *normal], (gap(d, p), 0.0, bias))]


def push(distance: Any, rate: Any, p: Values) -> Vector:
    if not p.soft:
        return []
    dent, k = np.maximum(0.0, -distance), p.stiffness
    force = spring.force(delta=dent, rate=-rate, k=k, c=p.damping)
    return force, spring.elastic_force(delta=dent, k=k), spring.stored_energy(delta=dent, k=k)

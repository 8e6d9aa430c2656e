"""The drum's functions for the engine. Drum and ball are one body. See `Kernels`.

Each call offers a formula more than it now takes, for the sake of edited derivations.
"""

from math import floor

from cradle_sym.models.drum import layout as at
from cradle_sym.models.drum.formulas import formulas, spring
from cradle_sym.models.pose import rigid
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

Vector = tuple[float, float, float]
TOUCHING = 1e-6  # of the radius: a ball this near the head's plane has reached it
BALANCED = 1e-12  # of the ropes' tensions together: less of their sum is rounding


@kernel
def three(a: Floats, i: int) -> Vector:
    return a[i], a[i + 1], a[i + 2]


@kernel
def put(a: Floats, i: int, values: Vector) -> None:
    a[i], a[i + 1], a[i + 2] = values


@kernel
def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def beyond(a: Vector, least: float) -> Vector:
    return a[0] * (abs(a[0]) > least), a[1] * (abs(a[1]) > least), a[2] * (abs(a[2]) > least)


@kernel
def turn(q: Floats) -> tuple[float, float, float, float]:
    return q[3], q[4], q[5], q[6]


@kernel
def sizes(p: Floats) -> tuple[float, ...]:
    ropes = p[at.PLAYERS], p[at.ROPE], p[at.SAG]
    return (p[at.RADIUS], p[at.HEIGHT]) + ropes + (p[at.GRAVITY], p[at.ACROSS], p[at.ALONG])


@kernel
def in_drum(q: Floats, a: Vector, origin: Vector) -> Vector:
    """a less origin, along the drum's axes."""
    x, y, z = a[0] - origin[0], a[1] - origin[1], a[2] - origin[2]
    return rigid.to_body(q=turn(q), x=x, y=y, z=z)


@kernel
def in_world(q: Floats, a: Vector) -> Vector:
    return rigid.to_world(q=turn(q), c=a)


@kernel
def tension(t: float, p: Floats, player: Floats) -> float:
    since = t - player[at.START]
    if since > 0.0 and p[at.PERIOD] > 0.0:
        since = max(0.0, since - p[at.PERIOD] * floor(since / p[at.PERIOD]))
    return player[at.FORCE] if 0.0 <= since < player[at.LASTING] else p[at.HOLDING]


@kernel
def ropes(t: float, q: Floats, p: Floats) -> tuple[Vector, Vector]:
    """Their force and their torque, along the drum's axes."""
    force = torque = (0.0, 0.0, 0.0)
    least = 0.0
    for i in range(int(p[at.PLAYERS])):
        player = tail(p, at.HEADER + at.COLUMNS * i)
        hand, pull = in_drum(q, three(player, at.HAND_X), three(q, 0)), tension(t, p, player)
        phi, M = player[at.BEARING], p[at.MASS]
        force = plus(force, formulas.rope_force(p=hand, phi=phi, T=pull, M=M, sizes=sizes(p)))
        torque = plus(torque, formulas.rope_torque(p=hand, phi=phi, T=pull, M=M, sizes=sizes(p)))
        least += BALANCED * pull
    if p[at.STIFFNESS]:  # under a compliant law, step control would take that rounding for motion
        return beyond(force, least), beyond(torque, least * p[at.RADIUS])
    return force, torque


@kernel
def ball_from_drum(q: Floats, v: Floats) -> tuple[Vector, Vector]:
    return in_drum(q, three(q, at.BALL_Q), three(q, 0)), in_drum(
        q, three(v, at.BALL_V), three(v, 0)
    )


@kernel
def gap(d: Vector, p: Floats) -> float:
    return formulas.gap(d=d, sizes=sizes(p))


@kernel
def ball_level(q: Floats, p: Floats) -> float:
    """Its height counts from the head of the resting drum."""
    return gap((0.0, 0.0, q[at.BALL_Q + 2]), p)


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
    force, torque = ropes(t, q, p)
    velocity, omega, none = three(v, 0), three(v, 3), (0.0, 0.0, 0.0)
    inertia, own = (p[at.ACROSS], p[at.ACROSS], p[at.ALONG]), sizes(p)
    M, m, g, z = p[at.MASS], p[at.BALL_MASS], p[at.GRAVITY], q[2]
    put(dq, 0, velocity)
    dq[3], dq[4], dq[5], dq[6] = rigid.quaternion_rate(q=turn(q), w=omega)
    put(dv, 0, formulas.acceleration(F=in_world(q, force), M=M, z=z, v=velocity, sizes=own))
    turning = rigid.angular_acceleration(
        w=omega, tau=torque, moments=inertia, r=three(q, 0), q=turn(q), v=velocity, m=M, g=g
    )
    put(dv, 3, turning)
    along = in_drum(q, velocity, none)
    dissipated[0] = 0.0
    supplied[0] = formulas.power(F=force, tau=torque, v=along, omega=omega, M=M, z=z, sizes=own)
    if m:
        flight, z = three(v, at.BALL_V), ball_level(q, p)
        put(dq, at.BALL_Q, flight)
        put(dv, at.BALL_V, formulas.acceleration(F=none, M=m, z=z, v=flight, sizes=own))
        supplied[0] += formulas.power(F=none, tau=none, v=flight, omega=none, M=m, z=z, sizes=own)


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
    watches[0], watches[1] = 0.5 - p[at.TOO_FEW], 0.5 - p[at.TOO_CLOSE]
    watches[2], watches[3] = p[at.SAG] - q[2], 1.0
    watches[4], watches[5] = 0.5 - p[at.TOO_LATE], 1.0
    if p[at.BALL_MASS]:
        d, w = ball_from_drum(q, v)
        gaps[0] = gap(d, p)
        rates[0] = formulas.gap_rate(d=d, w=w, omega=three(v, 3), sizes=sizes(p))
        inside = formulas.margin(d=d, sizes=sizes(p))
        watches[3] = max(inside, gaps[0] - TOUCHING * p[at.RADIUS])
        watches[5] = gaps[0] + p[at.HEIGHT]


def row(t: float, q: Floats, v: Floats, p: Floats, k: int, jacobian: Floats, terms: Floats) -> None:
    d, w = ball_from_drum(q, v)
    factors = formulas.gap_gradient(d=d, sizes=sizes(p))
    normal = in_world(q, (factors[0], factors[1], factors[2]))
    put(jacobian, 0, (-normal[0], -normal[1], -normal[2]))
    put(jacobian, 3, (factors[3], factors[4], factors[5]))
    put(jacobian, at.BALL_V, normal)
    bias = formulas.gap_bias(d=d, w=w, omega=three(v, 3), sizes=sizes(p))
    put(terms, 0, (gap(d, p), 0.0, bias))


def push(distance: float, rate: float, p: Floats, contact: int, terms: Floats) -> None:
    dent, k = max(0.0, -distance), p[at.STIFFNESS]
    terms[0] = spring.force(delta=dent, rate=-rate, k=k, c=p[at.DAMPING])
    terms[1] = spring.elastic_force(delta=dent, k=k)
    terms[2] = spring.stored_energy(delta=dent, k=k)


def mass(t: float, q: Floats, p: Floats, first: int, count: int, matrices: Floats) -> None:
    size = at.BALL_V + 3 if p[at.BALL_MASS] else at.BALL_V
    M, m = p[at.MASS], p[at.BALL_MASS]
    diagonal = (M, M, M, p[at.ACROSS], p[at.ACROSS], p[at.ALONG], m, m, m)
    for i in range(size):
        for j in range(size):
            matrices[size * i + j] = diagonal[i] if i == j else 0.0


def energy(t: float, q: Floats, v: Floats, p: Floats, terms: Floats) -> None:
    M, m, own = p[at.MASS], p[at.BALL_MASS], sizes(p)
    terms[0] = formulas.moving_energy(v=three(v, 0), M=M, sizes=own)
    terms[0] += formulas.turning_energy(omega=three(v, 3), M=M, sizes=own)
    terms[1] = formulas.potential_energy(z=q[2], M=M, sizes=own)
    if m:
        terms[0] += formulas.moving_energy(v=three(v, at.BALL_V), M=m, sizes=own)
        terms[1] += formulas.potential_energy(z=ball_level(q, p), M=m, sizes=own)

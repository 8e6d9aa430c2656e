"""The drum's functions for the engine. Drum and ball are one body. See `Kernels`."""

from math import floor

from cradle_sym.generated import drum, rigid_motion, spring
from cradle_sym.models.drum import layout as at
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
def in_drum(q: Floats, a: Vector, origin: Vector) -> Vector:
    """a less origin, along the drum's axes."""
    x, y, z = a[0] - origin[0], a[1] - origin[1], a[2] - origin[2]
    return rigid_motion.to_body(q[3], q[4], q[5], q[6], x, y, z)


@kernel
def in_world(q: Floats, a: Vector) -> Vector:
    return rigid_motion.to_world(q[3], q[4], q[5], q[6], *a)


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
        rope = hand + (player[at.BEARING], p[at.RADIUS], pull)
        force, torque = plus(force, drum.rope_force(*rope)), plus(torque, drum.rope_torque(*rope))
        least += BALANCED * pull
    if p[at.STIFFNESS]:  # under a compliant law, step control would take that rounding for motion
        return beyond(force, least), beyond(torque, least * p[at.RADIUS])
    return force, torque


@kernel
def ball_from_drum(q: Floats, v: Floats) -> tuple[Vector, Vector]:
    return in_drum(q, three(q, at.BALL_Q), three(q, 0)), in_drum(
        q, three(v, at.BALL_V), three(v, 0)
    )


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
    inertia = (p[at.ACROSS], p[at.ACROSS], p[at.ALONG])
    put(dq, 0, velocity)
    dq[3], dq[4], dq[5], dq[6] = rigid_motion.quaternion_rate(q[3], q[4], q[5], q[6], *omega)
    put(dv, 0, drum.acceleration(*(in_world(q, force) + (p[at.MASS], p[at.GRAVITY]))))
    put(dv, 3, rigid_motion.angular_acceleration(*(omega + torque + inertia)))
    dissipated[0] = 0.0
    supplied[0] = drum.power(*(force + torque + in_drum(q, velocity, none) + omega))
    if p[at.BALL_MASS]:
        put(dq, at.BALL_Q, three(v, at.BALL_V))
        put(dv, at.BALL_V, drum.acceleration(0.0, 0.0, 0.0, p[at.BALL_MASS], p[at.GRAVITY]))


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
        gaps[0], rates[0] = drum.gap(d[2], p[at.HEIGHT]), drum.gap_rate(*(d + w + three(v, 3)))
        inside = drum.margin(d[0], d[1], p[at.RADIUS])
        watches[3] = max(inside, gaps[0] - TOUCHING * p[at.RADIUS])
        watches[5] = gaps[0] + p[at.HEIGHT]


def row(t: float, q: Floats, v: Floats, p: Floats, k: int, jacobian: Floats, terms: Floats) -> None:
    d, w = ball_from_drum(q, v)
    factors = drum.gap_gradient(*d)
    normal = in_world(q, (factors[0], factors[1], factors[2]))
    put(jacobian, 0, (-normal[0], -normal[1], -normal[2]))
    put(jacobian, 3, (factors[3], factors[4], factors[5]))
    put(jacobian, at.BALL_V, normal)
    put(terms, 0, (drum.gap(d[2], p[at.HEIGHT]), 0.0, drum.gap_bias(*(d + w + three(v, 3)))))


def push(gap: float, rate: float, p: Floats, contact: int, terms: Floats) -> None:
    dent, k = max(0.0, -gap), p[at.STIFFNESS]
    terms[0] = spring.force(dent, -rate, k, p[at.DAMPING])
    terms[1], terms[2] = spring.elastic_force(dent, k), spring.stored_energy(dent, k)


def mass(t: float, q: Floats, p: Floats, first: int, count: int, matrices: Floats) -> None:
    size = at.BALL_V + 3 if p[at.BALL_MASS] else at.BALL_V
    M, m = p[at.MASS], p[at.BALL_MASS]
    diagonal = (M, M, M, p[at.ACROSS], p[at.ACROSS], p[at.ALONG], m, m, m)
    for i in range(size):
        for j in range(size):
            matrices[size * i + j] = diagonal[i] if i == j else 0.0


def energy(t: float, q: Floats, v: Floats, p: Floats, terms: Floats) -> None:
    M, m, g = p[at.MASS], p[at.BALL_MASS], p[at.GRAVITY]
    terms[0] = drum.moving_energy(v[0], v[1], v[2], M)
    terms[0] += drum.turning_energy(v[3], v[4], v[5], p[at.ACROSS], p[at.ALONG])
    terms[1] = drum.potential_energy(q[2], M, g)
    if m:  # its height counts from the head of the resting drum
        terms[0] += drum.moving_energy(*(three(v, at.BALL_V) + (m,)))
        terms[1] += drum.potential_energy(drum.gap(q[at.BALL_Q + 2], p[at.HEIGHT]), m, g)

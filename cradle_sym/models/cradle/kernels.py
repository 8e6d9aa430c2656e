"""The cradle's functions for the engine: loops over the generated formulas. See `Kernels`.

The linear model is this same source, compiled with the linear formulas under the same names.
Each call offers a formula more than it now takes, for the sake of edited derivations.
"""

from math import inf

from cradle_sym.models.cradle.formulas import gap, hertz, pendulum, spring
from cradle_sym.models.cradle.formulas import pendulum as string
from cradle_sym.models.cradle.layout import (
    BALLS,
    CONTACT_DAMPING,
    DAMPED,
    DAMPING,
    DRAG,
    GAP,
    GRAVITY,
    HEADER,
    HERTZ,
    INERTIA,
    LENGTH,
    MASS,
    PIVOT_TORQUE,
    RADIUS,
    STIFFNESS,
    WATCHES,
)
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

Balls = tuple[Floats, Floats, Floats, Floats, float, float, float]
SLACK_MARGIN = 1e-7  # of the weight: a swing to exactly 90° must not warn through its error


@kernel
def column(p: Floats, which: int, first: int) -> Floats:
    return tail(p, HEADER + which * int(p[BALLS]) + first)


@kernel
def balls_from(p: Floats, first: int) -> Balls:
    m, L = column(p, MASS, first), column(p, LENGTH, first)
    R, I = column(p, RADIUS, first), column(p, INERTIA, first)
    return m, L, R, I, p[GRAVITY], p[DAMPING], p[DRAG]


@kernel
def ball(balls: Balls, i: int) -> tuple[float, ...]:
    m, L, R, I, g, c, k = balls
    return m[i], L[i], R[i], I[i], g, c, k


@kernel
def pair(p: Floats, k: int) -> tuple[float, float, float, float, float]:
    length, radius = column(p, LENGTH, k), column(p, RADIUS, k)
    return length[0], length[1], radius[0], radius[1], column(p, GAP, k)[0]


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
    balls = balls_from(p, first)
    for i in range(count):
        dv[i] = pendulum.angular_acceleration(theta=q[i], omega=v[i], ball=ball(balls, i))
    for i in range(count):
        dq[i] = v[i]
    if p[DAMPED]:
        for i in range(count):
            dissipated[i] = pendulum.dissipated_power(theta=q[i], omega=v[i], ball=ball(balls, i))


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
    balls, m, g = balls_from(p, first), column(p, MASS, first), p[GRAVITY]
    for i in range(count):
        theta, omega, apart = q[i], v[i], inf
        tension = string.tension(theta=theta, omega=omega, ball=ball(balls, i))
        if i + 1 < count:
            angles, omegas, shape = (theta, q[i + 1]), (omega, v[i + 1]), pair(p, first + i)
            gaps[i] = gap.gap(angles=angles, pair=shape)
            rates[i] = gap.gap_rate(angles=angles, rates=omegas, pair=shape)
            apart = gap.horizontal_distance(angles=angles, pair=shape)
        watches[WATCHES * i] = tension + SLACK_MARGIN * m[i] * g
        watches[WATCHES * i + 1] = apart


def row(t: float, q: Floats, v: Floats, p: Floats, k: int, jacobian: Floats, terms: Floats) -> None:
    pairs = int(p[BALLS]) - 1
    if k >= pairs:  # a pivot slips at its ball's rate; the last ball is second in its pair
        for i in range(2 if pairs else 1):
            jacobian[i] = 0.0
        jacobian[1 if pairs and k == 2 * pairs else 0] = 1.0
        terms[0] = terms[1] = terms[2] = 0.0
        return
    angles, omegas, shape = (q[0], q[1]), (v[0], v[1]), pair(p, k)
    jacobian[0], jacobian[1] = gap.gap_gradient(angles=angles, pair=shape)
    terms[0], terms[1] = gap.gap(angles=angles, pair=shape), 0.0
    terms[2] = gap.gap_bias(angles=angles, rates=omegas, pair=shape)


def grip(t: float, q: Floats, v: Floats, p: Floats, pivot: int, terms: Floats) -> None:
    terms[0] = terms[1] = column(p, PIVOT_TORQUE, pivot)[0]


def mass(t: float, q: Floats, p: Floats, first: int, count: int, matrices: Floats) -> None:
    balls = balls_from(p, first)
    for i in range(count):  # the energy is half of this times the rate squared
        matrices[i] = 2.0 * pendulum.kinetic_energy(theta=q[i], omega=1.0, ball=ball(balls, i))


def energy(t: float, q: Floats, v: Floats, p: Floats, terms: Floats) -> None:
    balls = balls_from(p, 0)
    kinetic = potential = 0.0
    for i in range(int(p[BALLS])):
        kinetic += pendulum.kinetic_energy(theta=q[i], omega=v[i], ball=ball(balls, i))
        potential += pendulum.potential_energy(theta=q[i], ball=ball(balls, i))
    terms[0], terms[1] = kinetic, potential


def push(distance: float, rate: float, p: Floats, pair: int, terms: Floats) -> None:
    k, c = column(p, STIFFNESS, pair)[0], column(p, CONTACT_DAMPING, pair)[0]
    delta = max(0.0, -distance)
    if p[HERTZ]:
        terms[0] = hertz.force(delta=delta, rate=-rate, k=k, c=c)
        terms[1] = hertz.elastic_force(delta=delta, k=k)
        terms[2] = hertz.stored_energy(delta=delta, k=k)
    else:
        terms[0] = spring.force(delta=delta, rate=-rate, k=k, c=c)
        terms[1] = spring.elastic_force(delta=delta, k=k)
        terms[2] = spring.stored_energy(delta=delta, k=k)

"""The cradle's functions for the engine: loops over the generated formulas. See `Kernels`.

The linear model is this same source, compiled with the linear formulas under the same names.
"""

from math import inf

from cradle_sym.generated import gap, hertz, pendulum, spring
from cradle_sym.generated import pendulum as string
from cradle_sym.models.cradle.layout import (
    BALLS,
    CONTACT_DAMPING,
    DAMPING,
    DRAG,
    GAP,
    GRAVITY,
    HEADER,
    HERTZ,
    INERTIA,
    LENGTH,
    MASS,
    RADIUS,
    STIFFNESS,
    WATCHES,
)
from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

SLACK_MARGIN = 1e-7  # of the weight: a swing to exactly 90° must not warn through its error


@kernel
def column(p: Floats, which: int, first: int) -> Floats:
    return tail(p, HEADER + which * int(p[BALLS]) + first)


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
    m, L, I = column(p, MASS, first), column(p, LENGTH, first), column(p, INERTIA, first)
    g, c, k = p[GRAVITY], p[DAMPING], p[DRAG]
    for i in range(count):
        dv[i] = pendulum.angular_acceleration(q[i], v[i], m[i], g, L[i], I[i], c, k)
    for i in range(count):
        dq[i] = v[i]
    if c or k:
        for i in range(count):
            dissipated[i] = pendulum.dissipated_power(v[i], I[i], c, k)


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
    m, L, g = column(p, MASS, first), column(p, LENGTH, first), p[GRAVITY]
    for i in range(count):
        theta, omega, apart = q[i], v[i], inf
        tension = string.tension(theta, omega, m[i], g, L[i])
        if i + 1 < count:
            theta2, omega2, shape = q[i + 1], v[i + 1], pair(p, first + i)
            gaps[i] = gap.gap(theta, theta2, *shape)
            rates[i] = gap.gap_rate(theta, theta2, omega, omega2, *shape)
            apart = gap.horizontal_distance(theta, theta2, *shape)
        watches[WATCHES * i] = tension + SLACK_MARGIN * m[i] * g
        watches[WATCHES * i + 1] = apart


def row(t: float, q: Floats, v: Floats, p: Floats, k: int, jacobian: Floats, terms: Floats) -> None:
    theta1, theta2, omega1, omega2, shape = q[0], q[1], v[0], v[1], pair(p, k)
    jacobian[0], jacobian[1] = gap.gap_gradient(theta1, theta2, *shape)
    terms[0], terms[1] = gap.gap(theta1, theta2, *shape), 0.0
    terms[2] = gap.gap_bias(theta1, theta2, omega1, omega2, *shape)


def mass(t: float, q: Floats, p: Floats, first: int, count: int, matrices: Floats) -> None:
    inertia = column(p, INERTIA, first)
    for i in range(count):
        matrices[i] = inertia[i]


def energy(t: float, q: Floats, v: Floats, p: Floats, terms: Floats) -> None:
    m, L, I = column(p, MASS, 0), column(p, LENGTH, 0), column(p, INERTIA, 0)
    kinetic = potential = 0.0
    for i in range(int(p[BALLS])):
        kinetic += pendulum.kinetic_energy(v[i], I[i])
        potential += pendulum.potential_energy(q[i], m[i], p[GRAVITY], L[i])
    terms[0], terms[1] = kinetic, potential


def push(distance: float, rate: float, p: Floats, pair: int, terms: Floats) -> None:
    k, c = column(p, STIFFNESS, pair)[0], column(p, CONTACT_DAMPING, pair)[0]
    overlap = max(0.0, -distance)
    if p[HERTZ]:
        terms[0] = hertz.force(overlap, -rate, k, c)
        terms[1], terms[2] = hertz.elastic_force(overlap, k), hertz.stored_energy(overlap, k)
    else:
        terms[0] = spring.force(overlap, -rate, k, c)
        terms[1], terms[2] = spring.elastic_force(overlap, k), spring.stored_energy(overlap, k)

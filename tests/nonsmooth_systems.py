"""Textbook systems with friction, rolling and events, for the tests of their pages and answers."""

from functools import cache

import sympy as sp
from sympy import cos, sin
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, y, z, theta, phi, psi = dynamicsymbols("x y z theta phi psi")
dx, dy, dz, dtheta, dphi, dpsi = (q.diff() for q in (x, y, z, theta, phi, psi))
m, g, k, l, R, J, a, e, w = sp.symbols("m g k l R I a e w", positive=True)
alpha, gamma, mu, mu_s, F0, V = sp.symbols("alpha gamma mu mu_s F_0 v_0", positive=True)


@cache
def block():
    return cs.System(
        [x, y],
        kinetic=m * (dx**2 + dy**2) / 2,
        potential=m * g * (y * cos(alpha) - x * sin(alpha)),
        contacts=[cs.Contact(y, e, friction=mu, static_friction=mu_s, slip=dx)],
    )


@cache
def belt():
    rubbing = cs.Friction(dx - V, F0 / (1 + a * abs(dx - V)))
    return cs.System([x], kinetic=m * dx**2 / 2, potential=k * x**2 / 2, frictions=[rubbing])


@cache
def sphere():
    return cs.System(
        [x, y, phi],
        kinetic=m * (dx**2 + dy**2) / 2 + m * R**2 * dphi**2 / 5,
        potential=m * g * y,
        contacts=[cs.Contact(y - R, e, friction=mu, slip=dx - R * dphi)],
    )


@cache
def puck():
    return cs.System(
        [x, y, z],
        kinetic=m * (dx**2 + dy**2 + dz**2) / 2,
        potential=m * g * z + k * (x**2 + y**2) / 2,
        contacts=[cs.Contact(z, e, friction=mu, slip=(dx, dy))],
    )


@cache
def ladder(wall=0):
    """Its angle is from the floor, and `wall` is the coefficient of friction there."""
    across, up = l * cos(theta) / 2, l * sin(theta) / 2
    top = {"friction": wall, "slip": (y + up).diff("t")} if wall else {}
    return cs.System(
        [x, y, theta],
        kinetic=m * (dx**2 + dy**2) / 2 + m * l**2 * dtheta**2 / 24,
        potential=m * g * y,
        contacts=[
            cs.Contact(y - up, 0, friction=mu, slip=(x + across).diff("t")),
            cs.Contact(x - across, 0, **top),
        ],
    )


@cache
def sleigh():
    centre = x + a * cos(theta), y + a * sin(theta)
    return cs.System(
        [x, y, theta],
        kinetic=m * sum(c.diff("t") ** 2 for c in centre) / 2 + J * dtheta**2 / 2,
        constraints=[dy * cos(theta) - dx * sin(theta)],
    )


@cache
def disc():
    """A thin one that touches at (x, y), with the heading ψ, the lean θ and the roll φ."""
    centre = x + R * sin(theta) * sin(psi), y - R * sin(theta) * cos(psi), R * cos(theta)
    spin, across = dphi + dpsi * sin(theta), dtheta**2 + (dpsi * cos(theta)) ** 2
    return cs.System(
        [x, y, psi, theta, phi],
        kinetic=m * sum(c.diff("t") ** 2 for c in centre) / 2
        + m * R**2 * (2 * spin**2 + across) / 8,
        potential=m * g * centre[2],
        constraints=[dx - R * dphi * cos(psi), dy - R * dphi * sin(psi)],
    )


@cache
def wheel():
    """It rolls along a line, against a spring."""
    return cs.System(
        [x, phi],
        kinetic=m * dx**2 / 2 + J * dphi**2 / 2,
        potential=k * x**2 / 2,
        constraints=[dx - R * dphi],
    )


@cache
def rimless_wheel():
    reset = {theta: gamma - alpha, dtheta: dtheta * cos(2 * alpha)}
    return cs.System(
        [theta],
        kinetic=m * l**2 * dtheta**2 / 2,
        potential=m * g * l * cos(theta),
        events=[cs.Event(theta - gamma - alpha, direction=1, reset=reset)],
    )


@cache
def pendulum(*events):
    return cs.System(
        [theta],
        kinetic=m * l**2 * dtheta**2 / 2,
        potential=-m * g * l * cos(theta),
        frictions=[] if events else [cs.Friction(dtheta, F0)],
        events=events,
    )


@cache
def chain(count):
    places = dynamicsymbols(f"x1:{count + 1}")
    return cs.System(
        places,
        kinetic=sum(m * q.diff() ** 2 / 2 for q in places),
        potential=sum(k * (b - a) ** 2 / 2 for a, b in zip([0, *places], places, strict=False)),
        frictions=[cs.Friction(q.diff(), F0) for q in places],
    )


@cache
def woodpecker():
    sleeve, bird = dynamicsymbols("phi_M phi_S")
    mM, mS, JM, JS, c, lM, lG, lS, hS, hM, r0, rM = sp.symbols(
        "m_M m_S J_M J_S c l_M l_G l_S h_S h_M r_0 r_M", positive=True
    )
    height = y + lM * sleeve + lG * bird
    beak = dy + lM * sleeve.diff() + (lG - lS) * bird.diff()
    edge = {"friction": mu, "slip": dy + rM * sleeve.diff()}
    squares = mM * dy**2 + JM * sleeve.diff() ** 2 + JS * bird.diff() ** 2
    return cs.System(
        [y, sleeve, bird],
        kinetic=(squares + mS * height.diff("t") ** 2) / 2,
        potential=g * (mM * y + mS * height) + c * (bird - sleeve) ** 2 / 2,
        contacts=[
            cs.Contact(lM + lG - lS - r0 - hS * bird, e, friction=mu, slip=beak),
            *(cs.Contact(rM - r0 + side * hM * sleeve, 0, **edge) for side in (1, -1)),
        ],
    )

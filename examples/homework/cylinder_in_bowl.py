"""A solid cylinder of radius a rolls inside a cylindrical bowl of radius R."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta = dynamicsymbols("theta")
m, R, a, g = sp.symbols("m R a g", positive=True)
spin = (R - a) * theta.diff() / a
system = cs.System(
    [theta],
    kinetic=m * (R - a) ** 2 * theta.diff() ** 2 / 2 + (m * a**2 / 2) * spin**2 / 2,
    potential=-m * g * (R - a) * sp.cos(theta),
    title="A cylinder in a bowl",
)
page = system.linearize()

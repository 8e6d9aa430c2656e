"""A bead on a hoop that turns about its vertical diameter: where it can rest, and how stably."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta, t = dynamicsymbols("theta"), dynamicsymbols._t
m, R, omega, g = sp.symbols("m R omega g", positive=True)
out = R * sp.sin(theta)
system = cs.System(
    [theta],
    points={"bead": (out * sp.cos(omega * t), out * sp.sin(omega * t), -R * sp.cos(theta))},
    masses={"bead": m},
    gravity=g,
    title="A bead on a rotating hoop",
)

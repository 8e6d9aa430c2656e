"""A pendulum whose support is shaken up and down: for small angles, Mathieu's equation."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta, t = dynamicsymbols("theta"), dynamicsymbols._t
m, l, A, omega, g = sp.symbols("m l A omega g", positive=True)
system = cs.System(
    [theta],
    points={"bob": (l * sp.sin(theta), A * sp.cos(omega * t) - l * sp.cos(theta))},
    masses={"bob": m},
    gravity=g,
    title="A pendulum on a shaken support",
)
page = system.linearize()

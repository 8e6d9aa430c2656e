"""Two equal pendulums, one hung from the other: their normal modes."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta1, theta2 = dynamicsymbols("theta1 theta2")
m, l, g = sp.symbols("m l g", positive=True)
x, y = l * sp.sin(theta1), -l * sp.cos(theta1)
system = cs.System(
    [theta1, theta2],
    points={"1": (x, y), "2": (x + l * sp.sin(theta2), y - l * sp.cos(theta2))},
    masses={"1": m, "2": m},
    gravity=g,
    title="The modes of the double pendulum",
)
page = system.linearize()

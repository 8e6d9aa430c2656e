"""A bob on a spring of natural length l, which swings in a plane: its bounce and its swing."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

r, theta = dynamicsymbols("r theta")
m, k, l, g = sp.symbols("m k l g", positive=True)
system = cs.System(
    [r, theta],
    points={"bob": (r * sp.sin(theta), -r * sp.cos(theta))},
    masses={"bob": m},
    gravity=g,
    potential=k * (r - l) ** 2 / 2,
    title="The spring pendulum",
)
page = system.linearize(at={theta: 0})

"""A planet in the potential −k/r: its effective potential, and the circular orbit."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

r, phi = dynamicsymbols("r phi")
m, k = sp.symbols("m k", positive=True)
system = cs.System(
    [r, phi],
    points={"planet": (r * sp.cos(phi), r * sp.sin(phi))},
    masses={"planet": m},
    potential=-k / r,
    title="Kepler's problem",
)

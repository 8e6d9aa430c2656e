"""A particle in any central potential U(r): when a circular orbit is stable."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

r, phi = dynamicsymbols("r phi")
m, U = sp.Symbol("m", positive=True), sp.Function("U")
system = cs.System(
    [r, phi],
    kinetic=m * (r.diff() ** 2 + r**2 * phi.diff() ** 2) / 2,
    potential=U(r),
    title="A general central force",
)

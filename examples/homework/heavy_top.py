"""A symmetric top on a fixed point, in Euler's angles: its integrals, and steady precession."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta, phi, psi = dynamicsymbols("theta phi psi")
I1, I3, M, l, g = sp.symbols("I1 I3 M l g", positive=True)
across = theta.diff() ** 2 + (phi.diff() * sp.sin(theta)) ** 2
system = cs.System(
    [theta, phi, psi],
    kinetic=I1 * across / 2 + I3 * (psi.diff() + phi.diff() * sp.cos(theta)) ** 2 / 2,
    potential=M * g * l * sp.cos(theta),
    title="The heavy top",
)

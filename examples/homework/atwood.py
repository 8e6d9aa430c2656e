"""Two masses on a string over a heavy pulley: the acceleration, and the tension on each side."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, y, phi = dynamicsymbols("x y phi")  # how far each mass has sunk, and the pulley's angle
m1, m2, I, R, g = sp.symbols("m1 m2 I R g", positive=True)
system = cs.System(
    [x, y, phi],
    kinetic=(m1 * x.diff() ** 2 + m2 * y.diff() ** 2 + I * phi.diff() ** 2) / 2,
    potential=-m1 * g * x - m2 * g * y,
    constraints=[R * phi - x, -R * phi - y],  # with these signs, each multiplier is a tension
    title="Atwood's machine with a heavy pulley",
)

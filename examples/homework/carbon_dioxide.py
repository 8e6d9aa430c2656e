"""The CO₂ molecule as three masses on a line, joined by two springs: its normal modes."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x1, x2, x3 = dynamicsymbols("x1 x2 x3")  # how far the atoms O, C and O are from their places
m, M, k = sp.symbols("m M k", positive=True)
system = cs.System(
    [x1, x2, x3],
    kinetic=(m * x1.diff() ** 2 + M * x2.diff() ** 2 + m * x3.diff() ** 2) / 2,
    potential=k * (x2 - x1) ** 2 / 2 + k * (x3 - x2) ** 2 / 2,
    title="The modes of carbon dioxide",
)
page = system.linearize()

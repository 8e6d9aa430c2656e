"""A block slides down a smooth wedge, which is free to slide on the floor."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, s = dynamicsymbols("x s")  # the wedge's place, and the distance down its slope
m, M, alpha, g = sp.symbols("m M alpha g", positive=True)
system = cs.System(
    [x, s],
    points={"wedge": (x, 0), "block": (x + s * sp.cos(alpha), -s * sp.sin(alpha))},
    masses={"wedge": M, "block": m},
    gravity=g,
    title="A block on a sliding wedge",
)

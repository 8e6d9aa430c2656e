"""A bob on a rod that swings in any direction: its effective potential, and the conical motion."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta, phi = dynamicsymbols("theta phi")
m, l, g = sp.symbols("m l g", positive=True)
out = l * sp.sin(theta)
system = cs.System(
    [theta, phi],
    points={"bob": (out * sp.cos(phi), out * sp.sin(phi), -l * sp.cos(theta))},
    masses={"bob": m},
    gravity=g,
    title="The spherical pendulum",
)

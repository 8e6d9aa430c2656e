"""Hénon and Heiles's star in a galaxy. Its Poincaré section has islands of order amid chaos."""

import numpy as np
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, y = dynamicsymbols("x y")

system = cs.System(
    [x, y],
    kinetic=(x.diff() ** 2 + y.diff() ** 2) / 2,
    potential=(x**2 + y**2) / 2 + x**2 * y - y**3 / 3,
    events=[cs.Event(x, direction=1)],
    points={"star": (x, y)},
    title="The Hénon–Heiles system",
)
values = {}


def orbit(height, rate, energy=1 / 8, duration=5000):
    """From the point (y, y') of the section x = 0, with the x' that the energy leaves."""
    across = sp.sqrt(2 * (energy - system.potential.subs({x: 0, y: height})) - rate**2)
    return cs.simulate(system.compile(), [0, height], [float(across), rate], duration=duration)


if __name__ == "__main__":
    starts = [(height, 0) for height in np.linspace(-0.3, 0.6, 13)] + [
        (0, 0.15),
        (0, 0.2),
        (0, -0.2),
    ]
    runs = [orbit(*start) for start in starts]
    run = runs[0]
    print("The first orbit crosses the section", len(run.events), "times.")
    cs.plot(runs, "poincare").savefig("henon_heiles.png")

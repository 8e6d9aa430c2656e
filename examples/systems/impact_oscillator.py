"""A driven mass on a spring strikes a stop, and settles into one impact in each cycle."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, t = dynamicsymbols("x"), dynamicsymbols._t
m, k, c, F, omega, d, e = sp.symbols("m k c F omega d e", positive=True)

system = cs.System(
    [x],
    kinetic=m * x.diff() ** 2 / 2,
    potential=k * x**2 / 2,
    dissipation=c * x.diff() ** 2 / 2,
    forces={x: F * sp.cos(omega * t)},
    contacts=[cs.Contact(d - x, restitution=e)],
    points={"mass": (x, 0), "stop": (d, 0)},
    title="A driven impact oscillator",
)
values = {m: 1, k: 25, c: 0.5, F: 5, omega: 7, d: 0.05, e: 0.7}

if __name__ == "__main__":
    run = cs.simulate(system.compile(values), [0], duration=12)
    print("Last impact speeds:", run.impacts["speed"][-3:])
    cs.plot(run).savefig("impact_oscillator.png")

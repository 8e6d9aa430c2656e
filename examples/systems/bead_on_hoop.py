"""On a hoop that spins fast enough, a bead leaves the bottom and settles up the side."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta = dynamicsymbols("theta")
m, R, Omega, c, g = sp.symbols("m R Omega c g", positive=True)

system = cs.System(
    [theta],
    kinetic=m * R**2 * (theta.diff() ** 2 + Omega**2 * sp.sin(theta) ** 2) / 2,
    potential=-m * g * R * sp.cos(theta),
    dissipation=c * R**2 * theta.diff() ** 2 / 2,
    points={"centre": (0, 0), "bead": (R * sp.sin(theta), -R * sp.cos(theta))},
    links=[("centre", "bead")],
    title="A bead on a rotating hoop",
)
values = {m: 0.1, R: 0.5, Omega: 6, c: 0.1, g: 9.81}

if __name__ == "__main__":
    run = cs.simulate(system.compile(values), [0.05], duration=10)
    print("Settles at", system.linearize(near={theta: 1}, parameters=values).equilibrium)
    cs.plot(run).savefig("bead_on_hoop.png")

"""A bob on a spring, tuned to bounce twice in each swing: the bounce turns into a swing."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

r, theta = dynamicsymbols("r theta")
m, k, l, g = sp.symbols("m k l g", positive=True)

system = cs.System(
    [r, theta],
    kinetic=m * (r.diff() ** 2 + r**2 * theta.diff() ** 2) / 2,
    potential=k * (r - l) ** 2 / 2 - m * g * r * sp.cos(theta),
    points={"pivot": (0, 0), "bob": (r * sp.sin(theta), -r * sp.cos(theta))},
    links=[("pivot", "bob")],
    title="The spring pendulum",
)
values = {m: 1, k: 4 * 9.81, l: 0.75, g: 9.81}

if __name__ == "__main__":
    run = cs.simulate(system.compile(values), [1.2, 0.02], duration=15)
    print("At rest:", system.linearize(at={theta: 0}).equilibrium)
    cs.plot(run).savefig("spring_pendulum.png")

"""A dropped ball bounces ever faster, and comes to rest in a finite time."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

y = dynamicsymbols("y")
m, g, e = sp.symbols("m g e", positive=True)

system = cs.System(
    [y],
    kinetic=m * y.diff() ** 2 / 2,
    potential=m * g * y,
    contacts=[cs.Contact(y, restitution=e)],
    points={"ball": (0, y)},
    title="A bouncing ball",
)
values = {m: 0.1, g: 9.81, e: 0.7}

if __name__ == "__main__":
    run = cs.simulate(system.compile(values), [1.0], duration=3)
    print(f"At rest from {run.contacts['closed'][0]:.4f} s")
    cs.plot(run).savefig("bouncing_ball.png")

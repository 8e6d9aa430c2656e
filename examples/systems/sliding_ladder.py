"""A ladder slides down a smooth wall, and leaves it at 2/3 of its starting height."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, theta = dynamicsymbols("x theta")  # of its centre; from the upright
m, l, g = sp.symbols("m l g", positive=True)
y = l * sp.cos(theta) / 2  # the foot stays on the floor
top, foot = (x - l * sp.sin(theta) / 2, 2 * y), (x + l * sp.sin(theta) / 2, 0)

system = cs.System(
    [x, theta],
    kinetic=m * (x.diff() ** 2 + y.diff(dynamicsymbols._t) ** 2) / 2
    + m * l**2 * theta.diff() ** 2 / 24,
    potential=m * g * y,
    contacts=[cs.Contact(top[0], restitution=0), cs.Contact(top[1], restitution=0)],
    points={"top": top, "foot": foot},
    links=[("top", "foot")],
    title="A ladder sliding from a wall",
)
values = {m: 10, l: 2, g: 9.81}

if __name__ == "__main__":
    run = cs.simulate(system.compile(values), [sp.sin(0.2), 0.2], duration=1.5)
    print(f"Leaves the wall at {run.contacts['opened'][0]:.4f} s")
    cs.plot(run).savefig("sliding_ladder.png")

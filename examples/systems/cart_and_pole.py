"""A cart with a hanging pole rolls into a wall at x = d, and the blow sets the pole swinging."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, theta = dynamicsymbols("x theta")
M, m, l, d, g, e = sp.symbols("M m l d g e", positive=True)
tip = sp.Matrix([x + l * sp.sin(theta), -l * sp.cos(theta)])
velocity = tip.diff(dynamicsymbols._t)

system = cs.System(
    [x, theta],
    kinetic=M * x.diff() ** 2 / 2 + m * velocity.dot(velocity) / 2,
    potential=m * g * tip[1],
    contacts=[cs.Contact(d - x, restitution=e)],
    points={"cart": (x, 0), "tip": tip},
    links=[("cart", "tip")],
    title="A cart and pole against a wall",
)
values = {M: 2, m: 0.5, l: 0.6, d: 1, g: 9.81, e: 0.8}

if __name__ == "__main__":
    run = cs.simulate(system.compile(values), [0, 0], [1, 0], duration=4)
    print("Impulse:", system.impact().impulse)
    cs.plot(run).savefig("cart_and_pole.png")

"""A double pendulum: two normal modes at small angles, and chaos at large ones."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta1, theta2 = dynamicsymbols("theta1 theta2")
m1, m2, l1, l2, g = sp.symbols("m1 m2 l1 l2 g", positive=True)
upper = l1 * sp.Matrix([sp.sin(theta1), -sp.cos(theta1)])
lower = upper + l2 * sp.Matrix([sp.sin(theta2), -sp.cos(theta2)])
v1, v2 = upper.diff(dynamicsymbols._t), lower.diff(dynamicsymbols._t)

system = cs.System(
    [theta1, theta2],
    kinetic=m1 * v1.dot(v1) / 2 + m2 * v2.dot(v2) / 2,
    potential=m1 * g * upper[1] + m2 * g * lower[1],
    points={"pivot": (0, 0), "upper": upper, "lower": lower},
    links=[("pivot", "upper"), ("upper", "lower")],
    title="The double pendulum",
)
values = {m1: 1, m2: 1, l1: 1, l2: 1, g: 9.81}

if __name__ == "__main__":
    run = cs.simulate(system.compile(values), [2.0, 2.5], duration=10)
    print("Normal modes (rad/s):", system.linearize().natural_frequencies(values))
    cs.plot(run).savefig("double_pendulum.png")

"""Two pendulums hand their swing back and forth through a weak, level spring."""

import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

theta1, theta2 = dynamicsymbols("theta1 theta2")
m, l, k, d, g = sp.symbols("m l k d g", positive=True)
left = (l * sp.sin(theta1), -l * sp.cos(theta1))
right = (d + l * sp.sin(theta2), -l * sp.cos(theta2))

system = cs.System(
    [theta1, theta2],
    kinetic=m * l**2 * (theta1.diff() ** 2 + theta2.diff() ** 2) / 2,
    potential=m * g * (2 * l + left[1] + right[1]) + k * (right[0] - left[0] - d) ** 2 / 2,
    points={"left pivot": (0, 0), "right pivot": (d, 0), "left": left, "right": right},
    links=[("left pivot", "left"), ("right pivot", "right"), ("left", "right")],
    title="Coupled pendulums",
)
values = {m: 1, l: 1, k: 1, d: 0.8, g: 9.81}

if __name__ == "__main__":
    run = cs.simulate(system.compile(values), [0.2, 0], duration=20)
    print("Normal modes:", system.linearize().natural_frequencies())
    cs.plot(run).savefig("coupled_pendulums.png")

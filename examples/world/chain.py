"""A chain hangs between two hooks, and swings about its catenary."""

from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

import cradle_sym as cs

LINKS = 14
x = np.linspace(-0.5, 0.5, LINKS + 1)
knots = np.column_stack((x, 0 * x, 0.9 * abs(x)))  # let go as a V
links = [
    cs.Capsule(
        0.015,
        np.linalg.norm(b - a) - 0.03,
        position=(a + b) / 2,
        orientation=Rotation.align_vectors([b - a], [[0, 0, 1]])[0],
        name=f"link{i}",
    )
    for i, (a, b) in enumerate(pairwise(knots), 1)
]
joints = [cs.Joint("ball", f"link{i}", f"link{i + 1}", anchor=knots[i]) for i in range(1, LINKS)]
hooks = [cs.Joint("ball", links[i].name, anchor=knots[i]) for i in (0, -1)]
world = cs.World(links, joints + hooks, step=1e-3)
run = cs.simulate(world, *world.state(), duration=2)

if __name__ == "__main__":
    cs.plot(run).savefig("chain.png")
    cs.animate(run, slow=2, fps=25).save("chain.gif")

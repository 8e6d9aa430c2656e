"""A thousand spheres and cubes fall into a bin.

In so large a pile impacts are not located and solves stop short, as its two warnings say.
"""

import numpy as np

import cradle_sym as cs

random = np.random.default_rng(0)
places = 0.28 * np.argwhere(np.ones((10, 10, 10))) + (-1.26, -1.26, 0.3)
bodies = [
    cs.Sphere(0.1, position=x) if random.random() < 0.5 else cs.Box([0.16] * 3, position=x)
    for x in places + random.uniform(-0.03, 0.03, places.shape)
]
walls = [cs.Plane(n, -1.5 * n) for n in np.vstack((np.eye(3)[:2], -np.eye(3)[:2]))]
world = cs.World([cs.Plane(), *walls, *bodies])
run = cs.simulate(world, *world.state(), duration=2, sample=0.02)

if __name__ == "__main__":
    print(run.accuracy, *run.warnings, sep="\n")
    cs.plot(run).savefig("bin.png")
    cs.animate(run, slow=2, fps=25).save("bin.gif")

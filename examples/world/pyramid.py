"""A stone ball breaks through a pyramid of wooden blocks."""

import cradle_sym as cs

LAYERS, EDGE = 5, 0.1
blocks = [
    cs.Box([EDGE] * 3, density=600, position=[1.05 * EDGE * (i - row / 2), 0, EDGE * (k + 0.5)])
    for k, row in enumerate(range(LAYERS - 1, -1, -1))
    for i in range(row + 1)
]
ball = cs.Sphere(0.12, density=2500, position=[0, -0.8, 0.35], velocity=[0, 3, 0.8], name="ball")
world = cs.World([cs.Plane(), *blocks, ball], step=1e-3, iterations=20)
run = cs.simulate(world, *world.state(), duration=1.2)

if __name__ == "__main__":
    cs.plot(run).savefig("pyramid.png")
    cs.animate(run, slow=3, fps=25).save("pyramid.gif")

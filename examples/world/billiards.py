"""The break in pool. The balls slide at first, and then roll."""

import cradle_sym as cs

R, GAP = 0.0286, 1e-4
BALL = {"mass": 0.17, "friction": 0.2, "restitution": 0.95}
rack = [
    cs.Sphere(R, position=[0.6 + 3**0.5 * (R + GAP) * k, (R + GAP) * (2 * i - k), R], **BALL)
    for k in range(5)
    for i in range(k + 1)
]
cue = cs.Sphere(R, position=[-0.6, 0.005, R], velocity=[8, 0, 0], name="cue", **BALL)
cushions = [
    cs.Box(size, position=[x, y, 0.025], fixed=True, restitution=0.75, friction=0)
    for size, x, y in (
        *(([2.64, 0.05, 0.05], 0, y) for y in (-0.66, 0.66)),
        *(([0.05, 1.27, 0.05], x, 0) for x in (-1.295, 1.295)),
    )
]
world = cs.World([cs.Plane(restitution=0), *cushions, cue, *rack])
run = cs.simulate(world, *world.state(), duration=2)

if __name__ == "__main__":
    cs.plot(run).savefig("billiards.png")
    cs.animate(run, slow=2, fps=25).save("billiards.gif")

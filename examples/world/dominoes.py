"""A wave runs along a row of dominoes."""

import cradle_sym as cs

COUNT, PITCH, SIZE = 16, 0.03, [0.008, 0.024, 0.048]
tiles = [
    cs.Box(SIZE, position=[PITCH * i, 0, SIZE[2] / 2], friction=0.3, name=f"tile{i + 1}")
    for i in range(COUNT)
]
finger = cs.Sphere(0.006, density=7800, position=[-0.02, 0, 0.042], velocity=[0.5, 0, 0.1])
world = cs.World([cs.Plane(), *tiles, finger], step=1e-3, iterations=20)
run = cs.simulate(world, *world.state(), duration=1.2)

if __name__ == "__main__":
    tipped = [run.t[(world.orientation(run, tile).magnitude() > 0.3).argmax()] for tile in tiles]
    print(f"The wave travels at {PITCH * (COUNT - 6) / (tipped[-1] - tipped[5]):.2f} m/s")
    cs.animate(run, slow=3, fps=25).save("dominoes.gif")

"""Time worlds beside Rapier and MuJoCo, with errors; then threads, broad phases, growth and sleep.

Name some of peers, threads, broad, growth and sleep to run only those. Times are in ms for each
simulated second: the least of a few rounds, in which the rivals take turns. They are of the
processor on one thread, but by the clock where threads are compared, which needs a quiet machine.
The tables are those of docs/world.md. A peer that is not installed is left out.
"""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from time import perf_counter, process_time
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from timing import print_machine

import cradle_sym as cs
from cradle_sym.quantities import Array

ROUNDS, LONG = 3, 6  # a run of so many seconds is not repeated
Result = tuple[float, Array]  # seconds, and the last pose of each moving body
Clock = Callable[[], float]


class Scene(NamedTuple):
    name: str
    world: cs.World
    duration: float
    error: Callable[[cs.World, Array], float]  # in m


def moved(world: cs.World, poses: Array) -> float:
    return np.linalg.norm(poses[:, :3] - world.state()[0].reshape(-1, 7)[:, :3], axis=1).max()


def overlap(world: cs.World, poses: Array) -> float:
    """The deepest between a sphere and any other body, by one measure for all engines."""
    bodies, centres = [world.bodies[i] for i in world.moving], poses[:, :3]
    size = np.array([body.geometry.inner for body in bodies])
    round_ = np.array([body.shape == "sphere" for body in bodies])
    pairs = KDTree(centres).query_pairs(3 * size.max(), output_type="ndarray")
    pairs = np.vstack((pairs, pairs[:, ::-1]))
    a, b = pairs[round_[pairs[:, 0]]].T
    way = Rotation.from_quat(poses[b][:, [4, 5, 6, 3]]).inv().apply(centres[a] - centres[b])
    core = np.where(round_[b], 0, size[b])[:, np.newaxis]
    gaps = np.linalg.norm((abs(way) - core).clip(0), axis=1) - size[a] - size[b] * round_[b]
    return max(0.0, -gaps.min(), (size - centres[:, 2])[round_].max())


def cubes(places: Any, masses: Any = None) -> cs.World:
    masses = masses or [1] * len(places)
    boxes = [cs.Box([1, 1, 1], position=x, mass=m) for x, m in zip(places, masses, strict=True)]
    return cs.World([cs.Plane(), *boxes], sleep=False)


def bin_of(side: int, layers: int) -> cs.World:
    random, half = np.random.default_rng(0), 0.14 * side + 0.1
    places = 0.28 * np.argwhere(np.ones((side, side, layers))) + (0.24 - half, 0.24 - half, 0.3)
    bodies = [
        cs.Sphere(0.1, position=x) if random.random() < 0.5 else cs.Box([0.16] * 3, position=x)
        for x in places + random.uniform(-0.03, 0.03, places.shape)
    ]
    walls = [cs.Plane(n, -half * n) for n in np.vstack((np.eye(3)[:2], -np.eye(3)[:2]))]
    return cs.World([cs.Plane(), *walls, *bodies], sleep=False)


def pyramid() -> cs.World:
    return cubes([(1.05 * (i + k / 2), 0, k + 0.5) for k in range(20) for i in range(20 - k)])


def ours(world: cs.World, duration: float, threads: int = 1, clock: Clock = process_time) -> Result:
    os.environ["NUMBA_NUM_THREADS"], start = str(threads), clock()
    run = cs.simulate(world, *world.state(), duration=duration, sample=duration)
    return clock() - start, run.q[-1].reshape(-1, 7)


def rapier(
    world: cs.World, duration: float, threads: int = 1, clock: Clock = process_time
) -> Result:
    import rapier3d as rp

    engine, handles = rp.PhysicsWorld(gravity=(0, 0, -9.81)), []
    engine.set_num_threads(threads)
    engine.integration_parameters.dt, engine.auto_update_query = world.step, False
    for body in world.bodies:
        if isinstance(body, cs.Plane):
            plane = rp.Collider.halfspace(body.normal).translation(body.point)
            engine.add_collider(plane.friction(world.friction))
            continue
        half, skin = body.geometry.half, body.geometry.skin
        shape = rp.Collider.ball(skin) if skin else rp.Collider.cuboid(*half)
        moving = rp.RigidBody.dynamic().translation(body.position).can_sleep(False)
        handles.append(engine.add_body(moving, [shape.friction(world.friction).mass(body.mass)]))
    start = clock()
    for _ in range(round(duration / world.step)):
        engine.step()
    seconds, bodies = clock() - start, [engine.rigid_bodies[one] for one in handles]
    places = [(one.translation.x, one.translation.y, one.translation.z) for one in bodies]
    turns = [one.rotation.quaternion for one in bodies]
    return seconds, np.hstack((places, np.roll(turns, 1, axis=1)))


def mujoco(world: cs.World, duration: float) -> Result:
    """At its own usual step of 2 ms, which its soft contacts need."""
    import mujoco as mj

    def words(values: Any) -> str:
        return " ".join(map(str, values))

    parts = []
    for body in world.bodies:
        place = f'pos="{words(body.position)}" quat="{words(body.quaternion)}"'
        if isinstance(body, cs.Plane):
            parts.append(f'<geom type="plane" size="0 0 1" {place}/>')
            continue
        size = body.geometry.skin or words(body.geometry.half)
        geom = f'<geom type="{body.shape}" size="{size}" mass="{body.mass}"/>'
        parts.append(f"<body {place}><freejoint/>{geom}</body>")
    solver = "CG" if len(world.moving) > 500 else "Newton"  # the quicker of the two
    usual = f'<option solver="{solver}"/><default><geom friction="{world.friction}"/></default>'
    model = mj.MjModel.from_xml_string(
        f'<mujoco><size memory="1G"/>{usual}<worldbody>{"".join(parts)}</worldbody></mujoco>'
    )
    data, start = mj.MjData(model), process_time()
    mj.mj_step(model, data, nstep=round(duration / model.opt.timestep))
    return process_time() - start, data.qpos.reshape(-1, 7)


def quickest(jobs: Sequence[Callable[[], Result]]) -> list[Result]:
    best = [job() for job in jobs]
    for _ in range(ROUNDS - 1):
        for i, job in enumerate(jobs):
            if best[i][0] < LONG:
                best[i] = min(best[i], job(), key=lambda result: result[0])
    return best


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print(f"|---|{'--:|' * (len(cells) - 1)}")


def paces(results: Sequence[Result], duration: float) -> list[str]:
    """To two figures, with the least in bold."""
    times = [1e3 * seconds / duration for seconds, _ in results]
    texts = [f"{float(f'{time:.2g}'):,g}" for time in times]
    return [
        f"**{x}**" if t == min(times) < max(times) else x for t, x in zip(times, texts, strict=True)
    ]


def our_paces(worlds: Iterable[cs.World], duration: float) -> list[str]:
    return paces(quickest([partial(ours, world, duration) for world in worlds]), duration)


def peers() -> None:
    engines: dict[str, Callable[..., Result]] = {"cradle-sym": ours}
    for name, package, run in (("Rapier", "rapier3d", rapier), ("MuJoCo", "mujoco", mujoco)):
        if find_spec(package):
            engines[f"{name} {version(package).rpartition('.')[0]}"] = run
    print_head("Awake; the error in mm is in brackets", *engines)
    heavy, tower = (
        cubes([(0, 0, 0.5), (0, 0, 1.5)], [1, 1000]),
        [(0, 0, 0.5 + i) for i in range(20)],
    )
    for name, world, duration, error in (
        Scene("A cube 1,000 times heavier on another", heavy, 5, moved),
        Scene("Tower of 20 unit cubes", cubes(tower), 10, moved),
        Scene("Pyramid of 210", pyramid(), 5, moved),
        Scene("1,000 spheres and cubes fall into a bin", bin_of(10, 10), 3, overlap),
    ):
        results = quickest([partial(run, world, duration) for run in engines.values()])
        errors = [float(f"{1e3 * error(world, poses):.2g}") for _, poses in results]
        cells = (f"{t} ({x:g})" for t, x in zip(paces(results, duration), errors, strict=True))
        print_row(f"{name}, {duration:g} s", *cells)


def towers() -> cs.World:
    return cubes([(2 * i, 2 * j, k + 0.5) for i, j, k in np.ndindex(16, 16, 4)])


def threads() -> None:
    engines = {"cradle-sym": ours} | ({"Rapier": rapier} if find_spec("rapier3d") else {})
    print_head("By the clock", *(x for name in engines for x in (f"{name}, 1 thread", "2 threads")))
    for name, world, duration in (
        ("Pyramid of 210", pyramid(), 5),
        ("256 towers of four cubes", towers(), 1),
        ("Bin of 1,000", bin_of(10, 10), 3),
    ):
        runs = [(run, count) for run in engines.values() for count in (1, 2)]
        jobs = [partial(run, world, duration, count, perf_counter) for run, count in runs]
        print_row(f"{name}, {duration} s", *paces(quickest(jobs), duration))


def broad() -> None:
    """Gases of spheres that seldom meet, so that finding the pairs is most of the work."""
    methods, random = ("sweep", "tree", "grid"), np.random.default_rng(0)
    print_head("A gas of spheres", *(f"`{name}`" for name in methods))
    for name, counts, uneven in (
        ("1,000 alike", (10, 10, 10), False),
        ("8,000 alike", (20, 20, 20), False),
        ("8,000, a fifth of them 35 times as wide", (20, 20, 20), True),
        ("8,000 in a line", (8000, 1, 1), False),
    ):
        places = np.argwhere(np.ones(counts)) + random.uniform(-0.1, 0.1, (np.prod(counts), 3))
        radii = np.where(random.random(len(places)) < 0.2, 0.35, 0.01) if uneven else 0.1
        spheres = [
            cs.Sphere(r, position=x, velocity=2 * random.normal(size=3))
            for r, x in zip(np.broadcast_to(radii, len(places)), places, strict=True)
        ]
        worlds = (cs.World(spheres, gravity=0, broad_phase=method) for method in methods)
        print_row(name, *our_paces(worlds, 0.25))


def growth() -> None:
    runs = {"1 thread": (ours, 1), "2 threads": (ours, 2)}
    runs |= {"Rapier, 1 thread": (rapier, 1)} if find_spec("rapier3d") else {}
    print_head("The first second of a bin four layers deep, by the clock", *runs)
    for side in (5, 16, 50):
        world = bin_of(side, 4).with_parameters(broad_phase="grid")
        jobs = [partial(run, world, 1, count, perf_counter) for run, count in runs.values()]
        print_row(f"{len(world.moving):,} bodies", *paces(quickest(jobs), 1))


def sleep() -> None:
    print_head("Sleep", "Awake", "May sleep")
    for name, world, duration in (
        ("Pyramid of 210", pyramid(), 5),
        ("Bin of 100", bin_of(5, 4), 10),
    ):
        worlds = world, world.with_parameters(sleep=True)
        print_row(f"{name}, {duration} s", *our_paces(worlds, duration))


def main() -> None:
    print_machine(*(name for name in ("rapier3d", "mujoco") if find_spec(name)))
    ours(cubes([(0, 0, 1)]), 0.01)  # compiles
    for part in (peers, threads, broad, growth, sleep):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()


if __name__ == "__main__":
    main()

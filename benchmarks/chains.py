"""Time chains of pendulums beside heyoka, one at a time and in a sweep.

It needs the `benchmark` extra. Run it on a machine that is otherwise idle.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from peer_chains import Array, Heyoka, HeyokaBatch, chain
from timing import in_turn, print_machine

import cradle_sym as cs

TOLERANCE, TRUTH = 1e-10, 1e-15
WORKS = {
    "Double pendulum, 100 s": (2, 100.0),
    "Four links, 10 s": (4, 10.0),
    "Eight links, 10 s": (8, 10.0),
}
HEYOKAS: dict[str, dict[str, bool]] = {
    "heyoka": {},
    "heyoka, fast_math": {"fast_math": True},
    "heyoka, compact_mode": {"compact_mode": True},
}
SWEEP_RUNS, SWEEP_DURATION = 1000, 10.0

Solvers = dict[str, Callable[[], Array]]  # each gives the final angles


def ours(links: int, duration: float, method: str, tolerance: float) -> Callable[[], Array]:
    system, values = chain(links)
    run = partial(cs.simulate, system.compile(values), start_of(links), duration=duration)
    return lambda: run(sample=duration, method=method, tolerance=tolerance).q[-1]


def start_of(links: int) -> Array:
    return np.linspace(1.0, 0.5, links)


def measured(solvers: Solvers, truth: Array, rounds: int) -> list[tuple[str, float, float]]:
    """Each one's name, seconds and error."""
    errors = [float(np.abs(solve() - truth).max()) for solve in solvers.values()]
    return list(zip(solvers, in_turn(list(solvers.values()), rounds), errors, strict=True))


def report(title: str, solvers: Solvers, truth: Array, rounds: int) -> None:
    print(f"\n{title}\n  {'solver':<28}{'ms':>10}{'ratio':>8}{'error (rad)':>13}")
    rows = measured(solvers, truth, rounds)
    for name, taken, error in rows:
        print(f"  {name:<28}{1e3 * taken:>10.2f}{taken / rows[0][1]:>8.2f}{error:>13.1e}")


def race(title: str, links: int, duration: float, rounds: int) -> None:
    start = start_of(links)
    solvers = {
        f"cradle-sym, {x}": ours(links, duration, x, TOLERANCE)
        for x in ("auto", "taylor", "dop853")
    }
    for name, settings in HEYOKAS.items():
        solvers[name] = partial(Heyoka(links, TOLERANCE, **settings).solve, start, duration)
    report(title, solvers, Heyoka(links, TRUTH, compact_mode=True).solve(start, duration), rounds)


def race_sweep(rounds: int) -> None:
    system, values = chain(2)
    angles = np.linspace(0.2, 1.0, SWEEP_RUNS)
    starts, model = np.column_stack([angles, np.full(SWEEP_RUNS, 0.5)]), system.compile(values)

    def swept(workers: int | None) -> Array:
        vary = {"q0": list(starts)}
        table = cs.sweep(
            model,
            vary,
            q0=starts[0],
            duration=SWEEP_DURATION,
            outcomes=["final"],
            workers=workers,
            progress=False,
        )
        return np.column_stack([table["final_theta0"], table["final_theta1"]])

    def one_by_one(peer: Heyoka) -> Array:
        return np.array([peer.solve(start, SWEEP_DURATION) for start in starts])

    batch = HeyokaBatch(2, TOLERANCE)
    solvers: Solvers = {
        "cradle-sym, every core": partial(swept, None),
        "cradle-sym, one core": partial(swept, 1),
        "heyoka, fast_math": partial(one_by_one, Heyoka(2, TOLERANCE, fast_math=True)),
        f"heyoka, batches of {batch.lanes}": partial(batch.solve, starts, SWEEP_DURATION),
    }
    report("1,000 double pendulums, 10 s", solvers, one_by_one(Heyoka(2, TRUTH)), rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15, help="timings behind each median")
    rounds = max(1, parser.parse_args().rounds)
    print_machine("heyoka")
    for title, work in WORKS.items():
        race(title, *work, rounds)
    race_sweep(rounds)

"""Time cradle-sym in turn with heyoka and SciPy's solve_ivp, and show each one's error.

It needs the `benchmark` extra. Run it on a machine that is otherwise idle.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from peer_cradles import Heyoka, Result, SolveIvp
from timing import in_turn, print_machine

import cradle_sym as cs

TOLERANCE, TRUTH = 1e-10, 1e-15
RIGHT = 1e-8  # rad


class Work(NamedTuple):
    title: str
    balls: int
    gap: float
    e: float
    duration: float


WORKS = (
    Work("Desk: 5 balls, gap 1e-4, 60 s", 5, 1e-4, 0.98, 60.0),
    Work("The same, touching", 5, 0.0, 0.98, 60.0),
    Work("100 balls, e = 0.99, gap 1e-4, 2 s", 100, 1e-4, 0.99, 2.0),
)


def report(
    title: str, solvers: dict[str, Callable[[], Result]], truth: Result, rounds: int
) -> None:
    """The first solver is ours. A right answer has every impact, and no error above 1e-8 rad."""
    results: dict[str, Result] = {}

    def solve(name: str) -> None:
        results[name] = solvers[name]()

    jobs = [partial(solve, name) for name in solvers]
    first = in_turn(jobs, 1)  # this warms them up; without rounds it is the measure too
    times = in_turn(jobs, rounds) if rounds else first
    print(f"\n{title}\n  {'solver':<28}{'ms':>10}{'ratio':>8}{'impacts':>9}{'error (rad)':>13}")
    for name, taken, (angles, impacts) in zip(solvers, times, results.values(), strict=True):
        error = np.abs(angles - truth[0]).max()
        verdict = "right" if impacts == truth[1] and error < RIGHT else "WRONG"
        figures = f"{1e3 * taken:>10.2f}{taken / times[0]:>8.2f}{impacts:>9}{error:>13.1e}"
        print(f"  {name:<28}{figures}  {verdict}", flush=True)


def race(work: Work, rounds: int) -> None:
    cradle = cs.Cradle(work.balls, gap=work.gap, restitution=work.e)
    start, row = cradle.lift(degrees=30), (work.balls, work.gap)

    def ours(sample: float, method: str = "auto") -> Result:
        run = cs.simulate(cradle, start, duration=work.duration, sample=sample, method=method)
        return run.q[-1], run.impact_count

    peers: dict[str, Heyoka | SolveIvp] = {
        "heyoka": Heyoka(*row, TOLERANCE, numba_map=False),
        "heyoka, Numba map": Heyoka(*row, TOLERANCE, numba_map=True),
        "heyoka, and fast_math": Heyoka(*row, TOLERANCE, numba_map=True, fast_math=True),
        "solve_ivp": SolveIvp(*row, TOLERANCE),
    }
    solvers: dict[str, Callable[[], Result]] = {
        "cradle-sym": partial(ours, work.duration),
        "cradle-sym, a row every 5 ms": partial(ours, 0.005),
        "cradle-sym, DOP853": partial(ours, work.duration, "dop853"),
        **{name: partial(p.solve, start, work.duration, work.e) for name, p in peers.items()},
    }
    truth = Heyoka(*row, TRUTH, numba_map=False).solve(start, work.duration, work.e)
    report(work.title, solvers, truth, rounds)


def race_sweep(rounds: int) -> None:
    """The peers take one core. Each builds its integrator once, as our workers start once."""
    cradle, values = cs.Cradle(gap=1e-4), np.linspace(0.9, 1, 1000)
    start = cradle.lift(degrees=30)

    def ours(workers: int | None) -> Result:
        vary, outcomes = {"restitution": values}, ["final", "impacts"]
        table = cs.sweep(
            cradle, vary, q0=start, duration=5, outcomes=outcomes, workers=workers, progress=False
        )
        angles = np.column_stack([table[f"final_angle_{ball}"] for ball in range(1, 6)])
        return angles, int(np.sum(table["impacts"]))

    def theirs(peer: Heyoka | SolveIvp) -> Result:
        angles, impacts = zip(*(peer.solve(start, 5.0, e) for e in values), strict=True)
        return np.array(angles), sum(impacts)

    solvers: dict[str, Callable[[], Result]] = {
        "cradle-sym, every core": partial(ours, None),
        "cradle-sym, one core": partial(ours, 1),
        "heyoka": partial(theirs, Heyoka(5, 1e-4, TOLERANCE, numba_map=False)),
        "heyoka, Numba map": partial(theirs, Heyoka(5, 1e-4, TOLERANCE, numba_map=True)),
        "heyoka, and fast_math": partial(
            theirs, Heyoka(5, 1e-4, TOLERANCE, numba_map=True, fast_math=True)
        ),
    }
    truth = theirs(Heyoka(5, 1e-4, TRUTH, numba_map=False))
    report("1,000 desk runs of 5 s, e from 0.9 to 1", solvers, truth, rounds)
    slow = partial(theirs, SolveIvp(5, 1e-4, TOLERANCE))
    report("The same, timed once", {"cradle-sym": partial(ours, None), "solve_ivp": slow}, truth, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="timings behind each median")
    rounds = max(1, parser.parse_args().rounds)
    if not find_spec("heyoka"):
        sys.exit(
            'heyoka is missing. Install it with: pip install --only-binary heyoka ".[benchmark]"'
        )
    print_machine("scipy", "heyoka")
    for work in WORKS:
        race(work, rounds)
    race_sweep(rounds)


if __name__ == "__main__":
    main()

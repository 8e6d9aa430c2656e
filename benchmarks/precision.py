"""Plot each solver's time against its error, for tolerances from 1e-6 to 1e-14.

It needs the `benchmark` extra. Run it on a machine that is otherwise idle.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import chains
import numpy as np
import peer_chains
import peer_cradles
from matplotlib.figure import Figure
from peer_chains import Array

import cradle_sym as cs

TOLERANCES, OUR_TIGHTEST = 10.0 ** -np.arange(6, 15), 1e-13
METHODS = {"cradle-sym, Taylor": "taylor", "cradle-sym, DOP853": "dop853"}
DESK = cs.Cradle(5, gap=1e-4, restitution=0.98)
LIFTED = DESK.lift(degrees=30)
TRUTH = 1e-18  # beyond a double's digits, so that only its rounding is left

Solver = Callable[[str, float], Callable[[], Array]]  # from a name and a tolerance


def desk(method: str, tolerance: float) -> Callable[[], Array]:
    run = partial(cs.simulate, DESK, LIFTED, duration=60, sample=60)
    return lambda: run(method=method, tolerance=tolerance).q[-1]


def peer_desk(name: str, tolerance: float) -> Callable[[], Array]:
    peer: peer_cradles.Heyoka | peer_cradles.SolveIvp
    if name == "heyoka":
        peer = peer_cradles.Heyoka(5, 1e-4, tolerance, numba_map=True, fast_math=tolerance > TRUTH)
    else:
        peer = peer_cradles.SolveIvp(5, 1e-4, tolerance)
    return lambda: peer.solve(LIFTED, 60.0, 0.98)[0]


def peer_pendulum(name: str, tolerance: float) -> Callable[[], Array]:
    peer: peer_chains.Heyoka | peer_chains.SolveIvp
    if name == "heyoka":
        peer = peer_chains.Heyoka(2, tolerance, fast_math=tolerance > TRUTH)
    else:
        peer = peer_chains.SolveIvp(tolerance)
    return partial(peer.solve, chains.start_of(2), 100.0)


def draw(axes: Any, ours: Solver, peer: Solver, rounds: int) -> None:
    truth, points = peer("heyoka", TRUTH)(), defaultdict(list)
    for tolerance in TOLERANCES:
        solvers = {
            name: ours(x, tolerance) for name, x in METHODS.items() if tolerance >= OUR_TIGHTEST
        }
        solvers["heyoka"] = peer("heyoka", tolerance)
        slow = {"solve_ivp": peer("solve_ivp", tolerance)}
        for name, taken, error in chains.measured(solvers, truth, rounds) + chains.measured(
            slow, truth, 1
        ):
            print(f"  {tolerance:<8.0e}{name:<22}{1e3 * taken:>9.2f} ms{error:>10.1e}", flush=True)
            points[name].append((error, 1e3 * taken))
    for (name, line), marker in zip(points.items(), "os^d", strict=True):
        axes.loglog(*np.transpose(line), marker=marker, markersize=4, label=name)
    axes.set(xlabel="Error in the final angles (rad)")
    axes.grid(alpha=0.3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="precision.png", help="where the plot goes")
    parser.add_argument("--rounds", type=int, default=15, help="timings behind each median")
    options = parser.parse_args()
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    works: dict[str, tuple[Solver, Solver]] = {
        "Desk cradle, 60 s": (desk, peer_desk),
        "Double pendulum, 100 s": (partial(chains.ours, 2, 100.0), peer_pendulum),
    }
    for axes, (title, work) in zip(figure.subplots(1, 2, sharey=True), works.items(), strict=True):
        print(title)
        axes.set_title(title)
        draw(axes, *work, max(1, options.rounds))
    figure.axes[0].set_ylabel("Time (ms)")
    figure.axes[0].legend()
    figure.savefig(options.out, dpi=110)

"""Time a minute of the desk cradle beside SciPy's solve_ivp, and the command as a whole process.

Run it with `make benchmark` on a machine that is otherwise idle.
"""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

import cradle_sym as cs

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from references.scipy_cradle import ScipyCradle  # noqa: E402

DURATION, GAP, TOLERANCE = 60.0, 1e-4, 1e-10
START = np.radians([-30, 0, 0, 0, 0])


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(title: str, sample: float, rounds: int) -> None:
    """Both solvers give the same rows at the same tolerance, and take turns."""
    cradle, peer = cs.Cradle(gap=GAP), ScipyCradle(gap=GAP)
    ours = partial(
        cs.simulate, cradle, START, duration=DURATION, sample=sample, tolerance=TOLERANCE
    )
    run = ours()
    times = run.t[1:]  # the start is known, and solve_ivp would pay to interpolate it
    theirs = partial(peer.solve, START, times=times, tolerance=TOLERANCE)
    solution = theirs()
    truth = peer.solve(START, times=times, tolerance=1e-13, max_step=0.01)
    our_time, their_time = np.median([(seconds(ours), seconds(theirs)) for _ in range(rounds)], 0)

    print(f"\n{title}\n  {'solver':<12}{'time (ms)':>11}{'impacts':>9}{'error (rad)':>13}")
    for name, taken, impacts, q in (
        ("cradle-sym", our_time, run.impact_count, run.q[1:]),
        ("solve_ivp", their_time, len(solution.impact_times), solution.q),
    ):
        print(f"  {name:<12}{1e3 * taken:>11.2f}{impacts:>9}{np.abs(q - truth.q).max():>13.1e}")
    print(f"  solve_ivp takes {their_time / our_time:.1f} times as long")


def whole_process(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as cache:
        command = partial(
            subprocess.run,
            [sys.executable, "-m", "cradle_sym", "run"],
            env=os.environ | {"CRADLE_SYM_CACHE": cache},
            capture_output=True,
            check=True,
        )
        print("\n`cradle-sym run` as a whole process")
        print(f"  first ever {seconds(command):6.2f} s")
        print(f"  warm       {statistics.median(seconds(command) for _ in range(rounds)):6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="timings behind each median")
    parser.add_argument("--no-process", action="store_true", help="skip the whole-process times")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "scipy"))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print(f"Python {platform.python_version()}, {libraries}")
    print(f"5 balls, gap {GAP:g} m, {DURATION:g} s, tolerance {TOLERANCE:g}")
    race("Final state only", DURATION, options.rounds)
    race("A row every 5 ms", 0.005, options.rounds)
    if not options.no_process:
        whole_process(options.rounds)


if __name__ == "__main__":
    main()

"""Time users' systems: from a Lagrangian to its first result, and a run beside SciPy's solve_ivp.

Run it with `make benchmark` on a machine that is otherwise idle. It fails if a target is missed.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import sympy as sp
from peer_chains import chain
from sympy.physics.mechanics import LagrangesMethod, dynamicsymbols
from timing import in_turn, seconds

import cradle_sym as cs

DURATION, TOLERANCE, START = 10.0, 1e-10, [1.0, 0.5]
MOST_SECONDS = {"2 links": 5, "8 links": 30, "10 discs": 5, "50 rods": 20}
LEAST_RATIO = 50


def points(count: int, **joints: Any) -> cs.System:
    """Unit masses under gravity. Each of the `joints` is a function of their x and y."""
    x, y = dynamicsymbols(f"x:{count}"), dynamicsymbols(f"y:{count}")
    kinetic = sum(q.diff() ** 2 for q in x + y) / 2
    parts = {name: formulas(x, y) for name, formulas in joints.items()}
    return cs.System(x + y, kinetic=kinetic, potential=9.81 * sum(y), **parts)


def box_and_discs(x: list[Any], y: list[Any], radius: float = 0.04) -> list[cs.Contact]:
    gaps = [side - radius for a, b in zip(x, y, strict=True) for side in (a, 1 - a, b, 2 - b)]
    for i, j in combinations(range(len(x)), 2):
        gaps.append(sp.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2) - 2 * radius)
    return [cs.Contact(gap, 0.9) for gap in gaps]


def rods(x: list[Any], y: list[Any]) -> list[Any]:
    ends = pairwise([(0, 0), *zip(x, y, strict=True)])
    return [(c - a) ** 2 + (d - b) ** 2 - 1 for (a, b), (c, d) in ends]


def first_result(name: str) -> None:
    count, kind = int(name.split()[0]), name.split()[1]
    if kind == "links":
        system, values = chain(count)
        cs.simulate(system.compile(values), np.linspace(1.0, 0.5, count), duration=DURATION)
    elif kind == "discs":
        start = np.linspace([0.1, 0.3], [0.9, 1], count).T.ravel()
        cs.simulate(points(count, contacts=box_and_discs).compile(), start, duration=1)
    else:
        start = np.linspace([0.6, -0.8], [0.6 * count, -0.8 * count], count).T.ravel()
        cs.simulate(points(count, constraints=rods).compile(), start, duration=1)


def time_first_results(rounds: int) -> bool:
    """Each in a new process, imports included, with only the engine in the cache."""
    print(f"Lagrangian to first result (s)\n  {'system':<10}{'new':>7}{'cached':>8}{'target':>8}")
    met = True
    with tempfile.TemporaryDirectory() as cache:

        def process(name: str) -> float:
            command = [sys.executable, __file__, "--first-result", name]
            settings = os.environ | {"CRADLE_SYM_CACHE": cache}
            return seconds(
                partial(subprocess.run, command, env=settings, capture_output=True, check=True)
            )

        def afresh(name: str) -> float:
            for folder in Path(cache).glob("system_*"):
                shutil.rmtree(folder)
            return process(name)

        process("1 links")  # compiles the engine
        for name, target in MOST_SECONDS.items():
            new = statistics.median(afresh(name) for _ in range(rounds))
            print(f"  {name:<10}{new:>7.2f}{process(name):>8.2f}{target:>8}", flush=True)
            met &= new < target
    return met


def lambdified(system: cs.System, values: dict[sp.Symbol, float]) -> Callable[..., Any]:
    """The peer at its best: simplified, solved beforehand, with cse and the `math` functions."""
    method = LagrangesMethod(sp.simplify(system.lagrangian), system.coords)
    method.form_lagranges_equations()
    rates = list(method.rhs().xreplace(values))
    return sp.lambdify([dynamicsymbols._t, [*method.q, *method.u]], rates, "math", cse=True)


def race(title: str, sample: float, rounds: int) -> bool:
    """Both solvers give the same rows at the same tolerance, and take turns."""
    from scipy.integrate import solve_ivp  # not at the top, where a first result would wait for it

    system, values = chain(2)
    model = system.compile(values)
    ours = partial(cs.simulate, model, START, duration=DURATION, sample=sample, tolerance=TOLERANCE)
    run, rates = ours(), lambdified(system, values)
    solve = partial(solve_ivp, rates, (0, DURATION), [*START, 0, 0], "DOP853", run.t[1:])
    theirs = partial(solve, rtol=TOLERANCE, atol=TOLERANCE)
    truth = solve(rtol=1e-13, atol=1e-13, max_step=0.005).y[:2]
    errors = [np.abs(q - truth).max() for q in (run.q[1:].T, theirs().y[:2])]
    times = in_turn([ours, theirs], rounds)
    print(f"\n{title}\n  {'solver':<12}{'time (ms)':>11}{'error (rad)':>13}")
    for name, taken, error in zip(("cradle-sym", "solve_ivp"), times, errors, strict=True):
        print(f"  {name:<12}{1e3 * taken:>11.2f}{error:>13.1e}")
    print(f"  solve_ivp takes {times[1] / times[0]:.1f} times as long; the target is {LEAST_RATIO}")
    return bool(times[1] >= LEAST_RATIO * times[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-process", action="store_true", help="skip the first results")
    parser.add_argument("--first-result", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.first_result:
        first_result(options.first_result)
        return
    met = [
        options.no_process or time_first_results(rounds=3),
        race("The double pendulum, final state only", DURATION, rounds=15),
        race("The double pendulum, a row every 5 ms", 0.005, rounds=15),
    ]
    if not all(met):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()

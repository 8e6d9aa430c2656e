"""A tabulated earthquake on an oscillator: the time to compile and to run, and the error."""

from time import process_time

import numpy as np
import sympy as sp
from scipy import signal
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, t = dynamicsymbols("x"), sp.Symbol("t")


def measured(count: int) -> str:
    times, values = 0.01 * np.arange(count), np.random.default_rng(0).normal(size=count)
    began = process_time()
    model = cs.System(
        [x],
        kinetic=x.diff() ** 2 / 2,
        potential=20 * x**2,
        dissipation=0.3 * x.diff() ** 2,
        forces={x: -cs.interpolate(t, times, values)},
    ).compile({})
    compiled = process_time()
    run = cs.simulate(model, [0], duration=times[-1], sample=0.01)
    ended = process_time()
    exact = signal.lsim(([-1], [1, 0.6, 40]), values, times)[1]
    error = np.abs(run.q[:, 0] - exact).max() / np.abs(exact).max()
    return f"| {count:,} | {compiled - began:.2f} s | {ended - compiled:.2f} s | {error:.0e} |"


if __name__ == "__main__":
    measured(3)  # which compiles the one piece of machine code
    print("| points | `compile` | run | error |\n|---|---|---|---|")
    print("\n".join(map(measured, (1_000, 10_000, 100_000))))

"""Time two standard problems of dry friction: the woodpecker toy, and stick and slip on a belt.

Run it with `make benchmark` on a machine that is otherwise idle. It fails if a target is missed.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from timing import in_turn, print_machine

import cradle_sym as cs

EXAMPLES = Path(__file__).parents[1] / "examples" / "systems"
DURATIONS = {"woodpecker": 1.0, "belt": 600.0}
MOST_SECONDS = 0.05
BELT_PERIOD = 12.001031295


def main() -> None:
    print_machine()
    scenarios = {name: cs.load(EXAMPLES / f"{name}.toml") for name in DURATIONS}
    jobs = [
        partial(cs.simulate, one.model, one.q0, one.v0, duration=DURATIONS[name])
        for name, one in scenarios.items()
    ]
    runs = {name: job() for name, job in zip(DURATIONS, jobs, strict=True)}  # which compiles them
    times = in_turn(jobs, rounds=15)
    print(f"\n{'problem':<12}{'run (s)':>9}{'rows':>8}{'impacts':>9}{'sticks':>8}{'time (ms)':>11}")
    for (name, run), taken in zip(runs.items(), times, strict=True):
        counts = f"{len(run.t):>8}{run.impact_count:>9}{len(run.sticking):>8}"
        print(f"{name:<12}{DURATIONS[name]:>9g}{counts}{1e3 * taken:>11.2f}")
    periods = np.diff(runs["belt"].sticking["stuck"][1:])
    print(f"The belt's period is off by {np.abs(periods - BELT_PERIOD).max():.1e} s at most.")
    print(f"The target for each is {1e3 * MOST_SECONDS:g} ms.")
    if max(times) >= MOST_SECONDS:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()

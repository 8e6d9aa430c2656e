"""Time the fit of a long recording, and count how often its 95% intervals hold the truth.

The recordings come from SciPy's solver. An argument gives their number for each case. It fails if a
target is missed.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import in_turn, print_machine

import cradle_sym as cs

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from references.swings import noise, swing, varied_recording  # noqa: E402

MOST_SECONDS, RECORDINGS, COVERAGE = 2.0, 200, (0.9, 0.99)
# The share of the first amplitude that dry friction alone would take, and what the fit is told.
FRICTIONS = {
    "none, and known": ((0, 0), 0.0),
    "none": ((0, 0), None),
    "slight": ((0, 0.2), None),
    "clear": ((0.2, 0.6), None),
    "it stops": ((1, 3), None),
}


def time_a_file(rows: int) -> float:
    t = np.arange(rows) / 30
    angles = swing(t, damping=60 / rows, drag=90 / rows)[0]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "swing.csv"
        table = np.column_stack([t, angles + noise(np.random.default_rng(0), rows, 0.002)])
        np.savetxt(path, table, "%.5f", ",", header="t,theta", comments="")
        swings = t[-1] / cs.fit(path).period.value  # and compile
        (taken,) = in_turn([partial(cs.fit, path, pivot_friction=0)], 5)
    print(f"{rows:>7,} rows, {swings:>3.0f} swings: {taken:.2f} s", flush=True)
    return taken


def coverage(case: str, recordings: int) -> bool:
    held: dict[str, list[bool]] = {}
    (friction, known), found = FRICTIONS[case], 0
    for seed in range(recordings):
        t, angles, truth = varied_recording(seed, friction)
        fit = cs.fit((t, angles), pivot_friction=known)
        found += fit.pivot_friction.value > 0
        if known is not None:
            del truth["pivot_friction"]
        for name, value in truth.items():
            one = getattr(fit, name)
            held.setdefault(name, []).append(abs(one.value - value) < 1.96 * one.error)
    print(f"\nDry friction: {case}. Found in {found} of {recordings}. The 95% interval holds the")
    for name, each in held.items():
        print(f"  {name:<16}{np.mean(each):.1%}", flush=True)
    # Intervals that allow for unseen friction are on the safe side wherever there is less of it.
    most = 1.0 if known is None else COVERAGE[1]
    return all(COVERAGE[0] <= np.mean(each) <= most for each in held.values())


def main() -> None:
    print_machine("scipy")
    quick = time_a_file(3_000) < MOST_SECONDS
    time_a_file(30_000)
    recordings = int(sys.argv[1]) if sys.argv[1:] else RECORDINGS
    if not all([quick, *(coverage(case, recordings) for case in FRICTIONS)]):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()

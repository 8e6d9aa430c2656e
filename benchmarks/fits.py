"""Time the fit of a long recording, and count how often its 95% intervals hold the truth.

The recordings come from SciPy's solver. It fails if a target is missed.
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


def time_a_file(rows: int) -> float:
    t = np.arange(rows) / 30
    angles = swing(t, damping=60 / rows, drag=90 / rows)[0]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "swing.csv"
        table = np.column_stack([t, angles + noise(np.random.default_rng(0), rows, 0.002)])
        np.savetxt(path, table, "%.5f", ",", header="t,theta", comments="")
        swings = t[-1] / cs.fit(path).period.value  # and compile
        (taken,) = in_turn([partial(cs.fit, path)], 5)
    print(f"{rows:>7,} rows, {swings:>3.0f} swings: {taken:.2f} s", flush=True)
    return taken


def coverage() -> bool:
    held: dict[str, list[bool]] = {}
    for seed in range(RECORDINGS):
        t, angles, truth = varied_recording(seed)
        fit = cs.fit((t, angles))
        for name, value in truth.items():
            found = getattr(fit, name)
            held.setdefault(name, []).append(abs(found.value - value) < 1.96 * found.error)
    print(f"\nOf {RECORDINGS} recordings, the 95% interval holds the true")
    for name, each in held.items():
        print(f"  {name:<9}{np.mean(each):.1%}")
    return all(COVERAGE[0] <= np.mean(each) <= COVERAGE[1] for each in held.values())


def main() -> None:
    print_machine("scipy")
    quick = time_a_file(3_000) < MOST_SECONDS
    time_a_file(30_000)
    if not (coverage() and quick):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()

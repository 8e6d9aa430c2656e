"""Show how the time and the memory of a run grow with the balls, the duration and the output."""

import tracemalloc
from functools import partial

from timing import in_turn, print_machine

import cradle_sym as cs


def measure(balls: int, duration: float, rows: int) -> None:
    cradle = cs.Cradle(balls, gap=1e-4, restitution=0.99)
    start, sample = cradle.lift(degrees=30), duration / (rows - 1)
    job = partial(cs.simulate, cradle, start, duration=duration, sample=sample)
    impacts = job().impact_count
    (taken,) = in_turn([job], 3)
    tracemalloc.start()  # the compiled loop allocates nothing, so this sees everything
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    figures = f"{impacts:>10,}{1e3 * taken:>11.1f}{peak / 1e6:>11.2f}"
    print(f"{balls:>7,}{duration:>6g}{rows:>7,}{figures}", flush=True)


def main() -> None:
    print_machine()
    print(f"\n{'balls':>7}{'s':>6}{'rows':>7}{'impacts':>10}{'time (ms)':>11}{'peak (MB)':>11}")
    for balls in (10, 100, 1_000, 10_000):
        for duration, rows in ((2, 2), (20, 2), (2, 401)):
            measure(balls, duration, rows)


if __name__ == "__main__":
    main()

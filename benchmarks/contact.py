"""Time the hard cases of contact, once compiled. Exits with 1 if one takes longer than its limit.

Run it with `make benchmark` on a machine that is otherwise idle.
"""

import argparse
import sys
from functools import partial
from typing import Any

import numpy as np
from timing import Job, in_turn

import cradle_sym as cs


def swing(degrees: list[float], duration: float, **parameters: Any) -> Job:
    return partial(cs.simulate, cs.Cradle(**parameters), np.radians(degrees), duration=duration)


def strike(balls: int, restitution: float, contact: str = "sequential", speed: float = 1) -> Job:
    before = [speed] + [0] * (balls - 1)
    return partial(cs.collide, before, restitution=restitution, contact=contact)


SHORT: dict[str, Job] = {
    "Five balls collapse at each swing, 10 s": swing([-30], 10, restitution=0.1),
    "Four balls with e = 0, 10 s": swing([-40], 10, balls=4, restitution=0),
    "Struck from both sides, 5 s": swing([-20, 0, 20], 5, balls=3, restitution=0.9),
    "A bounce dies on leaning balls, 20 s": swing(
        [-20, -0.5, 0, 0.5, 1], 20, equations="linear", gap=-0.001, restitution=0.5
    ),
    "Damped leaning balls stop, 20 s": swing([-30], 20, gap=-0.005, restitution=0.6, damping=3),
    "A push and its release, 1 s": swing(
        [-20], 1.035, equations="linear", length=[0.4, 0.2], restitution=0
    ),
    "One Hertz impact in a swing, 0.5 s": swing([-30], 0.5, contact="hertz", restitution=1),
    "A string goes slack, 1 s": swing([-120], 1, balls=1),
    "collide: three balls collapse": strike(3, 0.05),
    "collide: five balls near collapse": strike(5, 0.3),
    "collide: five balls, simultaneous": strike(5, 1, "simultaneous"),
    "collide: two simultaneous rounds": partial(
        cs.collide, [1, 0, 0.2], restitution=1, contact="simultaneous"
    ),
    "collide: five balls, hertz": strike(5, 1, "hertz"),
    "collide: five balls, spring": strike(5, 1, "spring"),
    "collide: a slow damped hertz pair": strike(2, 0.6, "hertz", speed=0.01),
    "collide: a damped spring pair": strike(2, 0.3, "spring"),
}
# A name, a job, and its limit in seconds.
CASES: list[tuple[str, Job, float | None]] = [
    *((name, job, 1.0) for name, job in SHORT.items()),
    ("Five steel balls, hertz, e = 0.98, 60 s", swing([-30], 60, contact="hertz"), 5.0),
    ("collide: 1,000 balls, e = 0.99", strike(1000, 0.99), None),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="timings behind each median")
    rounds = parser.parse_args().rounds
    if rounds < 1:
        parser.error("--rounds must be at least 1")
    print(f"{'case':<42}{'time (ms)':>11}{'limit (ms)':>12}")
    slow = []
    for name, job, limit in CASES:
        job()
        (taken,) = in_turn([job], rounds)
        print(f"{name:<42}{1e3 * taken:>11.1f}" + (f"{1e3 * limit:>12.0f}" if limit else ""))
        if limit and taken > limit:
            slow.append(name)
    if slow:
        print(f"Over the limit: {'; '.join(slow)}", file=sys.stderr)
    return 1 if slow else 0


if __name__ == "__main__":
    sys.exit(main())

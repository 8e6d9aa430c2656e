"""What the benchmarks share."""

import os
import platform
import time
from collections.abc import Callable, Sequence
from importlib.metadata import version

import numpy as np

Job = Callable[[], object]
BRIEF = 0.05  # s


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def warm_seconds(job: Job) -> float:
    """A brief job is timed on its second go, since the one before it has emptied the caches."""
    first = seconds(job)
    return seconds(job) if first < BRIEF else first


def in_turn(jobs: Sequence[Job], rounds: int) -> list[float]:
    """The median seconds of each job. They take turns, so that a busy spell slows them alike."""
    return list(np.median([[warm_seconds(job) for job in jobs] for _ in range(rounds)], axis=0))


def print_machine(*libraries: str) -> None:
    versions = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", *libraries))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print(f"Python {platform.python_version()}, {versions}")

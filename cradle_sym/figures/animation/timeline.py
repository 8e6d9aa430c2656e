"""Which instants of a run become frames, and the true state at each."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.analysis.differences import run_again
from cradle_sym.checks import Faults, number
from cradle_sym.errors import InputError, SimulationError
from cradle_sym.figures.animation.readings import Counter, Status, counters, status
from cradle_sym.quantities import Array
from cradle_sym.run import Run

DEFAULT_FPS = 50.0
MOST_FPS = 50  # a GIF counts in hundredths of a second, and browsers slow down a delay of one
MOST_FRAMES = 30_000
MOST_VALUES = 20_000_000  # frames times coordinates


class Pace(NamedTuple):
    """`fps` frames make a second of playing, and `slow` such seconds a second of the run."""

    slow: float
    fps: float

    @property
    def step(self) -> float:
        """The time of the run between two frames."""
        return 1 / (self.slow * self.fps)


class Timeline(NamedTuple):
    """The frames: evenly spaced from the start, and then the end itself."""

    pace: Pace
    t: Array
    q: Array
    energy: Array
    counters: list[Counter]
    status: Status
    finest: Run  # the run itself, or its repetition at the frames' times if that has more rows


def checked_pace(slow: Any, fps: Any, duration: float, coordinates: int) -> Pace:
    faults = Faults()
    factor = faults.check(number, "slow", slow, at_least=1e-9, at_most=1e12)
    rate = faults.check(number, "fps", fps, at_least=1, at_most=MOST_FPS)
    if factor is None or rate is None:
        raise faults.error()
    frames, most = duration * factor * rate, min(MOST_FRAMES, MOST_VALUES // coordinates)
    if frames > most:
        raise InputError(
            f"duration is {duration:g} s, which with slow = {factor:g} and fps = {rate:g} gives "
            f"{frames:,.0f} frames, but the limit for this model is {most:,}. Use a duration of "
            f"{most / (factor * rate):g} s or less, or a smaller slow or fps."
        )
    return Pace(factor, rate)


def timeline(run: Run, pace: Pace) -> Timeline:
    source, rows = run, _rows_on_grid(run, pace.step)
    if rows is None:
        source = _repeated(run, pace.step)
        rows = np.arange(len(source.t))
    t = source.t[rows]
    finest = max(run, source, key=lambda one: len(one.t))
    readings = counters(run, t), status(run, t)
    return Timeline(pace, t, source.q[rows], source.energy.total[rows], *readings, finest)


def _rows_on_grid(run: Run, step: float) -> Any:
    """The rows of the frames, or None unless the run has one at the time of every frame."""
    elapsed = run.t - run.t[0]
    wanted = np.arange(max(1, ceil(elapsed[-1] / step * (1 - 1e-12)))) * step
    slack = 1e-9 * min(step, elapsed[-1])
    rows = np.searchsorted(elapsed, wanted - slack)
    if np.any(np.abs(elapsed[rows] - wanted) > slack):
        return None
    return np.append(rows, len(elapsed) - 1)


def _repeated(run: Run, step: float) -> Run:
    """The same motion on another grid. Interpolation would cut the corner of every impact."""
    end = run.t[-1] if run.planned_end is None else run.planned_end
    try:
        return run_again(run, sample=step, duration=end - run.t[0])
    except SimulationError as error:  # a run that failed fails again at its end
        if error.run is None:
            raise
        return error.run

"""What people measure on a cradle: the last ball's first swing, and when all swing together."""

import math
from typing import Any

import numpy as np

from cradle_sym.analysis.motion import Motion, motion_of
from cradle_sym.generated import linear_pendulum, pendulum, period
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.rest import resting_angles
from cradle_sym.run import Run

LOWEST_PEAK = 1e-7  # of the widest swing: a lesser one is rounding
TOGETHER = 0.05  # of the common amplitude


def swing_times(cradle: Cradle) -> Any:
    """Each ball's period at small angles."""
    if not cradle.gravity:
        return np.full(cradle.balls, np.inf)
    mass, length = cradle._each("mass"), cradle._each("length")
    return period.small_angle_period(mass, cradle.gravity, length, cradle._inertia())


def first_peak(run: Run) -> float:
    """The angle at which the last ball first turns back on the right."""
    cradle = run.model
    motion = motion_of(run, cradle.balls - 1)
    t, q, v = motion.t, motion.q, motion.v
    least = resting_angles(cradle, slice(-1, None))[0] + LOWEST_PEAK * np.ptp(run.q, axis=0).max()
    turns = np.flatnonzero((v[:-1] > 0) & (v[1:] <= 0) & (np.maximum(q[:-1], q[1:]) > least))
    if not len(turns):
        return math.nan
    ends = slice(turns[0], turns[0] + 2)
    if t[ends][0] == t[ends][1]:
        return float(q[turns[0]])
    top = Motion(t[ends], q[ends], v[ends])
    return float(top.at(np.append(top.turning_times(), top.t)).max())


def energy_share(run: Run) -> float:
    """The last ball's energy at its first peak, over the energy at the start."""
    cradle, initial = run.model, run.energy.total[0]
    formulas: Any = linear_pendulum if cradle.equations == "linear" else pendulum
    mass, length = cradle._each("mass")[-1], cradle._each("length")[-1]
    energy = formulas.potential_energy(first_peak(run), mass, cradle.gravity, length)
    return float(energy / initial) if initial > 0 else math.nan


def time_together(run: Run) -> float:
    """From when on every ball stays near the mean motion, if half a swing is left to show it."""
    cradle = run.model
    if cradle.balls == 1 or not cradle.gravity:
        return math.nan
    swing = swing_times(cradle).mean()
    # Points of the phase plane, so that balls which merely pass the bottom together do not count.
    points = run.q - resting_angles(cradle, slice(None)) + 1j * run.v * swing / math.tau
    common = points.mean(axis=1)
    apart = np.abs(points - common[:, None]).max(axis=1) >= TOGETHER * np.abs(common)
    since = run.t[min(np.flatnonzero(apart).max(initial=-1) + 1, len(run.t) - 1)]
    return float(since) if run.t[-1] - since >= swing / 2 else math.nan

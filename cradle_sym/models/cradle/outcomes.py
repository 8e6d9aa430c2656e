"""What people measure on a cradle: the last ball's first swing, and when all swing together."""

import math
from collections.abc import Sequence

import numpy as np

from cradle_sym.analysis.motion import Motion, leading_coordinate, motion_of
from cradle_sym.models.cradle.formulas import SWING
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS, MAX_BALLS
from cradle_sym.models.cradle.rest import resting_angles
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.sweeps.grid import Axis
from cradle_sym.sweeps.outcomes import (
    FEWEST_PER_SWING,
    MOST_VALUES,
    PERIOD,
    Outcome,
    Outcomes,
    run_case,
    swing_period,
)

LOWEST_PEAK = 1e-7  # of the widest swing: a lesser one is rounding
ROWS_PER_SWING = 200
TOGETHER = 0.05  # of the common amplitude


def first_peak(run: Run[Cradle]) -> float:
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


def energy_share(run: Run[Cradle]) -> float:
    """The last ball's energy at its first peak, over the energy at the start."""
    cradle, initial = run.model, run.energy.total[0]
    energy = SWING[cradle.equations].of(cradle).potential_energy(theta=first_peak(run))[-1]
    return float(energy / initial) if initial > 0 else math.nan


def time_together(run: Run[Cradle]) -> float:
    """From when on every ball stays near the mean motion, if half a swing is left to show it."""
    cradle = run.model
    if cradle.balls == 1 or not cradle.gravity:
        return math.nan
    swing = cradle.swing_times().mean()
    # Points of the phase plane, so that balls which merely pass the bottom together do not count.
    points = run.q - resting_angles(cradle, slice(None)) + 1j * run.v * swing / math.tau
    rows = np.flatnonzero(run.v.any(axis=1)).max(initial=0) + 1  # until friction holds them all
    t, points = run.t[:rows], points[:rows]
    common = points.mean(axis=1)
    apart = np.abs(points - common[:, None]).max(axis=1) >= TOGETHER * np.abs(common)
    since = t[min(np.flatnonzero(apart).max(initial=-1) + 1, len(t) - 1)]
    return float(since) if t[-1] - since >= swing / 2 else math.nan


def energy_left(run: Run[Cradle]) -> float:
    total = run.energy.total
    return float(total[-1] / total[0]) if total[0] > 0 else math.nan


def clear_period(run: Run[Cradle]) -> float:
    """Under two swings of a cradle are too few to tell its swings from a rattle."""
    swing = run.model.swing_times()[leading_coordinate(run)]
    too_short = run.model.balls > 1 and run.t[-1] - run.t[0] < 2 * swing
    return math.nan if too_short else swing_period(run)


class CradleOutcomes(Outcomes[Cradle]):
    own = {
        "first_peak": Outcome(
            ("Last ball's first peak", "末球的首次峰值"), first_peak, "rad", True
        ),
        "energy_share": Outcome(
            ("Last ball's share of the energy", "末球所得能量的比例"), energy_share, sampled=True
        ),
        "energy_left": Outcome(("Share of the energy left", "剩余能量的比例"), energy_left),
        "period": PERIOD._replace(measure=clear_period),
        "time_together": Outcome(
            ("Time until they swing together", "达到同步摆动的时间"), time_together, "s", True
        ),
    }
    usual = ("first_peak", "energy_share", "energy_left", "impacts", "period", "time_together")

    def widest(self, axes: Sequence[Axis]) -> Cradle:
        values = {axis.name: axis.values for axis in axes}
        implied = [
            len(value) + key.per.fewer
            for name, key in Cradle.schema.items()
            for value in values.get(name, ())
            if key.per and isinstance(value, tuple)
        ]
        counts = values.get("balls", [self.scenario.model.balls, *implied])
        return Cradle(max((n for n in counts if 0 < n <= MAX_BALLS), default=1))

    def with_restitution(self, model: Cradle, restitution: float) -> Cradle | None:
        """An elastic contact's damping depends on it too."""
        return None if model.contact in ELASTIC_LAWS else model.unchecked(restitution=restitution)

    def sampled(self, case: Scenario[Cradle]) -> tuple[Run[Cradle], bool]:
        fastest = np.abs(0.0 if case.v0 is None else case.v0).max(initial=0) / math.tau
        count = case.span * max(1 / case.model.swing_times().min(), fastest)
        most = MOST_VALUES // (3 * case.model.balls + 5)
        if FEWEST_PER_SWING * count > most:
            return run_case(case), False
        return run_case(case, min(math.ceil(ROWS_PER_SWING * max(count, 1)), most)), True

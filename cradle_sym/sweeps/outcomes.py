"""The numbers that a sweep keeps of each run, and the sampling that they need."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.analysis.oscillation import is_resolved, swings
from cradle_sym.checks import choice, is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.cradle import outcomes as cradle_outcomes
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.drum.model import Drum
from cradle_sym.run import Run
from cradle_sym.simulation import simulate
from cradle_sym.sweeps.axes import Case

FINAL = "final"  # a column for each coordinate and velocity
ROWS_PER_SWING, FEWEST_PER_SWING = 200, 20
FIRST_ROWS, MOST_VALUES = 1_000, 10_000_000  # the second bounds the memory of a run


class Outcome(NamedTuple):
    measure: Callable[[Run], float]
    unit: str = ""
    sampled: bool = False


def _energy_left(run: Run) -> float:
    total = run.energy.total
    return float(total[-1] / total[0]) if total[0] > 0 else math.nan


def _period(run: Run) -> float:
    """Under two swings of a cradle are too few to tell its swings from a rattle."""
    if isinstance(run.model, Cradle) and run.model.balls > 1:
        swing = cradle_outcomes.swing_times(run.model)[leading_coordinate(run)]
        if run.t[-1] - run.t[0] < 2 * swing:
            return math.nan
    if isinstance(run.model, RigidBody) and _turns_round(run):
        return math.nan
    return swings(run).period or math.nan


def _turns_round(run: Run) -> bool:
    """A quaternion that changes its sign has peaks, but they are not those of a swing."""
    turn = run.q[:, 3:]
    return leading_coordinate(run) >= 3 and bool((turn @ turn.mean(axis=0)).min() <= 0)


OUTCOMES = {
    "first_peak": Outcome(cradle_outcomes.first_peak, "rad", sampled=True),
    "energy_share": Outcome(cradle_outcomes.energy_share, sampled=True),
    "energy_left": Outcome(_energy_left),
    "impacts": Outcome(lambda run: run.impact_count),
    "period": Outcome(_period, "s", sampled=True),
    "time_together": Outcome(cradle_outcomes.time_together, "s", sampled=True),
    "tilt": Outcome(lambda run: float(run.model.tilt(run.q[-1])), "rad"),
    "tilt_direction": Outcome(lambda run: float(run.model.tilt_direction(run.q[-1])), "rad"),
    "final_energy": Outcome(lambda run: float(run.energy.total[-1]), "J"),
    "first_impact": Outcome(lambda r: r.impacts["t"][0] if len(r.impacts) else math.nan, "s"),
}
OF_A_CRADLE = ("first_peak", "energy_share", "energy_left", "impacts", "period", "time_together")
OF_A_DRUM = ("tilt", "tilt_direction", "impacts", "final_energy")
OF_OTHERS = ("period", "impacts", "final_energy", FINAL)
OF_ALL = ("impacts", "first_impact", "final_energy", FINAL)


def chosen_outcomes(model: Any, given: Any) -> tuple[str, ...]:
    usual = {Cradle: OF_A_CRADLE, Drum: OF_A_DRUM}.get(type(model), OF_OTHERS)
    if given is None:
        return usual
    words = given.strip(", ").split(",") if isinstance(given, str) else given
    if not is_list(words) or not (words := list(words)):
        raise InputError(f"outcomes is {shown(given)}, but must be a list of one or more names.")
    known = list(dict.fromkeys(usual + OF_ALL))
    names = (choice("outcome", str(word).replace("-", "_"), known) for word in words)
    return tuple(sorted(set(names), key=known.index))


def run_case(case: Case, rows: float = 1) -> Run:
    span = case.duration
    options = {"start_time": case.start_time, "tolerance": case.tolerance, "duration": span}
    return simulate(case.model, case.q0, case.v0, sample=abs(span) / rows or None, **options)


def measured(case: Case, names: Sequence[str]) -> tuple[Run, list[float]]:
    """The run and its outcomes. The sampling follows the motion, and never a scenario's own."""
    outcomes = [OUTCOMES[name] for name in names if name != FINAL]
    if not any(outcome.sampled for outcome in outcomes):
        run, fine = run_case(case), False
    else:
        run, fine = (_sampled_cradle if isinstance(case.model, Cradle) else _sampled)(case)
        if not fine:
            run.warnings.append(
                "The run has too many swings to follow, so outcomes that need them are left "
                "empty. Shorten the duration."
            )
    return run, [one.measure(run) if fine or not one.sampled else math.nan for one in outcomes]


def _sampled_cradle(case: Case) -> tuple[Run, bool]:
    fastest = np.abs(0.0 if case.v0 is None else case.v0).max(initial=0) / math.tau
    count = case.duration * max(1 / cradle_outcomes.swing_times(case.model).min(), fastest)
    most = MOST_VALUES // (3 * case.model.balls + 5)
    if FEWEST_PER_SWING * count > most:
        return run_case(case), False
    return run_case(case, min(math.ceil(ROWS_PER_SWING * max(count, 1)), most)), True


def _sampled(case: Case) -> tuple[Run, bool]:
    """Nothing is known of the time scale, so refine until the samples follow the motion."""
    rows = FIRST_ROWS
    while True:
        run = run_case(case, rows)
        lead = leading_coordinate(run)
        turns = np.count_nonzero(np.diff(np.sign(np.diff(run.q[:, lead]))))
        q = run.q[:, lead]
        still = np.ptp(q) <= 1e-12 * np.abs(q).max() and not run.v.any()
        if still or (is_resolved(run, lead) and FEWEST_PER_SWING * turns < rows):
            return run, True
        rows = 8 * rows + 1  # no multiple, which would alias as before
        if rows * (2 * run.q.shape[1] + 5) > MOST_VALUES:
            return run, False

"""The numbers that a sweep keeps of each run, and the sampling that they need."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np

from cradle_sym import kinds
from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.analysis.oscillation import is_resolved, swings
from cradle_sym.checks import choice, is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.language import Message, Words
from cradle_sym.model import M, Model
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.schema import Parameter
from cradle_sym.sweeps.axes import axis_of
from cradle_sym.sweeps.grid import Axis

FINAL = "final"  # a column for each coordinate and velocity
FEWEST_PER_SWING = 20
FIRST_ROWS, MOST_VALUES = 1_000, 10_000_000  # the second bounds the memory of a run
TOO_MANY_SWINGS = Message(
    "too-many-swings",
    "The run has too many swings to follow, so outcomes that need them are left empty. "
    "Shorten the duration.",
    "摆动次数太多，无法逐次跟踪，需要这些数据的结果留空。请缩短时长。",
)


class Outcome(NamedTuple):
    meaning: Words
    measure: Callable[[Any], float]  # of a run
    unit: str = ""
    sampled: bool = False  # it reads the rows between the ends


def swing_period(run: Run) -> float:
    return swings(run).period or math.nan


PERIOD = Outcome(("Period", "周期"), swing_period, "s", sampled=True)
OF_ALL = {
    "impacts": Outcome(("Impacts", "碰撞次数"), lambda run: run.impact_count),
    "first_impact": Outcome(
        ("Time of the first impact", "首次碰撞的时刻"),
        lambda run: run.impacts["t"][0] if len(run.impacts) else math.nan,
        "s",
    ),
    "final_energy": Outcome(
        ("Energy at the end", "末时刻的能量"), lambda run: float(run.energy.total[-1]), "J"
    ),
}


class Outcomes(Generic[M]):
    """How one kind of model is swept. Stored tables rely on its columns and their order."""

    own: ClassVar[Mapping[str, Outcome]] = {"period": PERIOD}
    usual: ClassVar[tuple[str, ...]] = ("period", "impacts", "final_energy", FINAL)
    in_python: ClassVar[bool] = False  # its runs may hold the GIL, so threads would not help

    def __init__(self, scenario: Scenario[M]) -> None:
        self.scenario = scenario
        self.known = {**OF_ALL, **self.own}

    def chosen(self, given: Any) -> tuple[str, ...]:
        if given is None:
            return self.usual
        words = given.strip(", ").split(",") if isinstance(given, str) else given
        if not is_list(words) or not (words := list(words)):
            raise InputError(
                f"outcomes is {shown(given)}, but must be a list of one or more names."
            )
        known = list(dict.fromkeys((*self.usual, *self.own, *OF_ALL, FINAL)))
        names = (choice("outcome", str(word).replace("-", "_"), known) for word in words)
        return tuple(sorted(set(names), key=known.index))

    def axis(self, key: Parameter, values: Any) -> Axis:
        return axis_of(key, values)

    def widest(self, axes: Sequence[Axis]) -> Model:
        """The model with the most coordinates, which gives the columns of `final`."""
        models = [self.scenario.model]
        for axis in axes:
            for setting in (axis.settings[0], axis.settings[-1]):
                with suppress(InputError):
                    models.append(self.scenario.with_keys({axis.name: setting}).model)
        return max(models, key=lambda model: len(model.coordinates))

    def with_restitution(self, model: M, restitution: float) -> M | None:
        """A quick copy, if the parameter `restitution` sets that of the contacts and no more."""
        return None

    def measured(self, case: Scenario[M], names: Sequence[str]) -> tuple[Run[M], list[float]]:
        """The run and its outcomes. The sampling follows the motion, never the scenario's own."""
        outcomes = [self.known[name] for name in names if name != FINAL]
        if not any(outcome.sampled for outcome in outcomes):
            run, fine = run_case(case), False
        else:
            run, fine = self.sampled(case)
            if not fine:
                run.warnings.append(TOO_MANY_SWINGS)
        return run, [one.measure(run) if fine or not one.sampled else math.nan for one in outcomes]

    def sampled(self, case: Scenario[M]) -> tuple[Run[M], bool]:
        """A run whose rows follow its motion, or False if that would take too many."""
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


def outcomes_of(scenario: Scenario[M]) -> Outcomes[M]:
    return kinds.part(scenario.model.kind, "outcomes", Outcomes)(scenario)


def run_case(case: Scenario[M], rows: float = 1) -> Run[M]:
    return case.sampled(abs(case.span) / rows or None)

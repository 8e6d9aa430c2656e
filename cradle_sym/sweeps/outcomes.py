"""The numbers that a sweep keeps of each run, and the sampling that they need."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np

from cradle_sym import kinds
from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.analysis.oscillation import is_resolved, swings
from cradle_sym.errors import InputError
from cradle_sym.language import Message, Words
from cradle_sym.model import M, Model
from cradle_sym.problem import Problem, Task
from cradle_sym.quantities import Array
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
    measure: Callable[[Any], float | Array]  # of a run
    unit: str = ""
    sampled: bool = False  # it reads the rows between the ends
    own: bool = False  # the user defines it, and it may give many values
    counts: bool = False


def swing_period(run: Run) -> float:
    return swings(run).period or math.nan


def time_stuck(run: Run) -> float:
    """For how long one place or more stuck."""
    log = np.sort(run.sticking, order="stuck")
    ends = np.maximum.accumulate(np.nan_to_num(log["slipped"], nan=run.t[-1]))
    return float(np.sum(ends - np.maximum(log["stuck"], np.append(-np.inf, ends)[:-1])))


PERIOD = Outcome(("Period", "周期"), swing_period, "s", sampled=True)
OF_ALL = {
    "impacts": Outcome(("Impacts", "碰撞次数"), lambda run: run.impact_count, counts=True),
    "first_impact": Outcome(
        ("Time of the first impact", "首次碰撞的时刻"),
        lambda run: run.impacts["t"][0] if len(run.impacts) else math.nan,
        "s",
    ),
    "final_energy": Outcome(
        ("Energy at the end", "末时刻的能量"), lambda run: float(run.energy.total[-1]), "J"
    ),
    "lost_to_friction": Outcome(
        ("Energy lost to friction", "摩擦损失的能量"),
        lambda run: float(run.energy.lost_to_friction[-1]),
        "J",
    ),
    "time_stuck": Outcome(("Time spent sticking", "黏着的总时间"), time_stuck, "s"),
    "events": Outcome(("Events", "事件次数"), lambda run: len(run.events), counts=True),
    "first_event": Outcome(
        ("Time of the first event", "首次事件的时刻"),
        lambda run: run.events["t"][0] if len(run.events) else math.nan,
        "s",
    ),
    "end_time": Outcome(("Time at the end", "结束时刻"), lambda run: float(run.t[-1]), "s"),
}


class Outcomes(Generic[M]):
    """How one kind of model is swept. Stored tables rely on its columns and their order."""

    own: ClassVar[Mapping[str, Outcome]] = {"period": PERIOD}
    usual: ClassVar[tuple[str, ...]] = ("period", "impacts", "final_energy", FINAL)
    in_python: ClassVar[bool] = False  # its runs may hold the GIL, so threads would not help

    def __init__(self, scenario: Scenario[M]) -> None:
        self.scenario = scenario
        self.known = {**OF_ALL, **self.own}

    @cached_property
    def task(self) -> Task | None:
        """None if the scenario's own start is refused, which the varied keys may yet mend."""
        case = self.scenario
        with suppress(InputError):
            return case.model.problem(case.q0, case.v0, case.start_time)
        return None

    def by_default(self) -> list[str]:
        names = list(self.usual)
        if isinstance(task := self.task, Problem):
            names += ["lost_to_friction", "time_stuck"] * bool(task.frictions)
            names += ["events"] * bool(task.events)
            names += ["end_time"] * any(event.stops for event in task.events)
        return names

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

    def measured(
        self, case: Scenario[M], outcomes: Collection[Outcome]
    ) -> tuple[Run[M], list[float | Array]]:
        """The run and its outcomes.

        A user's function gets the scenario's own sampling. That of the others follows the motion.
        """
        wanted = {one.own for one in outcomes if one.sampled}
        whole = case.sampled(case.sample) if True in wanted else None
        if False not in wanted:
            run, fine = whole or run_case(case), False
        else:
            run, fine = self.sampled(case)
            if not fine:
                run.warnings.append(TOO_MANY_SWINGS)

        def value(one: Outcome) -> float | Array:
            if one.own:
                return one.measure(whole or run)
            return one.measure(run) if fine or not one.sampled else math.nan

        return run, list(map(value, outcomes))

    def sampled(self, case: Scenario[M]) -> tuple[Run[M], bool]:
        """A run whose rows follow its motion, or False if that would take too many."""
        rows, run = FIRST_ROWS, run_case(case, FIRST_ROWS)
        if run.stopped and len(run.t) < rows / 3 and (span := 2 * (run.t[-1] - run.t[0])):
            return self.sampled(case.lasting(span))  # or most rows would fall past its end
        while True:
            lead = leading_coordinate(run)
            turns = np.count_nonzero(np.diff(np.sign(np.diff(run.q[:, lead]))))
            q = run.q[:, lead]
            still = np.ptp(q) <= 1e-12 * np.abs(q).max() and not run.v.any()
            if still or (is_resolved(run, lead) and FEWEST_PER_SWING * turns < len(run.t) - 1):
                return run, True
            rows = 8 * rows + 1  # no multiple, which would alias as before
            if rows * (2 * run.q.shape[1] + 5) > MOST_VALUES:
                return run, False
            run = run_case(case, rows)


def outcomes_of(scenario: Scenario[M]) -> Outcomes[M]:
    return kinds.part(scenario.model.kind, "outcomes", Outcomes)(scenario)


def run_case(case: Scenario[M], rows: float = 1) -> Run[M]:
    return case.sampled(abs(case.span) / rows or None)

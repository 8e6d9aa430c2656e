"""A model with its start and how long to run it, any of which can be changed by name."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self

import numpy as np

from cradle_sym.checks import listed, near, number, shown
from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.model import M, M_co, Model
from cradle_sym.run import Run
from cradle_sym.scenario.form import RUN, standard
from cradle_sym.schedule import FEWEST_DEFAULT_ROWS, default_sample
from cradle_sym.schema import Parameter, by_name
from cradle_sym.simulation import simulate
from cradle_sym.text.values import converted

ARGUMENTS = by_name(
    Parameter(("Starting coordinates", "初始坐标"), name="q0", shape="list", any_unit=True),
    Parameter(("Starting velocities", "初始速度"), name="v0", shape="list", any_unit=True),
    RUN["duration"],
    Parameter(("Start time", "起始时刻"), unit="s", name="start_time"),
    RUN["tolerance"],
    RUN["sample"],
)


@dataclass(frozen=True, eq=False)
class Scenario(ABC, Generic[M_co]):
    """The arguments of `simulate`, in SI units and radians.

    The run goes from `start_time` to t = `duration`. `notes` are warnings about its file.
    """

    model: M_co
    q0: Any
    v0: Any
    duration: float
    sample: float | None
    tolerance: float
    start_time: float
    notes: tuple[Message, ...] = field(default=(), kw_only=True, repr=False)

    @property
    def span(self) -> float:
        """How long the run lasts."""
        return self.duration - self.start_time

    def lasting(self, span: float) -> Self:
        return replace(self, duration=self.start_time + span)

    def run(self) -> Run[M_co]:
        """Simulate the scenario."""
        run = self.sampled(self.sample)
        run.warnings[:0] = self.notes
        return run

    def sampled(self, sample: float | None) -> Run[M_co]:
        options: dict[str, Any] = self.options() | {"sample": sample}
        return simulate(self.model, self.q0, self.v0, **options)

    def options(self) -> dict[str, Any]:
        """The keywords of `simulate`."""
        span = {"start_time": self.start_time, "duration": self.span}
        return span | {"sample": self.sample, "tolerance": self.tolerance}

    @abstractmethod
    def key(self, name: str) -> Parameter:
        """What a name in `with_keys` stands for."""

    @abstractmethod
    def with_keys(self, changes: Mapping[str, Any]) -> Self:
        """A copy with some keys changed, written as in a flag or as numbers in the key's unit."""

    @abstractmethod
    def identity(self, varied: set[str]) -> Any:
        """All but the `varied` keys that its runs depend on. Stored sweeps hold its hash."""

    def for_comparing(self) -> Self:
        """With a start that the linear and the nonlinear model can each complete."""
        return self

    def detached(self) -> Self:
        """With messages that name no file."""
        return self


@dataclass(frozen=True, eq=False)
class ModelScenario(Scenario[M_co]):
    """One made in Python. Its keys are the model's parameters and the arguments of `simulate`."""

    length: float  # of the run, which the difference of two times would round
    finished: Run[M_co] | None = field(default=None, repr=False)

    @staticmethod
    def of(
        model: M, q0: Any, v0: Any, duration: float, start_time: float, tolerance: float
    ) -> "ModelScenario[M]":
        end = start_time + duration
        return ModelScenario(model, q0, v0, end, None, tolerance, start_time, duration)

    @staticmethod
    def of_run(run: Run[M]) -> "ModelScenario[M]":
        end = run.t[-1] if run.planned_end is None else run.planned_end
        start, span, spacing = map(float, (run.t[0], end - run.t[0], run.t[:2][-1] - run.t[0]))
        scenario = ModelScenario.of(run.model, run.q[0], run.v[0], span, start, run.tolerance)
        usual = np.isclose(spacing, default_sample(span), rtol=1e-6, atol=0)
        usual |= run.stopped and len(run.t) in (1, 2, FEWEST_DEFAULT_ROWS + 1)  # as its stop set it
        return replace(scenario, sample=None if usual else spacing, finished=run)

    @property
    def span(self) -> float:
        return self.length

    def lasting(self, span: float) -> Self:
        return replace(super().lasting(span), length=span, finished=None)

    def run(self) -> Run[M_co]:
        return self.finished or super().run()

    def key(self, name: str) -> Parameter:
        return parameter_key(self.model, name)

    def with_keys(self, changes: Mapping[str, Any]) -> Self:
        if not changes:
            return self
        own: dict[str, Any] = {}
        others: dict[str, Any] = {}
        for key, value in zip(map(self.key, changes), changes.values(), strict=True):
            value = converted(key, value) if isinstance(value, str) else value
            known = key.name.removeprefix("run.") in ARGUMENTS
            (others if known and key.name not in self.model.schema else own)[key.name] = value
        others = {name.removeprefix("run."): value for name, value in others.items()}
        model = self.model.with_parameters(**own) if own else self.model
        start = self.q0, self.v0
        if "q0" not in others:
            start = self.model.start_for(model, *start)
        length = number("duration", others.pop("duration", self.length))
        end = number("start_time", others.get("start_time", self.start_time)) + length
        fields: dict[str, Any] = {"model": model, "q0": start[0], "v0": start[1], **others}
        return replace(self, **fields, duration=end, length=length, finished=None)

    def identity(self, varied: set[str]) -> Any:
        values = self.model.identity()
        start = {"q0": self.q0, "v0": self.v0, "duration": self.length}
        start |= {"start_time": self.start_time, "tolerance": self.tolerance}
        fixed = [(name, value) for name, value in values.items() if name not in varied]
        fixed += [(name, x) for name, x in start.items() if name not in varied - values.keys()]
        return [(name, as_json(value)) for name, value in fixed]

    def detached(self) -> Self:
        return replace(self, finished=None)


def parameter_key(model: Model, name: str) -> Parameter:
    """One of the model's parameters, or else an argument of `simulate`."""
    keys = {**ARGUMENTS, **model.schema}
    table, _, rest = name.partition(".")
    if table == "run" and rest in ARGUMENTS:  # for one that a parameter's name hides
        return replace(ARGUMENTS[rest], name=name if rest in model.schema else rest)
    if found := keys.get(name) or keys.get(standard(name)) or model.part_parameter(name):
        return found
    known = [*model.schema, *ARGUMENTS]
    hint = near(name, known) or f" What can be set is {listed(known[:40])}."
    raise InputError(f"the model has no parameter {shown(name)}.{hint}")


def as_json(value: Any) -> Any:
    """A value as JSON holds it. A user's function is known by its code and what that refers to."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int | float | np.number):
        return float(value)
    if isinstance(value, list | tuple | np.ndarray):
        return [as_json(item) for item in value]
    if type(value) is dict:
        return {key: as_json(item) for key, item in value.items()}
    from cloudpickle import dumps

    return hashlib.sha256(dumps(value)).hexdigest()

"""From what a user asks of a sweep to its job and its empty table."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cradle_sym.checks import number, numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.model import Model
from cradle_sym.quantities import Label
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import ModelScenario, Scenario
from cradle_sym.schedule import DEFAULT_TOLERANCE
from cradle_sym.sweeps.batches import Job
from cradle_sym.sweeps.choice import chosen
from cradle_sym.sweeps.grid import Axis, shape_of
from cradle_sym.sweeps.outcomes import outcomes_of
from cradle_sym.sweeps.record import Record


def planned(
    subject: Any, vary: Any, outcomes: Any, start: dict[str, Any], after: Any = None
) -> tuple[Job, Record]:
    """Everything that can be refused is refused here, before any run."""
    given = {name: value for name, value in start.items() if value is not None}
    scenario = _scenario(subject, given).detached()
    if not isinstance(vary, Mapping) or not vary:
        raise InputError(f'vary is {shown(vary)}, but must be such as {{"mass": [0.1, 0.2]}}.')
    kind = outcomes_of(scenario)
    axes: list[Axis] = []
    for name, values in vary.items():
        axes.append(kind.axis(scenario.key(str(getattr(name, "name", name)).strip()), values))
        shape_of(axes)
        if axes[-1].name in (axis.name for axis in axes[:-1]):
            raise InputError(f"{axes[-1].name} is varied twice. Give all its values at once.")
    names, model = tuple(axis.name for axis in axes), kind.widest(axes)
    measures, final, own_facts = chosen(kind, outcomes, after, model)
    labels, sizes = [Label(name, one.unit) for name, one in measures.items()], (0, 0)
    if final:
        labels += [Label(f"final_{x.name}", x.unit) for x in model.labels]
        sizes = len(model.coordinates), len(model.velocities)
    facts = [scenario.identity(set(names)), [(axis.name, axis.values) for axis in axes]]
    identity = hashlib.sha256(json.dumps(facts + own_facts).encode()).hexdigest()[:12]
    job = Job(scenario, names, measures, len(labels), sizes)
    return job, Record(axes, labels, identity, measures)


def _scenario(given: Any, start: dict[str, Any]) -> Scenario:
    if isinstance(given, Scenario):
        if start:
            name = next(iter(start))
            raise InputError(
                f"{name} is given, but a scenario has its own start and run. Change it in the "
                'file, or give its key one value in vary, such as "duration": [5].'
            )
        return given
    own: dict[str, Any] = {"v0": None, "start_time": 0.0, "tolerance": DEFAULT_TOLERANCE}
    if isinstance(given, Run):
        made = ModelScenario.of_run(given)
        own = {"q0": made.q0, "v0": made.v0, **made.options()}
        given = given.model
    if not isinstance(given, Model):
        raise InputError(
            f"cannot sweep {shown(given)}. Give a scenario from load(), a run, or a model such as "
            "a Cradle or system.compile({...})."
        )
    own |= start
    if not {"q0", "duration"} <= own.keys():
        raise InputError("a model has no start or duration. Give q0 and duration, as to simulate.")
    for name in ("duration", "start_time", "tolerance"):
        own[name] = number(name, own[name], above=None if name == "start_time" else 0)
    for name in ("q0", "v0"):
        if isinstance(own[name], Mapping):  # a system's, by coordinate
            own[name] = getattr(given.problem(own["q0"], own["v0"], own["start_time"]), name)
        elif own[name] is not None:
            own[name] = numbers(name, own[name])
    if (sample := own.pop("sample", None)) is not None:
        sample = number("sample", sample, above=0)
    return replace(ModelScenario.of(given, **own), sample=sample)

"""A compiled system and its linear model, each with its start."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cradle_sym.checks import listed
from cradle_sym.errors import InputError
from cradle_sym.models.system import values
from cradle_sym.models.system.small_motions import LinearSystem
from cradle_sym.run import Array

if TYPE_CHECKING:
    from cradle_sym.models.system.model import CompiledSystem

ROUNDING = 1e-13


class Started(NamedTuple):
    model: CompiledSystem
    q0: Array
    v0: Array
    warnings: list[str]


class ModelPair(NamedTuple):
    linear: Started
    nonlinear: Started
    equilibrium: Array


def model_pair(model: CompiledSystem, q0: Any, v0: Any, at: Any) -> ModelPair:
    """The start is that of `model`, which may itself be the linear one."""
    problem = model._problem(q0, v0, 0.0)
    own = Started(model, problem.q0, problem.v0, [])
    if isinstance(model.system, LinearSystem):
        if at is not None:
            raise InputError("at was given, but this model is linear already. Leave it out.")
        source = model.system._source.compile(model.parameters, contact=model.contact)
        return ModelPair(own, _carried(own, source, "nonlinear"), _equilibrium(model))
    place, notes = _found(model, own.q0) if at is None else (_given(model, at), [])
    coords = model.system.coords
    near = dict(zip(coords, own.q0.tolist(), strict=True))
    try:
        system = model.system.linearize(place, near=near, parameters=model.parameters)
        linear = system.compile(model.parameters, contact=model.contact)
    except InputError as error:
        where = "" if at is not None else f" about {_written(model, place.values())}"
        raise InputError(f"with the linear equations{where}: {error}") from error
    other = _carried(own, linear, "linear")
    return ModelPair(other._replace(warnings=notes + other.warnings), own, _equilibrium(linear))


def _equilibrium(linear: Any) -> Array:
    numbers = dict(zip(linear.system.parameters, linear._p.tolist(), strict=True))
    return np.array([float(x.subs(numbers)) for x in linear.system.equilibrium.values()])


def _given(model: CompiledSystem, at: Any) -> Mapping[Any, Any]:
    if isinstance(at, Mapping):
        return at
    place = values.state_values(model.system._code, "at", at)
    return dict(zip(model.system.coords, place.tolist(), strict=True))


def _found(model: CompiledSystem, start: Array) -> tuple[Mapping[Any, Any], list[str]]:
    rest = model._nearest_rest(0.0, start)
    if rest is None:
        names = listed(q.name for q in model.system.coords)
        resting = " Resting on a contact does not count." if model.system.contacts else ""
        raise InputError(
            f"no equilibrium of {names} was found, so there is no linear model to compare with."
            f"{resting} If there is one, give it as `at`; otherwise use simulate()."
        )
    about = f"The linear model is about {_written(model, rest.q)}, which"
    notes = [f"{about} is unstable: no stable equilibrium was found."] * rest.unstable
    notes += [f"{about} lies behind a contact, out of the system's reach."] * rest.behind_contact
    return dict(zip(model.system.coords, rest.q, strict=True)), notes


def _written(model: CompiledSystem, q: Any) -> str:
    return ", ".join(f"{x.name} = {y:.6g}" for x, y in zip(model.system.coords, q, strict=True))


def _carried(own: Started, model: CompiledSystem, word: str) -> Started:
    """The least change of the start, weighted by mass, that fits the other model.

    Constraints hold, nothing overlaps, and a contact that touches does so at the same speed.
    """
    if not model.system._code.row_names:
        return Started(model, own.q0, own.v0, [])
    contacts = len(model.system.contacts)
    gradients, gaps, wall_rates, slack = _rows(own.model, own.q0)
    touching = (np.arange(len(gaps)) >= contacts) | (gaps <= slack)
    speeds = gradients @ own.v0 + wall_rates
    speeds[contacts:] = 0
    q, held = own.q0, touching
    for _ in range(50):
        gradients, gaps, wall_rates, slack = _rows(model, q)
        held = held | (gaps < -slack)
        if np.all(np.abs(gaps[held]) <= 1e-4 * slack[held]):
            break
        q = _shifted(own, q, gradients[held], gaps[held])
    misfit = gradients @ own.v0 + wall_rates - speeds
    v = _shifted(own, own.v0, gradients[touching], misfit[touching])
    return Started(model, q, v, _changes(own, q, v, word))


def _rows(model: CompiledSystem, q: Array) -> tuple[Array, Array, Array, Array]:
    """Of each gap and constraint: its gradient, value, rate at rest, and what counts as zero."""
    code, state = model.system._code, (0.0, q, 0 * q, model._p)
    rows = np.array([values.evaluate(code, name, *state) for name in code.row_names])
    slack = values.MISFIT * values.evaluate(code, "gap_sizes", *state)
    return rows[:, :-3], rows[:, -3], rows[:, -2], slack


def _shifted(own: Started, x: Array, gradients: Array, misfit: Array) -> Array:
    unit = 1 / np.sqrt(own.model._inertias(0.0, own.q0))
    step = np.linalg.lstsq(gradients * unit, -misfit)[0]
    moved = x + unit * step
    rounding = (step != 0) & (np.abs(moved) < ROUNDING * unit * np.abs(step).max())
    return np.where(rounding, 0.0, moved)


def _changes(own: Started, q: Array, v: Array, word: str) -> list[str]:
    names = [x.name for x in own.model.system.coords]
    changes = [
        f"{prefix}{name} = {new:.6g} instead of {old:.6g}"
        for prefix, before, after in (("", own.q0, q), ("the rate of ", own.v0, v))
        for name, old, new in zip(names, before, after, strict=True)
        if abs(new - old) > values.MISFIT * np.abs(before).max()
    ]
    if not changes:
        return []
    return [
        f"The start does not fit the {word} constraints or contacts, so the {word} run starts "
        f"from the nearest state that does: {listed(changes)}."
    ]

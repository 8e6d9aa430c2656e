"""Which parameters of a model are fitted, and which of its coordinates were recorded."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.checks import counted, is_list, listed, near, shown, whole_number
from cradle_sym.errors import InputError
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import BOUNDS
from cradle_sym.recordings.series import Series
from cradle_sym.run import Array

MOST_FREE = 50
SIZES_AT_ZERO = {"gap": 1e-3, "damping": 0.1, "drag": 0.1}  # of a cradle


class Unknown(NamedTuple):
    """A parameter, or one value of a list of them."""

    parameter: str
    name: str
    guess: float
    size: float
    low: float
    high: float


def freed(model: Any, free: Any) -> list[Unknown]:
    known = list(BOUNDS if isinstance(model, Cradle) else model.parameters)
    offer = f"It can fit {listed(known)}." if known else "It has none; make one a SymPy Symbol."
    if free is None:
        raise InputError(f"free is missing. Name the parameters to fit, in a list. {offer}")
    unknowns: list[Unknown] = []
    for name in dict.fromkeys(map(_name, _items(free))):
        if name not in known:
            hint = near(name, known) or f" {offer}"
            raise InputError(f"free names {shown(name)}, but the model has no such number.{hint}")
        unknowns += (
            _of_cradle(model, name) if isinstance(model, Cradle) else _of_system(model, name)
        )
    if not unknowns:
        raise InputError(f"free names nothing. {offer}")
    if len(unknowns) > MOST_FREE:
        raise InputError(
            f"free comes to {len(unknowns)} values, but the limit is {MOST_FREE}. Free fewer, or "
            "give the model one value for all its balls."
        )
    return unknowns


def with_values(model: Any, unknowns: list[Unknown], values: Array) -> Any:
    changes: dict[str, Any] = {}
    for unknown, value in zip(unknowns, values.tolist(), strict=True):
        if unknown.name == unknown.parameter:
            changes[unknown.name] = value
        else:
            changes.setdefault(unknown.parameter, []).append(value)
    return model.with_parameters(**changes)


def coordinate_names(model: Any) -> list[str]:
    if isinstance(model, Cradle):
        return [f"angle_{ball}" for ball in range(1, model.balls + 1)]
    return [q.name for q in model.system.coords]


def named_columns(series: Series, names: list[str]) -> Series:
    """Only the columns that are named as coordinates, if there are more than the model has."""
    named = [i for i, name in enumerate(series.names) if name in names]
    if not named or len(series.names) <= len(names):
        return series
    return replace(
        series, values=series.values[:, named], names=tuple(series.names[i] for i in named)
    )


def recorded_coordinates(names: list[str], columns: tuple[str, ...], given: Any) -> list[int]:
    """The index of the coordinate that each column holds."""
    if given is None:
        if set(columns) <= set(names):
            given = columns
        elif len(columns) == len(names):
            return list(range(len(names)))
        else:
            raise InputError(
                f"the data have {counted(len(columns), 'column')} beside the time "
                f"({listed(columns[:9])}), but the model has {counted(len(names), 'coordinate')}. "
                "Choose columns with columns=, and say which coordinates they hold with "
                "coordinates=, as in [0, 4]."
            )
    indices = [_index(names, _name(item)) for item in _items(given)]
    if len(set(indices)) != len(columns) or len(indices) != len(columns):
        raise InputError(
            f"coordinates is {shown(given)}, but must name a different one for each of the "
            f"{len(columns)} columns: {listed(columns[:9])}."
        )
    return indices


def _index(names: list[str], item: Any) -> int:
    if not isinstance(item, str):
        return whole_number("coordinates", item, at_least=0, at_most=len(names) - 1)
    if item not in names:
        raise InputError(f"coordinates names {item!r}, but the model has {listed(names[:9])}.")
    return names.index(item)


def _items(given: Any) -> list[Any]:
    if isinstance(given, str):
        return [item.strip() for item in given.split(",")]
    return list(given) if is_list(given) or isinstance(given, set) else [given]


def _name(item: Any) -> Any:
    return getattr(item, "name", item)


def _of_cradle(cradle: Cradle, name: str) -> list[Unknown]:
    value, bounds = getattr(cradle, name), BOUNDS[name]
    low, high = bounds["at_least" if "at_least" in bounds else "above"], bounds["at_most"]
    each = enumerate(value, 1) if isinstance(value, tuple) else [(0, value)]
    return [
        Unknown(
            name, f"{name}_{i}" if i else name, x, abs(x) or SIZES_AT_ZERO.get(name, 1), low, high
        )
        for i, x in each
    ]


def _of_system(model: Any, name: str) -> list[Unknown]:
    guess, symbol = model.parameters[name], model._symbol(name)
    if symbol.is_integer:
        raise InputError(
            f"free names {name}, but its symbol is an integer. Try its values in turn."
        )
    low, high = 0.0 if symbol.is_nonnegative else -np.inf, 0.0 if symbol.is_nonpositive else np.inf
    if any(contact.restitution == symbol for contact in model.system.contacts):
        low, high = 0.0, 1.0
    return [Unknown(name, name, guess, abs(guess) or 1.0, low, high)]

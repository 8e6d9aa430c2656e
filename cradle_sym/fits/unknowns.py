"""Which parameters of a model are fitted, and which of its coordinates were recorded."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.checks import counted, is_list, listed, near, shown, whole_number
from cradle_sym.errors import InputError
from cradle_sym.model import Model
from cradle_sym.quantities import Array
from cradle_sym.recordings.series import Series
from cradle_sym.schema import Parameter
from cradle_sym.text.values import split_items

MOST_FREE = 50


class Unknown(NamedTuple):
    """A parameter, or one value of a list of them."""

    parameter: str
    name: str
    guess: float
    size: float
    low: float
    high: float


def freed(model: Model, free: Any) -> list[Unknown]:
    values = model.parameters
    known = [name for name, value in values.items() if _can_vary(model.schema[name], value)]
    offer = f"It can fit {listed(known)}." if known else "It has none; make one a SymPy Symbol."
    if free is None:
        raise InputError(f"free is missing. Name the parameters to fit, in a list. {offer}")
    unknowns: list[Unknown] = []
    for name in dict.fromkeys(map(_name, items_of(free))):
        if name not in known:
            hint = near(name, known) or f" {offer}"
            raise InputError(f"free names {shown(name)}, but the model has no such number.{hint}")
        unknowns += _unknowns(model.schema[name], values[name])
    if not unknowns:
        raise InputError(f"free names nothing. {offer}")
    if len(unknowns) > MOST_FREE:
        raise InputError(
            f"free comes to {len(unknowns)} values, but the limit is {MOST_FREE}. Free fewer, or "
            "give the model one value in place of a list."
        )
    return unknowns


def with_values(model: Model, unknowns: list[Unknown], values: Array) -> Model:
    changes: dict[str, Any] = {}
    for unknown, value in zip(unknowns, values.tolist(), strict=True):
        if unknown.name == unknown.parameter:
            changes[unknown.name] = value
        else:
            changes.setdefault(unknown.parameter, []).append(value)
    return model.with_parameters(**changes)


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
    indices = [_index(names, _name(item)) for item in items_of(given)]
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


def items_of(given: Any) -> list[Any]:
    """A list, one item, or a text that parts them with commas."""
    if isinstance(given, str):
        return split_items(given)
    return list(given) if is_list(given) or isinstance(given, set) else [given]


def _name(item: Any) -> Any:
    return getattr(item, "name", item)


def _can_vary(key: Parameter, value: Any) -> bool:
    """A number, or a plain list of them."""
    items = value if isinstance(value, tuple) else (value,)
    return key.shape != "count" and bool(items) and all(isinstance(x, float) for x in items)


def _unknowns(key: Parameter, value: Any) -> list[Unknown]:
    low = next((x for x in (key.at_least, key.above) if x is not None), -np.inf)
    high = np.inf if key.at_most is None else key.at_most
    each = enumerate(value, 1) if isinstance(value, tuple) else [(0, value)]
    return [
        Unknown(key.name, f"{key.name}_{i}" if i else key.name, x, abs(x) or key.size, low, high)
        for i, x in each
    ]

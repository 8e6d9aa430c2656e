"""From the values that a user gives a key to an axis of a sweep."""

import math
from typing import Any

import numpy as np

from cradle_sym.checks import is_list, number, numbers, shown
from cradle_sym.errors import InputError
from cradle_sym.schema import Parameter
from cradle_sym.sweeps.grid import Axis, listed_values, written_values
from cradle_sym.text.values import SINGLE, converted


def axis_of(key: Parameter, given: Any) -> Axis:
    """Text is read as on the command line; numbers are in SI units and radians."""
    in_degrees = "deg" in key.unit
    if isinstance(given, str):
        settings = written_values(key, given, lambda text: _read(key, text))
        values = [_each(math.radians, one) for one in settings] if in_degrees else settings
    else:
        pairs = [_value(key, one) for one in listed_values(key.name, given)]
        values, settings = [value for value, _ in pairs], [setting for _, setting in pairs]
    if key.shape == "count":
        if odd := [value for value in values if not value.is_integer()]:
            raise InputError(
                f"{key.name} would be {odd[0]:g}, but must be a whole number. "
                "Give a list, or a range without a count, such as 2:7."
            )
        values = [int(value) for value in values]
    return Axis(key.name, key.unit.replace("deg", "rad"), values, settings, key.meaning)


def _read(key: Parameter, text: str) -> Any:
    value = converted(key, text)
    if key.shape in ("word", "flag"):
        return key.checked(value)
    return value[0] if key.shape == "list" and len(value) == 1 else value


def _value(key: Parameter, given: Any) -> tuple[Any, Any]:
    """In SI units and radians, and in the key's own unit."""
    in_degrees = "deg" in key.unit
    if isinstance(given, str) or key.shape in ("word", "flag"):
        setting = _read(key, given)
        return (_each(math.radians, setting) if in_degrees else setting), setting
    value: Any
    if key.shape in SINGLE or not is_list(given):
        value = number(key.name, given)
    elif key.shape == "array" and any(map(is_list, given)):
        value = tuple(tuple(numbers(key.name, row).tolist()) for row in given)
    else:
        value = tuple(numbers(key.name, given).tolist())
    if key.unit == "deg" and np.max(np.abs(value), initial=0) > math.pi:
        raise InputError(
            f"{key.name} is {shown(given)} rad, which is over half a turn. Python takes radians: "
            'use numpy.radians, or give text with its unit, such as "-30 deg" or "-4 rad".'
        )
    return value, (_each(_degrees, value) if in_degrees else value)


def _degrees(radians: float) -> float:
    """Round degrees stay round, so that the run is the very one that a file would give."""
    if math.radians(short := float(f"{math.degrees(radians):.13g}")) == radians:
        return short
    return math.degrees(radians)


def _each(function: Any, value: Any) -> Any:
    return tuple(map(function, value)) if isinstance(value, tuple) else function(value)

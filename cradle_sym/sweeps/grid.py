"""The values that a sweep visits."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from cradle_sym.checks import is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.language import Words
from cradle_sym.schema import Parameter
from cradle_sym.text.encoding import plain
from cradle_sym.text.units import unit_of
from cradle_sym.text.values import DECIMAL_COMMA, split_items

MOST_RUNS = 1_000_000


@dataclass(frozen=True)
class Axis:
    """One varied key: its `values` in SI units and radians, and as the scenario takes them."""

    name: str
    unit: str
    values: Sequence[Any]
    settings: Sequence[Any]
    meaning: Words

    @property
    def numeric(self) -> bool:
        return all(isinstance(value, float | int) for value in self.values)


def shape_of(axes: Sequence[Axis]) -> tuple[int, ...]:
    shape = tuple(len(axis.values) for axis in axes)
    if math.prod(shape) > MOST_RUNS:
        raise _too_many(f"vary asks for {' x '.join(f'{n:,}' for n in shape)} runs")
    return shape


def listed_values(name: str, given: Any) -> list[Any]:
    values = list(islice(given, MOST_RUNS + 1)) if is_list(given) else None
    if not values:
        raise InputError(
            f"the values of {name} are {shown(given)}, but must be a list of one or more, "
            'such as [0.8, 0.9], or a range such as "0.8:1:21".'
        )
    if len(values) > MOST_RUNS:
        raise _too_many(f"{name} has over {MOST_RUNS:,} values")
    return values


def items_of(name: str, text: str) -> list[str]:
    """The values of `a,b,c` or of `[a,b],[c,d]`."""
    if DECIMAL_COMMA.search(text):
        raise InputError(
            f"{name} is {shown(text)}, with a comma inside a number. Write decimals with a point."
        )
    items = split_items(text.strip().removesuffix(","))
    if not all(items):
        raise InputError(f"{name} is {shown(text)}, which lacks a value. Give a list such as 1,2.")
    return items


def written_values(key: Parameter, text: str, read: Callable[[str], Any]) -> list[Any]:
    """The values of a list, or of FIRST:LAST[:COUNT[:log]]. `read` converts one."""
    name, unit, text = key.name, key.unit, plain(text)
    if ":" not in text:
        items = items_of(name, text)
        _refuse_lone_unit(name, text, items, unit)
        return list(map(read, items))
    parts = [part.strip() for part in text.split(":")]
    count, spacing = parts[2:3], [word.lower() for word in parts[3:]]
    form = f"{name} is {shown(text)}, but a range is FIRST:LAST:COUNT, such as 0.8:1:21"
    if "," in text or spacing not in ([], ["log"]) or not all(parts):
        raise InputError(f"{form}, with :log after it for equal ratios.")
    _refuse_lone_unit(name, text, parts[:2], unit)
    first, last = read(parts[0]), read(parts[1])
    if not isinstance(first, float) or not isinstance(last, float):
        raise InputError(f"{name} is {shown(text)}, but only numbers have a range. Give a list.")
    if not count:
        if not (first.is_integer() and last.is_integer()) or key.shape != "count":
            raise InputError(f"{form}. Add the number of values.")
        count = [str(int(abs(last - first)) + 1)]
    if not re.fullmatch("[0-9]{1,400}", count[0]) or int(count[0]) < 1 + (first != last):
        raise InputError(f"{form}. COUNT is the number of values, 2 or more, and not a step.")
    if int(count[0]) > MOST_RUNS:
        raise _too_many(f"{name} has {shown(int(count[0]))} values")
    if not spacing:
        return _evenly(first, last, int(count[0]))
    if np.sign(first) * np.sign(last) <= 0:
        raise InputError(f"{name} is {shown(text)}, but a log range cannot reach or pass zero.")
    inner = np.geomspace(first, last, int(count[0]))[1:-1]
    return [first, *(float(f"{value:.14g}") for value in inner), last][: int(count[0])]


def _evenly(first: float, last: float, count: int) -> list[float]:
    """Rounded once, so that 0.8:1:21 holds the very number 0.83."""
    a, b, n = Fraction(repr(first)), Fraction(repr(last)), max(1, count - 1)
    low, high = a.numerator * b.denominator, b.numerator * a.denominator
    below = a.denominator * b.denominator * n
    return [(low * (n - i) + high * i) / below for i in range(count)]


def _refuse_lone_unit(name: str, text: str, items: list[str], unit: str) -> None:
    """Does 20:40cm begin at 20 m?"""
    bare = [item for item in items if not unit_of(item) and not item.startswith(("[", "("))]
    if any(unit_of(item) not in ("", unit) for item in items) and any(
        re.fullmatch(r"[-+]?[\d.]*[1-9][\d.]*([eE][-+]?\d+)?", item) for item in bare
    ):
        raise InputError(
            f"{name} is {shown(text)}, where only some values have a unit. Give each its unit."
        )


def _too_many(what: str) -> InputError:
    return InputError(
        f"{what}, but a sweep's limit is {MOST_RUNS:,} runs. Use fewer values, or several sweeps."
    )

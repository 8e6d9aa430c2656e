"""A parameter, declared once. Checks, scenario keys, flags, sweeps, fits and reports read it."""

import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from cradle_sym.checks import choice, is_list, number, numbers, shown, whole_number
from cradle_sym.errors import InputError
from cradle_sym.language import Words
from cradle_sym.manifest import Added

# "each" is one number or a list; "array" nests lists; "raw" is left as a file has it.
Shape = Literal["number", "count", "word", "flag", "each", "list", "array", "raw"]
Each = float | tuple[float, ...]

REQUIRED: Any = type("Required", (), {"__repr__": lambda self: "<required>"})()
_SIGNS: dict[str, dict[str, float]] = {
    "positive": {"above": 0},
    "nonnegative": {"at_least": 0},
    "nonpositive": {"at_most": 0},
    "real": {},
}


class Members(NamedTuple):
    """What a parameter may have one value for each of: balls, pairs of them, players."""

    noun: str
    counter: str = ""  # the parameter that says how many there are
    most: int = 10_000  # of that count
    fewer: int = 0  # by so many are there fewer members than the count


@dataclass(frozen=True)
class Parameter:
    """One value that a user may set.

    Attributes:
        meaning: What a table or an axis calls it, in English and Chinese.
        note: What --help and a new scenario file say of it.
        default: If None, it may be left out, and `usual` then takes its place if there is one.
        unit: That of a number written without one. With `any_unit`, any unit is converted to SI.
        options: The words that it may be, each with its meaning.
        check: From the name and the value to the clean value, in place of the usual check.
        size: A typical one, for a fit that starts from zero.
        example: For a new scenario file, where it is best left out at first.
        moves_start: False if the start and the other parameters cannot depend on it.
        late: Whether sweeps were stored before it existed. At its default it is in no identity.
        added: Whether it is a symbol with a default in derivations/.
        applies: From all the parameters to whether this one plays a part.
    """

    meaning: Words
    default: Any = REQUIRED
    unit: str = ""
    note: str = ""
    name: str = ""
    shape: Shape = "number"
    per: Members | None = None
    above: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    options: Mapping[str, Words] = field(default_factory=dict)
    check: Callable[[str, Any], Any] | None = None
    usual: Any = None
    size: float = 1.0
    example: Any = None
    positional: bool = False
    any_unit: bool = False
    moves_start: bool = True
    late: bool = False
    added: bool = False
    applies: Callable[[Mapping[str, Any]], Any] | None = None

    @cached_property
    def bounds(self) -> dict[str, Any]:
        """As `number` takes them."""
        limits = {"above": self.above, "at_least": self.at_least, "at_most": self.at_most}
        given = {name: limit for name, limit in limits.items() if limit is not None}
        return given | {"unit": self.unit}

    @cached_property
    def _inside(self) -> tuple[float, float]:
        """Any float above the first and up to the second is sound."""
        if self.check or self.shape not in ("number", "each"):
            return 0.0, 0.0
        low = max(
            [-math.inf, *(limit for limit in (self.above, self.at_least) if limit is not None)]
        )
        high = sys.float_info.max if self.at_most is None else self.at_most
        return math.nextafter(low, -math.inf) if low != self.above else low, high

    def checked(self, value: Any) -> Any:
        """The clean value: a number, a word, or a tuple of numbers."""
        if type(value) is float and self._inside[0] < value <= self._inside[1]:
            return value  # the usual case, which a sweep meets for every parameter of every run
        if value is REQUIRED:
            raise InputError(f"{self.name} is missing. Give it a value: {self.note}.")
        if value is None and self.default is None:
            return None
        if self.check:
            return self.check(self.name, value)
        if self.shape == "word":
            return choice(self.name, value, list(self.options))
        if self.shape == "flag":
            if not isinstance(value, bool | np.bool_):
                raise InputError(f"{self.name} is {shown(value)}, but must be True or False.")
            return bool(value)
        if self.shape == "count":
            least, most = int(self.at_least or 0), int(self.at_most or 2**53)
            return whole_number(self.name, value, at_least=least, at_most=most)
        if self.shape == "list" or (self.shape == "each" and is_list(value)):
            return self._checked_list(value)
        return number(self.name, value, **self.bounds)

    def _checked_list(self, value: Any) -> tuple[float, ...]:
        if self.per:
            value = value if hasattr(value, "__len__") else list(value)
            self.refuse_too_many(len(value))
        return tuple(numbers(self.name, value, **self.bounds).tolist())

    def refuse_too_many(self, values: int) -> None:
        if self.per and values + self.per.fewer > self.per.most:
            raise InputError(
                f"{self.name} has {values:,} values, but there may be at most "
                f"{self.per.most:,} {self.per.counter or f'{self.per.noun}s'}."
            )


def declare(meaning: Words, default: Any = REQUIRED, unit: str = "", **others: Any) -> Any:
    """A `Parameter` in the body of a `DeclaredModel`, where it takes its attribute's name."""
    if "per" in others or "options" in others:
        others.setdefault("shape", "each" if "per" in others else "word")
    return Parameter(meaning, default, unit, **others)


def added_parameter(name: str, symbol: Added) -> Parameter:
    """That of a derivation's symbol with a default. Its bounds are what the algebra has assumed."""
    bounds: dict[str, Any] = _SIGNS[symbol.sign]
    unit = symbol.unit.translate(str.maketrans({"²": "^2", "³": "^3", "·": " "}))

    def check(name: str, value: Any) -> float:
        found = number(name, value, unit=unit)
        try:
            return number(name, found, **bounds, unit=unit)
        except InputError as error:
            raise InputError(
                f"{error} derivations/{symbol.topic}.py takes it to be {symbol.sign}: for any "
                "sign, make it with sympy.Symbol(..., real=True)."
            ) from None

    meaning = (symbol.en[:1].upper() + symbol.en[1:], symbol.zh or symbol.en)
    note = " ".join(symbol.en.split())
    return Parameter(
        meaning, symbol.default, unit, note, name, check=check, late=True, added=True, **bounds
    )


def by_name(*parameters: Parameter) -> dict[str, Parameter]:
    return {parameter.name: parameter for parameter in parameters}

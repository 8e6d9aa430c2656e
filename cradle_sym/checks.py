"""Checks of users' values. Each returns the clean value, or raises an InputError that names it."""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from difflib import get_close_matches
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from cradle_sym.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

MOST_FAULTS_SHOWN = 20


class _Short(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        return "a number of over 30 digits" if abs(x) > 10**30 else repr(x)

    def repr1(self, x: Any, level: int) -> str:
        return super().repr1(x.tolist() if isinstance(x, np.generic) else x, level)


def shown(value: object) -> str:
    """A value as a message quotes it: short, and without NumPy's wrapping."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return _Short().repr(value)


def number(
    name: str,
    value: Any,
    *,
    above: float | None = None,
    at_least: float | None = None,
    below: float | None = None,
    at_most: float | None = None,
    unit: str = "",
) -> float:
    """A finite real number within the bounds. `unit` serves the message only."""
    result = value if type(value) is float else _real(name, value)
    if not math.isfinite(result):
        raise InputError(f"{name} is {shown(value)}, but must be a finite number.")
    if above is not None and result <= above:
        rule = f"above {above:g}"
    elif at_least is not None and result < at_least:
        rule = f"at least {at_least:g}"
    elif below is not None and result >= below:
        rule = f"below {below:g}"
    elif at_most is not None and result > at_most:
        rule = f"at most {at_most:g}"
    else:
        return result
    unit = f" {unit}" if unit else ""
    raise InputError(f"{name} is {shown(result)}{unit}, but must be {rule}{unit}.")


def _real(name: str, value: Any) -> float:
    if hasattr(value, "units") or hasattr(value, "unit"):
        raise InputError(f"{name} is {value}, but must be a plain number in SI units and radians.")
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, str | bytes):
        raise InputError(f"{name} is the text {shown(value)}, but must be a number.")
    if not isinstance(value, bool | np.bool_ | np.complexfloating | np.ndarray):
        try:
            return float(value)
        except OverflowError:
            return math.inf
        except (TypeError, ValueError):
            pass
    raise InputError(f"{name} is {shown(value)}, but must be a single real number.")


def is_list(value: object) -> bool:
    """Whether a value holds several values in order."""
    if isinstance(value, str | bytes | float | int | Mapping | Set | np.generic):
        return False
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0


def numbers(name: str, value: Any, **bounds: Any) -> NDArray[np.float64]:
    """A new 1-D array from a list, or from one number. `bounds` are those of `number`."""
    if _is_clean_array(value, **bounds):
        return np.array(value)
    if type(value) is list and not bounds and all(map(_is_finite_float, value)):
        return np.array(value, dtype=np.float64)
    if not is_list(value):
        if isinstance(value, str | bytes | Mapping | Set) or value is None:
            raise InputError(f"{name} is {shown(value)}, but must be a list of numbers.")
        return np.array([number(name, value, **bounds)])
    return np.array(
        [number(f"{name} (value {i})", item, **bounds) for i, item in enumerate(value, 1)],
        dtype=np.float64,
    )


def _is_finite_float(value: object) -> bool:
    return type(value) is float and math.isfinite(value)


def _is_clean_array(value: Any, **bounds: Any) -> bool:
    """Spares a plain array of floats the check of each value."""
    if (
        type(value) is not np.ndarray
        or value.dtype != np.float64
        or value.ndim != 1
        or not len(value)
    ):
        return False
    try:
        number("", float(value.min()), **bounds)
        number("", float(value.max()), **bounds)
    except InputError:
        return False
    return True


def whole_number(name: str, value: Any, *, at_least: int, at_most: int) -> int:
    """A count. 5.0 is as good as 5, since ranges and spreadsheets give such values."""
    result = number(name, value)
    if not result.is_integer() or not at_least <= result <= at_most:
        raise InputError(
            f"{name} is {shown(value)}, but must be a whole number "
            f"from {at_least:,} to {at_most:,}."
        )
    return int(result)


def choice(name: str, value: Any, options: Sequence[str]) -> str:
    """One of `options`, in whatever case it was written."""
    if isinstance(value, str) and (word := value.strip().lower()) in options:
        return word
    raise InputError(
        f"{name} is {shown(value)}, but must be {listed(options, 'or')}.{near(value, options)}"
    )


def listed(words: Iterable[str], last: str = "and") -> str:
    """Words as a sentence lists them: "a, b and c"."""
    *first, final = words
    return f"{', '.join(first)} {last} {final}" if first else final


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def near(word: object, options: Iterable[str]) -> str:
    """A sentence, with a space before it, that suggests the nearest option; or nothing."""
    typed = word if isinstance(word, str) else shown(word)
    matches = get_close_matches(typed.lower()[:100], list(options), n=1)
    return f" Did you mean {matches[0]}?" if matches else ""


class Faults:
    """Collects what is wrong, so that a user can mend everything in one go."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def __bool__(self) -> bool:
        return bool(self.messages)

    def add(self, message: str) -> None:
        self.messages.append(message)

    def check(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """The function's result, or None if it refused its input."""
        try:
            return function(*args, **kwargs)
        except InputError as error:
            self.messages += self.within(error)
            return None

    @staticmethod
    def within(error: InputError) -> list[str]:
        """The single messages of an error."""
        return getattr(error, "_faults", [str(error)])

    def raise_any(self) -> None:
        if self.messages:
            raise self.error()

    def error(self) -> InputError:
        if len(self.messages) == 1:
            return InputError(self.messages[0])
        lines = self.messages[:MOST_FAULTS_SHOWN]
        if more := len(self.messages) - len(lines):
            lines.append(f"and {more} more.")
        error = InputError("\n  - ".join([f"{len(self.messages)} things are wrong:", *lines]))
        vars(error)["_faults"] = self.messages  # so that an outer collector lists them singly
        return error


def refuse_given(reason: str, **arguments: Any) -> None:
    """Refuse the first that is not None."""
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"{name} {reason}.")

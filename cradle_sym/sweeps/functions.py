"""A user's function of a run, as an outcome."""

import inspect
import math
import traceback
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from itertools import islice
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from cradle_sym.checks import is_list, shown
from cradle_sym.errors import CradleError, InputError
from cradle_sym.quantities import Array
from cradle_sym.run import Run
from cradle_sym.sweeps.record import MOST_PER_RUN

OF_AN_OUTCOME = "the outcome "  # begins the error of a run that its outcome failed


class MisfitError(InputError):
    """A function returns what is no outcome. That is no fault of one run, and ends the sweep."""


@dataclass(frozen=True)
class Measure:
    """Gives a number, or an array of any length."""

    name: str
    function: Callable[[Run], Any]

    def __call__(self, run: Run) -> float | Array:
        try:
            value = self.function(run)
            if isinstance(value, Iterator):  # whose code runs only now
                value = list(islice(value, MOST_PER_RUN + 1))
        except Exception as error:
            fault = f"{type(error).__name__}{_place(error)}: {error}"
            raise CradleError(f"{OF_AN_OUTCOME}{self.name!r} raised {fault}") from error
        if (clean := _numbers(value)) is None:
            table = isinstance(value, np.ndarray) and (value.ndim > 1 or value.dtype.names)
            what = f"a table of shape {value.shape}" if table else shown(value)
            remedy = "Take one column of it" if table else "For several things, give several"
            raise MisfitError(
                f"{OF_AN_OUTCOME}{self.name!r} returned {what}, but must return a real number or "
                f"a list of them. {remedy}{'' if table else ' functions'}."
            )
        return clean


def checked_function(name: str, function: Any) -> Measure:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        raise InputError(
            f"{OF_AN_OUTCOME}{name!r} must take one argument, the run, as in "
            "lambda run: run.q[-1, 0]. The run's parameters are in run.model.parameters."
        ) from None
    except ValueError:  # a built-in function may have no signature
        pass
    return Measure(name, function)


def _place(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    return f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""


def _numbers(value: Any) -> float | Array | None:
    """None if it is neither one number nor a list of them."""
    if value is None:
        return math.nan
    if hasattr(value, "units") or hasattr(value, "unit"):
        return None
    try:
        if isinstance(value, Set):
            value = sorted(value)
        if not (is_list(value) or isinstance(value, Number | np.generic | np.ndarray)):
            return None if isinstance(value, str | bytes) else float(value)
        array: Any = np.ma.asarray(value)
        if array.dtype.kind not in "biufO" or array.ndim > 2 or array.shape[1:] not in ((), (1,)):
            return None
        if array.dtype.kind == "O" and any(isinstance(x, str | bytes) for x in array.flat):
            return None
        array = np.ma.filled(array.astype(float), math.nan)
    except (TypeError, ValueError, OverflowError):
        return None
    return np.array(array).ravel() if array.ndim else float(array)

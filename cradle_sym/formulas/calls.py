"""Calls of generated functions from Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from cradle_sym import manifest
from cradle_sym.errors import InputError

_PACKAGE = "cradle_sym.generated"


class MissingFormula(InputError):
    """A formula that an edit has removed, or has made untrue."""


@dataclass(eq=False, slots=True)
class Formulas:
    """The functions of one topic. `swing.tension(theta=0.1, ...)` passes on those that it takes.

    Attributes:
        groups: Keywords that stand for several arguments, as `v` for "vx vy vz".
        known: For a symbol that a call leaves out, how to get its value from the `model`.
        given: Values for every call.
    """

    topic: str
    groups: Mapping[str, str] = field(default_factory=dict)
    known: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    model: Any = None
    given: dict[str, Any] = field(default_factory=dict)

    def of(self, model: Any, **given: Any) -> "Formulas":
        """With the values of a model, its added parameters among them."""
        return Formulas(self.topic, self.groups, self.known, model, self.given | given)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._call, name)

    def _call(self, name: str, /, **given: Any) -> Any:
        return function_of(self.topic, name)(*self._values(name, given))

    def in_terms_of(self, variables: str, name: str, /, **given: Any) -> Callable[..., Any]:
        """The function `name` of these variables alone, for a loop that calls it very often."""
        function, free = function_of(self.topic, name), _members(variables)
        values, names = self._values(name, given | dict.fromkeys(free, 0)), arguments_of(function)
        places = [(names.index(x), k) for k, x in enumerate(free) if x in names]

        def bound(*x: Any) -> Any:
            arguments = values.copy()
            for place, k in places:
                arguments[place] = x[k]
            return function(*arguments)

        return bound

    def arguments(self, name: str) -> tuple[str, ...]:
        return _arguments(self.topic, name)

    def added(self, name: str) -> dict[str, float]:
        """The symbols with defaults that a function takes, with the model's values."""
        defaults = _defaults(self.topic, name)
        if not defaults or self.model is None:
            return defaults
        return {key: self.model.parameters.get(key, value) for key, value in defaults.items()}

    def vanishes(self, name: str, without: str) -> bool:
        """Whether a function is zero in any state once the symbols `without` are."""
        fixed = dict.fromkeys(without.split(), 0.0) | self.added(name)
        return _vanishes(function_of(self.topic, name), tuple(fixed.items()))

    def _values(self, name: str, given: dict[str, Any]) -> list[Any]:
        values = self.given | given
        if self.groups:
            for key in self.groups.keys() & values:
                values.update(zip(_members(self.groups[key]), values.pop(key), strict=True))
        values |= self.added(name)
        names = _arguments(self.topic, name)
        return [values[x] if x in values else self._known(name, x) for x in names]

    def _known(self, name: str, symbol: str) -> Any:
        if self.model is None or symbol not in self.known:
            raise unknown_symbol(self.topic, name, symbol)
        return self.known[symbol](self.model)


@lru_cache(maxsize=64)
def _vanishes(function: Any, fixed: tuple[tuple[str, float], ...]) -> bool:
    """Tried at sizes from 1e-3 to 1e3 of either sign, which finds a term that sets in late."""
    names, values = arguments_of(function), dict(fixed)
    trials = np.arange(1, 513) * np.sqrt(np.arange(len(names)) + np.pi)[:, None]
    samples = np.sign(np.sin(trials)) * 1e3 ** np.cos(trials**2)
    with np.errstate(all="ignore"):
        found = function(*map(values.get, names, samples))
    return not np.nan_to_num(found).any()


def unknown_symbol(topic: str, name: str, symbol: str) -> InputError:
    return InputError(
        f"derivations/{topic}.py: {name} takes {symbol}, for which the model has no value there. "
        "To make a new constant a parameter, give it a default, as in "
        f"page.symbol({symbol!r}, ..., default=0.0), and regenerate. For a force that depends on "
        "the time or on more coordinates, write a System."
    )


@cache
def _members(group: str) -> list[str]:
    return group.split()


@cache
def _arguments(topic: str, name: str) -> tuple[str, ...]:
    return arguments_of(function_of(topic, name))


def arguments_of(function: Any) -> tuple[str, ...]:
    return tuple(function.__code__.co_varnames[: function.__code__.co_argcount])


@cache
def _defaults(topic: str, name: str) -> dict[str, float]:
    parameters = manifest.in_use().parameters.items()
    return {key: one.default for key, one in parameters if f"{topic}.{name}" in one.functions}


@cache
def function_of(topic: str, name: str) -> Callable[..., Any]:
    if function := getattr(module_of(topic), name, None):
        return function
    if untrue := manifest.in_use().untrue.get(topic):
        raise MissingFormula(
            f"{name} has no formula, for {untrue.sentence(topic)}. Mend that, and regenerate."
        )
    raise MissingFormula(
        f"{name} has no formula in generated/{topic}.py. See that derivations/{topic}.py emits it, "
        "and regenerate. To bring back a file that a project lacks, run cradle-sym init on it."
    )


def module_of(topic: str) -> ModuleType | None:
    """None if the topic has generated nothing."""
    import_module(_PACKAGE)
    try:
        return import_module(f"{_PACKAGE}.{topic}")
    except Exception as error:  # a file that was edited by hand, or cut short
        if isinstance(error, ModuleNotFoundError) and error.name == f"{_PACKAGE}.{topic}":
            return None
        raise InputError(
            f"generated/{topic}.py fails to load ({error}). Run: cradle-sym regenerate"
        ) from error

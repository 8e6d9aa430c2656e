"""Puts a scenario's numbers into the equations of a derivation."""

import copy
from collections.abc import Callable
from typing import Any

import sympy as sp

from cradle_sym.documents.notation import rounded, with_unit
from cradle_sym.documents.printer import latex
from cradle_sym.documents.steps import Derivation, Equation
from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import MissingFormula
from cradle_sym.model import Model
from cradle_sym.symbolic.discovery import load_topic


class _NoNumber(InputError):
    """An edited formula depends on more than the scenario says."""


class _Filled(sp.Dummy):
    """A symbol that prints as its value, so that the formula keeps its shape and its order."""

    def _latex(self, printer: Any) -> str:
        text = latex(readable(self.value))
        return text if text.replace(".", "").isdigit() else rf"\left({text}\right)"


class Worked:
    """A copy of a topic's page, with a last section for numbers.

    `values` holds them by the names in the page's table of symbols. The `model` has those of the
    symbols with defaults.
    """

    def __init__(self, topic: str, model: Model | None = None, /, **values: float) -> None:
        source = load_topic(topic)
        self.page: Derivation = copy.copy(source)
        self.page.steps, self.page.equations = list(source.steps), dict(source.equations)
        self.values = values
        self.page.section("With the numbers of this scenario", "代入本算例的数值")
        self._added = [
            (row, model.added_parameters.get(row.name, row.default))
            for row in self.page.quantities.values()
            if model and row.default is not None
        ]
        for row, value in self._added:
            equal = sp.Eq(row.symbol, _measure(value, row.unit), evaluate=False)
            self.page.say("Here {value}.", "这里 {value}。", value=equal)

    def symbol(self, name: str) -> Any:
        return next(row.symbol for row in self.page.quantities.values() if row.name == name)

    def given(self, *names: str) -> Any:
        """Such as m = 0.1 kg, for a sentence."""
        rows = {row.name: row for row in self.page.quantities.values()}
        return {
            f"given_{name}": sp.Eq(
                rows[name].symbol,
                _measure(float(self.values[name]), rows[name].unit),
                evaluate=False,
            )
            for name in names
        }

    def evaluate(self, name: str, unit: str = "", *, left: Any = None) -> float:
        """Show the equation `name` as formula, with the numbers in it, and as a value."""
        equation = self._equation(name)
        formula, known = equation.value, self._known()
        filled = {symbol: _filled(symbol, value) for symbol, value in known.items()}
        if not formula.xreplace(known).is_number:
            raise _NoNumber(f"{name} has no value in numbers: it is {formula}.")
        value = float(formula.xreplace(known))
        sides = (equation.sides[0] if left is None else left, formula, formula.xreplace(filled))
        self.page.show(
            f"{name}_value",
            *sides,
            with_unit(readable(value), unit),
            approximate=equation.approximate,
        )
        return value

    def specialise(self, name: str) -> None:
        """Show the equation `name` with its coefficients worked out."""
        equation = self._equation(name)
        self.page.result(f"{name}_value", equation.sides[0], self.numeric(equation.value))

    def numeric(self, formula: Any) -> Any:
        exact = formula.xreplace(self._known())
        return exact.xreplace({x: readable(float(x)) for x in exact.atoms(sp.Float)})

    def _equation(self, name: str) -> Equation:
        if name not in self.page.equations:
            why = self.page.caveat or f"derivations/{self.page.name}.py no longer has it."
            raise _NoNumber(f"the document needs the equation {name}, but {why}")
        return self.page.equations[name]

    def _known(self) -> dict[Any, Any]:
        """By name, also for the symbols that the page uses without listing them."""
        symbols = {
            s for equation in self.page.equations.values() for s in equation.value.atoms(sp.Symbol)
        }
        names = {symbol: symbol.name for symbol in symbols}
        names |= {symbol: row.name for symbol, row in self.page.quantities.items()}
        known = {s: sp.S(self.values[name]) for s, name in names.items() if name in self.values}
        return known | {row.symbol: sp.S(value) for row, value in self._added}


def with_numbers(topic: str, worked: Callable[[], Derivation]) -> Derivation:
    """The `worked` page of a topic. After an edit that it cannot follow, the bare page instead."""
    bare = load_topic(topic)
    try:
        return bare if bare.caveat else worked()
    except (_NoNumber, MissingFormula):
        return bare


def readable(value: float) -> Any:
    """Five digits, with a power of ten in place of a row of zeros."""
    return rounded(value) if abs(value) < 1e5 else sp.Float(f"{value:.5g}", 5)


def _measure(value: float, unit: str) -> Any:
    """After a number, the 1 of 1/s would read as a digit."""
    return (
        with_unit(readable(value), f"{unit[2:]}^(-1)" if unit.startswith("1/") else unit)
        if value
        else 0
    )


def _filled(symbol: Any, value: Any) -> _Filled:
    filled = _Filled(getattr(symbol, "name", "x"), **symbol.assumptions0)
    filled.value = float(value)
    return filled

"""A topic: a worked derivation, some of whose equations become generated functions."""

import keyword
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sympy as sp

from cradle_sym.checks import number
from cradle_sym.documents.steps import Derivation, Quantity, plain_name
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike
from cradle_sym.symbolic.code_printer import RESERVED
from cradle_sym.symbolic.emitter import Routine

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document


class Topic(Derivation):
    """A page of worked steps: your own, or one file of derivations/.

    Write on it with `symbol`, `assume`, `section`, `say`, `show` and `result`. `+` joins it with a
    model's derivation. Without a title, it goes on with the page that it is joined to.
    """

    def __init__(self, title: str = "", title_zh: str = "") -> None:
        super().__init__(title, title_zh)
        self.abbreviations: dict[Any, Any] = {}
        self.routines: dict[str, Routine] = {}

    def derivation(self, lang: str = "en") -> "Document":
        """The page as a document, which has `latex()`, `markdown()` and `save(path)`."""
        from cradle_sym.documents.export import Document

        return Document([self], lang=lang)

    def __add__(self, other: Any) -> "Document":
        if isinstance(other, Derivation) or not hasattr(other, "pages"):
            return self.derivation().__add__(other)
        return NotImplemented  # a document keeps its language and its title

    def __radd__(self, other: Any) -> "Document":
        return self.derivation().__radd__(other)

    def latex(self, **options: Any) -> str:
        return self.derivation().latex(**options)

    def markdown(self, **options: Any) -> str:
        return self.derivation().markdown(**options)

    def save(self, path: PathLike, **options: Any) -> list[Path]:
        return self.derivation().save(path, **options)

    def _repr_markdown_(self) -> str:
        return self.markdown(contents=False)

    def symbol(
        self,
        symbol: Any,
        en: str,
        zh: str = "",
        unit: str = "",
        name: str = "",
        *,
        default: float | None = None,
    ) -> Any:
        """Enter a symbol in the table and return it. A string becomes a positive Symbol.

        With a `default`, in SI units, it becomes a parameter of the model under its `name`. A
        string may then be zero too, or of any sign if the default is negative.
        """
        if default is not None:
            default = number(f"the default of {symbol}", default, unit=unit)
            if isinstance(symbol, str):
                symbol = sp.Symbol(symbol, **{"real" if default < 0 else "nonnegative": True})
        before = dict(self.quantities)
        symbol = super().symbol(symbol, en, zh, unit, name)
        row = self.quantities[symbol] = replace(self.quantities[symbol], default=default)
        for other in before.values():
            if other.name == row.name and (default, other.default) != (None, None):
                raise InputError(
                    f"{row.name} is the {other.meaning.en} already. Give the symbol with the "
                    "default another name."
                )
        if default is not None:
            _check_parameter(row, default)
        return symbol

    def define(self, symbol: Any, *sides: Any, name: str = "", fixes: Sequence[Any] = ()) -> Any:
        """Give an abbreviation and return its value. In code it becomes a local variable."""
        own = self.quantities[symbol].name if symbol in self.quantities else plain_name(symbol)
        self.abbreviations[symbol] = self.given(name or own, symbol, *sides, fixes=fixes)
        return self.abbreviations[symbol]

    def emit(
        self, name: str, arguments: Sequence[Any], summary: str, *, compiled: bool = True
    ) -> None:
        """Make the last side of the equation `name` a function of `arguments`, in this order.

        With `compiled=False` it may use special functions, which Numba cannot compile.
        """
        if name in self.routines:
            raise InputError(f"{name!r} is emitted twice. Emit each equation once.")
        table = self.quantities.values()
        self.routines[name] = Routine(
            name,
            tuple(arguments),
            self[name],
            summary,
            abbreviations=dict(self.abbreviations),
            names={row.symbol: row.name for row in table},
            meanings={row.symbol: row.described() for row in table},
            compiled=compiled,
        )


def _check_parameter(row: Quantity, default: float) -> None:
    name, symbol = row.name, row.symbol
    if not isinstance(symbol, sp.Symbol):
        raise InputError(f"{symbol} has a default, but is no constant. Give page.symbol a string.")
    usable = name.isidentifier() and name.isascii() and name == name.strip("_")
    if not usable or keyword.iskeyword(name) or name in RESERVED:
        raise InputError(
            f"{name!r} cannot name a parameter. Keep the symbol, and add a name of Latin letters, "
            "as in page.symbol(..., name='stiffness_2')."
        )
    wrong = symbol.is_nonnegative if default < 0 else symbol.is_nonpositive and default
    if wrong or symbol.is_integer:
        raise InputError(
            f"{name} has the default {default:g}, but SymPy is told that it is "
            f"{'of the other sign' if wrong else 'whole'}. "
            "Make it with sympy.Symbol(..., real=True)."
        )

"""A topic: a worked derivation, some of whose equations become generated functions."""

from collections.abc import Sequence
from typing import Any

from cradle_sym.documents.steps import Derivation, plain_name
from cradle_sym.errors import InputError
from cradle_sym.symbolic.emitter import Routine


class Topic(Derivation):
    """One file of derivations/. Only an equation on its page can be emitted."""

    def __init__(self, title: str, title_zh: str = "") -> None:
        super().__init__(title, title_zh)
        self.abbreviations: dict[Any, Any] = {}
        self.routines: dict[str, Routine] = {}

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
            meanings={
                row.symbol: row.meaning.en + (f" [{row.unit}]" if row.unit else "") for row in table
            },
            compiled=compiled,
        )

"""What an equation rests on. None of it is printed; `symbolic.verification` reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import sympy as sp

from cradle_sym.errors import InputError


@dataclass(frozen=True, eq=False)
class Case:
    """A part of a page with suppositions of its own. It may be entered more than once."""

    _entered: list["Case"]  # of its page
    outer: "Case | None"
    at: dict[Any, Any]
    small: tuple[Any, ...]
    order: int

    def __enter__(self) -> Self:
        self._entered.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        self._entered.pop()


def nested(case: Case | None) -> list[Case]:
    """A case and those around it, from the outside in."""
    return [] if case is None else [*nested(case.outer), case]


class Grounds(NamedTuple):
    """See `Derivation.given` and `Derivation.show`. Each of `solves` is a tuple of sides."""

    case: Case | None = None
    given: bool = False
    fixes: tuple[Any, ...] = ()
    solves: tuple[tuple[Any, ...], ...] = ()


def pairs(conditions: Sequence[Any]) -> tuple[tuple[Any, ...], ...]:
    """An equality has two sides, and an inequality is its own one side."""
    each = (one if isinstance(one, tuple) else (one,) for one in conditions)
    found = tuple(tuple(sp.sympify(side, strict=True) for side in sides) for sides in each)
    for first, *others in found:
        if not others and not isinstance(first, sp.Rel | sp.And | sp.Or):
            raise InputError(
                f"a condition is {first}, but must be two sides or an inequality. Where SymPy "
                "decides an inequality at once, write sympy.Gt(a, b, evaluate=False)."
            )
    return found

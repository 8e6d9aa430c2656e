"""Names the parts of a system that would fill pages, such as a table of a thousand forces."""

from functools import lru_cache, reduce
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from cradle_sym.documents.notation import Applied, Partial
from cradle_sym.models.system.definition import Definition

_MOST_BRANCHES, _MOST_TERMS, _MOST_DEPTH = 50, 200, 30


class Abridged(sp.Function):
    """Abridged(name, by, *variables): a function, differentiated by the variables at `by`."""

    is_real = True

    def _eval_derivative(self, x: sp.Symbol) -> sp.Expr:
        name, by, *variables = self.args
        if x not in variables:
            return sp.S.Zero
        return Abridged(name, sp.Tuple(*sorted([*by, variables.index(x)])), *variables)

    def notation(self) -> sp.Expr:
        label, by, *variables = self.args
        name = sp.Symbol(label.name)
        if not by:
            return Applied(name, *variables) if variables else name
        return reduce(Partial, (variables[i] for i in by), name)


def long_parts(definition: Definition) -> list[sp.Expr]:
    """The outermost ones, in order. One that holds a rate is needed whole for the mass matrix."""
    found: dict[sp.Expr, None] = {}
    for _, expr, _ in definition.expressions():
        parts = sp.preorder_traversal(expr)
        for part in parts:
            if _is_long(part) and not part.has(sp.Derivative):
                found[part] = None
                parts.skip()
    return list(found)


def abridged(definition: Definition, parts: list[sp.Expr], names: list[sp.Symbol]) -> Definition:
    def short(part: sp.Expr, name: sp.Symbol) -> sp.Expr:
        variables = [q for q in definition.coords if part.has(q)]
        timed = _holds_time(part, definition)
        return Abridged(Str(name.name), sp.Tuple(), *variables, *[definition.time] * timed)

    changes = {part: short(part, name) for part, name in zip(parts, names, strict=True)}
    return definition.mapped(lambda expr: expr.xreplace(changes))


def _holds_time(expr: sp.Expr, definition: Definition) -> bool:
    """Other than through a coordinate."""
    parts = sp.preorder_traversal(expr)
    for part in parts:
        if part in definition.coords:
            parts.skip()
        elif part == definition.time:
            return True
    return False


def _is_long(part: Any) -> bool:
    if isinstance(part, sp.Piecewise):
        return len(part.atoms(sp.Rel)) > 2 * _MOST_BRANCHES or len(part.args) > _MOST_BRANCHES
    most = _MOST_BRANCHES if isinstance(part, sp.Max | sp.Min) else _MOST_TERMS
    return isinstance(part, sp.Expr) and (len(part.args) > most or _depth(part) > _MOST_DEPTH)


@lru_cache(maxsize=4096)
def _depth(part: Any) -> int:
    return max([_depth(inner) + 1 for inner in part.args], default=0)

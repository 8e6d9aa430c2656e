"""The branches that meet where a formula has a corner. SymPy's series would average them."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from cradle_sym.models.system.equations import Equations
from cradle_sym.symbolic.branches import Selection
from cradle_sym.symbolic.interpolation import Value

CORNERS = (sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min, sp.Rel)


def sides(expr: sp.Expr, small: Sequence[sp.Symbol], values: dict[Any, Any]) -> Iterator[sp.Expr]:
    """The expression on each side of each corner that it has where `small` are all zero."""
    origin = dict.fromkeys(small, sp.S.Zero) | values
    for part in expr.atoms(Selection):
        top = part.greatest_key.xreplace(origin)
        tied = [x for key, x in part.pairs if sp.expand(key.xreplace(origin) - top).is_zero]
        yield from (expr.xreplace({part: branch}) for branch in tied)
    for part in expr.atoms(Value):
        if part.has(*small) and (place := part.args[0].xreplace(origin)).is_comparable:
            yield from (expr.xreplace({part: line}) for line in part.lines_at(float(place)))
    for part in expr.atoms(*CORNERS):
        for edge, branches in _branches(part):
            if edge.has(*small) and sp.expand(edge.xreplace(origin)).is_zero:
                yield from (expr.xreplace({part: branch}) for branch in branches)


def agree(first: sp.Expr, second: sp.Expr, values: dict[Any, Any]) -> bool:
    difference = sp.expand((first - second).xreplace(values))
    trial = Equations.trial_values(difference.free_symbols)
    terms = [term.xreplace(trial).evalf(30) for term in sp.Add.make_args(difference)]
    finite = all(term.is_finite for term in terms)
    return finite and bool(abs(sum(terms)) <= 1e-12 * sum(map(abs, terms)))


def _branches(part: Any) -> list[tuple[sp.Expr, tuple[Any, Any]]]:
    """What is zero at the corner, and what the part is on its two sides."""
    if isinstance(part, sp.Rel):
        return [(part.lhs - part.rhs, (sp.true, sp.false))] if hasattr(part, "gts") else []
    if isinstance(part, sp.Max | sp.Min):
        without = {a: part.func(*(b for b in part.args if b != a)) for a in part.args}
        return [(a - others, (a, others)) for a, others in without.items()]
    edge = part.args[0]
    if isinstance(part, sp.Abs):
        return [(edge, (edge, -edge))]
    return [(edge, (sp.S.One, -sp.S.One if isinstance(part, sp.sign) else sp.S.Zero))]

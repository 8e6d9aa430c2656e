"""The equations of motion, solved for the accelerations and the multipliers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.models.system.algebra.determinants import MOST_TERMS, cramer
from cradle_sym.models.system.algebra.forms import terms as terms_of
from cradle_sym.models.system.answers.terms import Terms
from cradle_sym.models.system.equations import Equations, Row
from cradle_sym.models.system.rolling import constraint_rows


class Solved(NamedTuple):
    """They hold wherever the constraints do, of which `known` was used to shorten them."""

    accelerations: list[sp.Expr]
    multipliers: list[sp.Expr]
    known: dict[sp.Expr, sp.Expr]


def solved(
    terms: Terms,
    forces: sp.Matrix,
    most: int = MOST_TERMS,
    holding: Mapping[Any, Row] | None = None,
) -> Solved:
    """With these further `forces`. Raises TooLarge if a determinant has over `most` terms.

    The forces may be linear in the unknowns of `holding`, each of which keeps its row at zero.
    Their values follow the multipliers.
    """
    e, tidy, n, holding = terms.e, terms.tidier(), len(terms.e.q), holding or {}
    known: dict[sp.Expr, sp.Expr] = {}
    rows = [_row(e, row, known) for row in (*constraint_rows(e), *holding.values())]
    held = sp.Matrix(len(rows), n, lambda k, i: rows[k][0][i])
    pushing = held[: len(e.multipliers), :].T.row_join(e.jacobian(forces, list(holding)))
    matrix = sp.Matrix.vstack(
        sp.Matrix.hstack(terms.mass, -pushing), sp.Matrix.hstack(held, sp.zeros(len(rows)))
    )
    forcing = terms.forcing + forces.xreplace(dict.fromkeys(holding, sp.S.Zero))
    column = sp.Matrix([*forcing, *(-bias for _, bias in rows)])
    values = []
    for above, below in cramer(matrix.xreplace(known), column.xreplace(known), most):
        value = tidy.quotient(above, tidy(below))
        shorter = _using(value, known)
        values.append(value if shorter == value else tidy.quotient(shorter))
    return Solved(values[:n], values[n:], known)


def _row(e: Equations, row: Row, known: dict[Any, Any]) -> tuple[sp.Matrix, sp.Expr]:
    """Its gradient and the rest of its second derivative, where it holds. Adds to `known`."""
    if (constraint := row.value) == 0:  # it holds a rate
        return row.gradient.T, row.bias
    constant, moving = constraint.as_independent(e.t, *e.q, as_Add=True)
    scale, shape = moving.as_independent(e.t, *e.q, as_Add=False)
    size, (base, power) = -constant / scale, shape.as_base_exp()
    if base in e.q and power == 1:
        known |= {base: size, e.v[e.q.index(base)]: sp.S.Zero}
    elif power == sp.S.Half and size != 0:  # a distance, whose square has simpler derivatives
        known[base], constraint = size**2, scale * base / (2 * size)
    elif shape.is_Add and size != 0 and any(sp.degree(x, q) == 2 for x, q in _squares(shape, e)):
        known[shape] = size
    return e.gradient(constraint, e.q), e.drift(e.drift(constraint))


def _squares(shape: sp.Expr, e: Equations) -> list[tuple[sp.Expr, sp.Symbol]]:
    return [(x, q) for x in terms_of(shape) for q in e.q if x.is_polynomial(q)]


def _using(value: sp.Expr, known: dict[Any, Any]) -> sp.Expr:
    sums = {shape: size for shape, size in known.items() if shape.is_Add}
    return value.xreplace(sums | {-shape: -size for shape, size in sums.items()})

"""How a system's velocities jump under an impulse, within its constraints."""

from collections.abc import Sequence

import sympy as sp

from cradle_sym.models.system.pages.worksheet import Worksheet

_LARGEST_SOLVED = 4  # unknowns, for the response in closed form
_MOST_OPERATIONS = 120  # in their coefficients


def responses(sheet: Worksheet, pushes: sp.Matrix) -> sp.Matrix | None:
    """The jumps for each column of generalised impulses, if they have a short form."""
    ratio = sheet.tidy.ratio
    if not sheet.held.rows and sheet.mass.is_diagonal():
        return sp.Matrix(*pushes.shape, lambda i, j: ratio(pushes[i, j], sheet.mass[i, i]))
    if (inverse := inverse_mass(sheet)) is None:
        return None
    jumps = (inverse[0] * pushes).applyfunc(lambda x: ratio(x, inverse[1]))
    short = sum(map(sp.count_ops, jumps)) <= _MOST_OPERATIONS * pushes.cols
    return jumps if short and not jumps.is_zero_matrix else None


def inverse_mass(sheet: Worksheet) -> tuple[sp.Matrix, sp.Expr] | None:
    """As a matrix over a determinant: the one division of Cramer's rule keeps fractions simple."""
    held, n = sheet.held, sheet.mass.rows
    matrix = sheet.mass.row_join(held.T).col_join(held.row_join(sp.zeros(held.rows)))
    if matrix.rows > _LARGEST_SOLVED or sum(map(sp.count_ops, matrix)) > _MOST_OPERATIONS:
        return None
    stand_ins = {x: sp.Dummy() for x in matrix if x != 0}
    plain = matrix.applyfunc(lambda x: stand_ins.get(x, x))
    back = {d: x for x, d in stand_ins.items()}
    adjugate = plain.adjugate(method="laplace")[:n, :n]
    return adjugate.xreplace(back), plain.det(method="laplace").xreplace(back)


def suppose_jump(
    sheet: Worksheet, after: Sequence[sp.Expr], push: sp.Matrix, before: Sequence[sp.Expr] = ()
) -> sp.Matrix:
    """For the step checker: the law that fixes `after`. Returns the constraints' impulses."""
    held = sheet.held
    jump = sp.Matrix(after) - sp.Matrix(before or [0] * len(after))
    reactions = sp.Matrix(held.rows, 1, lambda k, _: sp.Dummy(f"nu{k}", real=True))
    left = (sheet.mass * jump - held.T * reactions).col_join(held * jump)
    sheet.suppose(left, push.col_join(sp.zeros(held.rows, 1)), fixes=[*after, *reactions])
    return reactions

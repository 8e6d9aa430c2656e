"""The equations beside the film: each in symbols, and with the present numbers."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.documents.layout import equation_latex, equation_rows, split_row
from cradle_sym.documents.mathml import mathml
from cradle_sym.documents.notation import rounded
from cradle_sym.documents.printer import latex
from cradle_sym.documents.steps import Equation
from cradle_sym.language import Words
from cradle_sym.reporting.worked_example import Worked
from cradle_sym.symbolic.impact import impact_map

LINE = 21.0  # em: the width of the page's column
DIGITS = 4  # of a matrix
ROUNDING = 1e-12  # of its largest entry
MOTION: Words = ("Equations of motion", "运动方程")
COLLISION: Words = ("Collision matrix", "碰撞矩阵")
IMPULSE: Words = ("Impulse", "冲量")


class Card(NamedTuple):
    title: Words
    symbolic: list[Equation]
    numeric: list[Equation]
    remark: Words = ("", "")


def card(worked: Worked, title: Words, *names: str, remark: Words = ("", "")) -> Iterator[Card]:
    """Equations of a page in derivations/. Nothing, if an edit of that page has removed them."""
    if symbolic := [ends(worked.page.equations[x]) for x in names if x in worked.page.equations]:
        numeric = [Equation(x.name, tuple(map(worked.numeric, x.sides))) for x in symbolic]
        changed = [
            new for old, new in zip(symbolic, numeric, strict=True) if new.sides != old.sides
        ]
        yield Card(title, symbolic, changed, remark)


def ends(equation: Equation) -> Equation:
    """Without the steps between its first side and its last."""
    return Equation(equation.name, (equation.sides[0], equation.value))


def with_values(equation: Equation, values: Mapping[Any, float]) -> Equation:
    exact = {symbol: sp.Float(value) for symbol, value in values.items()}
    sides = [side.xreplace(exact) for side in equation.sides]
    short = [side.xreplace({x: rounded(float(x)) for x in side.atoms(sp.Float)}) for side in sides]
    return Equation(equation.name, tuple(short))


def collision_matrix(symbol: Any, mass: Any, gradient: Any, e: float, held: Any = ()) -> Equation:
    """In numbers, from arrays: the velocities after an impact are it times those before."""
    rows = sp.Matrix(held) if len(held) else None
    matrix = impact_map(sp.Matrix(mass), sp.Matrix(gradient).T, sp.Float(e), rows).matrix
    least = ROUNDING * max(map(abs, matrix))
    short = matrix.applyfunc(lambda x: rounded(float(x), DIGITS) if abs(x) > least else sp.S.Zero)
    return Equation("collision_matrix", (symbol, sp.ImmutableMatrix(short)))


def typeset(card: Card) -> dict[str, Any]:
    return {
        "title": card.title,
        "remark": card.remark,
        "symbolic": list(map(_typeset, card.symbolic)),
        "numeric": list(map(_typeset, card.numeric)),
    }


def _typeset(equation: Equation) -> dict[str, Any]:
    """Each row is the MathML before and after the place where the rows align."""
    lines, source = equation_rows(equation, LINE), equation_latex(equation, box=False)
    if isinstance(equation.value, sp.MatrixBase) and not equation.value.free_symbols:
        lines = [source := " = ".join(map(latex, equation.sides))]  # better wide than abbreviated
    cells = map(split_row, lines)
    rows = [[mathml(x, display=True) if x.strip() else "" for x in row] for row in cells]
    return {"rows": rows, "latex": source}

"""Gives names to the parts of what cannot be broken across lines: matrices and cases."""

import math
import re
from typing import Any

import sympy as sp

from cradle_sym.documents.factors import common_denominator
from cradle_sym.documents.measure import width
from cradle_sym.documents.printer import latex

_SHORT_ENTRY = 2.0  # em
_TALLEST = 24  # rows


class Abbreviations:
    """Shortens the sides of one equation. `notes` gathers each new name with its value."""

    def __init__(self, sides: tuple[Any, ...]) -> None:
        self.notes: list[tuple[sp.Symbol, Any]] = []
        used = {symbol.name.split("_")[0] for side in sides for symbol in side.atoms(sp.Symbol)}
        self._letters = [c for c in "ABCDEFGHKNPQRSUWXYZ" if c not in used]
        if sides[0].is_Symbol and re.fullmatch("[A-Za-z]", sides[0].name):
            self._letters.insert(0, sides[0].name)

    def shortened(self, expr: Any, room: float) -> Any:
        if isinstance(expr, sp.Tuple) and width(latex(expr)) > room and _stacks(expr, room):
            return sp.ImmutableMatrix(expr)
        if isinstance(expr, sp.MatrixBase):
            fits = width(latex(expr)) <= room and expr.rows <= _TALLEST
            return expr if fits else self._matrix(expr, room)
        if isinstance(expr, sp.Piecewise) and width(latex(expr)) > room:
            letter = self._letter()
            cases = enumerate(expr.args, start=1)
            return sp.Piecewise(*((self._name(f"{letter}_{n}", v), c) for n, (v, c) in cases))
        if not expr.has(sp.ImmutableMatrix, sp.Piecewise):
            return expr
        parts = [self.shortened(part, room) for part in expr.args]
        return expr if parts == list(expr.args) else expr.func(*parts)

    def _letter(self) -> str:
        return self._letters.pop(0) if self._letters else f"A^{len(self.notes)}"

    def _name(self, name: str, value: Any) -> Any:
        """Equal values share a name, and a short one needs none."""
        if not value.is_Matrix and width(latex(value)) <= _SHORT_ENTRY:
            return value
        known = next((symbol for symbol, other in self.notes if other == value), None)
        if known is None:
            self.notes.append((known := sp.Symbol(name), value))
        return known

    def _matrix(self, matrix: Any, room: float) -> Any:
        letter, first_note = self._letter(), len(self.notes)
        short = sp.ImmutableMatrix(
            *matrix.shape, lambda i, j: self._name(f"{letter}_{i + 1}_{j + 1}", matrix[i, j])
        )
        if width(latex(short)) <= room and short.rows <= _TALLEST:
            return short
        entries, self.notes[first_note:] = self.notes[first_note:], []
        blocks = self._blocks(short, letter, room)
        self.notes += entries
        return blocks

    def _blocks(self, matrix: Any, letter: str, room: float) -> Any:
        """A matrix of matrices, each of which fits."""
        denominator, whole = common_denominator(matrix)
        column = max(width(latex(entry)) for entry in whole) + 1
        across = _even_share(matrix.cols, (room - 6 - width(latex(denominator))) / column)
        down = _even_share(matrix.rows, _TALLEST)

        def block(i: int, j: int) -> Any:
            part = matrix[i * down : (i + 1) * down, j * across : (j + 1) * across]
            return self._name(rf"\mathbf{{{letter[0]}}}_{{{i + 1},{j + 1}}}", part)

        shape = math.ceil(matrix.rows / down), math.ceil(matrix.cols / across)
        return sp.ImmutableMatrix(*shape, block)


def _stacks(row: sp.Tuple, room: float) -> bool:
    """Whether a vector that is too long for the line fits as a column."""
    entries = all(isinstance(x, sp.Expr) and not x.is_Matrix for x in row)
    return entries and len(row) <= _TALLEST and width(latex(sp.ImmutableMatrix(row))) <= room


def _even_share(total: int, most: float) -> int:
    return math.ceil(total / math.ceil(total / max(1, int(most))))

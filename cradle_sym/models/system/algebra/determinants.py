"""Determinants and linear equations in symbols, by minors. Nothing is simplified."""

from collections.abc import Iterator
from functools import cache

import sympy as sp

MOST_TERMS = 720  # of a determinant written out, as a full one of six rows has
MOST_MINORS = 5000


class TooLarge(Exception):
    """The result would be too long to be of use."""


def determinant(matrix: sp.Matrix, most: int = MOST_TERMS) -> sp.Expr:
    rows = matrix.tolist()

    @cache
    def minor(columns: tuple[int, ...]) -> tuple[sp.Expr, int]:
        """Of the last rows, with its count of terms."""
        if not columns:
            return sp.S.One, 1
        parts, count = [], 0
        for n, j in enumerate(columns):
            if (entry := rows[-len(columns)][j]) != 0:
                value, size = minor(columns[:n] + columns[n + 1 :])
                parts.append(sp.Mul((-1) ** n, entry, value))
                count += size
                if count > most or minor.cache_info().currsize > MOST_MINORS:
                    raise TooLarge
        return sp.Add(*parts), count

    return minor(tuple(range(len(rows))))[0]


def cramer(
    matrix: sp.Matrix, column: sp.Matrix, most: int = MOST_TERMS
) -> list[tuple[sp.Expr, sp.Expr]]:
    """The numerator and the denominator of each unknown. Uncoupled ones are solved apart."""
    found = {}
    for block in _blocks(matrix):
        own, right = matrix.extract(block, block), column.extract(block, [0])
        below = determinant(own, most)
        for n, i in enumerate(block):
            changed = sp.Matrix.hstack(own[:, :n], right, own[:, n + 1 :])
            found[i] = determinant(changed, most), below
    return [found[i] for i in range(matrix.rows)]


def _blocks(matrix: sp.Matrix) -> Iterator[list[int]]:
    return map(sorted, matrix.connected_components())

"""Picks independent rows among the active ones of a complementarity problem: its basis.

Every row is then a combination of those, U = C U_B. Forces x act as Cᵀ x does on the basis alone,
and of all the x that act as z does, C (CᵀC)⁻¹ z has the least norm. The sums run over active rows.
"""

from math import sqrt

from cradle_sym.engine.effort import heed_signals
from cradle_sym.engine.thresholds import ROUNDOFF
from cradle_sym.engine.workspace import Complementarity, Effort
from cradle_sym.runtime.ldl import factorise
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats

# A squared share of a row. Drift turns rows that should be dependent, but by far less than this.
REDUNDANT = 1e-11


@kernel
def significance(lcp: Complementarity, i: int, c: int) -> float:
    """The squared share of row i that is left in a column.

    A heavy body's part in a row has hardly any weight, so it also counts as it stands.
    """
    per_square = max(lcp.weights[c] / lcp.diagonal[i], 1.0 / (lcp.lengths[i] * lcp.lengths[i]))
    return lcp.remainders[i][c] * lcp.remainders[i][c] * per_square


@kernel
def find_pivot(lcp: Complementarity) -> tuple[int, int]:
    """The row and column of the greatest significant entry left. If none, the row is negative.

    Writes `neglected`, the greatest share among the others.
    """
    row, column, greatest, neglected = -1, 0, 0.0, 0.0
    for i in range(lcp.count):
        for c in range(lcp.columns * lcp.active[i]):
            size = lcp.remainders[i][c] * lcp.remainders[i][c] * lcp.weights[c]
            if size > greatest:
                share = significance(lcp, i, c)
                if share > REDUNDANT:
                    row, column, greatest = i, c, size
                else:
                    neglected = max(neglected, share)
    lcp.neglected = sqrt(neglected)
    return row, column


@kernel
def eliminate(lcp: Complementarity, row: int, column: int) -> None:
    """Add a row to the basis, and take as much of it from every row as clears a column."""
    pivot, known, basis = lcp.remainders[row], lcp.combinations[row], lcp.basis
    for i in range(lcp.count):
        remainder, combination = lcp.remainders[i], lcp.combinations[i]
        combination[row] = 0.0
        if i != row and significance(lcp, i, column) > ROUNDOFF * ROUNDOFF:
            combination[row] = multiple = remainder[column] / pivot[column]
            for c in range(lcp.columns):
                remainder[c] -= multiple * pivot[c]
            for j in range(lcp.rank):
                combination[basis[j]] -= multiple * known[basis[j]]
            remainder[column] = 0.0
    for c in range(lcp.columns):
        pivot[c] = 0.0
    known[row], later = 1.0, row
    for j in range(lcp.rank):  # keep the basis ascending
        known[basis[j]] = 0.0
        basis[j], later = min(basis[j], later), max(basis[j], later)
    basis[lcp.rank] = later
    lcp.rank += 1


@kernel
def choose_basis(lcp: Complementarity, effort: Effort) -> None:
    """Gaussian elimination with complete pivoting. Writes the basis, C, and the factors of CᵀC."""
    n, basis = lcp.count, lcp.basis
    for i in range(n):
        for c in range(lcp.columns):
            at = c - lcp.first[i]
            lcp.remainders[i][c] = lcp.rows[i][at] if 0 <= at < lcp.width else 0.0
    lcp.rank = 0
    while True:
        row, column = find_pivot(lcp)
        effort.spent += n * lcp.columns >> 2
        heed_signals(effort)
        if row < 0:
            break
        eliminate(lcp, row, column)
    for j in range(lcp.rank):
        for k in range(j + 1):
            total = 0.0
            for i in range(n):
                combination = lcp.combinations[i]
                total += lcp.active[i] * combination[basis[j]] * combination[basis[k]]
            lcp.gram[j * lcp.rank + k] = total
        effort.spent += n * j >> 3
    factorise(lcp.gram, lcp.rank)


@kernel
def combined(lcp: Complementarity, i: int, z: Floats) -> float:
    """Entry i of C z."""
    total = 0.0
    for j in range(lcp.rank):
        total += lcp.combinations[i][lcp.basis[j]] * z[j]
    return total

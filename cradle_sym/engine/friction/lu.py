"""Small dense systems that need not be symmetric: Gaussian elimination with partial pivoting."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats, Ints, Table


@kernel
def decompose(matrix: Table, n: int, swaps: Ints) -> None:
    """Replace a matrix by L and U. If it is singular, `back_solve` gives no finite number."""
    for j in range(n):
        best = j
        for i in range(j + 1, n):
            if abs(matrix[i][j]) > abs(matrix[best][j]):
                best = i
        swaps[j] = best
        pivot, other = matrix[j], matrix[best]
        for c in range(n * (best != j)):
            pivot[c], other[c] = other[c], pivot[c]
        for i in range(j + 1, n):
            row = matrix[i]
            if row[j] != 0.0:  # most are zero in a row of bodies
                row[j] /= pivot[j]
                for c in range(j + 1, n):
                    row[c] -= row[j] * pivot[c]


@kernel
def back_solve(factors: Table, n: int, swaps: Ints, x: Floats) -> None:
    """Replace the right-hand side x by the solution."""
    for i in range(n):
        x[i], x[swaps[i]] = x[swaps[i]], x[i]
    for i in range(n):
        for j in range(i):
            x[i] -= factors[i][j] * x[j]
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, n):
            x[i] -= factors[i][j] * x[j]
        x[i] /= factors[i][i]

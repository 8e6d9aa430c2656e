"""Small dense symmetric systems, solved in place. Tapes trace these, and kernels call them."""

from cradle_sym.runtime.structs import Floats


def factorise(matrix: Floats, n: int) -> None:
    """Replace the lower triangle of a row-major matrix by L of L D Lᵀ, with 1/D on the diagonal."""
    for j in range(n):
        inverse = 1.0 / matrix[j * n + j]
        matrix[j * n + j] = inverse
        for i in range(n - 1, j, -1):
            multiplier = matrix[i * n + j] * inverse
            for c in range(j + 1, i + 1):
                matrix[i * n + c] -= multiplier * matrix[c * n + j]
            matrix[i * n + j] = multiplier


def substitute(factor: Floats, n: int, x: Floats) -> None:
    """Replace the right-hand side x by the solution."""
    substitute_forward(factor, n, x)
    substitute_back(factor, n, x)


def substitute_forward(factor: Floats, n: int, x: Floats) -> None:
    """Replace x by L⁻¹ x."""
    for i in range(1, n):
        for j in range(i):
            x[i] -= factor[i * n + j] * x[j]


def substitute_back(factor: Floats, n: int, x: Floats) -> None:
    """Replace x by L⁻ᵀ D⁻¹ x."""
    for i in range(n - 1, -1, -1):
        x[i] *= factor[i * n + i]
        for j in range(i + 1, n):
            x[i] -= factor[j * n + i] * x[j]


def dot(a: Floats, b: Floats, n: int) -> float:
    total = 0.0
    for i in range(n):
        total += a[i] * b[i]
    return total

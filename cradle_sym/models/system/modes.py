"""Normal modes of M q'' + G q' + K q = 0, where G is gyroscopic and `held` q = 0."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from cradle_sym.errors import InputError
from cradle_sym.models.system.equations import Equations

Array = NDArray[Any]

ROUNDING = 1e-12


def numeric_modes(M: Array, G: Array, K: Array, held: Array) -> tuple[Array, Array]:
    from scipy import linalg

    unit = np.diag(1 / np.sqrt(np.diag(M)))  # coordinates may have very different units
    basis = unit @ linalg.null_space(held @ unit) if held.size else unit
    M, G, K = (basis.T @ matrix @ basis for matrix in (M, G, K))
    n = len(M)
    if G.any():
        state = np.block([[0 * M, np.eye(n)], [-linalg.solve(M, K), -linalg.solve(M, G)]])
        roots, vectors = linalg.eig(state)
        # The roots come in pairs of opposite sign. Any slanted line through 0 parts each pair.
        kept = np.argsort(-(roots.imag + 1e-3 * roots.real))[:n]
        squares, vectors = -(roots[kept] ** 2), vectors[:n, kept]
    elif np.allclose(K, K.T, rtol=0, atol=ROUNDING * np.abs(K).max()):
        squares, vectors = linalg.eigh(K, M)
    else:
        squares, vectors = linalg.eig(K, M)
    order = np.argsort(squares.real, kind="stable")
    squares, shapes = _cleaned(squares[order]), basis @ vectors[:, order]
    moving = np.abs(linalg.solve(unit, shapes))
    first = np.argmax(moving > 1e-9 * moving.max(axis=0), axis=0)
    return np.emath.sqrt(squares), _cleaned(shapes / shapes[first, np.arange(n)], zeros=False)


def _cleaned(values: Array, zeros: bool = True) -> Array:
    """Without the rounding that would make a real value complex, or a free motion unstable."""
    noise = ROUNDING * np.abs(values).max(initial=0)
    values = values.real if np.all(np.abs(values.imag) <= noise) else values
    return np.where(np.abs(values) <= 0.01 * noise, 0, values) if zeros else values


def exact_modes(
    M: sp.Matrix, G: sp.Matrix, K: sp.Matrix, held: sp.Matrix
) -> tuple[list[sp.Expr], sp.Matrix]:
    basis = sp.Matrix.hstack(*held.nullspace(simplify=True)) if held.rows else sp.eye(M.rows)
    square = sp.Dummy("square")
    dynamic = Equations.tidy(basis.T * (K - square * M) * basis)
    if not G.is_zero_matrix or dynamic.rows > 4:
        raise _no_closed_form()
    determinant = sp.numer(sp.together(dynamic.det(method="berkowitz")))
    roots: dict[sp.Expr, int] = {}
    for factor, power in sp.factor_list(determinant)[1]:
        if sp.degree(factor, square) > 2:
            raise _no_closed_form()
        roots |= {root: power * times for root, times in sp.roots(factor, square).items()}
    trial = Equations.trial_values(dynamic.free_symbols - {square})
    frequencies, shapes = [], []
    for root in sorted(roots, key=lambda root: sp.re(root.xreplace(trial).evalf())):
        at_root = dynamic.xreplace({square: root})
        for vector in _null_vectors(at_root, roots[root], trial):
            shape = basis * vector
            first = next(entry for entry in shape if not _is_zero(entry, trial))
            frequencies.append(sp.sqrt(_shortened(root)))
            shapes.append((shape / first).applyfunc(_shortened))
    return frequencies, sp.Matrix.hstack(*shapes)


def _shortened(expr: sp.Expr) -> sp.Expr:
    """Simplifying a long root of symbols can take minutes, and gains little."""
    long_root = any(p.exp.is_Rational and p.exp.q > 1 and p.base.is_Add for p in expr.atoms(sp.Pow))
    return expr if long_root else sp.factor(sp.simplify(sp.radsimp(expr)))


def _is_zero(entry: sp.Expr, trial: dict[Any, Any]) -> bool:
    """SymPy cannot always tell that nested roots cancel, so a trial in numbers decides."""
    numbers = {symbol: sp.Float(value, 60) for symbol, value in trial.items()}
    return bool(abs(entry.xreplace(numbers).evalf(60)) < 1e-40)


def _null_vectors(matrix: sp.Matrix, count: int, trial: dict[Any, Any]) -> list[sp.Matrix]:
    def is_zero(entry: sp.Expr) -> bool:
        return _is_zero(entry, trial)

    if count == 1:  # then any column of the adjugate serves that is not zero
        pattern = sp.Matrix(*matrix.shape, lambda i, j: sp.Dummy())  # spares SymPy's simplifying
        entries = dict(zip(pattern, matrix, strict=True))
        adjugate = pattern.adjugate().xreplace(entries) if matrix.rows > 1 else sp.eye(1)
        columns = (adjugate.col(j) for j in range(matrix.cols))
        vectors = [column for column in columns if not all(map(is_zero, column))][:1]
    else:
        vectors = matrix.nullspace(iszerofunc=is_zero)
    if len(vectors) != count:
        raise _no_closed_form()
    return list(vectors)


def _no_closed_form() -> InputError:
    return InputError(
        "these modes have no short closed form. Give parameters, such as {m: 1.0}, to get numbers."
    )

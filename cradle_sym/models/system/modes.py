"""Normal modes and roots of M q'' + C q' + K q = 0, where `held` q = 0. G is the gyroscopic C."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.determinants import TooLarge, determinant
from cradle_sym.models.system.algebra.forms import length, opaquely, shortest
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.algebra.tidier import Tidier
from cradle_sym.models.system.algebra.trials import Trial
from cradle_sym.models.system.equations import Equations

Array = NDArray[Any]

ROUNDING = 1e-12
GROWTH = 1e-6  # of the largest root: a mode that grows more slowly is neutral
MOST_UNKNOWNS = 4  # for a determinant in symbols
MOST_OPERATIONS = 600  # in its entries


def numeric_modes(M: Array, G: Array, K: Array, held: Array) -> tuple[Array, Array]:
    from scipy import linalg

    unit, basis = free_directions(M, held)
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


def numeric_roots(M: Array, C: Array, K: Array, held: Array) -> Array:
    """Each s for which a motion e^(s t) exists, by real and then by imaginary part."""
    basis = free_directions(M, held)[1]
    M, C, K = (basis.T @ matrix @ basis for matrix in (M, C, K))
    state = np.block([[0 * M, np.eye(len(M))], [-np.linalg.solve(M, K), -np.linalg.solve(M, C)]])
    roots = np.linalg.eigvals(state).astype(complex)
    size = np.abs(roots).max(initial=0)
    roots.real[np.abs(roots.real) <= ROUNDING * size] = 0
    # Rounding parts the double root of a free motion into a pair of opposite sign.
    small = np.abs(roots) <= 0.1 * GROWTH * size
    if abs(roots[small].sum()) <= ROUNDING * size:
        roots[small] = 0
    return np.sort(roots)


def grows(roots: Array) -> bool:
    return bool(np.any(roots.real > GROWTH * np.abs(roots).max(initial=0)))


def free_directions(M: Array, held: Array) -> tuple[Array, Array]:
    """Coordinates may have very different units, so each is scaled by its inertia first."""
    from scipy import linalg

    inertias = np.diag(M)
    unit = np.diag(1 / np.sqrt(np.where(inertias > 0, inertias, inertias.max())))
    return unit, unit @ linalg.null_space(held @ unit) if held.size else unit


def _cleaned(values: Array, zeros: bool = True) -> Array:
    """Without the rounding that would make a real value complex, or a free motion unstable."""
    noise = ROUNDING * np.abs(values).max(initial=0)
    values = values.real if np.all(np.abs(values.imag) <= noise) else values
    return np.where(np.abs(values) <= 0.01 * noise, 0, values) if zeros else values


def free_basis(held: sp.Matrix) -> sp.Matrix:
    """Columns that span the directions which the constraints leave free."""
    if not held.rows:
        return sp.eye(held.cols)
    return sp.Matrix.hstack(sp.zeros(held.cols, 0), *held.nullspace(iszerofunc=is_zero))


def characteristic_factors(
    dynamic: sp.Matrix, x: sp.Symbol, most: int = MOST_UNKNOWNS
) -> list[tuple[sp.Poly, int]]:
    """Those of its determinant that hold x, with their powers."""
    if dynamic.rows > most or sum(length(e)[0] for e in dynamic) > MOST_OPERATIONS:
        raise _no_closed_form()
    try:
        whole = sp.numer(opaquely(sp.together, opaquely(sp.expand, determinant(dynamic))))
    except TooLarge:
        raise _no_closed_form() from None
    powers = opaquely(sp.factor, sp.expand_mul(whole)).as_powers_dict()
    return [(sp.Poly(base, x), int(n)) for base, n in powers.items() if base.has(x)]


def exact_squares(tidy: Tidier, M: sp.Matrix, G: sp.Matrix, K: sp.Matrix) -> list[sp.Expr]:
    """The square of each frequency, as often as it occurs, ascending for some values."""
    s, squares = sp.Dummy("s"), []
    if G.is_zero_matrix:
        factors = characteristic_factors(K - s * M, s)
    else:
        whole = sp.Mul(
            *(f.as_expr() ** n for f, n in characteristic_factors(K + s * G + s**2 * M, s))
        )
        coefficients = sp.Poly(whole, s).all_coeffs()
        if any(coefficients[1::2]):
            raise _no_closed_form()
        even = sp.Poly(coefficients[::2], s).as_expr().xreplace({s: -s})
        factors = characteristic_factors(sp.Matrix([even]), s)
    for factor, times in factors:
        squares += _roots(tidy, factor) * times
    return ascending(squares, {})


def ascending(squares: list[sp.Expr], abbreviations: dict[Any, Any]) -> list[sp.Expr]:
    """For some values of the symbols, since no order may hold for all."""
    whole = {square: square.xreplace(abbreviations) for square in squares}
    trial, values = Trial(), Equations.trial_values(sp.Tuple(*whole.values()).free_symbols)
    trial.values |= {x: float(n) for x, n in values.items()}
    return sorted(squares, key=lambda square: trial.measure(whole[square])[0].real)


def exact_shapes(
    tidy: Tidier, M: sp.Matrix, G: sp.Matrix, K: sp.Matrix, basis: sp.Matrix, squares: list[sp.Expr]
) -> sp.Matrix:
    """The matrices are those along the `basis`, and the shapes are in the coordinates."""
    shapes = []
    for square in dict.fromkeys(squares):
        dynamic = K + sp.I * sp.sqrt(square) * G - square * M
        for vector in _null_vectors(dynamic, squares.count(square)):
            shape = (basis * vector).applyfunc(lambda entry: 0 if is_zero(entry) else entry)
            first = next(entry for entry in shape if entry != 0)
            shapes.append((shape / first).applyfunc(lambda entry: _shortened(tidy, entry)))
    return sp.Matrix.hstack(*shapes)


def exact_roots(tidy: Tidier, M: sp.Matrix, C: sp.Matrix, K: sp.Matrix) -> list[sp.Expr]:
    s = sp.Dummy("s")
    return factored_roots(tidy, K + s * C + s**2 * M, s)


def factored_roots(
    tidy: Tidier, dynamic: sp.Matrix, s: sp.Symbol, most: int = MOST_UNKNOWNS
) -> list[sp.Expr]:
    roots = []
    for factor, times in characteristic_factors(dynamic, s, most):
        coefficients = factor.all_coeffs()
        if factor.degree() % 2 or any(coefficients[1::2]):
            roots += _roots(tidy, factor) * times
            continue
        for square in _roots(tidy, sp.Poly(coefficients[::2], s)):
            size = sp.sqrt(square) if square.is_positive else sp.I * sp.sqrt(-square)
            roots += [-size, size] * times
    return roots


def _roots(tidy: Tidier, factor: sp.Poly) -> list[sp.Expr]:
    match factor.all_coeffs():
        case [a, b]:
            return [tidy.quotient(-b, a)]
        case [a, b, c]:
            if a.could_extract_minus_sign():
                a, b, c = -a, -b, -c
            square = b**2 - 4 * a * c
            root = sp.sqrt(
                shortest(tidy.ratio(square), _unsigned(tidy.ratio(b)) ** 2 - 4 * tidy.ratio(a * c))
            )
            pair = (opaquely(sp.factor_terms, sign * root - tidy.ratio(b)) for sign in (-1, 1))
            return [sp.Mul(above, sp.S.Half, tidy.ratio(1, a)) for above in pair]
    raise _no_closed_form()


def _unsigned(expr: sp.Expr) -> sp.Expr:
    return -expr if expr.could_extract_minus_sign() else expr


def _shortened(tidy: Tidier, expr: sp.Expr) -> sp.Expr:
    """A long root of symbols gains little from being multiplied out."""
    if any(x.base.is_Add and not x.exp.is_Integer and not x.is_number for x in expr.atoms(sp.Pow)):
        return shortest(opaquely(sp.factor_terms, expr), expr)
    short = tidy.ratio(expr)
    return sp.expand(sp.radsimp(short)) if short.is_number else short


def _null_vectors(matrix: sp.Matrix, count: int) -> list[sp.Matrix]:
    if count == 1:  # then any column of the adjugate serves that is not zero
        n = range(matrix.rows)
        columns = (
            sp.Matrix([(-1) ** (i + j) * determinant(matrix.minor_submatrix(j, i)) for i in n])
            for j in n
        )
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

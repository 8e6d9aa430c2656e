"""The sections of a linear system's page on its matrices, its normal modes and its roots."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.documents.measure import width
from cradle_sym.documents.notation import Applied, OrderedSum, Product, rounded
from cradle_sym.documents.printer import latex
from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.conditions import positive
from cradle_sym.models.system.algebra.determinants import TooLarge, determinant
from cradle_sym.models.system.algebra.forms import length
from cradle_sym.models.system.modes import (
    MOST_UNKNOWNS,
    ascending,
    exact_shapes,
    exact_squares,
    free_basis,
    grows,
    numeric_modes,
    numeric_roots,
)
from cradle_sym.models.system.pages.motion import WIDEST_MATRIX, show_matrix
from cradle_sym.models.system.pages.worksheet import MASS, Worksheet, indexed
from cradle_sym.models.system.rolling import numeric_steered_roots, steered_matrix
from cradle_sym.models.system.stability import Linearisation, is_symmetric

DAMPING, STIFFNESS, SHAPE, GYROSCOPIC = (sp.Symbol(rf"\mathbf{{{x}}}") for x in "CKaG")
_SHIFTS = [sp.Symbol(rf"{dots}{{\boldsymbol{{\xi}}}}") for dots in (r"\ddot", r"\dot", "")]
_DET = sp.Symbol("det")
_MOST_OPERATIONS = 100  # in the entries of a determinant in symbols
_MOST_STEERED = 24  # terms of a determinant with steering
_WIDEST_ROOT = 26.0  # em, of a frequency that is written out


def write_matrices(sheet: Worksheet, matrices: Linearisation, kept: list[int]) -> None:
    page, damped = sheet.page, any(matrices.damping)
    page.section("Matrix form", "矩阵形式")
    others = sheet.multipliers or sheet.e.forcing.has(sheet.e.t)
    en, zh = (
        (", and apart from driving forces and those of constraints,", "并略去驱动力和约束力，")
        if others
        else (",", "")
    )
    sheet.say(
        f"With the column {{xi}} of the displacements {{order}}{en} the equations are",
        f"将位移 {{order}} 排成列向量 {{xi}}，{zh}方程可写成",
        xi=_SHIFTS[-1],
        order=sp.Tuple(*(sheet.coords[i] for i in kept)),
    )
    parts = [
        ("mass_matrix", MASS, "质量矩阵", True),
        ("damping_matrix", DAMPING, "阻尼矩阵", damped),
        ("stiffness_matrix", STIFFNESS, "刚度矩阵", True),
    ]
    products = (Product(x, xi) for (_, x, _, used), xi in zip(parts, _SHIFTS, strict=True) if used)
    sheet.show("matrix_equation", OrderedSum(*products), 0, boxed=True)
    page.say("with", "其中")
    for (name, symbol, zh, used), matrix in zip(parts, matrices, strict=False):
        if used and len(kept) > 1:
            page.symbol(symbol, name.replace("_", " "), zh)
        with sheet.unprinted(not used):
            show_matrix(sheet, name, symbol, matrix)


def write_modes(
    sheet: Worksheet, matrices: Linearisation, steering: sp.Matrix, kept: list[int], values: Any
) -> None:
    page, e, (M, C, K, held) = sheet.page, sheet.e, matrices
    write_matrices(sheet, matrices, kept)
    in_numbers = values is not None or not (e.parameters or e.functions)
    if any(steering) and not any(x.has(e.t) for x in matrices):
        _write_steered_roots(sheet, [*matrices, steering], values or {} if in_numbers else None)
        return
    page.section("Normal modes", "简正模")
    G = sheet.tidy((C - C.T) / 2)
    if any(matrix.has(e.t) for matrix in (M, G, K, held)):
        page.say(
            "The coefficients vary with time, so there are no natural frequencies.",
            "系数随时间变化，因此不存在固有频率。",
        )
        return
    omega = sheet.letter("omega", "Omega", "sigma", family=True)
    rough = not all(x == 0 for x in sheet.tidy(C + C.T))
    _write_eigenproblem(sheet, omega, any(G), rough)
    suffix = "_exact" * in_numbers
    decimal = in_numbers and any(x.has(sp.Float) for x in (M, G, K))
    page.say(
        "A shape other than zero needs a determinant of zero:", "振型不为零，要求系数行列式为零："
    )
    if exact := bool(e.parameters) and not decimal:
        exact = _write_exact(sheet, omega, (M, G, K, held), suffix)
    else:
        sheet.show("determinant", Applied(_DET, _dynamic(omega, any(G))), 0)
    if in_numbers:
        frequencies, shapes = numeric_modes(*_arrays(sheet, (M, G, K, held), values or {}))
        page.say(
            "For the given values, the frequencies and shapes are",
            "代入给定的参数值，得到各频率和振型",
        )
        rows = ([*map(as_number, shape)] for shape in shapes.T)
        _write_list(sheet, omega, [*map(as_number, frequencies)], rows, approximate=True)
    elif not exact:
        page.say(
            "The roots have no short closed form. With values for the parameters they are found "
            "in numbers.",
            "其根没有简短的解析表达式，给定参数值后可用数值方法求出。",
        )
    if rough and not C.has(e.t):
        _write_roots(sheet, matrices, values or {} if in_numbers else None)


def numbers_of(sheet: Worksheet, values: dict[str, float]) -> dict[sp.Symbol, sp.Expr]:
    numbers = dict(zip(sheet.e.p, map(sp.Float, values.values()), strict=True))
    return numbers | {x: value.xreplace(numbers) for x, value in sheet.abbreviations.items()}


def _write_eigenproblem(sheet: Worksheet, omega: sp.Symbol, gyroscopic: bool, rough: bool) -> None:
    page = sheet.page
    page.symbol(omega, "natural angular frequency", "固有角频率")
    page.symbol(SHAPE, "mode shape", "振型")
    page.say(
        f"{'Without friction, a' if rough else 'A'} mode of the shape {{a}} swings at one "
        "frequency {omega}, where",
        f"{'不计阻尼，' * rough}振型为 {{a}} 的简正模以单一频率 {{omega}} 振动，满足",
        a=SHAPE,
        omega=omega,
    )
    sheet.show("eigenproblem", Product(_dynamic(omega, gyroscopic), SHAPE), 0)
    if gyroscopic:
        page.say(
            "Here {G} is the antisymmetric part of {C}, from the gyroscopic forces.",
            "其中 {G} 是 {C} 的反对称部分，来自陀螺力。",
            G=GYROSCOPIC,
            C=DAMPING,
        )
    if sheet.held.rows:
        page.say(
            "This holds along the directions that the constraints leave free, so the matrices are "
            "now taken along those.",
            "此式沿约束所允许的方向成立，以下各矩阵均取其沿这些方向的部分。",
        )


def _dynamic(omega: sp.Symbol, gyroscopic: bool) -> sp.Expr:
    turning = [Product(sp.I, omega, GYROSCOPIC)] * gyroscopic
    return OrderedSum(STIFFNESS, *turning, -Product(omega**2, MASS))


def _write_exact(sheet: Worksheet, omega: sp.Symbol, matrices: Any, suffix: str) -> bool:
    """Returns whether there was a closed form."""
    page, tidy, basis = sheet.page, sheet.tidier(), free_basis(matrices[3])
    M, G, K = (tidy(basis.T * x * basis) if matrices[3].rows else x for x in matrices[:3])
    left = Applied(_DET, _dynamic(omega, any(G)))
    dynamic = K + sp.I * omega * G - omega**2 * M
    if not 0 < M.rows <= MOST_UNKNOWNS or sum(length(x)[0] for x in dynamic) > _MOST_OPERATIONS:
        sheet.show("determinant", left, 0)
        return False
    polynomial = _polynomial(sheet, determinant(dynamic), omega)
    written = [Applied(_DET, dynamic)] * (
        M.rows > 1 and width(latex(sheet.shown(dynamic))) < WIDEST_MATRIX - 7
    )
    sheet.show("determinant", left, *written, 0)
    page.say("Worked out, this is", "展开得")
    sheet.show("frequency_polynomial", polynomial, 0)
    try:
        squares = ascending(exact_squares(tidy, M, G, K), sheet.abbreviations)
        if any(map(_has_long_root, squares)):
            return M.rows == 2 and _write_pair(sheet, omega, dynamic, squares, basis)
        shapes = exact_shapes(tidy, M, G, K, basis, squares)
    except InputError:
        return False
    page.say(
        "Its roots, each with the shape that solves the equation above, are", "各根及相应的振型为"
    )
    _write_list(sheet, omega, [*map(sp.sqrt, squares)], shapes.T.tolist(), suffix=suffix)
    if 0 in squares:
        page.say(
            "A frequency of zero belongs to a motion without a restoring force.",
            "频率为零的模式没有恢复力。",
        )
    if any(x != 0 and positive(tidy, x) is not sp.true for x in squares):
        page.say("An imaginary frequency marks an unstable mode.", "频率为虚数表示该模式不稳定。")
    return True


def _polynomial(sheet: Worksheet, value: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """Its factors that hold x, each by falling powers."""
    factors = []
    for base, power in sheet.tidy.factors(value).items():
        if base.has(x) and base.is_Add:
            coefficients = sp.Poly(base, x).all_coeffs()
            sign = -1 if coefficients[0].could_extract_minus_sign() else 1
            pairs = zip(coefficients, range(len(coefficients) - 1, -1, -1), strict=True)
            parts = (_times(sheet.tidy.quotient(sign * c), x**n) for c, n in pairs if c != 0)
            factors.append(OrderedSum(*parts) ** power)
        elif base == x:
            factors.insert(0, x**power)
    return Product(*factors) if len(factors) > 1 else sp.Mul(*factors)


def _times(coefficient: sp.Expr, power: sp.Expr) -> sp.Expr:
    if power == 1 or coefficient in (1, -1):
        return coefficient * power
    negative = all(x.as_coeff_Mul()[0] < 0 for x in sp.Add.make_args(coefficient))
    return -Product(-coefficient, power) if negative else Product(coefficient, power)


def _has_long_root(square: sp.Expr) -> bool:
    """A root of a sum of symbols. The shapes that go with it are best left in terms of it."""
    roots = (x for x in square.atoms(sp.Pow) if not x.exp.is_Integer and not x.is_number)
    return any(x.base.has(sp.Add) for x in roots)


def _write_pair(
    sheet: Worksheet, omega: sp.Symbol, dynamic: sp.Matrix, squares: list[sp.Expr], basis: sp.Matrix
) -> bool:
    page, tidy = sheet.page, sheet.tidy
    A, B, C = names = sheet.numbered(3, "b", "beta")
    powers = tidy.factors(determinant(dynamic))
    quadratic = sp.Poly(sp.Mul(*(x**n for x, n in powers.items() if x.has(omega))), omega)
    a, b, c = quadratic.all_coeffs()[::2]
    a, b, c = (-a, -b, -c) if a.could_extract_minus_sign() else (a, b, c)
    short = all(width(latex(sheet.shown(x))) <= _WIDEST_ROOT for x in squares)
    with sheet.unprinted(short):
        page.say("It has the form", "它具有如下形式：")
        sheet.show("frequency_equation", OrderedSum(A * omega**4, -B * omega**2, C), 0)
        page.say("with", "其中")
        for n, (name, value) in enumerate(zip(names, (a, -b, c), strict=True), 1):
            sheet.given(f"frequency_coefficient_{n}", name, tidy.ratio(value))
    page.say("Its roots are", "其根为")
    for n, (sign, square) in enumerate(zip((-1, 1), squares, strict=True), 1):
        root = square if short else (B + sign * sp.sqrt(B**2 - 4 * A * C)) / (2 * A)
        sheet.show(f"frequency_{n}_squared", indexed(omega, n) ** 2, root, boxed=True)
    page.say("and at each of them the shape is", "各频率对应的振型为")
    shape = basis * sp.Matrix([1, tidy.ratio(-dynamic[0, 0], dynamic[0, 1])])
    sheet.show("mode_shape", SHAPE, sp.Tuple(*shape))
    return True


def _write_list(
    sheet: Worksheet,
    omega: sp.Symbol,
    frequencies: list[Any],
    shapes: Iterable[Any],
    approximate: bool = False,
    suffix: str = "",
) -> None:
    for n, (frequency, shape) in enumerate(zip(frequencies, shapes, strict=True), 1):
        own = indexed(omega, n)
        sheet.show(f"frequency_{n}{suffix}", own, frequency, boxed=True, approximate=approximate)
        sides = indexed(SHAPE, n), sp.Tuple(*shape)
        sheet.show(f"mode_shape_{n}{suffix}", *sides, approximate=approximate)
    if approximate and any(x.has(sp.I) for x in frequencies):
        sheet.page.say(
            "An imaginary frequency marks a mode that would grow.", "频率为虚数表示该模式会增长。"
        )


def _write_roots(sheet: Worksheet, matrices: Linearisation, values: Any) -> None:
    page, e = sheet.page, sheet.e
    page.section("Eigenvalues", "特征值")
    s = page.symbol(sheet.letter("s", "lambda", "sigma", family=True), "eigenvalue", "特征值")
    if not (is_symmetric(matrices.damping) and is_symmetric(matrices.stiffness)):
        page.say(
            "With gyroscopic or circulatory forces, friction can decide the stability, so the "
            "frequencies above do not.",
            "存在陀螺力或循环力时，阻尼可能决定稳定性，因此不能仅凭上述频率作出判断。",
        )
    sheet.say(
        f"With every {'smooth ' * bool(sheet.places)}force counted, a motion proportional to "
        "{growth} needs",
        f"计入所有{'光滑' * bool(sheet.places)}的力，设位移正比于 {{growth}}，则",
        growth=sp.exp(s * e.t),
    )
    left = Applied(_DET, OrderedSum(Product(s**2, MASS), Product(s, DAMPING), STIFFNESS))
    sheet.show("characteristic_equation", left, 0)
    M, C, K, held = matrices
    dynamic = s**2 * M + s * C + K
    if (
        values is None
        and M.rows == 2
        and not held.rows
        and sum(length(x)[0] for x in dynamic) <= _MOST_OPERATIONS
    ):
        page.say("Worked out, this is", "展开得")
        sheet.show("characteristic_polynomial", _polynomial(sheet, determinant(dynamic), s), 0)
    page.say(
        "The real part of a root is a rate of growth, and its imaginary part a damped frequency.",
        "根的实部是增长率，虚部是有阻尼的角频率。",
    )
    if values is not None:
        _write_root_values(sheet, s, numeric_roots(*_arrays(sheet, matrices, values)))


def _write_steered_roots(sheet: Worksheet, matrices: list[sp.Matrix], values: Any) -> None:
    page = sheet.page
    page.section("Eigenvalues", "特征值")
    s = page.symbol(sheet.letter("s", "sigma", family=True), "eigenvalue", "特征值")
    sheet.say(
        "A displacement steers the rolling, so there are no normal modes. Take the equations along "
        "the directions that the constraints leave free, which removes their forces, and add the "
        "constraints. A motion proportional to {growth} makes their determinant zero.",
        "位移会改变滚动的方向，因此不存在简正模。沿约束所允许的方向取各方程以消去约束力，"
        "再补上约束方程。若位移正比于 {growth}，则它们的系数行列式为零。",
        growth=sp.exp(s * sheet.e.t),
    )
    dynamic = steered_matrix(s, matrices)
    if sum(length(x)[0] for x in dynamic) <= 2 * _MOST_OPERATIONS:
        with suppress(TooLarge):
            polynomial = _polynomial(sheet, determinant(dynamic, _MOST_STEERED), s)
            page.say("Worked out, this is", "展开得")
            sheet.show("characteristic_polynomial", polynomial, 0, boxed=True)
    page.say(
        "A root of zero leads only to a neighbouring steady motion. The real part of any other is "
        "a rate of growth, and its imaginary part a frequency.",
        "零根只对应于相邻的另一稳态运动。其他根的实部是增长率，虚部是角频率。",
    )
    if values is not None:
        _write_root_values(sheet, s, numeric_steered_roots(*_arrays(sheet, matrices, values)))


def _arrays(sheet: Worksheet, matrices: Iterable[sp.Matrix], values: Any) -> list[Any]:
    numbers = numbers_of(sheet, values)
    return [np.array(x.xreplace(numbers), float).reshape(x.shape) for x in matrices]


def _write_root_values(sheet: Worksheet, s: sp.Symbol, roots: Any) -> None:
    page = sheet.page
    page.say("For the given values the roots are", "代入给定的参数值，各根为")
    for n, root in enumerate(roots, 1):
        sheet.show(f"eigenvalue_{n}", indexed(s, n), as_number(root), approximate=True)
    if grows(roots):
        page.say(
            "A real part is positive, so the state is unstable.",
            "有根的实部为正，因此该状态不稳定。",
        )
    else:
        page.say(
            "No real part is positive, so no mode grows.",
            "各根的实部均不为正，因此没有增长的模式。",
        )


def as_number(value: complex) -> sp.Expr:
    noise = abs(value) * 1e-9
    real, imaginary = (rounded(x) if abs(x) > noise else 0 for x in (value.real, value.imag))
    return sp.sympify(real + imaginary * sp.I)

"""The section of a linear system's page on its natural frequencies and mode shapes."""

from collections.abc import Iterable
from typing import Any

import sympy as sp

from cradle_sym.documents.notation import OrderedSum, Product, rounded
from cradle_sym.errors import InputError
from cradle_sym.models.system.pages.expansion import DAMPING, STIFFNESS
from cradle_sym.models.system.pages.worksheet import MASS, Worksheet, indexed
from cradle_sym.models.system.small_motions import SmallMotions

SHAPE, GYROSCOPIC = sp.Symbol(r"\mathbf{a}"), sp.Symbol(r"\mathbf{G}")
_MOST_UNKNOWNS = 4  # for a determinant in symbols
_MOST_OPERATIONS = 100  # in its entries


def write_modes(sheet: Worksheet, linear: SmallMotions, values: dict[str, float] | None) -> None:
    page, e = sheet.page, sheet.e
    page.section("Normal modes", "简正模")
    damping, stiffness = (sheet.tidy(-e.forcing.jacobian(x)) for x in (e.v, e.q))
    gyroscopic = sheet.tidy(damping - damping.T)
    if any(matrix.has(e.t) for matrix in (sheet.mass, gyroscopic, stiffness, sheet.held)):
        page.say(
            "The coefficients vary with time, so there are no natural frequencies.",
            "系数随时间变化，因此不存在固有频率。",
        )
        return
    omega = sheet.letter("omega", "Omega", "sigma", family=True)
    _write_eigenproblem(sheet, omega, not gyroscopic.is_zero_matrix)
    if values is not None or not e.parameters:
        frequencies, shapes = linear.modes(values or {})
        rows = ([*map(_number, shape)] for shape in shapes.T)
        _write_list(sheet, omega, map(_number, frequencies), rows, approximate=True)
    elif not (gyroscopic.is_zero_matrix and _write_exact(sheet, linear, omega, stiffness)):
        page.say(
            "The roots have no short closed form. With values for the parameters they are found "
            "in numbers.",
            "其根没有简短的解析表达式，给定参数值后可用数值方法求出。",
        )


def _write_eigenproblem(sheet: Worksheet, omega: sp.Symbol, gyroscopic: bool) -> None:
    page = sheet.page
    page.symbol(omega, "natural angular frequency", "固有角频率")
    page.symbol(SHAPE, "mode shape", "振型")
    page.say(
        "Without friction, a mode of the shape {a} swings at one frequency {omega}, where",
        "不计阻尼，振型为 {a} 的简正模以单一频率 {omega} 振动，满足",
        a=SHAPE,
        omega=omega,
    )
    turning = [Product(sp.I, omega, GYROSCOPIC, SHAPE)] * gyroscopic
    left = OrderedSum(Product(STIFFNESS, SHAPE), *turning)
    sheet.show("eigenproblem", left, Product(omega**2, MASS, SHAPE))
    if gyroscopic:
        page.say(
            "Here {G} is the antisymmetric part of {C}.",
            "其中 {G} 是 {C} 的反对称部分。",
            G=GYROSCOPIC,
            C=DAMPING,
        )
    if sheet.held.rows:
        page.say(
            "This holds along the directions that the constraints leave free.",
            "此式沿约束所允许的方向成立。",
        )


def _write_exact(
    sheet: Worksheet, linear: SmallMotions, omega: sp.Symbol, stiffness: sp.Matrix
) -> bool:
    """Returns whether there was a closed form."""
    held, square = sheet.held, sp.Dummy("square")
    dynamic = stiffness - square * sheet.mass
    if dynamic.rows > _MOST_UNKNOWNS or sum(map(sp.count_ops, dynamic)) > _MOST_OPERATIONS:
        return False
    basis = sp.Matrix.hstack(*held.nullspace()) if held.rows else sp.eye(dynamic.rows)
    if not basis.cols:
        return False
    determinant = sp.numer(sp.together((basis.T * dynamic * basis).det(method="laplace")))
    factors = [sp.Poly(f, square) for f, _ in sp.factor_list(determinant)[1] if f.has(square)]
    if all(map(_has_plain_roots, factors)):
        try:
            frequencies, shapes = linear.modes(None)
        except InputError:
            return False
        frequencies, shapes = map(sheet.e.freeze, frequencies), sheet.e.freeze(shapes)
        _write_list(sheet, omega, frequencies, shapes.T.tolist(), approximate=False)
        return True
    if dynamic.rows != 2:
        return False
    _write_pair(sheet, omega, factors[0], dynamic.xreplace({square: omega**2}))
    return True


def _has_plain_roots(factor: sp.Poly) -> bool:
    """With no symbol under a root sign. Simplifying the modes of others takes minutes."""
    if factor.degree() != 2:
        return bool(factor.degree() < 2)
    return all(power % 2 == 0 for _, power in sp.factor_list(factor.discriminant())[1])


def _write_pair(sheet: Worksheet, omega: sp.Symbol, quadratic: sp.Poly, dynamic: sp.Matrix) -> None:
    page = sheet.page
    A, B, C = names = sheet.numbered(3, "b", "beta")
    page.say(
        "A shape other than zero needs a vanishing determinant:", "振型不为零，要求系数行列式为零："
    )
    sheet.show("frequency_equation", OrderedSum(A * omega**4, -B * omega**2, C), 0)
    page.say("with", "其中")
    a, b, c = quadratic.all_coeffs()
    for n, (name, value) in enumerate(zip(names, (a, -b, c), strict=True), 1):
        sheet.show(f"frequency_coefficient_{n}", name, sheet.tidy.ratio(value, sp.S.One))
    page.say("Its roots are", "其根为")
    for n, sign in enumerate((-1, 1), 1):
        root = (B + sign * sp.sqrt(B**2 - 4 * A * C)) / (2 * A)
        sheet.show(f"frequency_{n}_squared", indexed(omega, n) ** 2, root, boxed=True)
    page.say("and at each of them the shape is", "各频率对应的振型为")
    sheet.show("mode_shape", SHAPE, sp.Tuple(1, sheet.tidy.ratio(-dynamic[0, 0], dynamic[0, 1])))


def _write_list(
    sheet: Worksheet,
    omega: sp.Symbol,
    frequencies: Iterable[Any],
    shapes: Iterable[Any],
    approximate: bool,
) -> None:
    sheet.page.say(
        "The frequencies and shapes follow. An imaginary frequency marks an unstable mode.",
        "各频率和振型如下。频率为虚数表示该模式不稳定。",
    )
    for n, (frequency, shape) in enumerate(zip(frequencies, shapes, strict=True), 1):
        sheet.show(
            f"frequency_{n}", indexed(omega, n), frequency, boxed=True, approximate=approximate
        )
        sheet.show(f"mode_shape_{n}", indexed(SHAPE, n), sp.Tuple(*shape), approximate=approximate)


def _number(value: complex) -> sp.Expr:
    noise = abs(value) * 1e-9
    real, imaginary = (rounded(x) if abs(x) > noise else 0 for x in (value.real, value.imag))
    return sp.sympify(real + imaginary * sp.I)

"""The sections of a system's page on its equations of motion, mass matrix and momenta."""

import sympy as sp

from cradle_sym.documents.measure import width
from cradle_sym.documents.notation import Partial, Product
from cradle_sym.documents.printer import latex
from cradle_sym.models.system.pages.worksheet import MASS, Worksheet, indexed
from cradle_sym.symbolic.calculus import rate
from cradle_sym.symbolic.lagrange import LAGRANGIAN, EulerLagrange

_WIDEST_MATRIX = 29.0  # em
_LONGEST_LAGRANGIAN = 2500  # operations; the derivatives of a longer one would fill a book


def write_equations(sheet: Worksheet) -> None:
    page, e = sheet.page, sheet.e
    page.section("Equations of motion", "运动方程")
    if sheet.definition.contacts:
        page.say("These hold while every contact is open.", "以下方程在各接触均分离时成立。")
    if is_too_long(sheet):
        page.say(
            "Each coordinate obeys its Euler–Lagrange equation, but these are too long to print.",
            "每个坐标都满足各自的欧拉–拉格朗日方程，但方程过长，此处不予列出。",
        )
        return
    forces = sheet.tidy(e.gradient(sheet.lagrangian, e.q))
    for i, q in enumerate(sheet.coords):
        momentum, friction = sheet.momenta[i], sheet.tidy(e.friction[i])
        inertial = sheet.rate(momentum)
        named, right = reactions_on(sheet, i)
        terms = EulerLagrange(
            q, *map(sheet.shown, (momentum, inertial, forces[i], friction, sheet.e.t))
        )
        terms.record_terms(page, named)
        assemble(sheet, q.name, sheet.tidy(inertial - forces[i] + friction), right)
    write_multipliers(sheet)


def is_too_long(sheet: Worksheet) -> bool:
    return bool(sp.count_ops(sheet.lagrangian) > _LONGEST_LAGRANGIAN)


def reactions_on(sheet: Worksheet, i: int) -> tuple[sp.Expr, sp.Expr]:
    """The applied forces and those of the constraints on a coordinate: by name, and worked out."""
    q, constraints = sheet.coords[i], sheet.numbered(len(sheet.multipliers), "f", "Phi")
    named, value = sheet.force_symbol(q) if sheet.applied[i] != 0 else 0, sheet.applied[i]
    for multiplier, f, slope in zip(sheet.multipliers, constraints, sheet.held.col(i), strict=True):
        if slope != 0:
            named, value = named + Product(multiplier, Partial(f, q)), value + multiplier * slope
    return named, value


def write_multipliers(sheet: Worksheet, prefix: str = "") -> None:
    if sheet.multipliers:
        sheet.page.say(
            "Each multiplier takes the value at which its constraint, differentiated twice, holds:",
            "将约束对时间求导两次，与上述方程联立，即可确定乘子：",
        )
    for k, row in enumerate(sheet.e.rows[len(sheet.definition.contacts) :], 1):
        second = row.gradient.dot(sheet.a) + row.bias
        above = sheet.tidy(sp.numer(sheet.tidy.ratio(second, sp.S.One)))
        sheet.show(f"{prefix}constraint_{k}_acceleration", _divided(sheet, above), 0)


def _divided(sheet: Worksheet, expr: sp.Expr, factor: sp.Expr | None = None) -> sp.Expr:
    factor = sheet.tidy.common_factor(expr) if factor is None else factor
    return sp.Add(*(term / factor for term in sp.Add.make_args(expr)))


def assemble(sheet: Worksheet, name: str, left: sp.Expr, right: sp.Expr) -> None:
    sheet.page.say("Together they give", "代入后得到")
    factor = sheet.tidy.common_factor(left, right)
    if not factor.is_number:
        sheet.show(f"{name}_terms", left, right)
        sheet.page.say(
            "or, divided by {factor},", "两边除以 {factor}，得", factor=sheet.shown(factor)
        )
        left, right = _divided(sheet, left, factor), _divided(sheet, right, factor)
    sheet.show(f"{name}_equation", left, right, boxed=True)


def show_matrix(
    sheet: Worksheet, name: str, symbol: sp.Symbol, matrix: sp.Matrix, stem: str = ""
) -> None:
    """One too wide for the line is given entry by entry, each named by `stem` or its letter."""
    if width(latex(sheet.shown(matrix))) <= _WIDEST_MATRIX:
        sheet.show(name, symbol, matrix)
        return
    letter = sheet.letter(stem or symbol.name[-2])
    symmetric = matrix == matrix.T

    def entry(i: int, j: int) -> sp.Expr:
        i, j = sorted((i, j)) if symmetric else (i, j)
        return indexed(letter, i + 1, j + 1) if matrix[i, j] != 0 else sp.S.Zero

    names = sp.Matrix(*matrix.shape, entry)
    sheet.show(name, symbol, names)
    for n, (short, value) in enumerate(zip(names, matrix, strict=True)):
        i, j = divmod(n, matrix.cols)
        if short != 0 and not (symmetric and i > j):
            sheet.show(f"{name}_{i + 1}_{j + 1}", short, value)


def write_mass_matrix(sheet: Worksheet) -> None:
    page = sheet.page
    page.symbol(MASS, "mass matrix", "质量矩阵")
    page.section("Mass matrix", "质量矩阵")
    page.say(
        "The coefficients of the accelerations, before any division, are the second derivatives "
        "of {L} with respect to the velocities. With the coordinates in the order of the table,",
        "约去公因子之前，各加速度的系数就是 {L} 对速度的二阶偏导数。按符号表中坐标的顺序，",
        L=sheet.letter("T", "E_k") if sheet.e.motions else LAGRANGIAN,
    )
    show_matrix(sheet, "mass_matrix", MASS, sheet.mass)


def write_momenta(sheet: Worksheet) -> None:
    page, e = sheet.page, sheet.whole
    page.section("Cyclic coordinates", "循环坐标")
    if not e.cyclic:
        page.say(
            "The Lagrangian contains every coordinate, so none is cyclic.",
            "拉格朗日量显含每一个坐标，因此没有循环坐标。",
        )
    for i in e.cyclic:
        q = sheet.coords[i]
        if i not in e.conserved:
            page.say(
                "The coordinate {q} is cyclic: the Lagrangian does not contain it. But a force, "
                "friction, a constraint or a contact acts on it, and can change its momentum.",
                "拉格朗日量不显含 {q}，故它是循环坐标。但有外力、阻力、约束或接触作用于该坐标，"
                "其广义动量可以改变。",
                q=q,
            )
            continue
        p = sheet.of_coordinate(sheet.letter("p", "pi", family=True), q)
        page.symbol(p, "conserved momentum", "守恒的广义动量")
        page.say(
            "The coordinate {q} is cyclic: the Lagrangian does not contain it. Nothing else acts "
            "on it, so its momentum is conserved:",
            "拉格朗日量不显含 {q}，故它是循环坐标。又没有其他力作用于该坐标，因此其广义动量守恒：",
            q=q,
        )
        sides = p, Partial(LAGRANGIAN, rate(q)), sheet.momenta[i]
        sheet.show(f"{q.name}_conserved_momentum", *sides, boxed=True)

"""The sections of a system's page on its equations of motion."""

import sympy as sp

from cradle_sym.documents.measure import width
from cradle_sym.documents.notation import Partial, Product
from cradle_sym.documents.printer import latex
from cradle_sym.models.system.equations import Row
from cradle_sym.models.system.pages.worksheet import Worksheet, indexed
from cradle_sym.models.system.rolling import constraint_rows
from cradle_sym.symbolic.calculus import rate
from cradle_sym.symbolic.lagrange import EulerLagrange

WIDEST_MATRIX = 29.0  # em


def write_equations(sheet: Worksheet) -> None:
    page = sheet.page
    page.section("Equations of motion", "运动方程")
    write_validity(sheet)
    if sheet.too_long:
        page.say(
            "Each coordinate obeys its Euler–Lagrange equation, but these are too long to print.",
            "每个坐标都满足各自的欧拉–拉格朗日方程，但方程过长，此处不予列出。",
        )
        return
    for i, q in enumerate(sheet.coords):
        assemble(sheet, q.name, write_terms(sheet, i), reactions_on(sheet, i)[1])
    write_multipliers(sheet)


def write_validity(sheet: Worksheet) -> None:
    if sheet.normals:
        sheet.page.say(
            "The forces of a contact are zero while it is open.", "接触分离时，该处的各力均为零。"
        )
    elif sheet.definition.contacts:
        sheet.page.say("These hold while every contact is open.", "以下方程在各接触均分离时成立。")


def write_terms(sheet: Worksheet, i: int) -> sp.Expr:
    """The Euler–Lagrange operator of a coordinate and its terms. Returns their sum."""
    e, momentum = sheet.e, sheet.momenta[i]
    force, friction = (
        sheet.tidy(e.gradient(sheet.lagrangian, e.q[i : i + 1])[0]),
        sheet.tidy(e.friction[i]),
    )
    inertial = sheet.rate(momentum)
    parts = map(sheet.shown, (momentum, inertial, force, friction, e.t))
    named = sheet.shown(reactions_on(sheet, i)[0])
    EulerLagrange(sheet.coords[i], *parts).record_terms(sheet.page, named, sheet.prefix)
    return sheet.tidy(inertial - force + friction)


def reactions_on(sheet: Worksheet, i: int) -> tuple[sp.Expr, sp.Expr]:
    """The forces on a coordinate that no energy gives: by name, and worked out."""
    q, multipliers = sheet.coords[i], sheet.e.multipliers
    constraints = sheet.numbered(len(multipliers), "f", "Phi")
    named, value = sheet.force_symbol(q) if sheet.applied[i] != 0 else 0, sheet.applied[i]
    held = zip(multipliers, constraints, constraint_rows(sheet.e), strict=True)
    for force, symbol, row in (*held, *sheet.reactions):
        if (slope := sheet.tidy(row.gradient[i])) != 0:
            named += Product(force, Partial(symbol, rate(q) if row.value == 0 else q))
            value += force * slope
    return named, value


def write_multipliers(sheet: Worksheet) -> None:
    e = sheet.e
    if e.multipliers:
        en, zh = ("by time", "") if e.definition.rolling else ("twice", "两次")
        sheet.page.say(
            f"Each multiplier takes the value at which its constraint, differentiated {en}, holds:",
            f"将约束对时间求导{zh}，与上述方程联立，即可确定乘子：",
        )
    for k, row in enumerate(constraint_rows(e)):
        left = change_of(sheet, row)
        sheet.given(f"constraint_{k + 1}_acceleration", left, 0, fixes=[e.multipliers[k], *sheet.a])


def change_of(sheet: Worksheet, row: Row) -> sp.Expr:
    """What is zero while a row's rate stays as it is, without its constant factors."""
    above = sheet.tidy(sp.numer(sheet.tidy.ratio(row.gradient.dot(sheet.a) + row.bias)))
    sign = -1 if all(x.could_extract_minus_sign() for x in sp.Add.make_args(above)) else 1
    return divided(sign * above, sheet.tidy.common_factor(sign * above))


def divided(expr: sp.Expr, factor: sp.Expr) -> sp.Expr:
    return sp.Add(*(term / factor for term in sp.Add.make_args(expr)))


def assemble(sheet: Worksheet, name: str, left: sp.Expr, right: sp.Expr) -> None:
    sheet.page.say("Together they give", "代入后得到")
    write_divided(sheet, name, left, right)


def write_divided(sheet: Worksheet, name: str, left: sp.Expr, right: sp.Expr) -> None:
    """An equation of motion, and then in a box without the factor that its terms share."""
    factor = sheet.tidy.common_factor(left, right, moving=left.has(*sheet.a))
    if not factor.is_number:
        sheet.show(f"{name}_terms", left, right)
        sheet.say("or, divided by {factor},", "两边除以 {factor}，得", factor=factor)
        left, right = divided(left, factor), divided(right, factor)
    sheet.show(f"{name}_equation", left, right, boxed=True)


def show_matrix(
    sheet: Worksheet, name: str, symbol: sp.Symbol, matrix: sp.Matrix, stem: str = ""
) -> None:
    """One too wide for the line is given entry by entry, each named by `stem` or its letter."""
    if width(latex(sheet.shown(matrix))) <= WIDEST_MATRIX:
        sheet.given(name, symbol, matrix)
        return
    letter = sheet.letter(stem or symbol.name[-2])
    symmetric = matrix == matrix.T

    def entry(i: int, j: int) -> sp.Expr:
        i, j = sorted((i, j)) if symmetric else (i, j)
        return indexed(letter, i + 1, j + 1) if matrix[i, j] != 0 else sp.S.Zero

    names = sp.Matrix(*matrix.shape, entry)
    sheet.given(name, symbol, names)
    for n, (short, value) in enumerate(zip(names, matrix, strict=True)):
        i, j = divmod(n, matrix.cols)
        if short != 0 and not (symmetric and i > j):
            sheet.given(f"{name}_{i + 1}_{j + 1}", short, value)

"""The section of a system's page on its constraints: on the coordinates, or on their rates."""

import sympy as sp

from cradle_sym.documents.notation import OrderedSum, Partial, Product
from cradle_sym.models.system.equations import Row
from cradle_sym.models.system.pages.worksheet import Worksheet, listing
from cradle_sym.models.system.rolling import constraint_rows, is_integrable
from cradle_sym.symbolic.calculus import rate


def write_constraints(sheet: Worksheet) -> None:
    page, e, rolling = sheet.page, sheet.e, sheet.definition.rolling
    if not e.multipliers:
        return
    page.section("Constraints", "约束")
    for f, multiplier in zip(_names(sheet), sheet.multipliers, strict=True):
        page.symbol(f, "constraint", "约束函数")
        page.symbol(multiplier, "Lagrange multiplier", "拉格朗日乘子")
    if holonomic := [k for k in range(len(e.multipliers)) if k not in rolling]:
        _write_holonomic(sheet, holonomic)
    if rolling:
        _write_rolling(sheet, list(rolling))
        _write_caution(sheet)


def _names(sheet: Worksheet) -> list[sp.Symbol]:
    return sheet.numbered(len(sheet.multipliers), "f", "Phi")


def _write_zero(sheet: Worksheet, k: int, value: sp.Expr, variables: tuple[sp.Symbol, ...]) -> None:
    f = _names(sheet)[k]
    sheet.suppose(f, value)
    with sheet.page.case():
        sheet.suppose(value, 0, fixes=[x for x in variables if value.has(x)][-1:])
        sheet.show(f"constraint_{k + 1}", f, value, 0)


def _write_holonomic(sheet: Worksheet, chosen: list[int]) -> None:
    page, several = sheet.page, len(chosen) > 1
    page.say("The coordinates must keep to", "坐标须满足约束")
    for k in chosen:
        _write_zero(sheet, k, constraint_rows(sheet.e)[k].value, sheet.e.q)
    (en, zh), maths = listing("m", [sheet.multipliers[k] for k in chosen])
    page.say(
        f"The forces that hold them there are the multipliers {en} times the gradients,"
        if several
        else f"The force that holds them there is the multiplier {en} times the gradient,",
        f"约束力等于乘子 {zh} 乘以{'相应' * several}约束函数的梯度：",
        **maths,
    )
    for k in chosen:
        for q, slope in zip(sheet.coords, sheet.held.row(k), strict=True):
            if slope != 0:
                sheet.show(f"constraint_{k + 1}_by_{q.name}", Partial(_names(sheet)[k], q), slope)


def _write_rolling(sheet: Worksheet, chosen: list[int]) -> None:
    page, rows = sheet.page, constraint_rows(sheet.e)
    page.say("The velocities must keep to", "速度须满足约束")
    for k in chosen:
        _write_zero(sheet, k, rows[k].rate, sheet.e.v)
    page.say(
        "A virtual displacement takes no time, and must obey the same, with each velocity replaced "
        "by the change of its coordinate:",
        "虚位移不占用时间，且须满足同样的关系，只是把各速度换成相应坐标的变更：",
    )
    for k in chosen:
        _write_virtual(sheet, k, rows[k])
    (en, zh), maths = listing("m", [sheet.multipliers[k] for k in chosen])
    what = f"the multipliers {en}" if chosen[1:] else f"a multiplier {en}"
    page.say(
        "By d'Alembert's principle, the forces of constraint do no work in any such displacement. "
        f"So they are {what} times these coefficients, the derivatives by the velocities.",
        "根据达朗贝尔原理，约束力在任何这样的虚位移上都不做功。"
        f"因此约束力等于乘子 {zh} 乘以这些系数，即约束函数对各速度的偏导数。",
        **maths,
    )


def _write_virtual(sheet: Worksheet, k: int, row: Row) -> None:
    shifts = [sheet.marked(r"\delta %s", q) for q in sheet.e.q]
    terms = []
    for q, slope, shift in zip(sheet.coords, sheet.held.row(k), shifts, strict=True):
        if slope != 0:
            by_rate = Partial(_names(sheet)[k], rate(q))
            sheet.page.confirm(f"constraint_{k + 1}_by_{q.name}", by_rate, sheet.shown(slope))
            sign = -1 if slope.could_extract_minus_sign() else 1
            plain, waves = (sign * slope).as_independent(sp.Function, as_Add=False)
            factors = (x for x in (plain, shift, waves) if x != 1)  # R δφ cos ψ
            terms.append(sign * Product(*factors))
    with sheet.page.case():
        sheet.given(f"constraint_{k + 1}_virtual", OrderedSum(*terms), 0, fixes=shifts)


def _write_caution(sheet: Worksheet) -> None:
    if is_integrable(sheet.e):
        sheet.page.say(
            "Here the velocities' constraints can be integrated to relations among the "
            "coordinates, so they are holonomic. With those, fewer coordinates would do.",
            "这里的速度约束可以积分为坐标之间的关系，因而是完整约束，也可以用它消去多余的坐标。",
        )
        return
    sheet.page.say(
        "No relation among the coordinates can take the place of these constraints: they are "
        "nonholonomic. So they may be used only after the Lagrangian has been differentiated. Put "
        "into it first, they would be imposed on the varied paths too. But a path that differs "
        "from the true one by virtual displacements does not obey them, and the equations would "
        "come out wrong.",
        "这些约束不能化为坐标之间的关系，是非完整约束，因此只能在对拉格朗日量求导之后使用。"
        "若先把它们代入拉格朗日量，就等于要求变更后的路径也满足约束；而由虚位移得到的路径并不满足"
        "约束，这样得到的方程是错误的。",
    )

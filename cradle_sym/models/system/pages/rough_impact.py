"""The part of a system's page on an impact with friction: it grips, or it slides through."""

from typing import NamedTuple

import sympy as sp

from cradle_sym.documents.notation import Entry, Product, Transposed
from cradle_sym.models.system.algebra.determinants import cramer
from cradle_sym.models.system.algebra.forms import length
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.pages.friction import directions, size_of, within
from cradle_sym.models.system.pages.motion import show_matrix
from cradle_sym.models.system.pages.responses import responses, suppose_jump
from cradle_sym.models.system.pages.worksheet import MASS, Place, Worksheet, indexed

_ROWS, _DELASSUS, _IMPULSES = (sp.Symbol(rf"\mathbf{{{letter}}}") for letter in "GWP")
_LONGEST_ENTRY = 30  # operations in an entry that is put into the impulses


class _Impact(NamedTuple):
    """In each list the normal comes first, and then the slips."""

    name: str
    before: list[sp.Symbol]
    after: list[sp.Symbol]
    impulses: list[sp.Symbol]
    restitution: sp.Expr
    coefficient: sp.Expr


def write_rough_impact(sheet: Worksheet, k: int, place: Place, explained: bool) -> None:
    """If the law is `explained` at an earlier contact, only what is particular here follows."""
    page, row = sheet.page, sheet.e.rows[k]
    impact = _named(sheet, k, place)
    page.say("Before the impact, the gap changes at the rate", "碰前间隙的变化率为")
    sheet.given(f"{impact.name}_rate", impact.before[0], sheet.tidy(row.rate))
    rows = [row, *place.dry.slips]
    gradients = sheet.tidy(sp.Matrix([one.gradient for one in rows]))
    new = dict(zip(sheet.e.v, (sheet.just_after(v) for v in sheet.e.v), strict=True))
    for symbol, one in zip(impact.after, rows, strict=True):
        sheet.suppose(symbol, one.rate.xreplace(new))
    sheet.say(
        "The derivatives of {before} by the velocities are the rows of",
        "{before} 对各广义速度的偏导数组成矩阵",
        before=sp.Tuple(*impact.before),
    )
    show_matrix(sheet, f"{impact.name}_rows", _ROWS, gradients)
    suppose_jump(sheet, [*new.values()], gradients.T * sp.Matrix(impact.impulses), sheet.e.v)
    shares = responses(sheet, gradients.T)
    delassus = _write_response(sheet, impact, gradients, shares)
    if delassus is None and explained:
        page.say(
            "With these, it grips or slides through by the same law as above.",
            "由此，按与上文相同的定律判断接触处黏着还是全程滑动。",
        )
        return
    if delassus is None:
        stem = sheet.letter("W", "D", family=True)
        delassus = sp.Matrix(
            len(rows), len(rows), lambda i, j: indexed(stem, *sorted([i + 1, j + 1]))
        )
        sheet.suppose(sp.Tuple(*delassus.vech()), _entries(len(rows)))
    sheet.say(
        "By Newton's law {law}. If the contact grips, it also leaves no slip, and that takes",
        "由牛顿恢复定律，{law}。若接触处黏着，碰后的滑移速度也为零，所需的冲量为",
        law=sp.Eq(impact.after[0], -impact.restitution * impact.before[0], evaluate=False),
    )
    with page.case():
        _write_grip(sheet, impact, delassus)
    with page.case():
        _write_slide(sheet, impact, delassus)
    if shares is not None and max(length(x)[0] for x in shares) <= _LONGEST_ENTRY // 2:
        page.say(
            "Either way, the velocities just after the impact are", "两种情形下，碰后的速度均为"
        )
        for q, (v, after), change in zip(
            sheet.coords, new.items(), shares * sp.Matrix(impact.impulses), strict=True
        ):
            sheet.show(f"{impact.name}_{q.name}_after", after, v + change, boxed=True)
    if any(delassus[0, 1:]) and impact.restitution != 0 and not explained:
        page.say(
            "Here each impulse also changes the other direction, and then this law can add energy. "
            "Where it would, the restitution is lowered until it does not.",
            "这里法向与切向的冲量互相影响，此时该定律可能使能量增加。遇到这种情形，就降低恢复系数，"
            "直到能量不再增加。",
        )


def _entries(count: int) -> sp.Tuple:
    return sp.Tuple(
        *(Entry(_DELASSUS, i + 1, j + 1) for j in range(count) for i in range(j, count))
    )


def _named(sheet: Worksheet, k: int, place: Place) -> _Impact:
    page = sheet.page
    u = page.symbol(sheet.letter("u", "u_n"), "rate of a gap before impact", "碰前间隙的变化率")
    stem = sheet.letter("P", "J", "Pi", family=True)
    labels = ["t"] if len(place.slips) == 1 else [1, 2]
    normal = page.symbol(indexed(stem, "n"), "impulse along the normal", "法向冲量")
    impulses = [page.symbol(indexed(stem, x), "impulse of friction", "摩擦冲量") for x in labels]
    page.symbol(_ROWS, "gradients of a gap and its slip", "间隙和滑移速度的梯度")
    page.symbol(_DELASSUS, "inverse effective masses at a contact", "接触处的逆有效质量矩阵")
    before, e = [u, *place.slips], sheet.e
    return _Impact(
        f"contact_{k + 1}",
        before,
        [sheet.just_after(x) for x in before],
        [normal, *impulses],
        e.freeze(sheet.definition.contacts[k].restitution),
        place.dry.sliding,
    )


def _write_response(
    sheet: Worksheet, impact: _Impact, gradients: sp.Matrix, shares: sp.Matrix | None
) -> sp.Matrix | None:
    """Returns the matrix W, if its entries are short enough to work on with."""
    page, impulses = sheet.page, sp.Matrix(impact.impulses)
    moved = sp.Matrix(impact.after) - sp.Matrix(impact.before)
    within_constraints = (", as far as the constraints allow", "（在约束允许的范围内）")
    en, zh = within_constraints if sheet.held.rows else ("", "")
    sheet.say(
        f"The impulses {{P}} act along these rows, and change the momenta by {{push}}{en}. So",
        f"冲量 {{P}} 沿这些行的方向作用，使广义动量改变 {{push}}{zh}。因此",
        P=sp.Eq(_IMPULSES, sp.Tuple(*impulses), evaluate=False),
        push=Product(Transposed(_ROWS), _IMPULSES),
    )
    sheet.show(f"{impact.name}_jumps", moved, Product(_DELASSUS, impulses))
    inverse = sp.Symbol(MASS.name + "^{-1}")
    columns = [[sp.Dummy(v.name, real=True) for v in sheet.e.v] for _ in impulses]
    for column, push in zip(columns, gradients.tolist(), strict=True):
        suppose_jump(sheet, column, sp.Matrix(push))
    sheet.suppose(_DELASSUS, gradients * sp.Matrix(columns).T)
    formula = Product(_ROWS, inverse, Transposed(_ROWS))
    if shares is None:
        is_formula = ("", "") if sheet.held.rows else (", which is {formula},", "（即 {formula}）")
        page.say(
            f"The matrix {{W}}{is_formula[0]} is found in numbers at each impact.",
            f"矩阵 {{W}}{is_formula[1]}在每次碰撞时用数值方法求出。",
            W=_DELASSUS,
            formula=formula,
        )
        return None
    delassus = (gradients * shares).applyfunc(sheet.tidy.quotient)
    page.say(
        *(
            ("where", "其中")
            if sheet.held.rows
            else (
                "With the mass matrix {M}, the factor is {formula}:",
                "设质量矩阵为 {M}，则系数矩阵为 {formula}：",
            )
        ),
        M=MASS,
        formula=formula,
    )
    show_matrix(sheet, f"{impact.name}_inverse_masses", _DELASSUS, delassus)
    short = max(length(x)[0] for x in delassus) * (1 + 3 * (not delassus.is_diagonal()))
    return delassus if short <= _LONGEST_ENTRY and not is_zero(delassus.det()) else None


def _write_grip(sheet: Worksheet, impact: _Impact, delassus: sp.Matrix) -> None:
    (u, *slips), (normal, *tangential) = impact.before, impact.impulses
    wanted = sp.Matrix([-impact.restitution * u, *[0] * len(slips)])
    sheet.suppose(sp.Matrix(impact.after), wanted, fixes=impact.impulses)
    changes = sp.Matrix([-(1 + impact.restitution) * u, *(-x for x in slips)])
    values = [sheet.tidy.ratio(*pair) for pair in cramer(delassus, changes)]
    for label, symbol, value in zip(_labels(impact), impact.impulses, values, strict=True):
        sheet.show(f"{impact.name}_grip_{label}", symbol, value, boxed=True)
    coefficient = impact.coefficient
    cone = sp.Le(size_of(tangential), sheet.shown(coefficient * normal), evaluate=False)
    condition = within(sheet, values[1:], coefficient * values[0])
    if not delassus.is_diagonal() or not isinstance(condition, sp.Rel):
        sheet.page.say("It does grip if {cone}.", "黏着的条件是 {cone}。", cone=cone)
        return
    sheet.page.say("It does grip if {cone}, that is,", "黏着的条件是 {cone}，即", cone=cone)
    sheet.page.result(f"{sheet.prefix}{impact.name}_grips", condition, solves=[cone])


def _write_slide(sheet: Worksheet, impact: _Impact, delassus: sp.Matrix) -> None:
    u, (normal, *tangential) = impact.before[0], impact.impulses
    sheet.page.say(
        "Otherwise it slides through, and friction opposes the slip that is left:",
        "否则接触处全程滑动，摩擦冲量与碰后的滑移速度反向：",
    )
    size, ways = impact.coefficient * normal, directions(impact.after[1:])
    stand_ins = {way: sp.Dummy(real=True) for way in ways}  # keep the algebra out of them
    sheet.suppose(impact.after[0], -impact.restitution * u, fixes=impact.impulses)
    for label, symbol, way in zip(_labels(impact)[1:], tangential, ways, strict=True):
        law = -Product(size, way)
        sheet.given(f"{impact.name}_slide_{label}", symbol, law, boxed=True, fixes=impact.impulses)
    coupling = sp.Add(
        *(x * way for x, way in zip(delassus[0, 1:], stand_ins.values(), strict=True))
    )
    above, below = -(1 + impact.restitution) * u, delassus[0, 0] - impact.coefficient * coupling
    sheet.page.say("Newton's law then gives", "再由牛顿恢复定律，得")
    value = sheet.tidy.ratio(above, below)
    value = value.xreplace({dummy: way for way, dummy in stand_ins.items()})
    sheet.show(f"{impact.name}_slide_normal", normal, value, boxed=True)


def _labels(impact: _Impact) -> list[str]:
    return ["normal", *(["friction_1", "friction_2"] if impact.before[2:] else ["friction"])]

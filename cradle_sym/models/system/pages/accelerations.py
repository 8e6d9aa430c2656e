"""The sections of a system's page on its accelerations and its forces of constraint."""

from typing import Any

import sympy as sp

from cradle_sym.documents.printer import latex
from cradle_sym.models.system.algebra.determinants import TooLarge
from cradle_sym.models.system.algebra.forms import length
from cradle_sym.models.system.answers.accelerations import Solved, solved
from cradle_sym.models.system.pages.motion import show_matrix
from cradle_sym.models.system.pages.worksheet import MASS, Worksheet
from cradle_sym.symbolic.lagrange import LAGRANGIAN

_MOST_TERMS = 8  # of a determinant
_MOST_HELD_TERMS = 48  # with friction or rolling, whose rows add terms that mostly cancel
_LONGEST_COUPLED = 250  # operations in equations that are solved together
_LONGEST_RESULT = 160


def write_accelerations(sheet: Worksheet) -> None:
    """With every contact open. Friction under a known load has sections of its own."""
    page, coupled = sheet.page, _is_coupled(sheet)
    if any(place.normal is None for place in sheet.places):
        with sheet.unprinted(not coupled):
            page.section("Mass matrix", "质量矩阵")
            _write_mass_matrix(sheet)
        return
    found = None if sheet.too_long else short_solution(sheet, sp.zeros(len(sheet.a), 1))
    if found and not coupled and not found.multipliers and _is_solved(sheet, found):
        with sheet.unprinted():
            _write_mass_matrix(sheet)
            _write_solution(sheet, found)
        return
    page.section(*(("Free motion", "自由运动") if sheet.normals else ("Accelerations", "加速度")))
    with sheet.unprinted(not coupled):
        _write_mass_matrix(sheet)
    if found is None:
        page.say(
            "Solved for the accelerations, the equations would be too long to print.",
            "解出加速度后的表达式过长，此处不予列出。",
        )
        return
    with sheet.page.case(sheet.opened()):
        _write_solution(sheet, found)


def _is_coupled(sheet: Worksheet) -> bool:
    return any(x != 0 for i, x in enumerate(sheet.mass) if i % (len(sheet.a) + 1))


def short_solution(sheet: Worksheet, forces: sp.Matrix, holding: Any = None) -> Solved | None:
    """As `solved`, if that is short enough to print."""
    rows = (x for row in (holding or {}).values() for x in (*row.gradient, row.bias))
    size = sum(length(x)[0] for x in (*sheet.mass, *sheet.forcing, *sheet.held, *forces, *rows))
    if (_is_coupled(sheet) or sheet.multipliers or holding) and size > _LONGEST_COUPLED:
        return None
    try:
        nonsmooth = sheet.places or sheet.definition.rolling
        found = solved(sheet, forces, _MOST_HELD_TERMS if nonsmooth else _MOST_TERMS, holding)
    except TooLarge:
        return None
    sizes = (length(x)[0] for x in (*found.accelerations, *found.multipliers))
    return found if max(sizes) <= _LONGEST_RESULT else None


def _is_solved(sheet: Worksheet, found: Solved) -> bool:
    """Whether the equations of motion already read so."""
    for q, a, value in zip(sheet.coords, sheet.a, found.accelerations, strict=True):
        sides = sheet.page.equations[f"{q.name}_equation"].sides
        if [*map(latex, sides)] != [latex(sheet.shown(x)) for x in (a, value)]:
            return False
    return True


def _write_mass_matrix(sheet: Worksheet) -> None:
    if not sheet.mass.is_diagonal():
        sheet.page.symbol(MASS, "mass matrix", "质量矩阵")
    sheet.say(
        "Before any division, the coefficients of the accelerations are the second derivatives of "
        "{L} with respect to the velocities. They form the mass matrix",
        "约去公因子之前，各加速度的系数就是 {L} 对速度的二阶偏导数，它们组成质量矩阵",
        L=sheet.T if sheet.e.motions else LAGRANGIAN,
    )
    show_matrix(sheet, "mass_matrix", MASS, sheet.mass)


def _write_solution(sheet: Worksheet, found: Solved) -> None:
    page, e = sheet.page, sheet.e
    if sheet.normals:
        page.say(
            "While every contact is open, the equations give", "各接触均分离时，由运动方程解得"
        )
    elif found.multipliers:
        page.say(
            "Solve the equations of motion together with those of the constraints:",
            "将运动方程与约束方程联立求解，得",
        )
    elif not sheet.mass.is_diagonal():
        page.say("Solving the equations together gives", "联立求解，得")
    else:
        page.say(f"Solving for the acceleration{'s' * bool(e.q[1:])} gives", "解出加速度，得")
    with sheet.at({x: value for x, value in found.known.items() if x.is_Symbol}):
        for q, a, value in zip(sheet.coords, sheet.a, found.accelerations, strict=True):
            sheet.show(f"{q.name}_acceleration", a, value, boxed=True)
        if found.multipliers:
            _write_multipliers(sheet, found.multipliers)


def _write_multipliers(sheet: Worksheet, values: list[sp.Expr]) -> None:
    rolling = sheet.definition.rolling
    sheet.page.section("Forces of constraint", "约束力")
    sheet.page.say(
        f"The same equations give the multiplier{'s' * bool(values[1:])}. A constraint's force is "
        f"its multiplier times its {'derivatives above' if rolling else 'gradient'}.",
        "由同一组方程可解出乘子。约束力等于乘子乘以相应约束函数的"
        f"{'上述偏导数' if rolling else '梯度'}。",
    )
    for k, (multiplier, value) in enumerate(zip(sheet.multipliers, values, strict=True), 1):
        sheet.show(f"constraint_{k}_force", multiplier, value, boxed=True)

"""The section of a system's page on where it can rest, and whether it stays there."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import Applied, Partial, rounded
from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.determinants import TooLarge
from cradle_sym.models.system.algebra.forms import length
from cradle_sym.models.system.algebra.roots import TooMany, Unsolved, is_zero
from cradle_sym.models.system.answers.equilibria import Rest, RestFinder
from cradle_sym.models.system.answers.hamiltonian import reduction
from cradle_sym.models.system.code import CORNERS
from cradle_sym.models.system.pages.effective_potential import effective_symbol, has_barrier
from cradle_sym.models.system.pages.integrals import LONGEST_ENTRY, has_resets
from cradle_sym.models.system.pages.motion import show_matrix
from cradle_sym.models.system.pages.wells import Well, write_existence, write_stability
from cradle_sym.models.system.pages.worksheet import Worksheet, listing
from cradle_sym.models.system.rolling import constraint_rows
from cradle_sym.models.system.sliding import steady_sliding

STIFFNESS, DAMPING = sp.Symbol(r"\mathbf{K}"), sp.Symbol(r"\mathbf{C}")
_MOST = 8  # equilibria of one coordinate, and half as many of several
_MOST_COORDINATES = 4
_LONGEST = 200  # operations in the forces at rest
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def write_equilibria(sheet: Worksheet, values: dict[str, float] | None) -> None:
    """Nothing, for a system that is driven or that has no equilibrium."""
    page, e = sheet.page, sheet.e
    forces = _forces_at_rest(sheet)
    moving_constraint = any(x.has(e.t) for row in constraint_rows(e) for x in (row.value, row.rate))
    holonomic = len(e.multipliers) > len(e.definition.rolling)
    if forces.has(e.t) or moving_constraint or not (forces.has(*e.q) or holonomic):
        return
    if steady_sliding(e, {}, {}).stuck:
        page.section("Equilibria", "平衡位置")
        page.say(
            "Dry friction holds the system at rest wherever the condition for sticking is met. So "
            "its places of rest fill a range, and a small push leaves it at another.",
            "只要满足黏着条件，干摩擦就能使系统保持静止。因此静止位置连成一片区域，"
            "受到小的扰动后系统会停在另一位置。",
        )
        return
    missing = None
    if len(e.q) > _MOST_COORDINATES or sum(length(x)[0] for x in forces) > _LONGEST:
        page.section("Equilibria", "平衡位置")
        page.say("They are left out: the working would be too long.", "推导过长，此处从略。")
        return
    if forces.has(*CORNERS):
        page.section("Equilibria", "平衡位置")
        page.say("They are left out: the forces have corners.", "力是分段给出的，此处从略。")
        return
    finder = RestFinder(sheet)
    try:
        rests = finder.rests(_MOST if len(e.q) == 1 else _MOST // 2)
    except Unsolved as error:
        rests = finder.at_origin()
        en, zh = ("Any other", "其他") if rests else ("The", "其")
        missing = f"{en} solutions have no short closed form.", f"{zh}解没有简短的解析表达式。"
        if isinstance(error, TooMany):
            missing = "There are too many solutions to list them all.", "解的个数较多，不一一列出。"
    rests = [rest for rest in rests if rest.at]
    if not rests and (missing is None or has_barrier(sheet)):
        return
    page.section("Equilibria", "平衡位置")
    if has_barrier(sheet):
        page.say(
            "These are states of complete rest, with no momentum.",
            "以下是各广义动量均为零的完全静止状态。",
        )
    places = [i for i, q in enumerate(e.q) if forces.has(q) or forces[i] != 0]
    gradient = e.gradient(sheet.resting_potential, e.q)
    potential = not (e.multipliers or e.definition.frictions) and all(
        map(is_zero, forces + gradient)
    )
    symbol = sheet.V if is_zero(sheet.resting_potential - sheet.potential) else _moving_frame(sheet)
    with page.case():
        if symbol != sheet.V:
            sheet.suppose(symbol, sheet.resting_potential)
        if potential and len(places) == 1:
            _write_one(
                sheet,
                Well(sheet, "potential", symbol, sheet.resting_potential, e.q[places[0]]),
                rests,
            )
        else:
            _write_several(sheet, symbol if potential else None, rests)
    if missing:
        page.say(*missing)
    if has_resets(sheet) and any(rest.stable is None for rest in rests):
        page.say(
            "Where an event can reset even the smallest motion, the stiffness decides nothing.",
            "若事件对任意微小的运动也会进行重置，则不能由刚度判定稳定性。",
        )
    if sheet.definition.contacts:
        page.say("A rest on a contact is not counted here.", "这里不包括靠在接触面上的静止状态。")
    if values and not sheet.abridgements:
        _write_numbers(sheet, values)


def _forces_at_rest(sheet: Worksheet) -> sp.Matrix:
    rubbing = steady_sliding(sheet.e, {}, {}).forces.xreplace(sheet.e.at_rest)
    return sheet.forcing.xreplace(sheet.e.at_rest) + sheet.tidy(rubbing)


def _moving_frame(sheet: Worksheet) -> sp.Symbol:
    symbol = effective_symbol(sheet)
    if sheet.whole.conserved or sheet.potential.has(*sheet.e.v):
        symbol = sp.Symbol(f"{sheet.V.name.split('_')[0]}_rest")
    sheet.page.symbol(symbol, "effective potential", "有效势能")
    sheet.page.say(
        "The terms of the Lagrangian without any velocity act as the effective potential",
        "拉格朗日量中不含速度的各项起势能的作用，称为有效势能：",
    )
    with sheet.page.case():
        sheet.given("resting_potential", symbol, sheet.resting_potential, boxed=True)
    return symbol


def _write_one(sheet: Worksheet, well: Well, rests: list[Rest]) -> None:
    sheet.say(
        "The system can rest where {first} is zero, and is stable there if {second} is positive:",
        "系统可在 {first} 为零处静止；若该处 {second} 为正，则平衡是稳定的：",
        first=well.first,
        second=well.second,
    )
    well.write_derivatives()
    inertia = _inertia(sheet, well.q)
    for n, rest, mirrored in _with_mirrors(sheet, rests):
        name, place = f"equilibrium_{max(n, 1)}", rest.at[well.q]
        with sheet.at(rest.at):
            _write_place(sheet, n, rest, mirrored)
            sheet.page.confirm(f"{name}_balance", Applied(well.first, sheet.shown(well.q)), 0)
            where = place if length(place)[0] < 2 else well.q
            curvature = well.at(well.curvature, rest.at)
            sheet.page.say("There the second derivative is", "该处的二阶导数为")
            sheet.show(f"{name}_curvature", Applied(well.second, where), curvature)
            if curvature == 0 and rest.stable is not None:
                sheet.page.say(
                    "The first higher derivative that is not zero decides.",
                    "稳定性取决于第一个不为零的高阶导数。",
                )
            write_stability(sheet, rest.stable, rest.exists)
            if inertia is not None and curvature != 0 and rest.stable not in (None, sp.false):
                well.write_frequency(name, where, curvature, well.at(inertia, rest.at))


def _inertia(sheet: Worksheet, q: sp.Symbol) -> sp.Expr | None:
    """That of one coordinate, if all the others keep their momenta and add no stiffness."""
    e = sheet.e
    others = [i for i, x in enumerate(e.q) if x != q]
    if not others:
        return sheet.mass[0, 0]
    if tuple(others) != sheet.whole.conserved or e.motions or has_barrier(sheet):
        return None
    try:
        return reduction(sheet, others, LONGEST_ENTRY).mass[0, 0]
    except TooLarge:
        return None


def _write_several(sheet: Worksheet, potential: sp.Symbol | None, rests: list[Rest]) -> None:
    page, e = sheet.page, sheet.e
    forces = _forces_at_rest(sheet)
    forces += sheet.held.T * sp.Matrix(len(e.multipliers), 1, e.multipliers)
    if potential is None:
        en, zh = (
            (", where friction slides on", "摩擦处仍在滑动，")
            if e.definition.frictions
            else ("", "")
        )
        page.say(f"At rest{en}, the equations of motion demand", f"静止时，{zh}运动方程成为")
    else:
        sheet.say(
            "The system can rest where {V} is stationary:",
            "系统可在 {V} 取驻值处静止：",
            V=potential,
        )
    for q, force in zip(sheet.coords, forces, strict=True):
        if force != 0:
            value = sheet.tidy(-force)
            # For the step checker, a balance with a multiplier holds where that bears the load.
            loads = [x for x in e.multipliers if value.has(x)][:1]
            borne = {x: -value.xreplace({x: 0}) / value.diff(x) for x in loads}
            with sheet.at(borne):
                if potential is not None:
                    page.confirm(f"{q.name}_slope", Partial(potential, q), sheet.shown(value))
                sides = [] if potential is None else [Partial(potential, q)]
                if not borne:
                    sheet.suppose(value, 0, fixes=[x for x in e.q if value.has(x)][:1])
                sheet.show(f"{q.name}_balance", *sides, value, 0)
    if not rests:
        return
    page.symbol(STIFFNESS, "stiffness matrix", "刚度矩阵")
    if potential is None:
        sheet.say(
            "The derivatives of the left sides by the coordinates form the stiffness matrix {K}.",
            "各式左边对坐标的偏导数组成刚度矩阵 {K}。",
            K=STIFFNESS,
        )
    else:
        sheet.say(
            "The second derivatives of {V} form the stiffness matrix {K}.",
            "{V} 的二阶偏导数组成刚度矩阵 {K}。",
            V=potential,
            K=STIFFNESS,
        )
    free = " along the directions that the constraints leave free", "沿约束所允许的方向"
    en, zh = free if e.multipliers else ("", "")
    also = (", and friction does not fall as the slip grows", "，且摩擦力不随滑移速率增大而减小")
    en_also, zh_also = also if e.definition.frictions else ("", "")
    page.say(
        f"An equilibrium is stable if that is positive definite{en}{en_also}.",
        f"若它{zh}正定{zh_also}，则平衡是稳定的。",
    )
    for n, rest, mirrored in _with_mirrors(sheet, rests):
        with sheet.at(rest.at):
            _write_place(sheet, n, rest, mirrored)
            page.say("There the stiffness matrix is", "该处的刚度矩阵为")
            show_matrix(
                sheet, f"equilibrium_{max(n, 1)}_stiffness", STIFFNESS, rest.linear.stiffness
            )
            if e.definition.frictions:
                page.say("and the slopes of friction give the damping", "摩擦力的斜率给出阻尼矩阵")
                show_matrix(sheet, f"equilibrium_{max(n, 1)}_damping", DAMPING, rest.linear.damping)
        if loose := [q for q in e.q if q not in rest.at]:
            (en, zh), maths = listing("q", loose)
            sheet.say(
                f"A change of {en} only leads to another equilibrium, and is not counted.",
                f"改变 {zh} 只是移到另一个平衡位置，不计在内。",
                **maths,
            )
        write_stability(sheet, rest.stable, rest.exists)


def _with_mirrors(sheet: Worksheet, rests: list[Rest]) -> list[tuple[int, Rest, Any]]:
    """Each with its number, or 0 if it is alone, and the place of any mirror image."""
    kept: list[tuple[Rest, Any]] = []
    for rest in rests:
        twin = next(
            (n for n, (other, at) in enumerate(kept) if not at and _mirrors(rest, other)), None
        )
        if twin is None:
            kept.append((rest, None))
        else:
            kept[twin] = kept[twin][0], rest.at
    return [(n + (len(kept) > 1), *pair) for n, pair in enumerate(kept)]


def _mirrors(first: Rest, second: Rest) -> bool:
    same = first[1:3] == second[1:3] and first.linear[:3] == second.linear[:3]
    return same and all(second.at.get(q) in (x, -x) for q, x in first.at.items())


def _write_place(sheet: Worksheet, n: int, rest: Rest, mirrored: Any) -> None:
    if n:
        sheet.page.say(
            f"The {_ORDINALS[n - 1]} equilibrium is at",
            f"第{'一二三四五六七八'[n - 1]}个平衡位置为",
        )
    else:
        sheet.page.say("There is an equilibrium at", "平衡位置为")
    coords, places = sp.Tuple(*rest.at), sp.Tuple(*rest.at.values())
    sides = (coords, places) if len(coords) > 1 else (coords[0], places[0])
    sheet.show(f"equilibrium_{max(n, 1)}", *sides, boxed=True)
    if mirrored:
        (en, zh), maths = listing("q", [q for q in rest.at if mirrored[q] != rest.at[q]])
        sheet.say(
            f"Its mirror image, with the opposite sign of {en}, is alike in all that follows.",
            f"将 {zh} 变号得到与之对称的平衡位置，以下结论对它同样成立。",
            **maths,
        )
    write_existence(sheet, rest.exists)


def _write_numbers(sheet: Worksheet, values: dict[str, float]) -> None:
    finder = RestFinder(sheet, values)
    try:
        rests = finder.rests(2 * _MOST)
    except (Unsolved, InputError):
        return
    verdicts = {sp.true: ("stable", "稳定"), sp.false: ("unstable", "不稳定")}
    rows = [
        [
            *(_cell(sheet, rest.at.get(q)) for q in sheet.e.q),
            verdicts.get(rest.stable, ("undecided", "不能判定")),
        ]
        for rest in rests
    ]
    if rows:
        caption = "The equilibria for the given values.", "给定参数值下的平衡位置。"
        sheet.page.table([*sheet.coords, ("Stability", "稳定性")], rows, *caption)


def _cell(sheet: Worksheet, value: sp.Expr | None) -> Any:
    if value is None:
        return "any", "任意"
    if value.is_number:
        return value if (value / sp.pi).is_Integer else rounded(float(value))
    return sheet.shown(value.evalf(5))

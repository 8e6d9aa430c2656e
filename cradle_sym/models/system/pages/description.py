"""The first sections of a system's page: what is assumed, and what was given."""

import re

import sympy as sp

from cradle_sym.documents.notation import DotProduct, OrderedSum, Partial, Product, Rate
from cradle_sym.documents.printer import latex
from cradle_sym.documents.steps import Text
from cradle_sym.models.system.pages.worksheet import Worksheet, indexed, listing
from cradle_sym.symbolic.lagrange import DISSIPATION, LAGRANGIAN

_LONGEST_RAW = 150  # operations in an energy that is also shown as it was written
_MOST_LISTED = 8  # coordinates


def write_assumptions(sheet: Worksheet) -> None:
    page, definition = sheet.page, sheet.definition
    coords = sheet.coords
    few = coords if len(coords) <= _MOST_LISTED else [*coords[:2], sp.Symbol("…"), coords[-1]]
    (en, zh), maths = listing("q", few)
    page.assume(
        f"The generalised {'coordinates are' if coords[1:] else 'coordinate is'} {en}. A dot marks "
        "a derivative with respect to time.",
        f"取 {zh} 为广义坐标。字母上的点表示对时间求导。",
        **maths,
    )
    if functions := [sheet.shown(sheet.e.freeze(f)) for f in sheet.whole.definition.functions]:
        (en, zh), maths = listing("f", functions)
        what = "are given functions" if functions[1:] else "is a given function"
        page.assume(f"{en} {what}.", f"{zh} 为给定的函数。", **maths)
    for table, name in sheet.tables.items():
        count, first, last = len(table.knots), f"{table.knots[0]:g}", f"{table.knots[-1]:g}"
        page.assume(
            f"{{f}} is a table of {count:,} points from {first} to {last}, joined by straight "
            "lines. Beyond them it keeps its first and its last value.",
            f"{{f}} 由 {first} 至 {last} 的 {count:,} 个数据点线性插值给出，范围之外保持端点值。",
            f=sp.Symbol(name),
        )
    if sheet.abridgements:
        (en, zh), maths = listing("f", sheet.abridgements)
        what = (
            "stand for given formulas" if sheet.abridgements[1:] else "stands for a given formula"
        )
        page.assume(
            f"{en} {what}, too long to print.", f"{zh} 代表给定的表达式，过长而不予列出。", **maths
        )
    if sheet.e.motions:
        page.assume(
            "Some velocity is not the rate of a position, as in rolling, or a mass changes as it "
            "moves. So Lagrange's equations do not hold. The forces that keep the bodies to these "
            "velocities do no virtual work.",
            "有的速度并非某个位置的变化率（如纯滚动），或有质量随运动而改变，因此拉格朗日方程不成立。"
            "使各物体保持这些速度的约束力不做虚功。",
        )
    if definition.dissipation == 0 and sheet.e.applied.is_zero_matrix and not sheet.places:
        page.assume(
            "Every force that does virtual work has a potential.",
            "做虚功的力均为有势力。",
        )
    if definition.dissipation != 0:
        what = "Any other friction" if sheet.places else "Friction"
        page.assume(f"{what} follows from a dissipation function.", "阻力由耗散函数给出。")
    if sheet.has_time:
        page.assume(
            "The dependence on time is prescribed: the motion does not act back on it.",
            "显含时间的部分是预先给定的，不受系统运动的影响。",
        )
    if definition.gravity != 0:
        page.assume(
            "Gravity is uniform, and the last Cartesian axis points up.",
            "重力场是均匀的，直角坐标的最后一轴竖直向上。",
        )
    _assume_reactions(sheet)


def _assume_reactions(sheet: Worksheet) -> None:
    page, definition = sheet.page, sheet.definition
    if definition.rolling:
        page.assume(
            "The constraints are ideal: their forces do no virtual work. Those on the velocities "
            "hold however much force that takes.",
            "约束是理想约束，约束力不做虚功。无论需要多大的约束力，速度约束总是成立。",
        )
    elif definition.constraints:
        page.assume(
            "The constraints are holonomic and ideal: their forces do no virtual work.",
            "约束是完整的理想约束，约束力不做虚功。",
        )
    if definition.contacts:
        page.assume(
            f"Contacts {'are frictionless, and ' * (not sheet.normals)}push but never pull. An "
            "impact takes no time and obeys Newton's law of restitution.",
            f"接触面{'光滑，' * (not sheet.normals)}只能推不能拉。"
            "碰撞瞬间完成，并遵循牛顿恢复定律。",
        )
    if sheet.places:
        page.assume(
            "Dry friction obeys Coulomb's law: it holds the slip at zero up to a limit, and "
            "beyond that it opposes the slip.",
            "干摩擦服从库仑定律：在限度之内它使滑移速度保持为零，超过限度则与滑移速度反向。",
        )
    if any(event.reset for event in definition.events):
        page.assume(
            "An event changes the state at once, by a given rule. The equations of motion hold "
            "between events.",
            "事件按给定的规则在瞬间改变状态。运动方程在两次事件之间成立。",
        )


def write_points(sheet: Worksheet) -> None:
    page, e, points = sheet.page, sheet.e, sheet.definition.points
    if not points:
        return
    page.section("Geometry", "几何关系")
    printed = _printed_points(sheet)
    labels = {name: label for name, label in _labels(sheet).items() if name in printed}
    if not all(name in label for name, label in labels.items()):
        key = ", ".join(f"{label} ({name})" for name, label in labels.items())
        page.steps.append(Text(f"The points are numbered {key}.", f"各点的编号为 {key}。"))
    places = {name: e.freeze(sp.Tuple(*point)) for name, point in points.items()}
    away = [name for name in printed if any(places[name])]
    if len(away) == 1:
        page.say("In Cartesian components the position is", "用直角坐标表示，位置为")
    else:
        page.say("In Cartesian components the positions are", "各点的直角坐标为")
    for name, place in places.items():
        with sheet.unprinted(name not in (away or printed)):
            sheet.given(f"{name}_position", _of_point(sheet, r"\mathbf{r}", name), place)
    moving = {name: at for name, at in places.items() if at.has(e.t, *e.q)}
    if moving.keys() & printed:
        page.say("Differentiating with respect to time gives", "对时间求导，得到速度")
    velocities = {name: sp.Tuple(*map(sheet.rate, place)) for name, place in moving.items()}
    for name, velocity in velocities.items():
        symbol = _of_point(sheet, r"\mathbf{v}", name)
        sheet.suppose(symbol, Rate(_of_point(sheet, r"\mathbf{r}", name)))
        with sheet.unprinted(name not in printed):
            sheet.show(f"{name}_velocity", symbol, velocity)
    if massive := _moving_masses(sheet):
        page.say(
            f"so the square of {'each' if len(massive) > 1 else 'the'} speed is", "速率的平方为"
        )
    for name in massive:
        speed, vector = _of_point(sheet, "v", name), _of_point(sheet, r"\mathbf{v}", name)
        sheet.suppose(speed, sp.sqrt(DotProduct(vector, vector)))
        sheet.show(f"{name}_speed", speed**2, sheet.tidy(sum(x**2 for x in velocities[name])))


def _printed_points(sheet: Worksheet) -> list[str]:
    """Without those that only serve to draw links."""
    points, masses = sheet.definition.points, dict(sheet.definition.masses)
    return [name for name in points if name in masses or not name.startswith("_")] or list(points)


def _labels(sheet: Worksheet) -> dict[str, str]:
    printed = _printed_points(sheet)
    names = dict.fromkeys([*printed, *sheet.definition.points])
    plain = printed if all(re.fullmatch("[A-Za-z0-9]{1,12}", x) for x in printed) else []
    return {x: rf"\mathrm{{{x}}}" if x in plain else str(n) for n, x in enumerate(names, 1)}


def _of_point(sheet: Worksheet, stem: str, name: str) -> sp.Symbol:
    return sp.Symbol(f"{stem}_{{{_labels(sheet)[name]}}}")


def _moving_masses(sheet: Worksheet) -> dict[str, sp.Expr]:
    definition = sheet.definition
    return {
        name: sheet.e.freeze(mass)
        for name, mass in definition.masses
        if sp.Tuple(*definition.points[name]).has(definition.time)
    }


def write_energies(sheet: Worksheet) -> None:
    page, e = sheet.page, sheet.e
    T = page.symbol(sheet.T, "kinetic energy", "动能")
    V = page.symbol(sheet.V, "potential energy", "势能")
    if not e.motions:
        page.symbol(LAGRANGIAN, "Lagrangian", "拉格朗日量")
    page.section("Energies", "能量")
    page.say("The kinetic energy is", "动能为")
    _write_kinetic(sheet)
    page.say("The potential energy is", "势能为")
    longer = sp.count_ops(sheet.potential) < sp.count_ops(e.potential) < _LONGEST_RAW
    sheet.given("potential_energy", V, *[e.potential] * bool(longer), sheet.potential)
    if not e.motions:
        page.say("The Lagrangian is the difference of the two,", "拉格朗日量是动能与势能之差：")
        sheet.given("lagrangian", LAGRANGIAN, T - V, sheet.lagrangian)
    if e.dissipation != 0:
        page.symbol(DISSIPATION, "dissipation function", "耗散函数")
        page.say("Friction enters through the dissipation function", "阻力由耗散函数描述：")
        sheet.given("dissipation", DISSIPATION, e.dissipation)


def _write_kinetic(sheet: Worksheet) -> None:
    e, definition = sheet.e, sheet.definition
    if masses := _moving_masses(sheet):
        rest = e.freeze(definition.given_kinetic)
        parts = [mass * _of_point(sheet, "v", name) ** 2 / 2 for name, mass in masses.items()]
        sheet.given(
            "kinetic_energy", sheet.T, OrderedSum(*parts, *[rest] * (rest != 0)), sheet.kinetic
        )
        return
    opened = _squared_sums(e.kinetic) - _squared_sums(sheet.kinetic)
    length = sp.count_ops(e.kinetic)
    if length < _LONGEST_RAW and (opened or sp.count_ops(sheet.kinetic) < length):
        sheet.given("kinetic_energy_as_given", sheet.T, e.kinetic)
        sheet.page.say("With like terms collected, this is", "合并同类项，得")
        sheet.show("kinetic_energy", sheet.T, sheet.kinetic)
    else:
        sheet.given("kinetic_energy", sheet.T, sheet.kinetic)


def _squared_sums(expr: sp.Expr) -> set[sp.Expr]:
    return {power for power in expr.atoms(sp.Pow) if power.base.is_Add}


def write_forces(sheet: Worksheet) -> None:
    page, definition = sheet.page, sheet.definition
    if not definition.point_forces and sheet.applied.is_zero_matrix:
        return
    page.section("Generalised forces", "广义力")
    pairs = []
    for n, (point, force) in enumerate(definition.point_forces, 1):
        F, s = (indexed(sp.Symbol(rf"\mathbf{{{letter}}}"), n) for letter in "Fs")
        page.symbol(F, "applied force", "主动力")
        page.symbol(s, "its point of application", "该力的作用点")
        page.say("The force {F} acts at {s}, where", "力 {F} 作用于 {s}，其中", F=F, s=s)
        sheet.given(f"force_{n}", F, sheet.e.freeze(sp.Tuple(*force)))
        sheet.given(f"force_{n}_point", s, sheet.e.freeze(sp.Tuple(*point)))
        pairs.append((F, s))
    if pairs:
        page.say(
            "Let one coordinate change while the others and the time stand still. The virtual "
            "work of the forces, per unit of that change, is its generalised force:",
            "固定时间和其余坐标，只让一个坐标作虚位移。主动力的虚功与该虚位移之比就是相应的广义力：",
        )
    else:
        page.say("The forces that are not in the potential are", "未计入势能的力对应的广义力为")
    for q, own, total in zip(sheet.coords, definition.coords, sheet.applied, strict=True):
        if pairs or total != 0:
            Q = sheet.force_symbol(q)
            page.symbol(Q, "generalised force", "广义力")
            work = sum(Product(_transposed(F), Partial(s, q)) for F, s in pairs)
            steps = [work + sheet.e.freeze(definition.forces.get(own, sp.S.Zero))] if pairs else []
            sheet.given(f"{q.name}_generalised_force", Q, *steps, total)


def _transposed(vector: sp.Symbol) -> sp.Symbol:
    return sp.Symbol(rf"{{{latex(vector)}}}^{{\mathrm{{T}}}}")

"""The worked derivation of a system: from its description to its equations of motion."""

import re

import sympy as sp

from cradle_sym.documents.notation import Partial, Product, with_unit
from cradle_sym.documents.printer import latex
from cradle_sym.documents.steps import Text
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.limits import deep_recursion
from cradle_sym.models.system.pages.contacts import write_contacts
from cradle_sym.models.system.pages.dalembert import (
    write_conserved_momenta,
    write_dalembert,
    write_motions,
)
from cradle_sym.models.system.pages.expansion import write_expansion, write_matrices
from cradle_sym.models.system.pages.modes import write_modes
from cradle_sym.models.system.pages.motion import write_equations, write_mass_matrix, write_momenta
from cradle_sym.models.system.pages.worksheet import Worksheet, indexed
from cradle_sym.models.system.parameters import name_of
from cradle_sym.models.system.small_motions import SmallMotions
from cradle_sym.symbolic.lagrange import DISSIPATION, LAGRANGIAN
from cradle_sym.symbolic.topic import Topic

_LONGEST_RAW = 150  # operations in an energy that is also shown as it was written


@deep_recursion()
def system_page(
    equations: Equations, linear: SmallMotions | None, values: dict[str, float] | None
) -> Topic:
    """A linear system's page begins with the system that it came from."""
    values = values or (linear.values if linear else None)
    title = equations.definition.title
    default = ("Lagrange's equations", "拉格朗日方程")
    if equations.motions:
        default = ("Equations of motion by d'Alembert's principle", "用达朗贝尔原理建立运动方程")
    if linear:
        default = ("Small motions about an equilibrium", "平衡位置附近的微小运动")
    page = Topic(title) if title else Topic(*default)
    sheet = Worksheet(page, linear.source if linear else equations)
    sheet.enter_symbols()
    by_dalembert = bool(sheet.e.motions)
    motions = [write_motions] * by_dalembert
    for write in (_assumptions, _points, *motions, _energies, _forces, _constraints):
        write(sheet)
    if linear:
        if by_dalembert:
            write_dalembert(sheet, "nonlinear_")
        sheet = Worksheet(page, equations)
        write_expansion(sheet, linear)
        write_equations(sheet)
        write_matrices(sheet, linear)
        write_modes(sheet, linear, values)
    elif by_dalembert:
        write_dalembert(sheet)
        write_mass_matrix(sheet)
        write_conserved_momenta(sheet)
    else:
        write_equations(sheet)
        write_mass_matrix(sheet)
        write_momenta(sheet)
    write_contacts(sheet)
    if values:
        page.section("Values of the parameters", "参数的取值")
        rows = [
            (printed, with_unit(values[name_of(p)], page.quantities[printed].unit, digits=10))
            for p, printed in zip(equations.parameters, sheet.parameters, strict=True)
            if p in sheet.whole.used
        ]
        page.table([("Parameter", "参数"), ("Value", "数值")], rows)
    return page


def _assumptions(sheet: Worksheet) -> None:
    page, definition = sheet.page, sheet.definition
    en, zh = "fix the position of every part", "广义坐标确定系统各部分的位置"
    if sheet.e.motions:
        en, zh = (
            "and their rates fix the velocity of every part",
            "广义坐标及其变化率确定各部分的速度",
        )
    page.assume(
        f"The generalised coordinates {en}, and the parameters are constant. A dot marks a "
        "derivative with respect to time.",
        f"{zh}，各参数均为常量。字母上的点表示对时间求导。",
    )
    if sheet.e.motions:
        page.assume(
            "Some velocity is not the rate of a position, as in rolling, or a mass changes as it "
            "moves. So Lagrange's equations do not hold. The forces that keep the bodies to these "
            "velocities do no virtual work.",
            "有的速度并非某个位置的变化率（如纯滚动），或有质量随运动而改变，因此拉格朗日方程不成立。"
            "使各物体保持这些速度的约束力不做虚功。",
        )
    if definition.dissipation == 0 and sheet.e.applied.is_zero_matrix:
        page.assume(
            "There is no friction, and every applied force has a potential.",
            "不计摩擦，主动力均为有势力。",
        )
    if definition.dissipation != 0:
        page.assume("Friction follows from a dissipation function.", "阻力由耗散函数给出。")
    if sheet.has_time:
        page.assume(
            "The dependence on time is prescribed: the motion does not act back on it.",
            "显含时间的部分是预先给定的，不受系统运动的影响。",
        )
    if definition.constraints:
        page.assume(
            "The constraints are holonomic and ideal: their forces do no virtual work.",
            "约束是完整的理想约束，约束力不做虚功。",
        )
    if definition.contacts:
        page.assume(
            "Contacts are frictionless, and push but never pull. An impact takes no time and "
            "obeys Newton's law of restitution.",
            "接触面光滑，只能推不能拉。碰撞瞬间完成，并遵循牛顿恢复定律。",
        )


def _points(sheet: Worksheet) -> None:
    page, points = sheet.page, sheet.definition.points
    if not points:
        return
    page.section("Geometry", "几何关系")
    plain = all(re.fullmatch("[A-Za-z0-9]{1,12}", name) for name in points)
    labels = {name: rf"\mathrm{{{name}}}" if plain else str(n) for n, name in enumerate(points, 1)}
    if not plain:
        key = ", ".join(f"{label} ({name})" for name, label in labels.items())
        page.steps.append(Text(f"The points are numbered {key}.", f"各点的编号为 {key}。"))
    page.say("In Cartesian components the points are at", "各点的直角坐标为")
    places = {name: sheet.e.freeze(sp.Tuple(*point)) for name, point in points.items()}
    for name, place in places.items():
        sheet.show(f"{name}_position", sp.Symbol(rf"\mathbf{{r}}_{{{labels[name]}}}"), place)
    moving = {name: at for name, at in places.items() if at.has(sheet.e.t, *sheet.e.q)}
    if moving:
        page.say("Differentiating with respect to time gives", "对时间求导，得到速度")
    for name, place in moving.items():
        symbol = sp.Symbol(rf"\mathbf{{v}}_{{{labels[name]}}}")
        sheet.show(f"{name}_velocity", symbol, sp.Tuple(*map(sheet.rate, place)))


def _energies(sheet: Worksheet) -> None:
    page, e = sheet.page, sheet.e
    T = page.symbol(sheet.letter("T", "E_k"), "kinetic energy", "动能")
    V = page.symbol(sheet.letter("V", "U", "E_p"), "potential energy", "势能")
    if not e.motions:
        page.symbol(LAGRANGIAN, "Lagrangian", "拉格朗日量")
    page.section("Energies", "能量")
    page.say("The kinetic energy is", "动能为")
    opened = _squared_sums(e.kinetic) - _squared_sums(sheet.kinetic)
    length = sp.count_ops(e.kinetic)
    if length < _LONGEST_RAW and (opened or sp.count_ops(sheet.kinetic) < length - 3):
        sheet.show("kinetic_energy_as_given", T, e.kinetic)
        page.say("Multiplied out, with like terms collected, this is", "展开并合并同类项，得")
    sheet.show("kinetic_energy", T, sheet.kinetic)
    page.say("The potential energy is", "势能为")
    longer = sp.count_ops(sheet.potential) < sp.count_ops(e.potential) < _LONGEST_RAW
    sheet.show("potential_energy", V, *[e.potential] * bool(longer), sheet.potential)
    if not e.motions:
        page.say("The Lagrangian is the difference of the two,", "拉格朗日量是动能与势能之差：")
        sheet.show("lagrangian", LAGRANGIAN, T - V, sheet.lagrangian)
    if e.dissipation != 0:
        page.symbol(DISSIPATION, "dissipation function", "耗散函数")
        page.say("Friction enters through the dissipation function", "阻力由耗散函数描述：")
        sheet.show("dissipation", DISSIPATION, e.dissipation)


def _squared_sums(expr: sp.Expr) -> set[sp.Expr]:
    return {power for power in expr.atoms(sp.Pow) if power.base.is_Add}


def _forces(sheet: Worksheet) -> None:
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
        sheet.show(f"force_{n}", F, sheet.e.freeze(sp.Tuple(*force)))
        sheet.show(f"force_{n}_point", s, sheet.e.freeze(sp.Tuple(*point)))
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
            sheet.show(f"{q.name}_generalised_force", Q, *steps, total)


def _transposed(vector: sp.Symbol) -> sp.Symbol:
    return sp.Symbol(rf"{{{latex(vector)}}}^{{\mathrm{{T}}}}")


def _constraints(sheet: Worksheet) -> None:
    page, e = sheet.page, sheet.e
    if not e.multipliers:
        return
    page.section("Constraints", "约束")
    names = sheet.numbered(len(e.multipliers), "f", "Phi")
    rows = e.rows[len(sheet.definition.contacts) :]
    for k, (f, multiplier, row) in enumerate(zip(names, sheet.multipliers, rows, strict=True), 1):
        page.symbol(f, "constraint", "约束函数")
        page.symbol(multiplier, "Lagrange multiplier", "拉格朗日乘子")
        page.say("The coordinates must keep to", "坐标须满足约束")
        sheet.show(f"constraint_{k}", f, row.value, 0)
        page.say(
            "The force that holds them there is the multiplier {multiplier} times the gradient,",
            "约束力等于乘子 {multiplier} 乘以约束函数的梯度：",
            multiplier=multiplier,
        )
        for q, slope in zip(sheet.coords, sheet.held.row(k - 1), strict=True):
            if slope != 0:
                sheet.show(f"constraint_{k}_by_{q.name}", Partial(f, q), slope)

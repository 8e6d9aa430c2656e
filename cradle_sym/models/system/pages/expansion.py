"""The sections of a linear system's page: its equilibrium, expansion and matrices."""

import sympy as sp

from cradle_sym.documents.notation import OrderedSum, Product, rounded
from cradle_sym.models.system.pages.motion import show_matrix
from cradle_sym.models.system.pages.worksheet import MASS, Worksheet
from cradle_sym.models.system.small_motions import SmallMotions
from cradle_sym.symbolic.lagrange import DISSIPATION, LAGRANGIAN

DAMPING, STIFFNESS = sp.Symbol(r"\mathbf{C}"), sp.Symbol(r"\mathbf{K}")
_SHIFTS = [sp.Symbol(rf"{dots}{{\boldsymbol{{\xi}}}}") for dots in (r"\ddot", r"\dot", "")]


def write_expansion(sheet: Worksheet, linear: SmallMotions) -> None:
    page, e = sheet.page, sheet.e
    sheet.rounds = linear.moves_with_parameters
    page.section("Equilibrium", "平衡位置")
    page.say(
        "The system can stay at rest, with its forces in balance, at", "系统可在以下位置保持静止："
    )
    for q, value in zip(sheet.coords, map(e.freeze, linear.equilibrium.values()), strict=True):
        sheet.show(f"{q.name}_equilibrium", q, rounded(float(value)) if value.is_Float else value)
    page.section("Expansion", "级数展开")
    if linear.source.motions:
        page.symbol(LAGRANGIAN, "Lagrangian of the small motions", "微小运动的拉格朗日量")
        page.say(
            "The equations above differ from Lagrange's by inertial forces. Those of the second "
            "order in the velocities drop out, and any others are counted among the generalised "
            "forces. So small motions do obey Lagrange's equations.",
            "上述方程与拉格朗日方程相差若干惯性力：其中速度的二阶项可以略去，其余（如果有）"
            "计入广义力。因此微小运动满足拉格朗日方程。",
        )
    page.say(
        "Keep the terms up to the second order in the displacements from there and the "
        "velocities, and drop the constant in the potential:",
        "将偏离平衡位置的位移和速度视为小量，保留到二阶，并略去势能中的常数：",
    )
    # A constant in the potential moves nothing.
    sheet.potential = sheet.potential.as_independent(e.t, *e.q, *e.v, as_Add=True)[1]
    T, V = sheet.letter("T", "E_k"), sheet.letter("V", "U", "E_p")
    sheet.show("linear_kinetic_energy", T, sheet.kinetic, approximate=True)
    sheet.show("linear_potential_energy", V, sheet.potential, approximate=True)
    sheet.show("linear_lagrangian", LAGRANGIAN, sheet.lagrangian, approximate=True)
    if DISSIPATION in page.quantities:
        sheet.show("linear_dissipation", DISSIPATION, e.dissipation, approximate=True)
    if e.multipliers:
        page.say(
            "Here the potential includes the stiffness that a curved constraint has under its load "
            "at rest. To the first order the constraints are",
            "这里的势能已计入弯曲的约束在静载荷下产生的刚度。保留到一阶，约束为",
        )
    names = sheet.numbered(len(e.multipliers), "f", "Phi")
    for k, (f, value) in enumerate(zip(names, sheet.definition.constraints, strict=True), 1):
        sheet.show(f"linear_constraint_{k}", f, e.freeze(value), approximate=True)
    if not sheet.applied.is_zero_matrix:
        page.say("To the first order the generalised forces are", "保留到一阶，广义力为")
    for q, force in zip(sheet.coords, sheet.applied, strict=True):
        if force != 0:
            sheet.show(f"linear_{q.name}_force", sheet.force_symbol(q), force, approximate=True)


def write_matrices(sheet: Worksheet, linear: SmallMotions) -> None:
    page, e = sheet.page, sheet.e
    page.symbol(_SHIFTS[-1], "displacements from the equilibrium", "偏离平衡位置的位移")
    page.section("Matrix form", "矩阵形式")
    page.say(
        "Gather the displacements in the column {xi}, in the order of the table. Apart from "
        "driving forces and those of constraints, the equations before any division are",
        "按符号表的顺序将各位移排成列向量 {xi}。不计驱动力和约束力，约去公因子之前的方程为",
        xi=_SHIFTS[-1],
    )
    matrices = [
        ("mass_matrix", MASS, sheet.mass, "质量矩阵"),
        ("damping_matrix", DAMPING, sheet.tidy(-e.forcing.jacobian(e.v)), "阻尼矩阵"),
        ("stiffness_matrix", STIFFNESS, sheet.tidy(-e.forcing.jacobian(e.q)), "刚度矩阵"),
    ]
    terms = map(Product, (MASS, DAMPING, STIFFNESS), _SHIFTS)
    sheet.show("matrix_equation", OrderedSum(*terms), 0, boxed=True)
    page.say("with", "其中")
    for name, symbol, matrix, zh in matrices:
        page.symbol(symbol, name.replace("_", " "), zh)
        show_matrix(sheet, name, symbol, matrix)

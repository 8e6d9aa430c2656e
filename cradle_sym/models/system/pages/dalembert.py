"""The sections of a system's page for d'Alembert's principle, where Lagrange's equations fail."""

import sympy as sp

from cradle_sym.documents.notation import DotProduct, OrderedSum, Partial, Product, Rate
from cradle_sym.documents.steps import Text
from cradle_sym.models.system.dalembert import Motion
from cradle_sym.models.system.pages.motion import (
    assemble,
    reactions_on,
    show_matrix,
    write_multipliers,
    write_validity,
)
from cradle_sym.models.system.pages.worksheet import Worksheet, indexed
from cradle_sym.symbolic.calculus import TIME, rate
from cradle_sym.symbolic.lagrange import DISSIPATION

_OTHERS = sp.Symbol(r"\mathcal{L}_{0}")


def _velocity(motion: Motion) -> sp.Symbol:
    if motion.rotation:
        return sp.Symbol(rf"\boldsymbol{{\omega}}_{{{motion.number}}}")
    return sp.Symbol(rf"\mathbf{{v}}_{{G{motion.number}}}")


def _momentum(motion: Motion, accent: str = "") -> sp.Symbol:
    letter = rf"\mathbf{{{'H' if motion.rotation else 'p'}}}"
    return sp.Symbol(f"{accent}{{{letter}}}_{{{motion.number}}}")


def _name(motion: Motion) -> str:
    return f"body_{motion.number}_{'angular_' * motion.rotation}"


def _tidied(sheet: Worksheet) -> list[Motion]:
    return [motion.mapped(sheet.tidy) for motion in sheet.e.motions]


def write_motions(sheet: Worksheet) -> None:
    page = sheet.page
    page.section("Velocities and momenta", "速度与动量")
    page.say(
        "Each vector is given by its components along three axes. Where those turn at the angular "
        "velocity {spin}, its rate is that of its components, plus {spin} crossed with the vector.",
        "各矢量用其沿三根坐标轴的分量表示。若坐标轴以角速度 {spin} 转动，则矢量的变化率等于各分量的"
        "变化率，再加上 {spin} 与该矢量的叉积。",
        spin=(spin := sp.Symbol(r"\boldsymbol{\Omega}")),
    )
    page.symbol(spin, "angular velocity of the axes in use", "所用坐标轴的角速度")
    for motion in _tidied(sheet):
        _write_motion(sheet, motion, spin)


def _write_motion(sheet: Worksheet, motion: Motion, spin: sp.Symbol) -> None:
    page, name, n = sheet.page, _name(motion), motion.number
    velocity, momentum = _velocity(motion), _momentum(motion)
    if motion.rotation:
        speed, quantity = (
            ("angular velocity", "角速度"),
            ("central angular momentum", "对质心的角动量"),
        )
    else:
        speed, quantity = ("velocity of the centre of mass", "质心速度"), ("momentum", "动量")
    for symbol, (en, zh) in ((velocity, speed), (momentum, quantity)):
        page.symbol(symbol, f"{en} of body {n}", f"物体 {n} 的{zh}")
    page.steps.append(
        Text(
            f"Along the axes of the frame {motion.axes}, the {speed[0]} of body {n} "
            f"({motion.body}) is",
            f"沿参考系 {motion.axes} 的坐标轴，物体 {n}（{motion.body}）的{speed[1]}为",
        )
    )
    sheet.show(f"{name}velocity", velocity, sp.Tuple(*motion.velocity))
    if any(motion.spin):
        page.say("These axes turn at", "这些坐标轴的角速度为")
        sheet.show(f"{name}velocity_axes", spin, sp.Tuple(*motion.spin))
    inertia = motion.inertia[0, 0]
    if motion.rotation:
        inertia = indexed(sp.Symbol(r"\mathbf{I}"), n)
        page.symbol(inertia, f"central inertia of body {n}", f"物体 {n} 的中心惯性张量")
        page.say("The entries of its inertia that play a part are", "其惯性张量中起作用的分量为")
        show_matrix(sheet, f"body_{n}_inertia", inertia, motion.inertia, stem="I")
    page.say(f"Its {quantity[0]}, and the rate of that, are", f"其{quantity[1]}及其变化率为")
    product = Product(inertia, velocity) if inertia != 1 else velocity
    sheet.show(f"{name}momentum", momentum, product, sp.Tuple(*sheet.tidy(motion.momentum)))
    change = sheet.tidy(motion.momentum_rate(sheet.rate))
    sheet.show(f"{name}momentum_rate", _momentum(motion, r"\dot"), sp.Tuple(*change))


def write_dalembert(sheet: Worksheet) -> None:
    page, e, motions = sheet.page, sheet.e, _tidied(sheet)
    page.section("Equations of motion", "运动方程")
    write_validity(sheet)
    page.say(
        "By d'Alembert's principle, the rates of the momenta do as much virtual work as the "
        "applied forces. When one coordinate changes, each body moves along its partial "
        "velocities: the derivatives of its velocities by that coordinate's rate.",
        "根据达朗贝尔原理，动量变化率的虚功等于主动力的虚功。某一坐标作虚位移时，"
        "各物体沿其偏速度运动，即沿各速度对该广义速度的偏导数运动。",
    )
    if sheet.too_long:
        page.say("The equations are too long to print.", "方程过长，此处不予列出。")
        return
    others = sheet.tidy(e.bodiless_lagrangian)
    if others.has(*e.v):
        page.symbol(_OTHERS, "Lagrangian of all but the bodies' motion", "物体动能以外的拉格朗日量")
        page.say(
            "The other energies enter by Lagrange's operator on", "其余能量按拉格朗日算子计入："
        )
        sheet.show("other_lagrangian", _OTHERS, others)
    changes = [sheet.tidy(motion.momentum_rate(sheet.rate)) for motion in motions]
    partials = [sheet.tidy(motion.partial_velocities(e)) for motion in motions]
    for i, q in enumerate(sheet.coords):
        moved = [
            (motion, change, partial.col(i))
            for motion, change, partial in zip(motions, changes, partials, strict=True)
            if any(partial.col(i))
        ]
        _write_equation(sheet, i, q.name, moved, others)
    write_multipliers(sheet)


def _write_equation(
    sheet: Worksheet,
    i: int,
    name: str,
    moved: list[tuple[Motion, sp.Matrix, sp.Matrix]],
    others: sp.Expr,
) -> None:
    page, e, q = sheet.page, sheet.e, sheet.coords[i]
    partials = [Partial(_velocity(motion), rate(q)) for motion, _, _ in moved]
    terms = [  # each with its name and its value
        (_name(motion) + "inertia", DotProduct(_momentum(motion, r"\dot"), by), change.dot(partial))
        for (motion, change, partial), by in zip(moved, partials, strict=True)
    ]
    slope = e.gradient(others, (e.q[i], e.v[i]))
    if others.has(*e.v):
        time = [sheet.time] * (sheet.time.name != TIME.name)
        operator = Rate(Partial(_OTHERS, rate(q)), *time) - Partial(_OTHERS, q)
        terms.append(("others", operator, sheet.rate(slope[1]) - slope[0]))
    elif slope[0] != 0:
        terms.append(("potential", Partial(sheet.letter("V", "U", "E_p"), q), -slope[0]))
    if e.friction[i] != 0:
        terms.append(("friction", Partial(DISSIPATION, rate(q)), e.friction[i]))
    named, right = reactions_on(sheet, i)
    page.say("For {q} the principle reads", "对于 {q}，该原理给出", q=q)
    sheet.show(
        f"{name}_operator", OrderedSum(*(term for _, term, _ in terms)) if terms else 0, named
    )
    if moved:
        page.say("The partial velocities are", "偏速度为")
    for (motion, _, partial), by in zip(moved, partials, strict=True):
        sheet.show(f"{name}_{_name(motion)}partial_velocity", by, sp.Tuple(*partial))
    if terms:
        page.say("The terms are, one by one,", "各项依次为")
    values = [sheet.tidy(value) for _, _, value in terms]
    for (label, term, _), value in zip(terms, values, strict=True):
        sheet.show(f"{name}_{label}", term, value)
    assemble(sheet, name, sheet.tidy(sp.Add(*values)), right)


def write_conserved_momenta(sheet: Worksheet) -> None:
    page, e = sheet.page, sheet.whole
    page.section("Conserved momenta", "守恒的广义动量")
    page.say(
        "Since Lagrange's equations do not hold, a coordinate that the energies do not contain "
        "need not keep its momentum. That takes also that its equation happens to be Lagrange's, "
        "and that nothing acts on it.",
        "由于拉格朗日方程不成立，即使能量不显含某坐标，其广义动量也未必守恒；"
        "还须该坐标的方程恰与拉格朗日方程相同，且没有力作用于该坐标。",
    )
    if not e.conserved:
        page.say("No coordinate meets all of these conditions.", "没有坐标同时满足这些条件。")
    energy = sheet.letter("T", "E_k")
    energy -= sheet.letter("V", "U", "E_p") if e.potential.has(*e.v) else 0
    for i in e.conserved:
        q = sheet.coords[i]
        p = sheet.p[i]
        page.symbol(p, "conserved momentum", "守恒的广义动量")
        page.say("The coordinate {q} meets them:", "坐标 {q} 满足这些条件：", q=q)
        sides = p, Partial(energy, rate(q)), sheet.momenta[i]
        sheet.show(f"{q.name}_conserved_momentum", *sides, boxed=True)

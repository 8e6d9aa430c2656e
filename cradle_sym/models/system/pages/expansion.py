"""The sections of a linear system's page: where it is linearised, and its linear equations."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import OrderedSum
from cradle_sym.models.system.algebra.forms import length, terms
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.pages.modes import write_modes
from cradle_sym.models.system.pages.motion import (
    reactions_on,
    write_multipliers,
    write_terms,
)
from cradle_sym.models.system.pages.oscillator import write_oscillator
from cradle_sym.models.system.pages.steady_motion import write_omissions, write_steady_motion
from cradle_sym.models.system.pages.worksheet import Worksheet, indexed, listing
from cradle_sym.models.system.rolling import steering
from cradle_sym.models.system.small_motions import SmallMotions
from cradle_sym.models.system.stability import Linearisation
from cradle_sym.models.system.statics import Statics
from cradle_sym.symbolic.calculus import TIME
from cradle_sym.symbolic.lagrange import DISSIPATION, LAGRANGIAN

_LONGEST_BALANCES = 80  # operations


def write_small_motions(source: Worksheet, linear: SmallMotions, values: Any) -> None:
    """`source` is the sheet of the system that was linearised."""
    names = [q.name for q in source.coords]
    if linear.rates:
        sheet = source
        sheet.rounds = True
        shifts = _displacements(sheet, linear)
        matrices, steered, drives, kept = write_steady_motion(sheet, linear, shifts)
    else:
        sheet = Worksheet(source.page, linear.equations)
        decimal = sp.Tuple(*linear.equilibrium.values()).has(sp.Float)
        sheet.rounds = decimal or sheet.tidy.decimals
        exact = (
            source.is_linear and not linear.sliding.slips and not any(linear.equilibrium.values())
        )
        with sheet.unprinted(exact):  # then there is nothing to approximate
            _write_equilibrium(source, sheet, linear)
            matrices, drives = _write_expansion(source, sheet, linear)
        if exact:
            sheet.page.section("Equations of motion", "运动方程")
        kept, steered = list(range(len(names))), sheet.tidy(steering(sheet.e))
        write_omissions(sheet, linear)
    if len(kept) == 1 and not sheet.multipliers:
        write_oscillator(
            sheet, names[kept[0]], kept[0], matrices, drives[0], values, bool(linear.rates)
        )
        return
    if not linear.rates:
        sheet.page.say("Lagrange's equations are", "拉格朗日方程为")
        for i, name in enumerate(names):
            left = matrices.mass.row(i).dot(sheet.a) + matrices.damping.row(i).dot(sheet.e.v)
            left += matrices.stiffness.row(i).dot(sheet.e.q)
            right = drives[i] + reactions_on(sheet, i)[1] - sheet.applied[i]
            right = sheet.tidy(right - sheet.dry_forces[i]) if sheet.places else right
            sheet.show(f"{name}_equation", sheet.tidy(left), right, boxed=True)
        write_multipliers(sheet)
    write_modes(sheet, matrices, steered, kept, values)


def _displacements(sheet: Worksheet, linear: SmallMotions) -> list[sp.Expr]:
    """A coordinate that stays near zero is its own displacement."""
    moved = [x != 0 or q in linear.rates for q, x in linear.equilibrium.items()]
    coords = sheet.coords
    family = len({q.name.rstrip("0123456789_") for q in coords}) == 1
    if any(moved) and (len(coords) > 3 or (family and len(coords) > 1)):
        stem = sheet.letter("xi", "eta", "u", family=True)
        return [sp.Function(indexed(stem, n + 1).name)(TIME) for n in range(len(coords))]
    letters = ("xi", "eta", "zeta", "chi", "epsilon", "delta")
    return [
        sheet.take(sp.Function(sheet.letter(*letters).name)(TIME)) if shifted else q
        for q, shifted in zip(coords, moved, strict=True)
    ]


def _write_equilibrium(source: Worksheet, sheet: Worksheet, linear: SmallMotions) -> None:
    page, e = sheet.page, sheet.e
    page.section("Equilibrium", "平衡位置")
    _write_balances(source)
    frozen = map(e.freeze, linear.equilibrium.values())
    places = [x if x.is_number else sheet.tidy.quotient(x) for x in frozen]
    with sheet.unprinted(len(places) > 1):
        for q, value in zip(sheet.coords, places, strict=True):
            sheet.show(f"{q.name}_equilibrium", q, value, boxed=True)
    if len(places) > 1:
        sheet.show("equilibrium", sp.Tuple(*sheet.coords), sp.Tuple(*places), boxed=True)
    if e.functions and not e.multipliers and not source.too_long:
        at = dict(zip(source.e.q, map(source.e.freeze, linear.equilibrium.values()), strict=True))
        forces = (x.xreplace(at | source.e.at_rest) for x in source.forcing)
        if left := [x for x in forces if not x.has(source.e.t) and not is_zero(x)]:
            conditions = [sp.Eq(source.tidy(-x), 0, evaluate=False) for x in left]
            (en, zh), maths = listing("c", conditions)
            source.say(f"provided that {en}.", f"前提是 {zh}。", **maths)


def _write_balances(source: Worksheet) -> None:
    e, page = source.e, source.page
    forces = [] if source.too_long else [x for x in Statics(e).balances[: len(e.q)] if x != 0]
    if e.multipliers or not forces or sum(length(x)[0] for x in forces) > _LONGEST_BALANCES:
        page.say("The forces are in balance at", "系统在以下位置受力平衡：")
        return
    driven = source.forcing.xreplace(e.at_rest).has(e.t)
    page.say(
        f"At rest{', and apart from the drive' * driven}, the forces balance if",
        f"{'不计驱动，' * driven}静止时受力平衡的条件是",
    )
    for n, force in enumerate(forces, 1):
        source.show(f"balance_{n}", source.tidy(-force), 0)
    page.say("Take the solution", "取其解")


def _write_expansion(
    source: Worksheet, sheet: Worksheet, linear: SmallMotions
) -> tuple[Linearisation, sp.Matrix]:
    """From here on, the sheet's coordinates are the displacements."""
    page, e = sheet.page, sheet.e
    page.section("Small motions", "微小运动")
    with sheet.unprinted():
        for i in range(len(e.q)):
            write_terms(sheet, i)
    places = dict(zip(e.q, map(e.freeze, linear.equilibrium.values()), strict=True))
    own, shifts = sheet.coords, _displacements(sheet, linear)
    if moved := [
        (q, xi, x) for q, xi, x in zip(own, shifts, places.values(), strict=True) if q != xi
    ]:
        page.say(
            f"Write the displacement{'s' * bool(moved[1:])} from there as",
            "将偏离平衡位置的位移记为",
        )
    raw = e.mass, -e.forcing.jacobian(e.v), -e.forcing.jacobian(e.q)
    tidied = [x.applyfunc(sheet.tidy.ratio) for x in raw]
    for q, xi, place in moved:
        page.symbol(xi, "displacement from the equilibrium", "偏离平衡位置的位移")
        place = sheet.abbreviate(q, place, tidied)
        parts = (-x for x in terms(sheet.tidy(place)) if x != 0)
        sheet.given(f"{q.name}_displacement", xi, OrderedSum(q, *parts))
    for n, (symbol, value) in enumerate(sheet.abbreviations.items()):
        if n == 0:
            page.say("where", "其中")
        sheet.given(f"place_{n + 1}", symbol, sheet.tidy.quotient(value))
    sheet.rename(shifts)
    if linear.source.motions:
        page.symbol(LAGRANGIAN, "Lagrangian of the small motions", "微小运动的拉格朗日量")
        page.say(
            "The equations above differ from Lagrange's by inertial forces. Those of the second "
            "order in the velocities drop out, and any others are counted among the generalised "
            "forces. So small motions do obey Lagrange's equations.",
            "上述方程与拉格朗日方程相差若干惯性力：其中速度的二阶项可以略去，其余（如果有）"
            "计入广义力。因此微小运动满足拉格朗日方程。",
        )
    shift = {q: q + x for q, x in places.items()}
    _write_energies(source, sheet, shift)
    _write_first_order(sheet, shift, [q.name for q in own])
    shortened = (
        x.applyfunc(lambda entry: sheet.tidy.quotient(sheet.abbreviated(entry))) for x in tidied
    )
    M, C, K = shortened
    matrices = Linearisation(M, C, K, sheet.held)
    drives = e.forcing.xreplace(places | e.at_rest).applyfunc(sheet.tidy)
    if not e.multipliers:  # all that is constant balances, but for rounding
        drives = drives.applyfunc(lambda x: sp.Add(*(one for one in terms(x) if one.has(e.t))))
    return matrices, drives


def _write_energies(source: Worksheet, sheet: Worksheet, shift: dict[Any, Any]) -> None:
    page, e = sheet.page, sheet.e

    def moving(expr: sp.Expr) -> sp.Expr:
        """A term without a displacement moves nothing."""
        whole = sheet.tidy(expr.xreplace(shift)).as_independent(*e.q, *e.v, as_Add=True)[1]
        return sp.Add(*map(sheet.abbreviated, terms(whole)))

    kinetic, potential = moving(e.kinetic), moving(e.potential)
    framed = not is_zero(kinetic.xreplace(e.at_rest)) or kinetic.has(e.t)
    lagrangian = moving(e.lagrangian) if framed else kinetic - potential
    if sheet.rounds and not e.multipliers and not e.lagrangian.has(e.t) and not any(e.applied):
        potential, lagrangian = (_without_linear(sheet, x) for x in (potential, lagrangian))
    page.say(
        "Keep the terms of up to the second order in the displacements and the velocities, and "
        "drop those that hold neither:",
        "将位移和速度视为小量，保留到二阶，并略去不含它们的项：",
    )
    with sheet.unprinted(framed):
        sheet.show("linear_kinetic_energy", sheet.T, kinetic, approximate=True)
        sheet.show("linear_potential_energy", sheet.V, potential, approximate=True)
    sheet.show("linear_lagrangian", LAGRANGIAN, lagrangian, approximate=True)
    if source.e.dissipation != 0:
        sheet.show("linear_dissipation", DISSIPATION, moving(e.dissipation), approximate=True)


def _without_linear(sheet: Worksheet, expr: sp.Expr) -> sp.Expr:
    """At an equilibrium that was found in numbers, these cancel only for its values."""
    e = sheet.e
    slopes = e.gradient(expr, e.q).xreplace(dict.fromkeys(e.q, 0) | e.at_rest)
    return sheet.tidy(expr - slopes.dot(e.q))


def _write_first_order(sheet: Worksheet, shift: dict[Any, Any], names: list[str]) -> None:
    page, e = sheet.page, sheet.e
    if e.definition.rolling:
        page.say(
            "Where a constraint bears a load at rest, the change of that force is counted in the "
            "potential or the generalised forces. To the first order the constraints are",
            "若约束在静止时承受载荷，其约束力的变化已计入势能或广义力。保留到一阶，约束为",
        )
    elif e.multipliers:
        page.say(
            "Here the potential includes the stiffness that a curved constraint has under its load "
            "at rest. To the first order the constraints are",
            "这里的势能已计入弯曲的约束在静载荷下产生的刚度。保留到一阶，约束为",
        )
    symbols = sheet.numbered(len(e.multipliers), "f", "Phi")
    for k, (f, value) in enumerate(zip(symbols, sheet.definition.constraints, strict=True), 1):
        value = sheet.tidy(e.freeze(value).xreplace(shift))
        sheet.show(f"linear_constraint_{k}", f, value, approximate=True)
    if not sheet.applied.is_zero_matrix:
        page.say("To the first order the generalised forces are", "保留到一阶，广义力为")
    for name, q, force in zip(names, sheet.coords, sheet.applied, strict=True):
        if force != 0:
            value = sheet.tidy(force.xreplace(shift))
            sheet.show(f"linear_{name}_force", sheet.force_symbol(q), value, approximate=True)

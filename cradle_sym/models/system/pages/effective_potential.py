"""The sections of a system's page on the motion that is left when cyclic momenta are held."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import Applied, OrderedSum, Partial, rounded
from cradle_sym.models.system.algebra.conditions import positive
from cradle_sym.models.system.algebra.determinants import TooLarge
from cradle_sym.models.system.algebra.forms import length, shortest
from cradle_sym.models.system.algebra.roots import Unsolved, is_zero, solutions
from cradle_sym.models.system.answers.equilibria import readable
from cradle_sym.models.system.answers.hamiltonian import Reduction, reduction, slope
from cradle_sym.models.system.pages.integrals import (
    LONGEST_ENTRY,
    conserves_energy,
    energy_symbol,
    has_resets,
)
from cradle_sym.models.system.pages.potential_plot import potential_plot
from cradle_sym.models.system.pages.wells import Well, write_existence, write_stability
from cradle_sym.models.system.pages.worksheet import Worksheet, indexed, listing

_MOST_SOLUTIONS = 2
_LONGEST_PLACE = 14  # operations; past it, the place is a better parameter than the momentum


def effective_symbol(sheet: Worksheet) -> sp.Symbol:
    return sheet.letter(f"{sheet.V.name.split('_')[0]}_eff", "W_eff")


def has_barrier(sheet: Worksheet) -> bool:
    """Whether held momenta add a term to the potential that varies from place to place."""
    e, held = sheet.e, list(sheet.whole.conserved)
    offsets = sheet.momenta.xreplace(e.at_rest).extract(held, [0])
    return not e.motions and (sheet.mass.extract(held, held).has(*e.q) or offsets.has(*e.q))


def write_effective_potential(sheet: Worksheet, values: dict[str, float] | None) -> None:
    page, e, held = sheet.page, sheet.e, sheet.whole.conserved
    if len(held) in (0, len(e.q)) or sheet.definition.rolling:
        return
    page.section("Effective potential", "有效势能")
    try:
        reduced = reduction(sheet, held, LONGEST_ENTRY)
    except TooLarge:
        page.say("It would be too long to print.", "表达式过长，此处不予列出。")
        return
    V = page.symbol(effective_symbol(sheet), "effective potential", "有效势能")
    with page.case():
        _write_reduction(sheet, V, reduced)
        acting = [*(sheet.applied[i] for i in reduced.kept), sheet.places, has_resets(sheet)]
        if not has_barrier(sheet) or reduced.potential.has(e.t) or any(acting) or e.multipliers:
            return
        if len(reduced.kept) > 1:
            _write_conditions(sheet, V, reduced)
            return
        well = Well(sheet, "effective_potential", V, reduced.potential, e.q[reduced.kept[0]])
        _write_plot(sheet, well, reduced, values)
        _write_steady_motion(sheet, well, reduced)


def _write_reduction(sheet: Worksheet, V: sp.Symbol, reduced: Reduction) -> None:
    page, e = sheet.page, sheet.e
    several = len(reduced.rates) > 1
    page.say(
        f"The conserved {'momenta give' if several else 'momentum gives'}", "由守恒的广义动量解出"
    )
    for i, rate in reduced.rates.items():
        sheet.given(f"{sheet.coords[i].name}_held_rate", e.v[i], rate)
        page.confirm(f"{sheet.coords[i].name}_held", sheet.p[i], sheet.shown(sheet.momenta[i]))
    if "energy" in page.equations:
        speeds = sp.Matrix([e.v[i] for i in reduced.kept])
        kinetic = (speeds.T * reduced.mass).dot(speeds) / 2
        page.say(f"With {'these' if several else 'this'}, the energy is", "代入能量，得")
        sheet.show(
            "reduced_energy",
            energy_symbol(sheet),
            OrderedSum(shortest(kinetic, sheet.tidy(kinetic)), V),
        )
        page.say("where the effective potential is", "其中有效势能为")
    else:
        page.say(
            "The other coordinates then move in the effective potential",
            "其余坐标在如下有效势能中运动：",
        )
    sheet.given("effective_potential", V, reduced.potential, boxed=True)


def _write_plot(sheet: Worksheet, well: Well, reduced: Reduction, values: Any) -> None:
    given = dict(zip(sheet.e.p, (values or {}).values(), strict=False))
    labels = sheet.shown(well.q), well.symbol
    if plot := potential_plot(reduced.potential, well.q, sheet.p, given, labels):
        sketch, numbers = plot
        pairs = [sp.Eq(x, rounded(value, 3), evaluate=False) for x, value in numbers.items()]
        (en, zh), maths = listing("x", [*map(sheet.shown, pairs)])
        turning = " The motion stays where the curve lies below its energy."
        turning_zh = "运动限于曲线低于系统能量的范围内。"
        keep = conserves_energy(sheet)
        sheet.page.figure(
            sketch,
            f"The effective potential for {en}.{turning * keep}",
            f"{zh} 时的有效势能。{turning_zh * keep}",
            **maths,
        )


def _write_conditions(sheet: Worksheet, V: sp.Symbol, reduced: Reduction) -> None:
    sheet.page.section("Steady motion", "稳态运动")
    sheet.say(
        "The motion is steady where these derivatives are all zero, and stable if {V} has a "
        "minimum there:",
        "下列导数全为零处存在稳态运动；若 {V} 在该处取极小值，则运动是稳定的：",
        V=V,
    )
    for i in reduced.kept:
        value = slope(sheet.tidy, reduced.potential, sheet.e.q[i])
        sheet.show(f"{sheet.coords[i].name}_effective_slope", Partial(V, sheet.e.q[i]), value)


def _write_steady_motion(sheet: Worksheet, well: Well, reduced: Reduction) -> None:
    page, q = sheet.page, well.q
    page.section("Steady motion", "稳态运动")
    q0 = sheet.letter(indexed(sheet.shown(q), 0).name, indexed(sheet.shown(q), r"\mathrm{s}").name)
    q0 = sp.Symbol(q0.name, positive=True)
    page.symbol(q0, "its value in a steady motion", "该坐标在稳态运动中的值")
    sheet.say(
        "The coordinate {q} stays at a value {q0} where {first} is zero. That motion is stable if "
        "{second} is positive there:",
        "在 {first} 为零处，{q} 可保持为常值 {q0}；若该处 {second} 为正，则该运动是稳定的：",
        q=q,
        q0=q0,
        first=well.first,
        second=well.second,
    )
    well.write_derivatives()
    if found := _place_by_momenta(sheet, well):
        place, exists = found
        with page.case({q0: sheet.shown(place)}), sheet.at({q: q0}):
            sheet.say("{first} is zero at", "{first} 的零点为", first=well.first)
            sheet.show("steady_place", q0, place, boxed=True)
            write_existence(sheet, exists)
            _write_oscillation(sheet, well, reduced, q0, {q: place}, exists)
    elif square := _momentum_by_place(sheet, well, reduced, q0):
        p = sheet.p[next(iter(reduced.rates))]
        with page.case({p: sp.sqrt(sheet.shown(square))}), sheet.at({q: q0}):
            sheet.say(
                "{first} is zero at {q0} if",
                "{first} 在 {q0} 处为零的条件是",
                first=well.first,
                q0=q0,
            )
            sheet.show("steady_momentum", p**2, square, boxed=True)
            exists = positive(sheet.tidy, square)
            write_existence(sheet, exists)
            _write_oscillation(sheet, well, reduced, q0, {q: q0, p: sp.sqrt(square)}, exists)
    else:
        _write_balance_of_rates(sheet, well, reduced, q0)


def _place_by_momenta(sheet: Worksheet, well: Well) -> tuple[sp.Expr, Any] | None:
    """The one place of balance, apart from its mirror image."""
    try:
        found = solutions(sheet.tidy, [well.slope], [well.q], _MOST_SOLUTIONS)
    except Unsolved:
        return None
    places = [one.values[well.q] for one in found if one.values]
    if not places or not all(is_zero(other + places[0]) for other in places[1:]):
        return None
    place = readable(sheet.tidy, places[0])
    limits = (positive(sheet.tidy, x, or_zero=closed) for x, closed in found[0].limits)
    return (place, sp.And(*limits)) if length(place)[0] <= _LONGEST_PLACE else None


def _momentum_by_place(sheet: Worksheet, well: Well, reduced: Reduction, q0: Any) -> sp.Expr | None:
    """The square of the one momentum, where the balance is linear in that."""
    p, square = sheet.p[next(iter(reduced.rates))], sp.Dummy(positive=True)
    balance = well.slope.xreplace({p**2: square, well.q: q0})
    if balance.has(*sheet.p) or (by := balance.diff(square)).has(square) or by == 0:
        return None
    value = sheet.tidy.ratio(-balance.xreplace({square: 0}), by)
    return value if value != 0 else None


def _write_oscillation(
    sheet: Worksheet, well: Well, reduced: Reduction, q0: sp.Symbol, at: dict[Any, Any], exists: Any
) -> None:
    page = sheet.page
    page.confirm("steady_balance", Applied(well.first, q0), 0)
    page.say("In that motion,", "在该运动中，")
    for i, rate in reduced.rates.items():
        rate = rate.xreplace(dict.fromkeys(sheet.e.v, 0))
        squared = rate.has(*(x for x in at if x in sheet.p))
        power = 2 if squared else 1
        value = well.at(rate**power, at)
        sheet.show(f"{sheet.coords[i].name}_steady_rate", sheet.e.v[i] ** power, value)
    curvature = well.at(well.curvature, at)
    sheet.show("steady_curvature", Applied(well.second, q0), curvature)
    stable = positive(sheet.tidy, curvature, given=exists) if curvature != 0 else None
    write_stability(sheet, stable, exists)
    if stable not in (None, sp.false):
        inertia = well.at(reduced.mass[0, 0], at)
        well.write_frequency("steady", q0, curvature, inertia)
        _write_closure(sheet, well, reduced, curvature / inertia, at)


def _write_closure(
    sheet: Worksheet, well: Well, reduced: Reduction, square: sp.Expr, at: Any
) -> None:
    """Whether the swing keeps step with the turning, as in Kepler's problem."""
    (i, rate), *others = reduced.rates.items()
    turning = well.at(rate**2, at)
    if (
        not others
        and turning != 0
        and (ratio := sp.sqrt(sheet.tidy.ratio(square, turning))).is_Rational
    ):
        sheet.say(
            "So {law}: if {q} is an angle, the slightly disturbed path closes.",
            "可见 {law}：若 {q} 是角度，则受微小扰动后的轨道是闭合的。",
            law=sp.Eq(well.frequency, ratio * abs(sheet.e.v[i]), evaluate=False),
            q=sheet.e.q[i],
        )


def _write_balance_of_rates(sheet: Worksheet, well: Well, reduced: Reduction, q0: Any) -> None:
    e, i = sheet.e, reduced.kept[0]
    force = sheet.forcing[i].xreplace({e.v[i]: 0})
    powers = sheet.tidy.factors(force)
    parts = [base for base, n in powers.items() if base.has(*e.v) and n > 0]
    if not parts:
        return
    balance = sheet.tidy(sp.Mul(*parts))
    moving, still = balance.as_independent(*e.v, as_Add=True)[::-1]
    if not (still.could_extract_minus_sign() or still == 0):
        moving, still = -moving, -still
    others = [
        base for base, n in powers.items() if base.has(well.q) and base not in parts and n > 0
    ]
    en, zh = "", ""
    if others:
        en, zh = " unless {factor} is zero,", "除非 {factor} 为零，"
    sheet.say(
        f"Written in the rates again,{en} {{first}} is zero if",
        f"重新用速度表示，{zh}{{first}} 为零的条件是",
        first=well.first,
        factor=sp.Mul(*others),
    )
    with sheet.page.case():
        sheet.given(
            "steady_condition",
            moving.xreplace({well.q: q0}),
            -still.xreplace({well.q: q0}),
            boxed=True,
            fixes=[q0],
        )
    curvature = Applied(well.second, q0)
    with sheet.at({well.q: q0}):
        well.write_frequency("steady", q0, curvature, well.at(reduced.mass[0, 0], {well.q: q0}))

"""The sections of a system's page on its conserved momenta, its energy and its Hamiltonian."""

import sympy as sp

from cradle_sym.documents.notation import Dotted, OrderedSum, Partial, Product, Rate
from cradle_sym.models.system.algebra.determinants import TooLarge
from cradle_sym.models.system.algebra.forms import length
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.answers.hamiltonian import (
    Reduction,
    energy,
    momentum_rates,
    reduction,
)
from cradle_sym.models.system.pages.worksheet import Worksheet, listing
from cradle_sym.models.system.rolling import constraint_rows, tied_rates
from cradle_sym.symbolic.calculus import TIME
from cradle_sym.symbolic.lagrange import DISSIPATION, LAGRANGIAN

LONGEST_ENTRY = 40  # operations in a velocity that is written in the momenta
_MOST_SPELLED = 3  # coordinates, for a sum over them to be written out
_BETWEEN = {  # by whether there are contacts, and whether there are resets
    (False, False): ("", ""),
    (True, False): (" between impacts", "在两次碰撞之间"),
    (False, True): (" between events", "在两次事件之间"),
    (True, True): (" between impacts and events", "在没有碰撞和事件时"),
}


def write_momenta(sheet: Worksheet) -> None:
    page, e = sheet.page, sheet.whole
    if e.conserved:
        page.section("Cyclic coordinates", "循环坐标")
        (en, zh), maths = listing("q", [sheet.coords[i] for i in e.conserved])
        rest = "them. So they are cyclic, and their momenta are"
        rest = rest if e.conserved[1:] else "it. So it is cyclic, and its momentum is"
        page.say(
            f"The Lagrangian does not contain {en.replace(' and ', ' or ')}, and nothing else acts "
            f"on {rest} conserved:",
            f"拉格朗日量不显含 {zh}，又没有其他力作用于其上，故为循环坐标，相应的广义动量守恒：",
            **maths,
        )
    for i in e.conserved:
        page.symbol(sheet.p[i], "generalised momentum", "广义动量")
        with page.case():
            sides = sheet.p[i], Partial(LAGRANGIAN, sheet.e.v[i]), sheet.momenta[i]
            sheet.given(f"{sheet.coords[i].name}_conserved_momentum", *sides, boxed=True)
    en, zh = (" or a contact", "或接触")
    if has_resets(sheet):
        en, zh = ", a contact or an event", "、接触或事件"
    for i in (i for i in e.cyclic if e.conserved and i not in e.conserved):
        page.say(
            "The coordinate {q} is cyclic: the Lagrangian does not contain it. But a force, "
            f"friction, a constraint{en} acts on it, and can change its momentum.",
            f"拉格朗日量不显含 {{q}}，故它是循环坐标。但有外力、阻力、约束{zh}作用于该坐标，"
            "其广义动量可以改变。",
            q=sheet.coords[i],
        )


def energy_symbol(sheet: Worksheet) -> sp.Symbol:
    return sheet.letter("E", "E_0")


def has_resets(sheet: Worksheet) -> bool:
    return any(event.reset for event in sheet.definition.events)


def conserves_energy(sheet: Worksheet) -> bool:
    """Between impacts and events."""
    e = sheet.e
    smooth = not (sheet.places or _has_moving_constraint(sheet))
    return smooth and is_zero(e.supplied_power - e.dissipated_power)


def _has_moving_constraint(sheet: Worksheet) -> bool:
    return any(row.wall_rate != 0 for row in sheet.e.rows[len(sheet.definition.contacts) :])


def write_energy(sheet: Worksheet) -> None:
    page, e, value = sheet.page, sheet.e, energy(sheet)
    page.section("Energy integral", "能量积分")
    if any(constraint_rows(e)[k].wall_rate != 0 for k in sheet.definition.rolling):
        page.say(
            "A constraint keeps the system moving, and its force does work. So the energy is not "
            "conserved.",
            "有约束带动系统运动，其约束力做功，因此能量不守恒。",
        )
        return
    if sheet.lagrangian.has(e.t) or _has_moving_constraint(sheet):
        page.say(
            "The Lagrangian or a constraint contains the time, so there is no energy integral."
            if e.multipliers
            else "The Lagrangian contains the time, so there is no energy integral.",
            f"拉格朗日量{'或约束' * bool(e.multipliers)}显含时间，因此不存在能量积分。",
        )
        return
    E, conserved = page.symbol(energy_symbol(sheet), "energy", "能量"), conserves_energy(sheet)
    plain = is_zero(value - sheet.kinetic - sheet.potential)
    if conserved:
        en, zh = _BETWEEN[bool(sheet.definition.contacts), has_resets(sheet)]
        page.say(
            "The energies do not contain the time, and no other force does work, so this is "
            f"conserved{en}:",
            f"动能和势能不显含时间，又没有其他力做功，因此下面的量{zh}守恒：",
        )
    else:
        page.say("The energy is", "能量为")
    steps = [sheet.T + sheet.V] * plain
    if not e.motions and len(e.q) <= _MOST_SPELLED:
        products = (Product(v, Partial(LAGRANGIAN, v)) for v in e.v)
        steps.insert(0, OrderedSum(*products, -LAGRANGIAN))
    sheet.suppose(E, value)
    sheet.show("energy", E, *steps, value, boxed=conserved)
    if not plain:
        sheet.say(
            "This is Jacobi's integral. It differs from {total}, since the coordinates are those "
            "of a moving frame, or the potential depends on the velocities."
            if sheet.potential.has(*e.v)
            else "This is Jacobi's integral. It differs from {total}, which changes by the work "
            "of whatever keeps the frame moving.",
            "这是广义能量（雅可比积分），不等于机械能 {total}。",
            total=sheet.T + sheet.V,
        )
    change = Rate(E) if sheet.time.name == TIME.name else Rate(E, sheet.time)
    with sheet.at(tied_rates(constraint_rows(e), e.v)):
        if conserved:
            page.confirm("energy_conserved", sheet.shown(change), 0)
        else:
            _write_power(sheet, change)


def _write_power(sheet: Worksheet, change: sp.Expr) -> None:
    page, e = sheet.page, sheet.e
    power, idle = sheet.tidy(e.supplied_power - e.dissipated_power), {}
    for force, symbol, row in sheet.reactions:
        if row.wall_rate != 0:
            power += force * sheet.tidy(row.gradient.dot(e.v))
        elif row.value == 0:
            power += force * symbol
        else:  # a wall that stands still pushes only what does not move towards it
            idle[force] = 0
    page.say(
        "It is not conserved, but changes at the power of the forces without a potential:",
        "它不守恒，其变化率等于非有势力的功率：",
    )
    with page.case(idle):
        sheet.show("energy_rate", change, power, boxed=True)
    if sheet.places:
        page.say(
            "Dry friction makes heat while it slides, and none while it sticks."
            + " Impacts take energy besides." * bool(sheet.definition.contacts)
            + " An event may change it too." * has_resets(sheet),
            "干摩擦在滑动时生热，黏着时不生热。"
            + "此外碰撞也会损失能量。" * bool(sheet.definition.contacts)
            + "事件也可能改变能量。" * has_resets(sheet),
        )


def write_hamiltonian(sheet: Worksheet) -> None:
    page, e = sheet.page, sheet.e
    page.section("Hamiltonian", "哈密顿量")
    if sheet.definition.rolling:
        page.say(
            "The constraints tie the velocities, so the momenta are not independent, and the "
            "motion does not follow from a Hamiltonian in them.",
            "各速度受约束相互联系，广义动量不独立，因此运动不能由关于它们的哈密顿量给出。",
        )
        return
    if e.multipliers:
        page.say(
            "The constraints tie the coordinates, so their momenta are not independent, and there "
            "is no Hamiltonian in them.",
            "各坐标受约束相互联系，其广义动量不独立，因此不能用它们写出哈密顿量。",
        )
        return
    try:
        whole = reduction(sheet, range(len(e.q)), LONGEST_ENTRY * 2)
    except TooLarge:
        page.say(
            "The Hamiltonian and its equations would be too long to print.",
            "哈密顿量及正则方程过长，此处不予列出。",
        )
        return
    H = page.symbol(sheet.letter("H", r"\mathcal{H}"), "Hamiltonian", "哈密顿量")
    changes = momentum_rates(sheet, whole, sheet.dry_forces)
    with page.case():
        _write_transformation(sheet, H, whole)
        for q, p, change in zip(sheet.coords, sheet.p, changes, strict=True):
            page.confirm(f"{q.name}_momentum_follows", Dotted(p), sheet.shown(change))
    with page.case():
        sheet.suppose(H, whole.potential)
        _write_canonical(sheet, H, whole, changes)


def _write_transformation(sheet: Worksheet, H: sp.Symbol, whole: Reduction) -> None:
    page, e, several = sheet.page, sheet.e, len(sheet.coords) > 1
    page.say(f"The {'momenta are' if several else 'momentum is'}", "广义动量为")
    for q, v, p, value in zip(sheet.coords, e.v, sheet.p, sheet.momenta, strict=True):
        page.symbol(p, "generalised momentum", "广义动量")
        sheet.given(f"{q.name}_canonical_momentum", p, Partial(LAGRANGIAN, v), value)
    page.say(f"so the {'velocities are' if several else 'velocity is'}", "由此解出速度")
    for i, value in whole.rates.items():
        sheet.show(f"{sheet.coords[i].name}_by_momenta", e.v[i], value)
    page.say(f"With {'these' if several else 'this'}, the Hamiltonian is", "代入后得到哈密顿量")
    legendre = OrderedSum(*map(Product, sheet.p, e.v), -LAGRANGIAN)
    sheet.given("hamiltonian", H, legendre, whole.potential, boxed=True)


def _write_canonical(
    sheet: Worksheet, H: sp.Symbol, whole: Reduction, changes: list[sp.Expr]
) -> None:
    e = sheet.e
    if max(length(x)[0] for x in changes) > 4 * LONGEST_ENTRY:
        sheet.page.say(
            "Hamilton's equations would be too long to print.", "正则方程过长，此处不予列出。"
        )
        return
    sheet.page.say("Hamilton's equations are", "哈密顿正则方程为")
    for i, (q, p) in enumerate(zip(sheet.coords, sheet.p, strict=True)):
        sheet.given(f"{q.name}_hamilton", e.v[i], Partial(H, p), whole.rates[i])
        others = [sheet.force_symbol(q)] * (sheet.applied[i] != 0)
        others += [-Partial(DISSIPATION, e.v[i])] * (e.friction[i] != 0)
        others += [x for x in sp.Add.make_args(sheet.dry_forces[i]) if x != 0]
        law = OrderedSum(-Partial(H, q), *others)
        sheet.given(f"{q.name}_momentum_hamilton", Dotted(p), law, changes[i])

"""The sections of a system's page on dry friction: its law, and sticking and sliding."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from cradle_sym.documents.notation import Product
from cradle_sym.documents.steps import Text
from cradle_sym.language import Words
from cradle_sym.models.system.algebra.forms import length, opaquely, shortest
from cradle_sym.models.system.algebra.trials import Trial
from cradle_sym.models.system.answers.accelerations import Solved
from cradle_sym.models.system.equations import Row
from cradle_sym.models.system.pages.accelerations import short_solution
from cradle_sym.models.system.pages.motion import change_of
from cradle_sym.models.system.pages.worksheet import Place, Worksheet, listing
from cradle_sym.models.system.rolling import constraint_rows, tied_rates

_LONGEST_RESULT, _LONGEST_CONDITION = 50, 30  # operations
_MOST_WORKED = 4  # places, whose sticking and sliding are worked out
_PAINLEVE = Text(
    "Friction stands in the denominator of the normal force. If it is large enough to change the "
    "sign of that, there may be no finite force at all. This is Painlevé's paradox, and an impulse "
    "then ends the slip.",
    "法向力的分母中含有摩擦项。若摩擦大到使分母变号，就可能不存在有限的法向力。这就是潘勒韦悖论，"
    "此时滑动由一个冲量终止。",
)


class Group(NamedTuple):
    """Places that are worked out together, while the `closed` contacts touch and no others."""

    places: list[Place]
    closed: list[int]
    tag: str = ""  # starts the names of its equations, if there are other groups


def size_of(parts: Sequence[sp.Expr]) -> sp.Expr:
    return sp.Abs(parts[0]) if len(parts) == 1 else sp.sqrt(sum(x**2 for x in parts))


def directions(slips: Sequence[sp.Expr]) -> list[sp.Expr]:
    return [sp.sign(slips[0])] if len(slips) == 1 else [x / size_of(slips) for x in slips]


def write_friction(sheet: Worksheet) -> None:
    page = sheet.page
    if not sheet.places:
        return
    page.section("Dry friction", "干摩擦")
    _write_gaps_and_slips(sheet)
    page.say(
        "By virtual work, friction acts on a coordinate through the derivative of the slip by that "
        "coordinate's rate"
        + (", and a normal force through the gradient of its gap." if sheet.normals else "."),
        "由虚功可知，摩擦力的广义力等于它乘以滑移速度对相应广义速度的偏导数"
        + ("；法向力的广义力等于它乘以间隙的梯度。" if sheet.normals else "。"),
    )


def write_kept_friction(sheet: Worksheet) -> None:
    """In a linear system, whose equations were written without it."""
    if sheet.places:
        sheet.page.section("Dry friction in small motions", "微小运动中的干摩擦")
        sheet.page.say(
            "Coulomb's law has no linear form, so it is kept. Its forces add to the equations "
            "above as they did before, with each gap and slip to the first order.",
            "库仑定律不能线性化，因此予以保留。各力仍按前述方式加入上面的方程，"
            "其中间隙和滑移速度保留到一阶。",
        )
        _write_gaps_and_slips(sheet)
        _write_laws(sheet)


def _write_gaps_and_slips(sheet: Worksheet) -> None:
    page = sheet.page
    if sheet.normals:
        (en, zh), maths = listing("N", sheet.normals)
        page.say(
            f"While they are closed, the contacts push with the normal forces {en}. The gaps are"
            if sheet.normals[1:]
            else f"While it is closed, the contact pushes with the normal force {en}. Its gap is",
            f"间隙为零时接触闭合，产生法向力 {zh}。间隙为",
            **maths,
        )
    for k, (gap, normal) in enumerate(zip(sheet.gaps, sheet.normals, strict=False)):
        page.symbol(gap, "gap of a contact", "接触间隙")
        page.symbol(normal, "normal force", "法向力")
        sheet.given(f"contact_{k + 1}_gap", gap, sheet.e.rows[k].value)
    several = len(sheet.places) > 1 or len(sheet.normals) > 1
    for place in sheet.places:
        (en, zh), maths = listing("F", place.forces)
        where = _where(place)
        what = f"has the components {en}" if place.forces[1:] else f"{en} is counted"
        sheet.page.say(
            f"{f'At {where[0]}, the force' if several else 'The friction'} {what} along the slip,",
            f"{f'{where[1]} 处的' * several}摩擦力 {zh} 以滑移速度的正向为正。滑移速度为",
            **maths,
        )
        for n, (slip, force) in enumerate(zip(place.slips, place.forces, strict=True)):
            sheet.page.symbol(slip, "slip: the velocity of sliding", "滑移速度")
            sheet.page.symbol(force, "force of dry friction", "干摩擦力")
            sheet.given(place.named("slip", n), slip, sheet.tidy(place.dry.slips[n].rate))


def _where(place: Place) -> Words:
    return place.dry.name, f"{'接触' if place.normal else '摩擦'} {place.dry.name.split()[1]}"


def write_sticking_and_sliding(sheet: Worksheet) -> None:
    page = sheet.page
    if not sheet.places:
        return
    groups = _groups(sheet)
    modes = (_write_sticking, "Sticking", "黏着"), (_write_sliding, "Sliding", "滑动")
    for group in groups:
        where = _where(group.places[0])
        for write, en, zh in modes:
            page.section(
                *((f"{en} at {where[0]}", f"{where[1]} 处{zh}") if group.tag else (en, zh))
            )
            with page.case(sheet.opened(group.closed)):
                write(sheet, group)
    if not groups:
        page.section("Sticking and sliding", "黏着与滑动")
        _write_laws(sheet)
    page.say(
        "Sliding lasts until the slip is zero. Sticking then sets in if its condition holds, and "
        "lasts until that fails."
        + " A contact opens where its normal force would turn negative."
        * bool(sheet.normals),
        "滑动持续到滑移速度为零为止。此时若满足黏着条件便转入黏着，直到该条件不再成立。"
        + "法向力将变为负值时，接触脱开。" * bool(sheet.normals),
    )
    if sheet.places[1:]:
        page.say(
            "Each place sticks or slides by itself. In any combination, each adds its own law to "
            "the equations of motion, and they are solved together.",
            "各处可以分别黏着或滑动。对任何一种组合，都把各处自己的定律加入运动方程，再联立求解。",
        )


def _groups(sheet: Worksheet) -> list[Group]:
    """All at once if the contacts can all touch and leave a motion, and otherwise one by one."""
    e, places, count = sheet.e, sheet.places, len(sheet.normals)
    if len(places) > _MOST_WORKED or sheet.too_long:
        return []
    rows = [*e.rows[:count], *constraint_rows(e)]
    if count < 2 or (len(rows) < len(e.q) and _are_independent(rows)):
        return [Group(places, list(range(count)))]
    return [
        Group([one], [] if one.dry.contact is None else [one.dry.contact], one.named(""))
        for one in places
    ]


def _are_independent(rows: Sequence[Row]) -> bool:
    table = Trial().array(sp.Matrix([row.gradient for row in rows]))
    sizes = np.linalg.norm(table, axis=1, keepdims=True)
    usable = np.isfinite(table).all() and sizes.all()
    return bool(usable and np.linalg.matrix_rank(table / sizes, 1e-10) == len(rows))


def _write_laws(sheet: Worksheet) -> None:
    sheet.page.say(
        "Where a place sticks, its friction keeps its slip at zero, and must meet its inequality. "
        "Where it slides, its friction is given by its equation.",
        "某处黏着时，摩擦力使该处的滑移速度保持为零，且须满足相应的不等式；"
        "滑动时，摩擦力由相应的等式给出。",
    )
    for place in sheet.places:
        with sheet.page.case():
            sheet.page.given(place.named("limit"), _cone(sheet, place))
        with sheet.page.case():
            _write_sliding_law(sheet, place)


def _cone(sheet: Worksheet, place: Place) -> Any:
    return sp.Le(size_of(place.forces), sheet.shown(_static(sheet, place)), evaluate=False)


def _static(sheet: Worksheet, place: Place) -> sp.Expr:
    """The most that it holds, which is read at no slip."""
    static = place.dry.static
    if static.has(*sheet.e.v):
        static = sheet.tidy(static.xreplace(tied_rates(place.dry.slips, sheet.e.v)))
    return static * (place.normal or 1)


def _setting(sheet: Worksheet, group: Group) -> Words:
    if group.tag and group.closed:
        return "Let this contact alone be closed. ", "设只有这一接触闭合。"
    if group.closed[1:]:
        return "Let every contact be closed. ", "设各接触均闭合。"
    if group.closed:
        return "Let the contact be closed. ", "设接触闭合。"
    return ("Let every contact be open. ", "设各接触均分离。") if sheet.gaps else ("", "")


def _write_sticking(sheet: Worksheet, group: Group) -> None:
    page, name, (en, zh) = sheet.page, f"{group.tag}sticking", _setting(sheet, group)
    holding = {sheet.normals[k]: sheet.e.rows[k] for k in group.closed}
    for place in group.places:
        holding |= zip(place.forces, place.dry.slips, strict=True)
    what = "every slip" if group.places[1:] else "the slip"
    gaps = "every gap" if group.closed[1:] else "the gap"
    page.say(
        f"{en}While {gaps} and {what} stay at zero,"
        if group.closed
        else f"{en}While friction keeps {what} at zero,",
        f"{zh}{'间隙和' * bool(group.closed)}滑移速度保持为零，因此",
    )
    rows = [*constraint_rows(sheet.e), *holding.values()]
    determinate = _are_independent(rows)
    _write_held(sheet, name, holding, determinate)
    forces = sheet.dry_forces.xreplace(sheet.opened(group.closed))
    found = short_solution(sheet, forces, holding) if determinate else None
    if found is None:
        _write_unsolved_sticking(sheet, group, determinate)
        return
    known = found.known | tied_rates([_known(row, found) for row in rows], sheet.e.v)
    with sheet.at({x: value for x, value in known.items() if x.is_Symbol}):
        lead = "With this, the equations of motion give", "与运动方程联立，解得"
        values = _write_solution(sheet, name, found, holding, known, lead)
        for place in group.places:
            _write_limit(sheet, place, values, known, named=len(group.places) > 1)


def _known(row: Row, found: Solved) -> Row:
    return row._replace(rate=row.rate.xreplace(found.known))


def _write_held(sheet: Worksheet, name: str, holding: dict[Any, Row], determinate: bool) -> None:
    for n, row in enumerate(holding.values(), 1):
        left = change_of(sheet, row)
        if determinate:
            sheet.given(f"{name}_held_{n}", left, 0, fixes=[*holding])
            continue
        with sheet.page.case():
            sheet.given(f"{name}_held_{n}", left, 0, fixes=[*holding][n - 1 : n])


def _write_unsolved_sticking(sheet: Worksheet, group: Group, determinate: bool) -> None:
    if determinate:
        sheet.page.say(
            "With the equations of motion, these fix the forces, whose formulas would be too long "
            "to print. Sticking lasts as long as",
            "与运动方程联立即可确定各力，其表达式过长，此处不予列出。保持黏着的条件是",
        )
    else:
        sheet.page.say(
            "These are not independent, so they leave the forces statically indeterminate. "
            "Sticking is possible as long as some solution has",
            "这些方程不独立，各力是静不定的。只要存在满足下式的解，就可能保持黏着：",
        )
    for place in group.places:
        with sheet.page.case():
            sheet.page.given(place.named("limit"), _cone(sheet, place), boxed=True)


def _write_solution(
    sheet: Worksheet,
    name: str,
    found: Solved,
    holding: dict[Any, Row],
    known: dict[Any, Any],
    lead: Words,
) -> dict[Any, sp.Expr]:
    """Returns the value of each force that holds."""

    def short(value: sp.Expr) -> sp.Expr:
        there, value = value.xreplace(known), shortest(opaquely(sp.factor_terms, value), value)
        return shortest(sheet.tidy.quotient(there), value) if value.has(*known) else value

    accelerations = dict(zip(sheet.a, map(short, found.accelerations), strict=True))
    values = dict(zip([*sheet.e.multipliers, *holding], map(short, found.multipliers), strict=True))
    names = {a: f"{q.name}_acceleration" for a, q in zip(sheet.a, sheet.coords, strict=True)}
    results = accelerations | values
    long = [x for x, value in results.items() if length(value)[0] > _LONGEST_RESULT]
    if len(long) < len(results):
        sheet.page.say(*lead)
    if not any(accelerations.values()) and len(accelerations) > 1:
        sheet.show(f"{name}_accelerations", sp.Tuple(*sheet.a), sp.Tuple(*accelerations.values()))
        results = values
    for x, value in results.items():
        if x not in long:
            sheet.show(f"{name}_{names.get(x) or sheet.force_name(x)}", x, value, boxed=value != 0)
    if long:
        (en, zh), maths = listing("x", long)
        sheet.say(
            f"Solved for {en}, the equations would be too long to print.",
            f"{zh} 的表达式过长，此处不予列出。",
            **maths,
        )
    return values


def _write_limit(
    sheet: Worksheet, place: Place, values: dict[Any, Any], known: dict[Any, Any], named: bool
) -> None:
    page, cone, where = sheet.page, _cone(sheet, place), _where(place)
    en, zh = (f" at {where[0]}", f"{where[1]} 处") if named else ("", "")
    needed = [values[force] for force in place.forces]
    if not any(needed):
        page.say(
            f"Sticking{en} takes no friction, so it lasts.",
            f"{zh}黏着不需要摩擦力，因此将一直保持。",
        )
        return
    most = _static(sheet, place).xreplace(values).xreplace(known)
    if sum(length(x)[0] for x in (most, *needed)) > _LONGEST_CONDITION:
        page.say(f"Sticking{en} lasts as long as", f"{zh}保持黏着的条件是")
        with page.case():
            page.given(place.named("limit"), cone, boxed=True)
        return
    condition = within(sheet, needed, most)
    if isinstance(condition, sp.Rel):
        page.say(
            f"Sticking{en} lasts as long as {{cone}}, that is,",
            f"{zh}保持黏着的条件是 {{cone}}，即",
            cone=cone,
        )
        page.result(sheet.prefix + place.named("limit"), condition, solves=[cone])
        return
    verdict = ("always holds", "总是成立") if condition else ("never holds", "不可能成立")
    page.say(
        f"Sticking{en} needs {{cone}}, which {verdict[0]} here.",
        f"{zh}保持黏着的条件是 {{cone}}，这里它{verdict[1]}。",
        cone=cone,
    )


def within(sheet: Worksheet, needed: Sequence[sp.Expr], most: sp.Expr) -> Any:
    """That a vector is no larger than `most`, as shown, and divided by its positive factors."""
    tidy, needed = sheet.tidy, [x for x in needed if x != 0] or [sp.S.Zero]
    first, *others = map(tidy.factors, needed)
    alike = (x**n for x, n in first.items() if all(one.get(x) == n for one in others))
    shared = sp.Mul(*(abs(x) for x in alike if x.is_positive or x.is_negative))
    *parts, limit = (sheet.shown(tidy.ratio(x, shared)) for x in (*needed, most))
    verdict = sp.Le(size_of(parts), limit)
    return verdict if isinstance(verdict, sp.Rel) else bool(verdict)


def _write_sliding(sheet: Worksheet, group: Group) -> None:
    page, name, (en, zh) = sheet.page, f"{group.tag}sliding", _setting(sheet, group)
    page.say(
        f"{en}While the slip is not zero, friction has a known size and opposes it:"
        if not group.places[1:]
        else f"{en}While no slip is zero, each friction has a known size and opposes its slip:",
        f"{zh}滑移速度不为零时，摩擦力的大小已知，方向与之相反：",
    )
    laws = sheet.opened(group.closed)
    for place in group.places:
        _write_sliding_law(sheet, place)
    holding = {sheet.normals[k]: sheet.e.rows[k] for k in group.closed}
    if not _are_independent([*constraint_rows(sheet.e), *holding.values()]):
        return
    for row in holding.values():
        sheet.suppose(change_of(sheet, row), 0, fixes=[*holding])
    # Stand-ins keep the algebra out of the signs and roots.
    ways = {x: sp.Dummy(real=True) for one in group.places for x in directions(one.slips)}
    for place in group.places:
        size = _sliding_size(sheet, place)
        laws |= zip(place.forces, (-size * ways[x] for x in directions(place.slips)), strict=True)
    found = short_solution(sheet, sheet.dry_forces.xreplace(laws), holding)
    if found is None:
        page.say(
            "Solved with this, the equations of motion would be too long to print.",
            "代入运动方程后，解的表达式过长，此处不予列出。",
        )
        return
    back = {dummy: x for x, dummy in ways.items()}
    jams = any(sp.denom(x).has(*back) for x in found.multipliers[len(sheet.multipliers) :])
    accelerations, forces = ([x.xreplace(back) for x in part] for part in found[:2])
    found = Solved(accelerations, forces, found.known)
    with sheet.at({x: value for x, value in found.known.items() if x.is_Symbol}):
        lead = (
            f"With this{', and with no gap opening' * bool(holding)}, the equations of motion give",
            f"代入运动方程{'，并令间隙保持为零' * bool(holding)}，解得",
        )
        _write_solution(sheet, name, found, holding, {}, lead)
    if jams and _PAINLEVE not in page.steps:
        page.steps.append(_PAINLEVE)


def _sliding_size(sheet: Worksheet, place: Place) -> sp.Expr:
    """With the slip by its letter, where that is how it was written."""
    pairs = [(row.rate, x) for row, x in zip(place.dry.slips, place.slips, strict=True)]
    names = {sign * rate: sign * x for rate, x in pairs if rate.is_Add for sign in (1, -1)}
    return place.dry.sliding.xreplace(names) * (place.normal or 1)


def _write_sliding_law(sheet: Worksheet, place: Place) -> None:
    size = _sliding_size(sheet, place)
    for n, (force, way) in enumerate(zip(place.forces, directions(place.slips), strict=True)):
        sheet.given(place.named("sliding_law", n), force, -Product(size, way), boxed=True)

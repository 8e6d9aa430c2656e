"""The sections of a system's page that solve its motion while it sticks, and while it slides."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from cradle_sym.documents.steps import Text
from cradle_sym.language import Words
from cradle_sym.models.system.algebra.forms import length, opaquely, shortest
from cradle_sym.models.system.algebra.trials import Trial
from cradle_sym.models.system.answers.accelerations import Solved
from cradle_sym.models.system.equations import Row
from cradle_sym.models.system.pages.accelerations import short_solution
from cradle_sym.models.system.pages.friction import (
    cone_of,
    directions,
    place_name,
    sliding_size,
    static_limit,
    within,
    write_laws,
    write_sliding_law,
)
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


def write_sticking_and_sliding(sheet: Worksheet) -> None:
    page = sheet.page
    if not sheet.places:
        return
    groups = _groups(sheet)
    modes = (_write_sticking, "Sticking", "黏着"), (_write_sliding, "Sliding", "滑动")
    for group in groups:
        where = place_name(group.places[0])
        for write, en, zh in modes:
            page.section(
                *((f"{en} at {where[0]}", f"{where[1]} 处{zh}") if group.tag else (en, zh))
            )
            with page.case(sheet.opened(group.closed)):
                write(sheet, group)
    if not groups:
        page.section("Sticking and sliding", "黏着与滑动")
        write_laws(sheet)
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
            sheet.page.given(place.named("limit"), cone_of(sheet, place), boxed=True)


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
    page, cone, where = sheet.page, cone_of(sheet, place), place_name(place)
    en, zh = (f" at {where[0]}", f"{where[1]} 处") if named else ("", "")
    needed = [values[force] for force in place.forces]
    if not any(needed):
        page.say(
            f"Sticking{en} takes no friction, so it lasts.",
            f"{zh}黏着不需要摩擦力，因此将一直保持。",
        )
        return
    most = static_limit(sheet, place).xreplace(values).xreplace(known)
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
        write_sliding_law(sheet, place)
    holding = {sheet.normals[k]: sheet.e.rows[k] for k in group.closed}
    if not _are_independent([*constraint_rows(sheet.e), *holding.values()]):
        return
    for row in holding.values():
        sheet.suppose(change_of(sheet, row), 0, fixes=[*holding])
    # Stand-ins keep the algebra out of the signs and roots.
    ways = {x: sp.Dummy(real=True) for one in group.places for x in directions(one.slips)}
    for place in group.places:
        size = sliding_size(sheet, place)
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

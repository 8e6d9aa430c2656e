"""The sections of a system's page on dry friction: its gaps, its slips and its law."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from cradle_sym.documents.notation import Product
from cradle_sym.language import Words
from cradle_sym.models.system.pages.worksheet import Place, Worksheet, listing
from cradle_sym.models.system.rolling import tied_rates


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
        write_laws(sheet)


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
        where = place_name(place)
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


def place_name(place: Place) -> Words:
    return place.dry.name, f"{'接触' if place.normal else '摩擦'} {place.dry.name.split()[1]}"


def write_laws(sheet: Worksheet) -> None:
    sheet.page.say(
        "Where a place sticks, its friction keeps its slip at zero, and must meet its inequality. "
        "Where it slides, its friction is given by its equation.",
        "某处黏着时，摩擦力使该处的滑移速度保持为零，且须满足相应的不等式；"
        "滑动时，摩擦力由相应的等式给出。",
    )
    for place in sheet.places:
        with sheet.page.case():
            sheet.page.given(place.named("limit"), cone_of(sheet, place))
        with sheet.page.case():
            write_sliding_law(sheet, place)


def cone_of(sheet: Worksheet, place: Place) -> Any:
    return sp.Le(size_of(place.forces), sheet.shown(static_limit(sheet, place)), evaluate=False)


def static_limit(sheet: Worksheet, place: Place) -> sp.Expr:
    """The most that it holds, which is read at no slip."""
    static = place.dry.static
    if static.has(*sheet.e.v):
        static = sheet.tidy(static.xreplace(tied_rates(place.dry.slips, sheet.e.v)))
    return static * (place.normal or 1)


def within(sheet: Worksheet, needed: Sequence[sp.Expr], most: sp.Expr) -> Any:
    """That a vector is no larger than `most`, as shown, and divided by its positive factors."""
    tidy, needed = sheet.tidy, [x for x in needed if x != 0] or [sp.S.Zero]
    first, *others = map(tidy.factors, needed)
    alike = (x**n for x, n in first.items() if all(one.get(x) == n for one in others))
    shared = sp.Mul(*(abs(x) for x in alike if x.is_positive or x.is_negative))
    *parts, limit = (sheet.shown(tidy.ratio(x, shared)) for x in (*needed, most))
    verdict = sp.Le(size_of(parts), limit)
    return verdict if isinstance(verdict, sp.Rel) else bool(verdict)


def sliding_size(sheet: Worksheet, place: Place) -> sp.Expr:
    """With the slip by its letter, where that is how it was written."""
    pairs = [(row.rate, x) for row, x in zip(place.dry.slips, place.slips, strict=True)]
    names = {sign * rate: sign * x for rate, x in pairs if rate.is_Add for sign in (1, -1)}
    return place.dry.sliding.xreplace(names) * (place.normal or 1)


def write_sliding_law(sheet: Worksheet, place: Place) -> None:
    size = sliding_size(sheet, place)
    for n, (force, way) in enumerate(zip(place.forces, directions(place.slips), strict=True)):
        sheet.given(place.named("sliding_law", n), force, -Product(size, way), boxed=True)

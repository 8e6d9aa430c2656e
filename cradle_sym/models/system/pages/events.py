"""The section of a system's page on its events, and on what their resets do."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import At
from cradle_sym.language import Words
from cradle_sym.models.system.algebra.forms import length, shortest
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.equations import EventRow
from cradle_sym.models.system.pages.wells import in_words
from cradle_sym.models.system.pages.worksheet import Worksheet

_LONGEST_CHANGE = 60  # operations in a change of the energy
_CROSSINGS = {
    1: ("rises through", "由下向上穿过"),
    -1: ("falls through", "由上向下穿过"),
    0: ("passes", "穿过"),
}


def write_events(sheet: Worksheet) -> None:
    events = sheet.definition.events
    if events:
        sheet.page.section("Events" if events[1:] else "Event", "事件")
    for n, (event, row) in enumerate(zip(events, sheet.e.event_rows, strict=True), 1):
        name = (f"Event {n}", f"事件 {n} ") if events[1:] else ("The event", "事件")
        _write_trigger(sheet, name, row, event.direction)
        if event.reset:
            with sheet.page.case():
                _write_reset(sheet, f"event_{n}", row)
        if event.stop:
            sheet.page.say("The motion ends there.", "运动到此结束。")
        elif not event.reset:
            sheet.page.say(
                "It is only recorded, and leaves the motion as it is.",
                "它只被记录下来，不影响运动。",
            )


def _write_trigger(sheet: Worksheet, name: Words, row: EventRow, direction: int) -> None:
    e = sheet.e
    constant, moving = row.when.as_independent(e.t, *e.q, *e.v, as_Add=True)
    if moving.could_extract_minus_sign():
        constant, moving, direction = -constant, -moving, -direction
    en, zh = _CROSSINGS[direction]
    tests, maths = in_words(row.only_if)
    provided = (f", provided that {tests[0]}", f"且 {tests[1]} ")
    provided = ("", "") if row.only_if is sp.true else provided
    sheet.say(
        f"{name[0]} happens when {{x}} {en} {{level}}{provided[0]}.",
        f"{name[1]}发生于 {{x}} {zh} {{level}} {provided[1]}之时。",
        x=moving,
        level=-constant,
        **maths,
    )


def _write_reset(sheet: Worksheet, name: str, row: EventRow) -> None:
    page, e = sheet.page, sheet.e
    reset = {x: new for x, new in zip((*e.q, *e.v), row.after, strict=True) if new != x}
    page.say("Just after it, in terms of the state before,", "用事件前的状态表示，事件后瞬间有")
    for x, value in reset.items():
        sheet.given(f"{name}_{x.name}_after", sheet.just_after(x), value, boxed=True)
    if sheet.too_long:
        return
    place, energies = _crossing(sheet, row), (sheet.kinetic, sheet.potential.xreplace(e.at_rest))
    parts = [(x.xreplace(reset) - x).xreplace(place) for x in energies]
    if is_zero(change := sp.Add(*parts)):
        page.say("This leaves the energy as it is.", "这不改变能量。")
    elif length(change)[0] <= 4 * _LONGEST_CHANGE:
        change = sp.Add(
            *(shortest(sheet.tidy(x), sheet.tidy.ratio(sp.expand_trig(x))) for x in parts)
        )
        if length(change)[0] <= _LONGEST_CHANGE:
            _write_energy_change(
                sheet, name, {x: sheet.just_after(x) for x in reset}, place, change
            )


def _crossing(sheet: Worksheet, row: EventRow) -> dict[sp.Expr, sp.Expr]:
    """The value that the event gives to a coordinate or a rate, if it is linear in one."""
    for x in (*sheet.e.q, *sheet.e.v):
        if (slope := row.when.diff(x)).is_number and slope != 0:
            return {x: -row.when.xreplace({x: sp.S.Zero}) / slope}
    return {}


def _write_energy_change(
    sheet: Worksheet, name: str, after: dict[Any, Any], place: dict[Any, Any], change: sp.Expr
) -> None:
    gain = sheet.page.symbol(
        sp.Symbol(r"\Delta E_{\mathrm{r}}"), "energy that a reset adds", "重置带来的能量变化"
    )
    total = sheet.T + At(sheet.V, {sheet.shown(v): 0 for v in sheet.e.v})
    sheet.suppose(gain, At(total, {sheet.shown(x): new for x, new in after.items()}) - total)
    sheet.page.say("This changes the energy by", "能量因此改变")
    with sheet.at(place):
        sheet.show(f"{name}_energy_change", gain, change, boxed=True)

"""The page's sliders and fields, from the keys of a scenario; and what is typed in them."""

import math
import tomllib
from contextlib import suppress
from typing import Any

from cradle_sym.checks import is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.lab.drafts import Draft
from cradle_sym.lab.exhibit import exhibit_of
from cradle_sym.scenario.settings import Address
from cradle_sym.scenario.template import written
from cradle_sym.schema import Parameter
from cradle_sym.text.encoding import plain
from cradle_sym.text.units import QUANTITY, is_quantity, quantity, unit_of
from cradle_sym.text.values import SINGLE

HALF_TURNS = {"deg": 180.0, "rad": 3.14}
NARROW = 10  # bounds that are no farther apart are the ends of the slider
HEADROOM = 2.5  # else it reaches so many times the present value
SMALLEST = 1e-7  # of a value with a slider. A smaller one is changed by powers of ten.
SIGNS = {"^2": "²", "^3": "³", "deg": "°"}


def controls(draft: Draft) -> list[dict[str, Any]]:
    """A group for each table that has keys to set. That of the kind itself has no name."""
    exhibit, values, groups = exhibit_of(draft.scenario), draft.scenario.model.parameters, []
    for table, keys in draft.tables.items():
        present = table not in draft.optional or any(table == at[0] for at in draft.settings)
        found = [
            _control(draft, (table, name), exhibit.described(key))
            for name, key in keys.items()
            if present and key.shape != "raw"
            if (table, name) in draft.settings or key.applies is None or key.applies(values)
        ]
        if table in draft.optional:
            key = draft.scenario.model.schema.get(table, Parameter((table, table)))
            groups.append({"table": table, "title": key.meaning, "on": present, "controls": found})
        elif found:
            own = table == draft.scenario.model.kind
            groups.append({"table": "" if own else table, "controls": found})
    return groups


def changed(draft: Draft, name: str, typed: str | bool) -> str:
    """The text, with what was typed in one field. A bare number is in the unit shown beside it."""
    table, _, key = name.partition(".")
    if table in draft.optional and not key:
        return draft.with_value((table, key), {} if typed is True else None)
    parameter = draft.tables.get(table, {}).get(key)
    if parameter is None or parameter.shape == "raw":
        raise InputError(f"the scenario has no field {shown(name)}.")
    value: Any = typed
    if isinstance(typed, str):
        setting = draft.settings.get((table, key))
        value = _value(parameter, plain(typed).strip(), _bare(setting and setting.value)[1])
    return draft.with_value((table, key), value)


def _control(draft: Draft, address: Address, key: Parameter) -> dict[str, Any]:
    setting = draft.settings.get(address)
    value, unit = _bare(setting.value if setting else draft.usual(address))
    if isinstance(value, float) and not setting:
        value = float(f"{value:.8g}")  # only shown: a default such as 1/240 stays as it is
    control = {"id": ".".join(address), "label": key.meaning, "note": key.note}
    if key.shape in ("word", "flag"):
        value = draft.scenario.model.parameters.get(key.name, value)  # as it was understood
        options = list(key.options.items()) if key.shape == "word" else None
        return control | {"kind": key.shape, "value": value, "options": options}
    single = value[0] if key.shape == "list" and is_list(value) and len(value) == 1 else value
    sign = unit or key.unit
    for spelled, short in SIGNS.items():
        sign = sign.replace(spelled, short)
    return control | {
        "kind": "number",
        "value": _text(value),
        "unit": sign,
        "example": _text(key.example),
        "range": _range(key, single, unit, address[0] == "start") if _is_number(single) else None,
    }


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _bare(value: Any) -> tuple[Any, str]:
    """A value and the unit that it is written in, apart, if all its numbers share one."""
    items = list(value) if is_list(value) else [value]
    units = {unit_of(x) if isinstance(x, str) and is_quantity(x) else None for x in items if x != 0}
    if len(units) != 1 or (unit := units.pop()) is None:
        return value, ""
    matches = [QUANTITY.fullmatch(str(x).strip()) for x in items]
    numbers = [float(match[1] + match[2]) for match in matches if match]
    return (numbers if is_list(value) else numbers[0]), unit


def _text(value: Any) -> str:
    if is_list(value):
        return ", ".join(written(x) if is_list(x) else _text(x) for x in value)
    return "" if value is None else value if isinstance(value, str) else written(value)


def _value(key: Parameter, text: str, unit: str) -> Any:
    """What is no number or list of them is entered as text, for the reader to convert or refuse."""
    if not text or key.shape == "word":
        return text or None
    for spelling in (text,) if key.shape in SINGLE else (text, f"[{text}]"):
        with suppress(ValueError, RecursionError):
            value = _with_unit(tomllib.loads(f"x = {spelling}")["x"], unit)
            return [value] if key.shape == "list" and not is_list(value) else value
    with suppress(ValueError):  # TOML has no .5
        return _with_unit(float(text), unit)
    return text


def _with_unit(value: Any, unit: str) -> Any:
    if isinstance(value, list):
        return [_with_unit(item, unit) for item in value]
    if not (_is_number(value) and abs(value) < 1e308):
        raise ValueError
    return f"{written(value)} {unit}" if unit else value


def _range(key: Parameter, value: float, unit: str, signed: bool) -> dict[str, float] | None:
    """In the unit of the field, which is `unit` if the text has one."""
    scale = quantity(key.name, f"1 {unit}", None if key.any_unit else key.unit) if unit else 1.0
    floors = [x for x in (key.above, key.at_least) if x is not None]
    least = max(floors, default=-math.inf) / scale
    most = (math.inf if key.at_most is None else key.at_most) / scale
    if key.shape == "count":
        return {"min": max(least, 1), "max": min(most, max(2 * value, 12)), "step": 1}
    if 0 < abs(value) < SMALLEST or abs(value) > 1e300:
        return None
    reach = _round_up(HEADROOM * abs(value) or key.size / scale)
    if abs(value) <= (half_turn := HALF_TURNS.get(unit or key.unit, -1)):
        reach, signed = half_turn, True
    low, high = least, most
    if (most - least) * scale > NARROW:
        low = max(least, -reach if signed or value <= 0 or -math.inf < least < 0 else 0)
        high = min(most, reach)
    step = 10.0 ** math.floor(math.log10((high - low) / 100) + 1e-9)
    # Zero itself is seldom a sound value for what is now above it and has no stated bound.
    open_end = low * scale == key.above or (low == 0 and not floors)
    first = math.ceil(low / step - 1e-9) if low <= 0 else max(1, math.ceil(low / step - 1e-9))
    return {"min": float(f"{(first + open_end) * step:.12g}"), "max": high, "step": step}


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(x * power for x in (1, 2, 3, 5, 10, 20) if x * power >= value)

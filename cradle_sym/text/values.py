"""From a value as written, in a file or a flag, to numbers in the key's own unit."""

import re
from typing import Any

from cradle_sym.checks import is_list, number, shown
from cradle_sym.errors import InputError
from cradle_sym.scenario.keys import Key
from cradle_sym.text.encoding import plain
from cradle_sym.text.units import quantity, unit_of

COMMA_IN_NUMBER = re.compile(r"\d,\d")
DECIMAL_COMMA = re.compile(r"\d,0\d")  # no item of a list starts like the 001 of 0,001


def converted(key: Key, value: Any, *, commas_part_items: bool = True) -> Any:
    """A word, a number or a tuple of numbers.

    In a flag, 1,5 is a list. In a file a list has brackets, so there it is a decimal comma.
    """
    if key.form == "word":
        return plain(value).strip("\"' ") if isinstance(value, str) else value
    if isinstance(value, str):
        value = _items(key, plain(value).strip().strip("\"'"), commas_part_items)
    if not is_list(value):
        single = _number(key.name, value, key.unit)
        return (single,) if key.form == "list" else single
    if key.form == "number":
        raise InputError(f"{key.name} is the list {shown(value)}, but must be a single number.")
    return tuple(
        _number(f"{key.name} (value {i})", item, key.unit) for i, item in enumerate(value, 1)
    )


def _number(name: str, value: Any, unit: str) -> float:
    if not isinstance(value, str):
        return number(name, value)
    if COMMA_IN_NUMBER.search(value):
        raise _comma_error(name, value)
    return quantity(name, plain(value), unit)


def _items(key: Key, text: str, commas_part_items: bool) -> str | list[str]:
    """The items of a list that is written as one text; or the text, if it is no list."""
    bracketed = text[:1] + text[-1:] in ("[]", "()")
    is_a_list = key.form != "number" and (bracketed or commas_part_items)
    if (DECIMAL_COMMA if is_a_list else COMMA_IN_NUMBER).search(text):
        raise _comma_error(key.name, text, may_be_list=key.form != "number")
    inside = (text[1:-1] if bracketed else text).strip().removesuffix(",")
    if not inside and (bracketed or key.form == "list"):
        return []
    items = [item.strip().strip("\"'") for item in inside.split(",")]
    if len(items) == 1 and not bracketed:
        return items[0]
    others = items[:-1]
    lone_unit = unit_of(items[-1]) not in ("", key.unit) and not any(map(unit_of, others))
    if lone_unit and re.search("[1-9]", "".join(others)):  # does 30,25 cm begin with 30 m?
        raise InputError(
            f"{key.name} is {shown(text)}, where only the last value has a unit. "
            "Give each value its unit."
        )
    return items


def _comma_error(name: str, text: str, may_be_list: bool = False) -> InputError:
    lists = ", and a list as [1, 2]" if may_be_list else ""
    return InputError(
        f"{name} is {shown(text)}, with a comma inside a number. "
        f"Write decimals with a point (0.25), thousands with no separator{lists}."
    )

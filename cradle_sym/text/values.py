"""From a value as written, in a file or a flag, to numbers in the parameter's own unit."""

import re
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

from cradle_sym.checks import is_list, number, shown
from cradle_sym.errors import InputError
from cradle_sym.schema import Parameter
from cradle_sym.text.encoding import plain
from cradle_sym.text.units import quantity, unit_of

COMMA_IN_NUMBER = re.compile(r"\d,\d")
DECIMAL_COMMA = re.compile(r"\d,0\d")  # no item of a list starts like the 001 of 0,001
SINGLE = ("number", "count")
TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def converted(key: Parameter, value: Any, *, commas_part_items: bool = True) -> Any:
    """A word, a number or a tuple of numbers.

    In a flag, 1,5 is a list. In a file a list has brackets, so there it is a decimal comma.
    """
    if key.shape == "raw":
        return value
    if key.shape in ("word", "flag"):
        word = plain(value).strip("\"' ") if isinstance(value, str) else value
        return TRUTHS.get(str(word).lower(), word) if key.shape == "flag" else word
    if isinstance(value, str):
        _refuse_deep(key, value)
        value = _items(key, plain(value).strip().strip("\"'"), commas_part_items)
    if not is_list(value):
        single = _number(key.name, value, key)
        return (single,) if key.shape == "list" else single
    if key.shape in SINGLE:
        raise InputError(f"{key.name} is the list {shown(value)}, but must be a single number.")
    key.refuse_too_many(len(value))
    if key.shape == "array" and any(map(_is_row, value)):
        rows = (replace(key, name=f"{key.name} (row {i + 1})", shape="list") for i in count())
        return tuple(map(converted, rows, value))
    return tuple(_number(f"{key.name} (value {i})", item, key) for i, item in enumerate(value, 1))


def split_items(text: str) -> list[str]:
    """The parts between those commas that are outside brackets."""
    cuts, depth = [-1], 0
    for sign in re.finditer(r"[][(),]", text):
        depth += (sign[0] in "[(") - (sign[0] in "])")
        cuts += [sign.start()] * (sign[0] == "," and depth <= 0)
    return [text[start + 1 : end].strip() for start, end in pairwise([*cuts, len(text)])]


def _refuse_deep(key: Parameter, text: str) -> None:
    if re.search(r"(?:[\[(]\s*+){4}", text):
        raise InputError(f"{key.name} is {shown(text)}, with lists too deep. Use one pair of [].")


def _is_row(item: Any) -> bool:
    return is_list(item) or (isinstance(item, str) and item.startswith(("[", "(")))


def _number(name: str, value: Any, key: Parameter) -> float:
    if not isinstance(value, str):
        return number(name, value)
    if COMMA_IN_NUMBER.search(value):
        raise _comma_error(name, value)
    return quantity(name, plain(value), None if key.any_unit else key.unit)


def _items(key: Parameter, text: str, commas_part_items: bool) -> str | list[str]:
    """The items of a list that is written as one text; or the text, if it is no list."""
    bracketed = text[:1] + text[-1:] in ("[]", "()") and len(split_items(text)) == 1
    is_a_list = key.shape not in SINGLE and (bracketed or commas_part_items)
    if (DECIMAL_COMMA if is_a_list else COMMA_IN_NUMBER).search(text):
        raise _comma_error(key.name, text, may_be_list=key.shape not in SINGLE)
    inside = (text[1:-1] if bracketed else text).strip().removesuffix(",")
    if not inside and (bracketed or key.shape == "list"):
        return []
    parts = split_items(inside) if key.shape == "array" else inside.split(",")
    items = [item.strip().strip("\"'") for item in parts]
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

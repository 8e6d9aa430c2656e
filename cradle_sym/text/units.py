"""Numbers written with units. Pint is imported only for a unit that is not a common one."""

import math
import re
from functools import cache
from typing import Any

from cradle_sym.checks import number, shown
from cradle_sym.errors import InputError
from cradle_sym.text.common_units import Root, common_root

QUANTITY = re.compile(r"([+-]?)\s*((?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(.*)", re.ASCII)
# Names with small powers, and no other arithmetic: Pint would evaluate whatever it is given.
_FACTOR = r"(?:[^\W\d]+0?|[°%])(?:\s*(?:\^|\*\*)\s*-?\d)?"
UNIT = re.compile(rf"(?:1\s*/\s*)?{_FACTOR}(?:(?:\s*[*/]\s*|\s+){_FACTOR}){{0,3}}")
LONGEST_UNIT = 100  # Pint takes minutes over a name of a million letters
SPELLINGS = {
    "°": "deg", "度": "deg", "弧度": "rad",
    "米": "m", "分米": "dm", "厘米": "cm", "毫米": "mm", "微米": "um",
    "克": "g", "千克": "kg", "公斤": "kg",
    "秒": "s", "毫秒": "ms", "分钟": "min",
    "牛": "N", "帕": "Pa",
}  # fmt: skip
CAPITALS = {"n": "N", "kn": "kN", "pa": "Pa", "kpa": "kPa", "gpa": "GPa"}
SI = {"gram": "kg", "meter": "m", "second": "s", "radian": "rad", "ampere": "A"}
NAME = re.compile(r"[^\W\d]+|°")


def quantity(name: str, text: str, unit: str | None) -> float:
    """The number in `text`, such as "30 cm", expressed in `unit`; with None, in SI and radians."""
    match = QUANTITY.fullmatch(text.strip())
    if match and not match[3]:
        return number(name, float(match[1] + match[2]))
    written = _tidy(match[3]) if match else ""
    if not match or len(written) > LONGEST_UNIT or not UNIT.fullmatch(written):
        example = f'0.5, 2e-3 or "0.5 {unit}"' if unit else "1, 0.5 or 2e-3"
        raise InputError(f"{name} is {shown(text)}, but must be a number such as {example}.")
    factor = _factor(written, unit)
    if factor is None:
        wanted = f"be in {unit} or a unit of the same kind" if unit else "have no unit"
        wanted = "be a mechanical or electrical one, such as cm or g" if unit is None else wanted
        problem = "is of the wrong kind" if _root(written) else "is not known"
        raise InputError(f"{name} is {shown(text)}, whose unit {problem}. It must {wanted}.")
    return number(name, _scaled(match[1] + match[2], factor))


def unit_of(text: str) -> str:
    """The unit that follows the number in `text`, or nothing."""
    match = QUANTITY.fullmatch(text.strip())
    return _tidy(match[3]) if match else ""


def _tidy(unit: str) -> str:
    unit = NAME.sub(lambda name: SPELLINGS.get(name[0], name[0]), unit)
    unit = re.sub(r"(?<=[A-Za-z])(-?[1-9])\b", r"^\1", unit)  # m/s2 and s-1
    return f"1{unit}" if unit.startswith("/") else unit


def _factor(written: str, unit: str | None) -> float | None:
    if written == unit:
        return 1.0
    lower = NAME.sub(lambda name: CAPITALS.get(name[0].lower(), name[0].lower()), written)
    for spelling in (written, lower):
        wanted = _root(_in_si(spelling) if unit is None else unit)
        # Root units, unlike dimensions, tell an angle from a ratio and Hz from rad/s.
        if (root := _root(spelling)) and wanted and root[1] == wanted[1]:
            return float(root[0] / wanted[0])
    return None


def _in_si(unit: str) -> str:
    """The SI unit of the same kind. Others are left out, so that "2 M" is not taken for molar."""
    root = _root(unit)
    powers = root[1] if root else {}
    if not powers.keys() <= SI.keys() or any(power % 1 for power in powers.values()):
        return ""
    return " * ".join(f"{SI[name]} ** {power:g}" for name, power in powers.items())


def _scaled(digits: str, factor: float) -> float:
    """The product, rounded once, so that "35 cm" is the very same number as 0.35."""
    from fractions import Fraction

    value, short = float(digits), f"{factor:.10g}"
    if 1e-200 < abs(value) < 1e200 and math.isclose(float(short), factor, rel_tol=1e-15):
        return float(Fraction(repr(value)) * Fraction(short)) if factor < 1e100 else math.inf
    return value * factor


@cache
def _root(unit: str) -> Root | None:
    """A unit as a factor and root units, or None if it is not known."""
    return common_root(unit) or pints_root(unit)


def pints_root(unit: str) -> Root | None:
    try:
        factor, root = _registry().get_root_units(unit)
        linear = _registry().Quantity(0.0, unit).to_root_units().magnitude == 0  # not dB
    except Exception:  # Pint's parser raises errors of many unrelated kinds
        return None
    return (factor, dict(_registry().Quantity(1.0, root).unit_items())) if linear else None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def is_quantity(text: str) -> bool:
    """Whether it has the form of a number, alone or with a unit."""
    match = QUANTITY.fullmatch(text.strip())
    return bool(match and (not match[3] or UNIT.fullmatch(_tidy(match[3]))))

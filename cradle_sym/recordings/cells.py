"""Cells of text as numbers."""

import math
import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.recordings.units import common_unit

LOST = re.compile(
    r"|[-?*./_]+|[+-]?(nan|inf|infinity|∞)|n[./]?a\.?|null|none|nat|missing|lost|#[\w/]+[!?]?"
    r"|\ufffd|无|缺失|丢失",
    re.IGNORECASE,
)
NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*\.?|[.,]\d+)"
    r"(?:(?:[eEdD]| ?[x×*] ?10\^)(?P<power>[+-]?\d{1,3}))? ?(?P<unit>[^\d\s].{0,11})?"
)
BOOKKEEPERS_MINUS = re.compile(r"^(?:\(([\d., ]+)\)|([\d., ]*\d)-)$", re.MULTILINE)  # (5) and 5-
CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d)(?:[.,](\d+)|:(\d{3}))? ?([ap]m)?", re.I)
DATE = re.compile(r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}),?[T ]+")
ZONE = re.compile(r" ?(?:Z|UTC.*|[+-]\d\d:?\d\d)$")
# A mark that cannot be one that groups thousands. Each pattern searches a whole column.
DECIMAL = {
    mark: re.compile(
        rf"^(?![+-]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{other}]\d+)? ?[^\d\n.,eE]*$)"
        rf"[+-]?[\d{other} ']*[{mark}]\d+(?![\d.,:/-])",
        re.MULTILINE,
    )
    for mark, other in (".,", ",.")
}
HUNDREDS = re.compile(r"^[+-]?[1-9]\d\d$", re.MULTILINE)
DAY = 86_400.0


class Parsed(NamedTuple):
    values: NDArray[np.float64]  # NaN where a cell is lost or unreadable
    unreadable: dict[int, str]
    unit: str = ""  # what the cells themselves carry, as in "12.5°"
    clock: bool = False


def is_lost(cell: str) -> bool:
    return LOST.fullmatch(cell) is not None


def signed(text: str) -> str:
    """Cells, one a line, with every minus in front."""
    unusual = "(" in text or "-\n" in text or text.endswith("-")
    return BOOKKEEPERS_MINUS.sub(r"-\1\2", text) if unusual else text


def is_number(cell: str) -> bool:
    if match := NUMBER.fullmatch(signed(cell)):
        readable = not match["unit"] or common_unit(match["unit"]) is not None
        if readable and not all(math.isnan(_value(match, mark)) for mark in ".,"):
            return True
    return _clock(cell) is not None


def decimal_marks(column: str) -> set[str]:
    """The marks that a column, with one cell a line, proves to be decimal."""
    column = signed(column)
    marks = {mark for mark in ".," if mark in column and DECIMAL[mark].search(column)}
    present = [mark for mark in ".," if mark in column]
    if not marks and len(present) == 1 and HUNDREDS.search(column):
        return set(".,") - set(present)  # 967 beside 1,000
    return marks


def parse(cells: Sequence[str], marks: set[str]) -> Parsed:
    """A column's numbers. If `marks` holds both marks, either is decimal."""
    mark = "," if marks == {","} else "."
    text = signed("\n".join(cells))
    if len(marks) == 2 or (mark == "," and "." not in text):
        text, mark = text.replace(",", "."), "."
    values = np.full(len(cells), np.nan)
    unreadable, units, periods = {}, {}, set()
    for row, cell in enumerate(text.split("\n")[: len(cells)]):
        try:
            if mark == "." and "_" not in cell:
                values[row] = float(cell)
                continue
        except ValueError:
            pass
        if (match := NUMBER.fullmatch(cell)) and (not match["unit"] or common_unit(match["unit"])):
            values[row] = _value(match, mark)
            if match["unit"]:
                units[row] = match["unit"]
        elif clock := _clock(cell):
            values[row] = clock[0]
            periods.add(clock[1])
        if math.isnan(values[row]) and not is_lost(cell):
            unreadable[row] = cells[row]
    values[~(np.abs(values) < 1e100)] = np.nan
    if periods:
        known = np.isfinite(values)
        values[known] = np.unwrap(values[known], period=max(periods))
    return Parsed(values, unreadable, _in_one_unit(values, units), bool(periods))


def _in_one_unit(values: NDArray[np.float64], units: dict[int, str]) -> str:
    """Converts cells that carry units to the unit of the first, and returns that."""
    first = next(iter(units.values()), "")
    if len(set(units.values())) > 1 and (wanted := common_unit(first)):
        for row, written in units.items():
            unit = common_unit(written)
            values[row] *= unit.factor / wanted.factor if unit and unit[0] == wanted[0] else np.nan
    return first


def _value(match: re.Match[str], mark: str) -> float:
    whole, _, fraction = match["digits"].partition(mark)
    if not whole.isdigit() and not re.fullmatch(r"|[1-9]\d{0,2}(?:[.,' ]\d{3})+", whole):
        return math.nan
    try:
        return float(
            f"{match['sign']}{re.sub('[^0-9]', '', whole)}.{fraction}e{match['power'] or 0}"
        )
    except ValueError:
        return math.nan


def _clock(cell: str) -> tuple[float, float] | None:
    """A time of day or a stopwatch's reading in seconds, and the time after which it repeats."""
    if ":" not in cell:
        return None
    date = DATE.match(cell)
    if not (match := CLOCK.fullmatch(ZONE.sub("", cell[date.end() :]) if date else cell)):
        return None
    hours, minutes, seconds, fraction, thousandths, half = match.groups()
    if date and hours is None:  # a date is followed by h:mm, never by m:ss
        hours, minutes, seconds = minutes, seconds, "0"
    hour = int(hours or 0) % 12 + 12 * (half.lower() == "pm") if half else int(hours or 0)
    value = hour * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or thousandths or 0}")
    return value, 3600.0 if hours is None else DAY


def as_cell(value: object) -> str:
    """A value from a workbook or from Python, as a file would hold it."""
    if isinstance(value, float | np.floating):
        return f"{value:.17e}"  # so that no point can be taken to group thousands
    if isinstance(value, datetime):
        return value.isoformat(timespec="microseconds")
    if hasattr(value, "total_seconds"):
        return f"{value.total_seconds():.17e} s"
    return "" if value is None else " ".join(str(value).split())

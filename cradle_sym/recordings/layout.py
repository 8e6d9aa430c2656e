"""Where the numbers begin among rows of cells, and which rows head them."""

import re
from collections import Counter
from itertools import islice

from cradle_sym.recordings.cells import is_lost, is_number
from cradle_sym.recordings.delimiters import Grid, sample, split_heading
from cradle_sym.recordings.headings import BRACKETS, heading
from cradle_sym.recordings.units import common_unit

SETTING = re.compile(r"[=:] ?[+-]?\d| \d+[.,]\d")  # "L = 1 m", "length 0.8 m"
MOST_HEADING_ROWS = 5
FEWEST_IN_A_RUN = 10  # fewer rows of numbers above a header are settings, not a recording
FEWEST_ALONE = 5  # rows of one number, for a table of one column


def numeric_places(rows: list[list[str]]) -> list[int]:
    """The places in a row that commonly hold a number."""
    places = [
        [place for place, cell in enumerate(row) if is_number(cell)]
        for row in sample([row for row in rows if any(row)])
    ]
    lone = sum(len(found) == 1 for found in places) >= FEWEST_ALONE and not _has_pairs(rows)
    places = [found for found in places if len(found) > (not lone)]
    counts = Counter(place for found in places for place in found)
    return sorted(place for place, count in counts.items() if count > len(places) / 4)


def _has_pairs(rows: list[list[str]]) -> bool:
    """Whether more rows have several numbers than the settings above one column would."""
    pairs = (row for row in rows if len(row) > 1 and sum(map(is_number, row)) > 1)
    return len(list(islice(pairs, FEWEST_ALONE))) == FEWEST_ALONE


def first_data_row(rows: list[list[str]], places: list[int]) -> int:
    start, run = None, 0
    for i, row in enumerate(rows):
        cells = [row[place] for place in places if place < len(row) and not is_lost(row[place])]
        numbers = sum(map(is_number, cells))
        if numbers and numbers == len(cells):
            start, run = i if start is None else start, run + 1
            if run == FEWEST_IN_A_RUN:
                break
        elif cells and not numbers and (len(cells) > 1 or run < 2):
            start, run = None, 0
    if start is None:
        return next(i for i, row in enumerate(rows) if sum(map(is_number, row)) > (len(places) > 1))
    labels = [cell for cell in rows[start] if cell]
    below = rows[start + 1] if start + 1 < len(rows) else []
    by_pandas = len(labels) > 1 and labels == [str(i) for i in range(len(labels))]
    from_zero = bool(below and re.fullmatch(r"0([.,]0*)?", below[0]))
    return start + (by_pandas and from_zero)


def header(grid: Grid, start: int, places: list[int], width: int) -> tuple[list[str], list[str]]:
    """The name and the unit above each place. Both are empty where there is none."""
    if grid.label:
        return [grid.label] * width, [""] * width
    above = []
    numbered = [row[:1] for row in grid.rows[start : start + 2]] in ([["0"], ["1"]], [["1"], ["2"]])
    for i in range(start - 1, max(start - 50, -1), -1):
        row = grid.rows[i]
        if grid.lines:
            row = split_heading(grid.lines[i], grid.separator, width)
            if numbered and len(row) != width:
                row = split_heading(grid.lines[i], grid.separator, width - 1)
        if numbered and len(row) == width - 1 > 1 and heading(row[0]).kind == "time":
            row = ["", *row]  # R and pandas leave their row numbers without a heading
        if any(re.search(r"[\w°]", cell) and not is_lost(cell) for cell in row):
            above.append(_aligned(row, places, width, grid.separator))
    above = above[:MOST_HEADING_ROWS]
    worded = [row for row in above if _is_heading(row, places)]
    units = worded[0] if worded and _is_units(worded[0]) else [""] * width
    named = [row for row in worded if row is not units]
    # The nearest row heads the table, unless one further up says more: Vernier's has long names
    # above short ones.
    names = max(named[:2], key=_meaning, default=[""] * width)
    if len(places) == 1 and named and _meaning(named[0])[0]:  # above one column, a title fits too
        names = named[0]
    if names in above[:-1] and len(set(filter(None, names))) < sum(map(bool, names)):
        names = _with_groups(names, above[above.index(names) + 1])
    return names, units


def _aligned(row: list[str], places: list[int], width: int, separator: str) -> list[str]:
    words = [cell for cell in row if cell]
    if separator == " " and (len(row) > width or _is_title(words)):
        return [""] * width
    if len(row) < width and len(words) == len(places):  # doubled tabs leave empty columns
        at = dict(zip(places, words, strict=True))
        return [at.get(place, "") for place in range(width)]
    return row + [""] * (width - len(row))


def _is_title(words: list[str]) -> bool:
    """Whether words such as "Pendulum angle data" match the columns in number only by chance."""
    headings = [heading(word) for word in words]
    timed = headings[0].kind in ("time", "frame", "index") or any(each.unit for each in headings)
    prose = any(not each.kind and len(each.name) > 2 for each in headings)
    return prose and not timed and any(each.kind for each in headings)


def _is_heading(row: list[str], places: list[int]) -> bool:
    cells = [row[place] for place in places if row[place]]
    if any(map(is_number, cells)):  # "t, 1, 2" is a header, and "Length, 0.8" is not
        return len(cells) > 2 and heading(cells[0]).kind == "time"
    if settings := [cell for cell in cells if SETTING.search(cell)]:
        return any(heading(cell).kind == "time" for cell in cells if cell not in settings)
    alone = len(places) == 1 or not row[places[0]] or _is_units(row)
    return len(cells) > 1 or (len(cells) == 1 and alone)


def _is_units(row: list[str]) -> bool:
    cells = [cell for cell in row if cell.strip("-")]
    units = sum(bool(common_unit(cell) or BRACKETS.fullmatch(cell)) for cell in cells)
    named = any(heading(cell).kind and not common_unit(cell) for cell in cells)
    return units > 0 and units >= len(cells) / 2 and not named


def _meaning(row: list[str]) -> tuple[int, int]:
    headings = [heading(cell) for cell in row]
    known = sum(bool(each.kind) + bool(each.unit) for each in headings)
    return known, sum(len(each.name) > 3 for each in headings if each.kind)


def _with_groups(names: list[str], groups: list[str]) -> list[str]:
    """Names that repeat, told apart by the track or run that stands above the first of each."""
    group, result = "", []
    for name, above in zip(names, groups + [""] * len(names), strict=False):
        group = above or group
        result.append(f"{group}: {name}" if group and name else name)
    return result

"""Rows of cells as columns of numbers under their headings."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.recordings import cells, layout
from cradle_sym.recordings.delimiters import SEPARATORS, Grid
from cradle_sym.recordings.headings import Heading, heading
from cradle_sym.recordings.sentence import Notes, Sentence

Array = NDArray[np.float64]

MOST_COLUMNS = 2_000


@dataclass(frozen=True, eq=False)
class Column:
    number: int  # from 1; 0 for the order of the rows
    heading: Heading
    values: Array
    unreadable: dict[int, str] = field(default_factory=dict)
    clock: bool = False

    @property
    def label(self) -> Sentence:
        if not self.number:
            return Sentence("the order of the rows", "各行的顺序")
        if self.heading.text:
            return Sentence(f'"{self.heading.text}"', f"“{self.heading.text}”")
        return Sentence(f"column {self.number}", f"第 {self.number} 列")

    @property
    def known(self) -> Array:
        return self.values[np.isfinite(self.values)]


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # as a message names it
    columns: list[Column]
    lines: NDArray[np.int64]  # of each row, from 1
    notes: Notes
    line_word: str = "line"
    blanks: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, int))  # above each row
    stray_header: int = 0  # a line that names units, but does not match the columns
    spoilt_row: int = 0  # a line just above the rows that looks like one of them

    def place(self, row: int) -> Sentence:
        return Sentence(f"{self.line_word} {self.lines[row]}", f"第 {self.lines[row]} 行")

    def offer(self) -> str:
        """A sentence that lists the columns."""
        labels = [
            f"{each.number} {each.label.en}" if each.heading.text else f"{each.number} (no name)"
            for each in self.columns
            if len(each.known)
        ]
        return f"Its columns are {', '.join(labels[:24])}{', ...' * (len(labels) > 24)}."


def tabulate(grid: Grid, source: str, decimal: str | None) -> Table:
    grid = _upright(grid)
    if max(map(len, grid.rows), default=0) > MOST_COLUMNS:
        raise InputError(f"{source} is over the limit of {MOST_COLUMNS:,} columns.")
    if not (places := layout.numeric_places(grid.rows)):
        raise _no_numbers(grid, source)
    start, width = layout.first_data_row(grid.rows, places), places[-1] + 1
    names, units = layout.header(grid, start, places, width)
    body = [i for i in range(start, len(grid.rows)) if any(grid.rows[i])]
    named = max((place + 1 for place, name in enumerate(names) if name), default=0)
    total = max(width, named)
    usual = Counter(len(grid.rows[i]) for i in body).most_common(1)[0][0]
    rows = [_fitted(grid.rows[i], width, total, usual, grid.separator) for i in body]
    texts = [[row[place] for row in rows] for place in range(total)]
    marks = _decimal_marks(texts, source, decimal)
    columns = []
    for place, (text, name, unit) in enumerate(zip_longest(texts, names[:total], units[:total])):
        parsed = cells.parse(text, marks[place])
        head = heading(name or "", unit or parsed.unit)
        columns.append(Column(place + 1, head, parsed.values, parsed.unreadable, parsed.clock))
    comma = any("," in marks[place] for place in places)
    headed, lines = any(names) or any(units), np.array(body) + 1
    notes = _described(grid, start, headed, comma, len(places))
    stray = not headed and start and grid.lines and _names_a_unit(grid.lines[start - 1])
    blanks = np.cumsum([_is_blank(grid, i) for i in range(len(grid.rows))])[body]
    word = "line" if grid.lines else "row"
    doubts = start * bool(stray), start * bool(start and _is_spoilt(grid.rows[start - 1]))
    return Table(source, columns, lines, notes, word, np.diff(blanks, prepend=blanks[0]), *doubts)


def _is_spoilt(row: list[str]) -> bool:
    filled = list(filter(None, row))
    some = 0 < sum(map(cells.is_number, filled)) < len(filled)
    return some and all(re.search(r"\d", cell) for cell in filled)


def _is_blank(grid: Grid, row: int) -> bool:
    """A comment has no cells, but is not blank."""
    return not any(grid.rows[row]) and bool(
        grid.rows[row] or not grid.lines or not grid.lines[row].strip()
    )


def _upright(grid: Grid) -> Grid:
    """The grid, turned if each quantity fills a row."""
    long = [row for row in grid.rows if len(row) > 20]
    if not long or sum(map(any, grid.rows)) > 9:
        return grid
    return Grid([list(row) for row in zip_longest(*long, fillvalue="")])


def _fitted(row: list[str], width: int, total: int, usual: int, separator: str) -> list[str]:
    """A row of `total` cells, none of which can have slipped from another column."""
    if len(row) == width == total:
        return row
    if separator == " " and len(row) < width:
        return row[:1] + [""] * (total - 1)
    if separator in (" ", ",") and len(row) > max(total, usual) and cells.is_number(row[total]):
        return [separator.join(row) + "?"] * total
    return row[:total] + [""] * (total - len(row))


def _decimal_marks(texts: list[list[str]], source: str, decimal: str | None) -> list[set[str]]:
    columns = ["\n".join(text) for text in texts]
    own = [cells.decimal_marks(column) for column in columns]
    shared = {decimal} if decimal else set().union(*own)
    if not shared:
        for cell in (cell for text in texts for cell in text if "," in cell and ":" not in cell):
            if cells.is_number(cell):
                raise InputError(
                    f"in {source}, the comma of {shown(cell)} may mark decimals or thousands. "
                    "Give --decimal comma, or --decimal point if it marks thousands."
                )
    return [marks or shared for marks in own]


def _no_numbers(grid: Grid, source: str) -> InputError:
    filled = [(i, row) for i, row in enumerate(grid.rows, 1) if any(row)]
    if not filled:
        return InputError(f"{source} is empty. Export the recording again.")
    line, row = filled[len(filled) // 2]
    text = grid.lines[line - 1] if grid.lines else " ".join(row)
    return InputError(
        f"{source} has no rows of numbers: line {line} is {shown(text)}. It needs angles, x and y, "
        "or a gyroscope's rate, with a column of times or with --fps."
    )


def _described(grid: Grid, start: int, headed: bool, comma: bool, columns: int) -> Notes:
    notes = Notes()
    if grid.lines:
        between = SEPARATORS[grid.separator]
        en, zh = f"Text separated by {between.en}", f"文本以{between.zh}分隔"
        en, zh = (en, zh) if columns > 1 else ("Text in one column", "文本只有一列")
        notes.say(
            f"{en}, with decimal {'commas' if comma else 'points'} and "
            f"{'a' if headed else 'no'} header; the numbers begin on line {start + 1}.",
            f"{zh}，小数点为{'逗号' if comma else '圆点'}，"
            f"{'有' if headed else '无'}表头，数据从第 {start + 1} 行开始。",
        )
    return notes


def note_stray_header(table: Table, flags: list[str], notes: Notes) -> None:
    """`flags` are those for units that apply, and were not given."""
    if (line := table.stray_header) and flags:
        notes.warn(
            f"Line {line} does not match the columns below it, so it is not read as their "
            f"header. If it names their units, give {' and '.join(flags)}.",
            f"第 {line} 行无法与各列对应，未作为表头。"
            f"若其中注明了单位，请用 {' 和 '.join(flags)} 指定。",
        )


def _names_a_unit(line: str) -> bool:
    if re.search(r"\d", line):  # a setting, such as the angle of release
        return False
    headings = [heading(word) for word in line.split()[:50]]
    return any(each.unit or each.kind in ("rate", "speed") for each in headings)

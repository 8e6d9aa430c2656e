"""Text as rows of cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

import numpy as np

from cradle_sym.recordings.cells import is_lost, is_number
from cradle_sym.recordings.sentence import Sentence
from cradle_sym.text.encoding import plain

T = TypeVar("T")

SEPARATORS = {  # the first wins a tie
    "\t": Sentence("tabs", "制表符"),
    ";": Sentence("semicolons", "分号"),
    "|": Sentence("bars", "竖线"),
    ",": Sentence("commas", "逗号"),
    " ": Sentence("spaces", "空格"),
}
COMMENT = re.compile(r"\s*(?:#+(?![A-Z/0]+[!?]|N/A|NV)|//|%)\s*")
WHOLE_AND_FRACTION = re.compile(r"(?<![^,])( ?[+-]?\d+),(\d+(?:[eE][+-]?\d+)?)(?![^,])")
ONE_CELL = re.compile(r'"((?:[^"]|"")*+)"[,;\t]*')
GOLDEN_RATIO = (1 + 5**0.5) / 2
LABELLED = re.compile(r"\s*([^\W\d][^\d:=]{0,40})[:=]\s*([^:=]+)")  # "Angle: 12.5"
WORDS = re.compile(r'"[^"]*"|\S+')


@dataclass
class Grid:
    rows: list[list[str]]
    lines: list[str] = field(default_factory=list)  # the text of each row, if it came from text
    separator: str = ""
    label: str = ""  # what stood before the one number of each line


def sample(items: list[T], count: int = 80) -> list[T]:
    """Items from all over a list, at uneven steps, since every second or fifth row may be blank."""
    if len(items) <= count:
        return items
    return [items[int(i * GOLDEN_RATIO % 1 * len(items))] for i in range(count)]


def split_text(text: str, decimal: str | None = None) -> Grid:
    lines = plain(text).split("\n")
    _join_wrapped_headings(lines)
    some = sample([line for line in lines if line.strip(' \t,;"')])
    # A spreadsheet that opened the file with the wrong separator keeps each line in one cell.
    if sum(map(_is_one_cell, some)) > len(some) / 2:
        lines, some = ([_unquoted(line) for line in each] for each in (lines, some))
    if label := _common_label(some):
        lines, some = ([_unlabelled(line, label) for line in each] for each in (lines, some))
    separator = max(SEPARATORS, key=lambda separator: _merit(some, separator))
    if separator == "," and _is_one_column(lines, some, decimal):
        separator = ";"
    rows = [[] if COMMENT.match(line) else split_line(line, separator) for line in lines]
    if separator == "," and _has_bare_decimal_commas(rows, lines):
        rows = [
            row and split_line(WHOLE_AND_FRACTION.sub(r'"\1,\2"', line), ",")
            for row, line in zip(rows, lines, strict=True)
        ]
    return Grid(rows, lines, separator, label)


def data_sets(grid: Grid) -> dict[str, Grid]:
    """The data sets of Vernier's text format, each of which has its own header, by name."""
    starts = [i for i, line in enumerate(grid.lines) if line.startswith("Vernier Format")]
    if len(starts) < 2:
        return {}
    sets = {}
    for number, (start, end) in enumerate(pairwise([*starts, len(grid.lines)]), 1):
        name = "".join(grid.lines[start + 2 : start + 3]).strip()
        # Blank rows in place of the sets above keep the numbers of the lines.
        rows = [row if i >= start else [] for i, row in enumerate(grid.rows[:end])]
        lines = [""] * start + grid.lines[start:end]
        sets[f"{name} ({number})" if name in sets else name] = Grid(rows, lines, grid.separator)
    return sets


def split_line(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [word.strip('"') for word in WORDS.findall(line)] if '"' in line else line.split()
    cells = line.split(separator)
    if '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return [cell.strip(" \t'=\"") for cell in cells]
    return [cell.strip(" \t'") for cell in cells]


def split_heading(line: str, separator: str, width: int) -> list[str]:
    """A line of headings, which may hold spaces, or be separated unlike the numbers below."""
    if comment := COMMENT.match(line):
        line = (
            line if line.startswith(f"#{separator}") and separator != " " else line[comment.end() :]
        )
    own = split_line(line, separator)
    if separator != " " and len(own) >= width:
        return own
    joined = re.sub(r"\s+(?=[(\[/°])|(?<=/)\s+|\s+in\s+", lambda gap: "\0" * len(gap[0]), line)
    joined = re.sub(r"[(\[][^)\]]*[)\]]", lambda unit: unit[0].replace(" ", "\0"), joined)
    choices = [
        *(split_line(line, other) for other in "\t;,"),
        re.split(r"\s{2,}", line.strip()),
        [" in ".join(word.split("\0" * 4)).replace("\0", " ") for word in split_line(joined, " ")],
        re.split(r"(?<=[)\]])\s+", line.strip()),
        line.split(),
        re.split(r"(?<=^time) |(?<=^t) |(?<=/s) ", line.strip(), flags=re.IGNORECASE),
    ]
    return next((cells for cells in choices if len(cells) == width), own)


def _join_wrapped_headings(lines: list[str]) -> None:
    """Moves a row whose quoted cells hold line breaks on to its last line."""
    odd = [i for i, line in enumerate(lines[:30]) if line.count('"') % 2]
    for first, last in zip(odd[::2], odd[1::2], strict=False):
        if re.search(r'(^|[,;\t])"[^"\d][^"]*$', lines[first]):
            lines[first : last + 1] = [""] * (last - first) + [" ".join(lines[first : last + 1])]


def _is_one_cell(line: str) -> bool:
    return ONE_CELL.fullmatch(line) is not None and not is_number(_unquoted(line))


def _unquoted(line: str) -> str:
    match = ONE_CELL.fullmatch(line)
    return match[1].replace('""', '"') if match else line


def _merit(lines: list[str], separator: str) -> float:
    merit = 0.0
    for line in lines:
        cells = [cell for cell in split_line(line[:2000], separator) if not is_lost(cell)]
        numbers = sum(map(is_number, cells))
        merit += (0, 0.01, 1)[min(numbers, 2)] / (1 + len(cells) - numbers)
    return merit * (0.95 if separator == " " else 1)  # spaces cannot show an empty cell


def _common_label(lines: list[str]) -> str:
    matches = filter(None, map(LABELLED.fullmatch, lines))
    labels = Counter(match[1].strip() for match in matches if is_number(match[2].strip()))
    return next((label for label, count in labels.items() if count > max(4, len(lines) / 2)), "")


def _unlabelled(line: str, label: str) -> str:
    match = LABELLED.fullmatch(line)
    return match[2] if match and match[1].strip() == label else line


def _is_one_column(lines: list[str], some: list[str], decimal: str | None) -> bool:
    """Whether lines such as "57,30" are one number each, and not two whole numbers."""
    if sum(is_number(line.strip(" \t;")) for line in some) < 0.7 * len(some):
        return False
    matches = [WHOLE_AND_FRACTION.fullmatch(line.strip(" \t;")) for line in lines[:5000]]
    pairs = [match.groups() for match in matches if match]
    if len(pairs) < 3 or any(re.fullmatch(r"0\d+|.*[eE].*", second) for _, second in pairs):
        return True
    first, second = np.array(pairs, dtype=float).T
    if len(set(first)) > 0.9 * len(first) or np.mean(np.diff(first) < 0) < 0.002:  # times
        return False
    above = [line for line in lines[: matches.index(next(filter(None, matches)))] if line.strip()]
    if decimal == "," or (above and "," in above[-1]):
        return decimal == ","
    # Decimals run round and round, and a second column follows the motion.
    return bool(np.sum(np.abs(np.diff(second)) > 0.6 * np.ptp(second)) > 1)


def _has_bare_decimal_commas(rows: list[list[str]], lines: list[str]) -> bool:
    """Whether commas both separate cells and mark decimals, as in "0,033,12,5"."""
    numeric = [
        (row, line)
        for row, line in sample(list(zip(rows, lines, strict=True)))
        if sum(map(is_number, row)) > 3
    ]
    if not numeric or any(WHOLE_AND_FRACTION.sub("", line).strip(", ") for _, line in numeric):
        return False
    width = Counter(sum(map(bool, row)) for row, _ in numeric).most_common(1)[0][0]
    named = [sum(map(bool, row)) for row in rows[:30] if not any(map(is_number, row))]
    padded = any(re.search(r",0\d|,\d+[eE]", line) for _, line in numeric)
    return width not in named and (padded or width // 2 in named)

"""Fits a table to the page: wraps its prose, and splits it where its columns are too many."""

import math
import re
import unicodedata
from dataclasses import dataclass

from cradle_sym.documents.measure import width
from cradle_sym.documents.printer import latex
from cradle_sym.documents.steps import Table, Text

PAGE_WIDTH = 41.0  # em
_PADDING = 1.1
_NARROW = " .,:;'!|()[]ijlft"


@dataclass(frozen=True)
class Column:
    index: int
    width: float  # em
    wraps: bool


def fitted_columns(table: Table, lang: str) -> list[list[Column]]:
    """The columns of each part of the table. Every part begins with the first column."""
    sizes = [
        [_words(cell, lang) for cell in cells]
        for cells in zip(table.header, *table.rows, strict=True)
    ]
    most = [max(map(sum, cells)) + 0.3 for cells in sizes]
    least = [
        min(max(max(words, default=0) for words in cells) + 0.3, PAGE_WIDTH / 2.2)
        for cells in sizes
    ]
    least = [max(low, min(high, 3.5)) for low, high in zip(least, most, strict=True)]
    parts = [[0]]
    for index in range(1, len(sizes)):
        if sum(least[i] + _PADDING for i in [*parts[-1], index]) > PAGE_WIDTH:
            parts.append([0])
        parts[-1].append(index)
    return [_share(part, least, most) for part in parts]


def line_count(table: Table, columns: list[Column], lang: str) -> int:
    return sum(
        max(math.ceil(sum(_words(row[c.index], lang)) / c.width) or 1 for c in columns)
        for row in (table.header, *table.rows)
    )


def _share(part: list[int], least: list[float], most: list[float]) -> list[Column]:
    spare = PAGE_WIDTH - sum(least[i] + _PADDING for i in part)
    wanted = sum(most[i] - least[i] for i in part)
    if wanted <= spare:
        return [Column(i, most[i], False) for i in part]
    return [Column(i, least[i] + (most[i] - least[i]) * spare / wanted, True) for i in part]


def _words(cell: Text, lang: str) -> list[float]:
    """The widths of the pieces between which a line may end."""
    sizes = []
    for part in cell.parts(lang):
        if isinstance(part, str):
            words = re.findall(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff]+\s*|\s+", part)
            sizes += [sum(map(_letter_width, word)) for word in words]
        else:
            sizes.append(width(latex(part)))
    return sizes


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MW—…":
        return 1.05
    return 0.36 if letter in _NARROW else 0.85 if letter.isupper() or letter in "mw%&#@+" else 0.54

"""Columns of numbers as CSV."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any

from numpy.typing import NDArray

from cradle_sym.files import PathLike, atomic_path

CELLS_AT_ONCE = 1_000_000
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: PathLike, header: Iterable[str], columns: Sequence[NDArray[Any]]) -> None:
    """Write equally long columns with all their digits."""
    # A spreadsheet would run a name that starts like a formula.
    names = [f"'{name}" if name.startswith(FORMULA_STARTS) else name for name in header]
    # Excel reads UTF-8 only after a byte-order mark.
    encoding = "utf-8" if all(map(str.isascii, names)) else "utf-8-sig"
    batch = max(1, CELLS_AT_ONCE // len(columns))
    with atomic_path(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(names)
        for start in range(0, len(columns[0]), batch):
            parts = (column[start : start + batch].tolist() for column in columns)
            writer.writerows(zip(*parts, strict=True))

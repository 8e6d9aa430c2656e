"""A sweep's CSV file, which is also the record from which it resumes.

Format 1: a header, then one line for each run. The last cell is `v1-SWEEP-SUM`: the format, twelve
digits that identify the sweep, and the CRC-32 of the other cells. Every release must read it.
An outcome with many values is one cell, `[1.5, 2]`.
"""

import csv
import math
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from cradle_sym.csv_tables import FORMULA_STARTS
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike, atomic_path, user_path
from cradle_sym.sweeps.record import Record
from cradle_sym.text.encoding import BYTE_ORDER_MARKS

FORMAT = 1
MARK = re.compile(r"v(\d+)-([0-9a-f]{12})-([0-9a-f]{8})")
LONGEST_LINE = 4_000_000
REMEDY = "It was left as it is. Choose another place for this sweep, or delete the file."


def header_of(sweep: Record) -> list[str]:
    labels = [*sweep.parameters, *sweep.outcomes]
    return ["run", *(_text(str(label)) for label in labels), "warnings", "error", "check"]


def write_table(path: PathLike, sweep: Record) -> None:
    """The finished rows, in order."""
    header = header_of(sweep)
    texts = [*header, *sweep.errors.values(), *sweep.warnings.values()]
    encoding = "utf-8" if all(map(str.isascii, texts)) else "utf-8-sig"  # for Excel
    with atomic_path(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(_row(sweep, int(run)) for run in np.flatnonzero(sweep.done))
        file.flush()
        if scratch.is_file():
            os.fsync(file.fileno())  # it replaces the only copy of finished work


def write_points(path: PathLike, sweep: Record, column: int) -> None:
    """A line for each value of one outcome, as a spreadsheet needs them for a chart."""
    header = ["run", *(_text(str(x)) for x in (*sweep.parameters, sweep.outcomes[column]))]
    encoding = "utf-8" if all(map(str.isascii, header)) else "utf-8-sig"
    with atomic_path(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        for run in range(len(sweep)):
            point = list(map(_cell, (run + 1, *sweep.point(run))))
            writer.writerows([*point, _cell(x)] for x in sweep.values_in(run, column).tolist())


def read_table(path: PathLike, sweep: Record) -> None:
    """Take in the rows that the file has, if there is one."""
    with _opened(path) as file:
        if file.is_file():
            _read(file, sweep)
        elif file.exists():
            raise InputError(f"{path} is not a plain file. Give the name of a CSV file.")


@contextmanager
def journal(path: PathLike, sweep: Record) -> Iterator[Callable[[Iterable[int]], None]]:
    """Write the rows that the sweep has, and yield what adds more. Sort them at the end."""
    with _opened(path) as file:
        write_table(file, sweep)  # without a torn line, and in our own dialect
        with file.open("a", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream, lineterminator="\n")

            def add(runs: Iterable[int]) -> None:
                writer.writerows(_row(sweep, run) for run in runs)
                stream.flush()

            yield add
    write_table(file, sweep)


@contextmanager
def _opened(path: PathLike) -> Iterator[Path]:
    try:
        yield user_path(path)
    except OSError as error:
        raise InputError(
            f"cannot use {path}: {error.strerror or error}. Close it in other programs, or choose "
            "a place that you can write to."
        ) from error


def _row(sweep: Record, run: int) -> list[str]:
    texts = sweep.warnings.get(run, ""), sweep.errors.get(run, "")
    cells = list(map(_cell, (run + 1, *sweep.point(run), *sweep.cells(run), *texts)))
    return [*cells, f"v{FORMAT}-{sweep.identity}-{_sum(cells)}"]


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return _text(value)
    if isinstance(value, np.ndarray):
        return f"[{', '.join(_cell(x) or 'nan' for x in value.tolist())}]"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_cell, value))}]"
    return "" if math.isnan(value) else repr(value + 0).removesuffix(".0")


def _text(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{text}" if text.startswith((*FORMULA_STARTS, "'")) else text


def _sum(cells: list[str]) -> str:
    return f"{zlib.crc32(','.join(cells).encode()):08x}"


def _read(file: Path, sweep: Record) -> None:
    header, torn = header_of(sweep), None
    lines = _lines(file)
    _, found = next(lines, (0, header))
    if found != header:
        what = "holds a sweep with other columns" if "check" in found else "is not a sweep's table"
        raise InputError(f"{file} {what}: its first line is not {','.join(header):.200}. {REMEDY}")
    for number, cells in lines:
        if torn:
            raise InputError(f"{torn} is not a whole row of a sweep. {REMEDY}")
        place = f"{file}, line {number}"
        if len(cells) == len(header) and (mark := MARK.fullmatch(cells[-1].lower())):
            _take(sweep, cells[:-1], mark, place)
        elif cells[0].isdigit() and len(cells) <= len(header):
            torn = place  # as a kill leaves the last line; that run is done again
        else:
            raise InputError(f"{place} is not a row of a sweep. {REMEDY}")
    sweep.resumed = int(sweep.done.sum())


def _lines(file: Path) -> Iterator[tuple[int, list[str]]]:
    """The cells of each line that has any, in whatever dialect a spreadsheet saved them."""
    with file.open("rb") as raw:
        start = raw.read(4)
    encoding = next((name for mark, name in BYTE_ORDER_MARKS if start.startswith(mark)), "utf-8")
    delimiter = ""
    with file.open(encoding=encoding, errors="replace") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), ""), 1):
            if not delimiter and (named := re.fullmatch(r"sep=(.)\n", line)):
                delimiter = named[1]
            elif line := line.strip("\n\0\x1a"):
                sign = delimiter or next((x for x in line if x in ",;\t|"), ",")
                cells = _split(line, sign)
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    delimiter = sign
                    yield number, cells


def _split(line: str, delimiter: str) -> list[str]:
    usual = csv.field_size_limit(LONGEST_LINE)  # a list may be longer than that
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    finally:
        csv.field_size_limit(usual)
    return [cell.strip() for cell in cells]


def _take(sweep: Record, cells: list[str], mark: re.Match[str], place: str) -> None:
    if int(mark[1]) != FORMAT:
        raise InputError(f"{place} has format {mark[1]}, of a later cradle-sym. Upgrade to use it.")
    if mark[2] != sweep.identity:
        parts = "the scenario or the values"
        if any(one.own for one in sweep.measures.values()):
            parts = "the scenario, the values or the outcomes (a function, what it uses, or after)"
        raise InputError(f"{place} is of a different sweep: {parts} differ. {REMEDY}")
    if _sum(cells) != mark[3]:
        cells = [*map(_respelled, cells[:-2]), *cells[-2:]]
    if _sum(cells) != mark[3] or not 0 < int(cells[0]) <= len(sweep):
        raise InputError(
            f"{place} has changed since it was written, as when a spreadsheet rounds its numbers, "
            f"so the sweep cannot go on from it. {REMEDY}"
        )
    run = int(cells[0]) - 1
    for column, cell in enumerate(cells[1 + len(sweep.axes) : -2]):
        if cell.startswith("["):
            items = cell[1:-1].replace(",", " ").split()
            sweep.lists.setdefault(run, {})[column] = np.array(items, dtype=float)
        else:
            sweep.values[run, column] = float(cell or "nan")
    sweep.done[run] = True
    for texts, cell in ((sweep.warnings, cells[-2]), (sweep.errors, cells[-1])):
        if cell:
            texts[run] = cell.removeprefix("'")


def _respelled(cell: str) -> str:
    """A number as we write it. The sum then shows whether it was understood."""
    try:
        return _cell(float(cell.replace(",", ".").replace("−", "-")))
    except ValueError:
        return cell

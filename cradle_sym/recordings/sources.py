"""The table in a text file, a workbook, a zip archive or Python's own data."""

import io
import os
import re
import zipfile
from pathlib import PurePath
from typing import Any

from cradle_sym.checks import choice, listed, shown
from cradle_sym.errors import InputError
from cradle_sym.recordings import cells
from cradle_sym.recordings.delimiters import Grid, data_sets, split_text
from cradle_sym.recordings.memory import table_from_memory
from cradle_sym.recordings.table import Table, tabulate
from cradle_sym.text.encoding import as_text, plain, read_bytes

MOST_BYTES = 50_000_000
MOST_BYTES_IN_A_WORKBOOK = 200_000_000  # its XML is several times as long as a CSV
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
OTHER_FILES = {
    ".trk .trz": "a Tracker project. In Tracker, choose File > Export > Data File",
    ".cmbl .xmbl .qmbl .gambl .ambl .vmbl": "a Vernier project. Choose File > Export As > CSV",
    ".phyphox": "a phyphox experiment. In phyphox, choose Export Data from the menu",
    ".cap": "a PASCO Capstone project. Choose File > Export Data",
    ".numbers": "a Numbers document. Choose File > Export To > CSV",
    ".mp4 .mov .avi .mkv .webm .m4v .wmv .gif": (
        "a video. Track the bob in a program such as Tracker, and export t, x and y"
    ),
}
Sheet = str | int | None


def read_table(data: Any, decimal: str | None, sheet: Sheet) -> tuple[Table, Sheet]:
    """The table, and `sheet` again if there were no sheets for it to choose among."""
    if decimal is not None and decimal not in (".", ","):
        decimal = "," if choice("--decimal", decimal, ("point", "comma")) == "comma" else "."
    if not isinstance(data, str | os.PathLike):
        return table_from_memory(data), sheet
    for suffixes, advice in OTHER_FILES.items():
        if PurePath(data).suffix.lower() in suffixes.split():
            raise InputError(f"{data} is {advice}, then give that file.")
    content = read_bytes(data, MOST_BYTES)
    if content.startswith((ZIP, OLD_EXCEL)):
        grids = _sheets(content, str(data), decimal)
    elif not (grids := data_sets(grid := _text_grid(content, str(data), decimal))):
        return tabulate(grid, str(data), decimal), sheet
    name, table = _chosen_sheet(grids, str(data), decimal, sheet if len(grids) > 1 else None)
    table.notes.say(f'The table is "{name}".', f"数据取自“{name}”。")
    return table, None if len(grids) > 1 or str(sheet).lower() == name.lower() else sheet


def _text_grid(content: bytes, source: str, decimal: str | None) -> Grid:
    text = as_text(content, source)
    if re.match(r"\s*(<[?!a-zA-Z]\w+[ >]|%PDF|[{\[]\s*[\"{\[])", text[:200]):
        raise InputError(f"{source} is not a table. Export the recording as CSV or text.")
    return split_text(text, decimal)


def _sheets(content: bytes, source: str, decimal: str | None) -> dict[str, Grid]:
    try:
        if content.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                is_workbook = bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))
                limit = MOST_BYTES_IN_A_WORKBOOK if is_workbook else MOST_BYTES
                if sum(member.file_size for member in archive.infolist()) > limit:
                    raise InputError(f"{source} unpacks to over the limit of {limit:,} bytes.")
                if not is_workbook:
                    return {
                        name: _text_grid(archive.read(name), f"{name} in {source}", decimal)
                        for name in archive.namelist()
                        if name.lower().endswith((".csv", ".tsv", ".txt"))
                        and not name.startswith("__MACOSX")
                    }
        return _workbook(content)
    except InputError:
        raise
    except Exception as error:  # damaged files raise errors of many unrelated kinds
        raise InputError(
            f"cannot read {source} as a workbook or a zip archive ({error}). Save it again as CSV."
        ) from None


def _workbook(content: bytes) -> dict[str, Grid]:
    from python_calamine import CalamineWorkbook

    book, grids = CalamineWorkbook.from_filelike(io.BytesIO(content)), {}
    for name in book.sheet_names:
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        grid = Grid([[plain(cells.as_cell(value)) for value in row] for row in rows])
        if rows and len(rows[0]) == 1:  # text pasted into one column
            grid = split_text("\n".join(row[0] for row in grid.rows))
        grids[name] = grid
    return grids


def _chosen_sheet(
    grids: dict[str, Grid], source: str, decimal: str | None, sheet: Sheet
) -> tuple[str, Table]:
    names = list(grids)
    if sheet is not None:
        wanted = str(sheet).strip().lower()
        found = [name for name in names if wanted in (name.lower(), PurePath(name).stem.lower())]
        found += [name for i, name in enumerate(names, 1) if wanted == str(i)]
        if not found:
            raise InputError(f"--sheet is {shown(sheet)}, but {source} has {_quoted(names)}.")
        names = found[:1]
    tables, errors = {}, []
    for name in names:
        try:
            tables[name] = tabulate(grids[name], f'"{name}" in {source}', decimal)
        except InputError as error:
            errors.append(error)
    if not tables:
        raise errors[0] if errors else InputError(f"{source} holds no CSV or text file.")
    best = max(map(_promise, tables.values()))
    likely = [name for name, table in tables.items() if _promise(table) == best]
    if len(likely) > 1:
        raise InputError(f"{source} has recordings in {_quoted(likely)}. Choose one with --sheet.")
    return likely[0], tables[likely[0]]


def _promise(table: Table) -> tuple[bool, ...]:
    kinds = {column.heading.kind for column in table.columns}
    wide = sum(len(column.known) > 0 for column in table.columns) > 1
    return len(table.lines) >= 10, wide, bool(kinds & {"angle", "rate", "position"})


def _quoted(names: list[str]) -> str:
    return listed(f'"{name}"' for name in names)

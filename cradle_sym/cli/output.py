"""What commands print. It is plain ASCII, so that any console shows it and it pastes anywhere."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cradle_sym.errors import InputError
from cradle_sym.files import refuse_input

MOST_ROWS = 12
FILE_ENDINGS = {
    ".pdf", ".tex", ".md", ".html", ".docx", ".png", ".svg", ".jpg", ".gif", ".mp4",
    ".csv", ".txt", ".xlsx", ".json", ".toml", ".py",
}  # fmt: skip


def print_json(answer: dict[str, Any]) -> None:
    print(json.dumps(answer, allow_nan=False))


def print_warnings(texts: Iterable[str]) -> None:
    for warning in texts:
        print(f"Warning: {warning}", file=sys.stderr)


@contextmanager
def printing_warnings() -> Iterator[list[str]]:
    """Prints Python's warnings from the block after it, with any that it adds to the list."""
    texts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        yield texts
    texts += dict.fromkeys(str(warning.message) for warning in caught)
    print_warnings(texts)


def print_document(paths: Sequence[Path]) -> None:
    """Its figures are named by their folder."""
    print_written([paths[0], *{path.parent for path in paths[1:]}])


def print_written(paths: Sequence[Path]) -> None:
    print(f"Wrote {', '.join(map(str, paths))}", file=sys.stderr)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Columns aligned to the right."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "".join(cell.rjust(width + 2) for cell, width in zip(row, widths, strict=True))
        for row in (header, *rows)
    )


def expanded(path: Path) -> Path:
    """The path with ~ for the home folder, which not every shell expands."""
    try:
        return path.expanduser()
    except RuntimeError:  # a name that merely begins with ~
        return path.absolute()


def output_folder(folder: Path) -> Path:
    """Refuse a folder that cannot be written before the run, not after it."""
    folder = _writable(expanded(folder))
    if folder.suffix.lower() in FILE_ENDINGS and not folder.is_dir():
        raise InputError(
            f"--out is {folder}, which looks like a file, but this command fills a folder. "
            f"Give one, such as `{folder.with_suffix('')}`. A document comes from `report` or "
            "from --report, and a film from `animate`."
        )
    return folder


def output_file(path: Path) -> Path:
    """Refuse before the run a file that cannot be written, or that the command has read."""
    path = expanded(path)
    _writable(path.parent)
    refuse_input(path)
    return path


def _writable(folder: Path) -> Path:
    try:
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    except (OSError, StopIteration):
        raise InputError(f"--out: cannot reach {folder}. Choose another folder.") from None
    if not existing.is_dir():
        raise InputError(f"--out: {existing} is a file. Give the name of a folder.")
    if not os.access(existing, os.W_OK):
        raise InputError(f"--out: cannot write in {existing}. Choose a folder that you can.")
    return folder

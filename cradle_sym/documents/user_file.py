"""Runs a user's own Python file for the pages that it defines."""

import runpy
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from cradle_sym.documents.export import Document
from cradle_sym.documents.steps import Derivation
from cradle_sym.errors import InputError


def load_pages(path: Path, choose: Callable[[dict[str, Any], str], Any]) -> list[Derivation]:
    """`choose` picks from the file's variables a page, a derivation or a model, or a list."""
    found: Any = choose(variables_of(path), str(path))
    pages = []
    for item in found if isinstance(found, list | tuple) and found else [found]:
        item = item.derivation() if hasattr(item, "derivation") else item
        if not isinstance(item, Derivation | Document):
            raise InputError(
                f"{path} has no derivation to print. Set `page` to a model, as in "
                "`page = cs.Cradle()`, or define `system = cs.System(...)`, outside "
                "any function and above `if __name__ == '__main__':`."
            )
        pages += item._pages if isinstance(item, Document) else [item]
    return pages


def variables_of(path: Path, run_name: str | None = None) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"there is no file {path}. Check its name and folder.")
    folder = str(path.resolve().parent)
    sys.path.insert(0, folder)  # as for `python FILE.py`, its neighbours can be imported
    try:
        with redirect_stdout(sys.stderr):  # standard output is for the document
            return runpy.run_path(str(path), run_name=run_name)
    except (Exception, SystemExit) as error:  # whatever the file raises is a mistake in that file
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(folder)

"""Runs a user's own Python file for what it defines."""

import runpy
import sys
import traceback
from contextlib import redirect_stdout
from typing import Any

from cradle_sym.checks import counted
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike, note_input, user_path
from cradle_sym.run import Run


def variables_of(script: PathLike, *, as_main: bool) -> dict[str, Any]:
    """Without `as_main`, what stands under `if __name__ == "__main__":` does not run."""
    path = user_path(script)
    if not path.is_file():
        raise InputError(f"there is no file {path}. Check its name and folder.")
    note_input(path)
    folder, arguments = str(path.resolve().parent), sys.argv
    sys.path.insert(0, folder)  # as for `python FILE.py`, its neighbours can be imported
    sys.argv = [str(path)]  # our flags are not for its own parser
    try:
        with redirect_stdout(sys.stderr):  # standard output is for the command's answer
            return runpy.run_path(str(path), run_name="__main__" if as_main else None)
    except (Exception, SystemExit) as error:  # whatever the file raises is a mistake in that file
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(folder)
        sys.argv = arguments


def run_among(variables: dict[str, Any]) -> Run | None:
    """The one that is named `run`, or the only one."""
    runs = {name: value for name, value in variables.items() if isinstance(value, Run)}
    distinct = set(runs.values())
    return runs.get("run") or (distinct.pop() if len(distinct) == 1 else None)


def run_of(script: PathLike) -> Run:
    return named_run(script)[1]


def named_run(script: PathLike) -> tuple[str, Run]:
    """The run that a script makes, after the name of a variable that holds it."""
    variables = variables_of(script, as_main=True)
    if run := run_among(variables):
        return next(name for name, value in variables.items() if value is run), run
    count = sum(isinstance(value, Run) for value in variables.values())
    raise InputError(
        f"{script} makes {counted(count, 'run')}. Give the one to use this name, outside any "
        "function: run = cs.simulate(...)"
    )

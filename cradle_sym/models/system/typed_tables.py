"""The [system.tables] of a scenario file: numbers in the file, or in a file beside it."""

from pathlib import Path
from typing import Any

import numpy as np

from cradle_sym.checks import Faults, listed, near, number, shown
from cradle_sym.errors import InputError
from cradle_sym.quantities import Array
from cradle_sym.scenario.form import standard
from cradle_sym.scenario.settings import Setting
from cradle_sym.symbolic import formulas
from cradle_sym.symbolic.interpolation import Table, checked_table

INLINE, IN_A_FILE = ("times", "values"), ("file", "columns", "scale", "sheet", "decimal")
MOST_TABLES = 50
EXAMPLE = '{times = [0, 1, 2], values = [0, 5, 0]} or {file = "record.csv"}'


def typed_tables(setting: Setting | None, taken: set[str]) -> dict[str, Table]:
    """`taken` are the names of the coordinates and the parameters."""
    if setting is None:
        return {}
    if not isinstance(setting.value, dict) or len(setting.value) > MOST_TABLES:
        problem = f"tables is {shown(setting.value)}, but must name up to {MOST_TABLES} tables"
        raise InputError(setting.placed(f"{problem}, each as in push = {EXAMPLE}."))
    tables, faults = {}, Faults()
    for key in setting.value:
        name, part = formulas.typed(key), setting.part(key)
        try:
            if not formulas.is_free_name(name) or name in taken or formulas.is_function(name):
                raise InputError("its name is taken, or is not letters, digits and _. Rename it.")
            tables[name] = _table(name, part.value, setting.folder)
        except InputError as error:
            for message in Faults.within(error):
                faults.add(part.placed(f"the table {key}: {message}"))
    faults.raise_any()
    return tables


def _table(name: str, given: Any, folder: Path | None) -> Table:
    given = {"file": given} if isinstance(given, str) else given
    if not isinstance(given, dict):
        raise InputError(f"it is {shown(given)}, but must be such as {EXAMPLE}.")
    keys = {standard(key): value for key, value in given.items()}
    allowed = IN_A_FILE if "file" in keys else INLINE
    for key in sorted(keys.keys() - allowed):
        hint = near(key, allowed) or f" Give {listed(INLINE)}, or else {listed(IN_A_FILE)}."
        raise InputError(f"it cannot have the key {shown(key)}.{hint}")
    if "file" in keys:
        return checked_table(*_columns(_beside(keys.pop("file"), folder), **keys), name)
    if len(keys) < len(INLINE):
        raise InputError(f"it needs times and values, or a file, as in {EXAMPLE}.")
    return checked_table(keys["times"], keys["values"], name)


def _beside(file: Any, folder: Path | None) -> Path:
    """A scenario from someone else must not read whatever it likes."""
    if folder is None:
        raise InputError("it is in a file, but this scenario is in none. Give times and values.")
    if not isinstance(file, str) or not file.strip():
        raise InputError(f'file is {shown(file)}, but must be a name in quotes: "record.csv".')
    path = Path(file.strip().replace("\\", "/"))
    if path.anchor or ".." in path.parts or ":" in file:
        raise InputError(
            f"file is {shown(file)}, but must lie in the scenario's folder or below it. Copy it "
            "there, and give its name."
        )
    return folder / path


def _columns(
    path: Path, columns: Any = None, scale: Any = None, sheet: Any = None, decimal: Any = None
) -> tuple[Array, Array]:
    """In SI units and radians."""
    from cradle_sym.recordings.pairs import read_pair

    factor = None if scale is None else number("scale", scale)
    try:
        x, y = read_pair(path, columns, factor, sheet, decimal)
    except InputError as error:  # its remedies name the flags of `fit`
        text = str(error).replace("--decimal comma", 'decimal = "comma"')
        text = text.partition(" It needs angles")[0].replace("the recording", "the table")
        text = text.replace("--decimal point", 'decimal = "point"')
        raise InputError(text.replace("--sheet", "sheet").replace("--decimal", "decimal")) from None
    return (x[::-1], y[::-1]) if np.all(np.diff(x) < 0) else (x, y)

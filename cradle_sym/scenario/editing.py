"""Changes values in the text of a scenario file. Its comments and its layout stay."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from cradle_sym.errors import InputError
from cradle_sym.scenario.form import standard
from cradle_sym.scenario.settings import Trail
from cradle_sym.scenario.syntax import as_toml, typed_lines
from cradle_sym.scenario.template import written


def edited(text: str, entries: Mapping[Trail, Any], free: tuple[str, ...] = ()) -> str:
    """A value of None removes its key, and an empty dict adds a table.

    The keys of the `free` tables are the user's own names, in which case counts.
    """
    strict = as_toml(typed_lines(text))
    try:
        document = tomlkit.parse(strict.rstrip("\n") + "\n")
        for trail, value in entries.items():
            _enter(document, trail, value, trail[0] in free)
    except (TOMLKitError, TypeError, LookupError) as error:
        raise InputError(f"cannot enter that in the scenario ({error}). Edit its text.") from None
    as_typed = dict(zip(strict.split("\n"), text.split("\n"), strict=True)) | {"": ""}
    return "\n".join(as_typed.get(x, x) for x in tomlkit.dumps(document).lstrip("\n").split("\n"))


def _enter(document: Any, trail: Trail, value: Any, exact: bool) -> None:
    *way, last = trail
    table = document
    for step in way:
        key = _as_spelled(table, step, exact=False)
        if isinstance(key, str) and key not in table:
            if value is None:
                return
            table[key] = tomlkit.table()
        table = table[key]
    key = _as_spelled(table, last, exact)
    if value is None:
        table.pop(key, None)
    elif way:
        table[key] = tomlkit.value(written(value))
    elif key not in table:
        table[key] = tomlkit.table()


def _as_spelled(table: Any, step: str | int, exact: bool) -> str | int:
    if isinstance(step, int) or step in table or exact:
        return step
    return next((key for key in table if standard(key) == standard(step)), step)

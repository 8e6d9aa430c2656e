"""From a scenario file to its settings, each known by name and line."""

import os
from typing import Any

from cradle_sym.checks import Faults, listed, near, shown
from cradle_sym.files import PathLike
from cradle_sym.scenario.keys import CRADLE_TABLES, DRUM_TABLES, KEYS, TABLES, Setting, Settings
from cradle_sym.scenario.syntax import key_lines, parse
from cradle_sym.text.encoding import plain, read_text

MAX_FILE_BYTES = 4_000_000


def read_settings(path: PathLike, faults: Faults) -> Settings:
    """The known keys of a file, with their values as written. The others go to `faults`."""
    text = plain(read_text(path, MAX_FILE_BYTES))
    file = os.fspath(path)
    lines = key_lines(text)

    def place(table: str, key: str) -> str:
        line = lines.get((table, key)) or lines.get((table, "")) or lines.get(("", table))
        return f"{file}, line {line}" if line else file

    settings: Settings = {}
    parsed = parse(text, file)
    tables = DRUM_TABLES if "drum" in map(_standard, parsed) else CRADLE_TABLES
    for table, entries in parsed.items():
        if problem := _table_problem(table, entries, tables):
            faults.add(f"{place(table, '')}: {problem}")
            continue
        settings[_standard(table), ""] = Setting(None, place(table, ""))
        for key, value in entries.items():
            address = (_standard(table), _standard(key))
            if address not in KEYS:
                faults.add(f"{place(table, key)}: {_stray_key(key, address[0], tables)}")
            elif address in settings:
                first = settings[address].place
                faults.add(f"{place(table, key)}: {key} is given twice (also {first}). Keep one.")
            else:
                settings[address] = Setting(value, place(table, key))
    return settings


def _standard(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def _table_problem(table: str, entries: Any, tables: tuple[str, ...]) -> str | None:
    if _standard(table) in TABLES and isinstance(entries, dict):
        if _standard(table) in tables:
            return None
        if tables == DRUM_TABLES:
            return f"[{table}] belongs to a cradle, but this file has a [drum]. Keep one of them."
        return f"[{table}] belongs to a drum, but this file has no [drum]. Add one, or remove it."
    if _standard(table) in tables:
        return f"{table} is a table: write [{_standard(table)}] once, on a line above its keys."
    if not isinstance(entries, dict):
        return _stray_key(table, None, tables)
    hint = near(table, TABLES) or f" The tables are {listed(f'[{name}]' for name in TABLES)}."
    return f"there is no table {shown(table)}.{hint}"


def _stray_key(key: str, table: str | None, tables: tuple[str, ...]) -> str:
    name = _standard(key)
    if (table, name) == ("ball", "radius"):  # moved to [drum], it would resize the drum
        return f"[ball] has no key {shown(key)}, since the ball is a point. Remove it."
    keys = [(home, known) for home, known in KEYS if home in tables]
    if homes := [f"[{home}]" for home, known in keys if known == name]:
        here = f"in [{table}]" if table else "above the first table"
        return f"{key} stands {here}. Move it below the line {listed(homes, 'or')}."
    hint = near(name, {known for _, known in keys})
    if table:
        hint = hint or f" Its keys are {listed(known.name for known in TABLES[table])}."
        return f"[{table}] has no key {shown(key)}.{hint}"
    return f"there is no key {shown(key)}.{hint or ' Remove it, or make it a comment with #.'}"

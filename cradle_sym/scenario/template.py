"""The commented scenario file that `cradle-sym new` writes."""

import json
import re
import textwrap
from collections.abc import Mapping
from typing import Any

from cradle_sym.scenario.file_scenario import FileScenario
from cradle_sym.scenario.settings import Setting
from cradle_sym.schema import Parameter

COMMENT_COLUMN, WIDTH = 26, 100


def template(scenario: FileScenario) -> str:
    """A file with every key of `scenario`, and a comment on each."""
    form, named = scenario.form, {table for table, _ in scenario.settings}
    advice = (f"# {line}" for line in textwrap.wrap(form.advice, 70))
    lines = [f"# {form.title}. Simulate it with `cradle-sym run FILE`.", *advice, ""]
    for table, keys in form.tables.items():
        if table in form.mirrors:
            continue
        entries = [f"[{table}]"]
        for name, key in keys.items():
            if name not in form.repeated.values():
                entries += _lines(name, key, _value(scenario, table, name, key))
        unused = table in form.optional and table not in named
        lines += [*("# " * unused + entry for entry in entries), ""]
    for table, name in form.repeated.items():
        for entry in _repeated(scenario, table, name):
            lines += [f"[[{table}]]", *(f"{_key(k)} = {written(x)}" for k, x in entry.items()), ""]
    return "\n".join(lines)


def _repeated(scenario: FileScenario, table: str, name: str) -> list[dict[str, Any]]:
    """The entries of a [[table]], with what flags have set in them."""
    form, settings = scenario.form, scenario.settings
    entries = [dict(entry) for entry in settings.get((form.name, name), Setting(())).value]
    for address, setting in settings.items():
        changes = form.entries(address, setting.value, settings) if entries and address[1] else {}
        for (home, *place), value in changes.items():
            if home == table:
                entries[int(place[0])][place[1]] = value
    return [{key: x for key, x in entry.items() if x is not None} for entry in entries]


def written(value: Any) -> str:
    """A value as TOML."""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_key(key)} = {written(x)}' for key, x in value.items())}}}"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    short = f"{value:g}".replace("e+0", "e").replace("e+", "e")
    return short if float(short) == value else repr(value)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else written(name)


def _value(scenario: FileScenario, table: str, name: str, key: Parameter) -> Any:
    if setting := scenario.settings.get((table, name)):
        return setting.value
    if key.default is None and key.usual is not None:
        return scenario.model.parameters[key.name]
    return key.default


def _lines(name: str, key: Parameter, value: Any) -> list[str]:
    """A key that has no value stands as a comment, with an example."""
    absent = value is None or (key.example is not None and value == key.default)
    if absent and key.example is None:
        return []
    name = ".".join(map(_key, name.split(".")))
    entry = "# " * absent + f"{name} = {written(key.example if absent else value)}"
    note = "; ".join(filter(None, (key.unit, key.note)))
    line = f"{entry:<{COMMENT_COLUMN - 1}} # {note}" if note else entry
    return [line] if len(line) <= WIDTH else [f"# {name}: {note}", entry]

"""The commented scenario file that `cradle-sym new` writes."""

import json
from typing import Any

from cradle_sym.models.drum.model import Drum
from cradle_sym.scenario.keys import CRADLE_TABLES, DRUM_TABLES, TABLES, Key
from cradle_sym.scenario.scenario import Scenario
from cradle_sym.text.values import converted

HEADING = """\
# {what}. Simulate it with `cradle-sym run FILE`.
# Every key is optional. A number is in the unit named beside it,
# or carries its own: {example}.
"""
# Of keys that are best left out at first.
EXAMPLES = {"lift": 2, "sample": 0.005, "stop": 0.1, "period": 0.6}
COMMENT_COLUMN = 26


def template(scenario: Scenario) -> str:
    """A file with every key of `scenario`, and a comment on each."""
    drum = isinstance(scenario.model, Drum)
    what = "A concentric drum" if drum else "A Newton's cradle"
    lines = [HEADING.format(what=what, example='sag = "11 cm"' if drum else 'length = "30 cm"')]
    for table in DRUM_TABLES if drum else CRADLE_TABLES:
        entries = [f"[{table}]", *(_line(scenario, table, key) for key in TABLES[table])]
        unused = table == "ball" and not scenario.model.ball
        lines += [*("# " * unused + entry for entry in entries), ""]
    return "\n".join(lines)


def written(value: Any) -> str:
    """A value as TOML."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, str):
        return json.dumps(value)
    short = f"{value:g}".replace("e+0", "e").replace("e+", "e")
    return short if float(short) == value else repr(value)


def _line(scenario: Scenario, table: str, key: Key) -> str:
    if table in ("cradle", "drum"):
        value = getattr(scenario.model, key.name)
    elif setting := scenario._settings.get((table, key.name)):
        value = converted(key, setting.value)
    else:
        value = key.default
    entry = f"{key.name} = {written(EXAMPLES[key.name] if value is None else value)}"
    entry = f"# {entry}" if value is None else entry
    return f"{entry:<{COMMENT_COLUMN - 1}} # {f'{key.unit}; ' if key.unit else ''}{key.meaning}"

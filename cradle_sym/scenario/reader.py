"""From the text of a scenario file to its kind and its settings, each known by name and line."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cradle_sym import kinds
from cradle_sym.checks import Faults, listed, near, shown
from cradle_sym.scenario.form import Form, form_of, standard
from cradle_sym.scenario.settings import Setting, Settings, Trail
from cradle_sym.scenario.syntax import key_lines, parse, typed_lines


def kind_of(tables: Iterable[str]) -> str:
    named = [kind for kind in kinds.KINDS if kind in map(standard, tables)]
    return named[-1] if named else kinds.DEFAULT.name


def read_settings(
    text: str, file: str, faults: Faults, folder: Path | None = None, earlier: Form | None = None
) -> tuple[Form, Settings]:
    """The known keys of a file, with their values as written. The others go to `faults`.

    The form of an `earlier` version of the text lends what it has derived, if that still holds.
    """
    lines = typed_lines(text)
    parsed = parse(lines, file)
    places = {trail: f"{file}, line {line}" for trail, line in key_lines(lines).items()}
    form = form_of(kind_of(parsed))
    within: dict[Trail, dict[Trail, str]] = {}
    for trail, place in places.items():
        if len(trail) > 2:
            within.setdefault(trail[:2], {})[trail[2:]] = place

    settings: Settings = {}
    for table, entries in parsed.items():
        home, table_place = standard(table), places.get((table,), file)
        if home in form.repeated:
            inner = {trail[1:]: place for trail, place in places.items() if trail[0] == table}
            setting = Setting(entries, inner.pop((), file), inner)
            if not isinstance(entries, list):
                faults.add(setting.placed(f"write [[{home}]], in double brackets, above each one."))
            elif settings.setdefault((form.name, form.repeated[home]), setting) is not setting:
                faults.add(setting.placed(f"[[{table}]] is given in two ways. Keep one."))
            continue
        if problem := _table_problem(table, entries, form):
            faults.add(f"{table_place}: {problem}")
            continue
        settings[home, ""] = Setting(None, table_place)
        for key, value in entries.items():
            setting = Setting(
                value, places.get((table, key), table_place), within.get((table, key), {}), folder
            )
            name = key if home in form.free and key else standard(key)
            if name not in form.tables[home] and not (name and home in form.free):
                faults.add(setting.placed(_stray_key(key, home, form)))
            elif (home, name) in settings:
                first = settings[home, name].place
                faults.add(setting.placed(f"{key} is given twice (also {first}). Keep one."))
            else:
                settings[home, name] = setting
    return (earlier if earlier and earlier.name == form.name else form).specialised(
        settings, faults
    )


def _table_problem(table: str, entries: Any, form: Form) -> str | None:
    name = standard(table)
    if name in form.tables:
        if isinstance(entries, dict):
            return None
        return f"{table} is a table: write [{name}] once, on a line above its keys."
    repeated = isinstance(entries, list) and entries and isinstance(entries[0], dict)
    if not (isinstance(entries, dict) or repeated):
        return _stray_key(table, None, form)
    if repeated and (hint := near(table, form.repeated)):
        return f"there is no table {shown(table)}.{hint}"
    forms = [form_of(kind) for kind in kinds.KINDS]
    owners = (other.name for other in forms if name in (*other.tables, *other.repeated))
    if owner := next(owners, None):
        belongs = f"[{table}] belongs to a {owner}, but this file has"
        if form.name != kinds.DEFAULT.name:
            return f"{belongs} a [{form.name}]. Keep one of them."
        return f"{belongs} no [{owner}]. Add one, or remove it."
    known = list(dict.fromkeys(one for other in forms for one in other.tables))
    hint = near(table, known) or f" The tables are {listed(f'[{one}]' for one in known)}."
    return f"there is no table {shown(table)}.{hint}"


def _stray_key(key: str, table: str | None, form: Form) -> str:
    name = standard(key)
    if advice := form.stray(table, name):
        return advice
    if homes := [f"[{home}]" for home, keys in form.tables.items() if name in keys]:
        here = f"in [{table}]" if table else "above the first table"
        return f"{key} stands {here}. Move it below the line {listed(homes, 'or')}."
    hint = near(name, {known for keys in form.tables.values() for known in keys})
    if table:
        hint = hint or f" Its keys are {listed(form.tables[table] or ['your own names'])}."
        return f"[{table}] has no key {shown(key)}.{hint}"
    return f"there is no key {shown(key)}.{hint or ' Remove it, or make it a comment with #.'}"

"""The pages that `derive` prints for a name: of a built-in derivation, a scenario or a script."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cradle_sym.checks import Faults
from cradle_sym.cli.output import expanded, print_warnings
from cradle_sym.documents.export import pages_of
from cradle_sym.documents.steps import Derivation
from cradle_sym.errors import InputError
from cradle_sym.model import Model
from cradle_sym.scenario.file_scenario import derivation_of
from cradle_sym.scenario.loader import is_script, notes_on, read_file
from cradle_sym.scenario.scenario import parameter_key
from cradle_sym.scenario.script import run_among, variables_of
from cradle_sym.symbolic.discovery import find_topic_name, load_topic, load_topics, subject
from cradle_sym.text.values import converted


def named_pages(names: Sequence[str], changes: dict[str, str]) -> list[tuple[str, Derivation]]:
    """Each once, with the name that it goes by. Without any name, all the built-in ones."""
    if changes and not any(map(_is_file, names)):
        raise InputError("--set changes a model, but a built-in derivation has none. Give a file.")
    if not names:
        return list(load_topics().items())
    topics = {name: find_topic_name(name) for name in names if not _is_file(name)}
    pages: dict[object, tuple[str, Derivation]] = {}
    for name in dict.fromkeys(names):
        if name in topics:
            found: list[tuple[str, Derivation]] = [(topics[name], load_topic(topics[name]))]
        else:
            found = _file_pages(expanded(Path(name)), changes)
        pages |= {page: (key, page) for key, page in found if page not in pages}
    return list(pages.values())


def _is_file(name: str) -> bool:
    return "." in Path(name).name


def _file_pages(path: Path, changes: dict[str, str]) -> list[tuple[str, Derivation]]:
    if is_script(path):
        return [(path.stem, page) for page in _script_pages(path, changes)]
    form, settings = read_file(path, faults := Faults())
    pages = derivation_of(form, settings, changes, faults, "en").pages
    print_warnings(notes_on(path, settings))
    return [(page.name or path.stem, page) for page in pages]


def _script_pages(path: Path, changes: dict[str, str]) -> list[Derivation]:
    """What stands under `if __name__ == "__main__":` runs only if nothing above it will do."""
    found: Any = None if changes else _subject(variables_of(path, as_main=False), path)
    if found is None:
        variables = variables_of(path, as_main=True)
        found = _changed(variables, changes) if changes else _subject(variables, path)
    pages = []
    items: Any = found if isinstance(found, list | tuple) and found else [found]
    for item in items:
        if (own := pages_of(item)) is None:
            wanted = "model with values for --set to change" if changes else "derivation to print"
            raise InputError(
                f"{path} has no {wanted}. Outside any function, make `run = cs.simulate(...)`"
                + "." * bool(changes)
                + ", define `system = cs.System(...)`, or write `page = your_model`."
                * (not changes)
            )
        pages += own
    return pages


def _subject(variables: dict[str, Any], path: Path) -> Any:
    found = subject(variables, str(path))
    return _model(variables) if found is None else found


def _model(variables: dict[str, Any]) -> Model | None:
    """That of the script's run, or else its only one."""
    if run := run_among(variables):
        return run.model
    models = {id(value): value for value in variables.values() if isinstance(value, Model)}
    return models.popitem()[1] if len(models) == 1 else None


def _changed(variables: dict[str, Any], changes: dict[str, str]) -> Model | None:
    if (model := _model(variables)) is None:
        return None
    keys = {name: parameter_key(model, name) for name in changes}
    values = {key.name: converted(key, changes[name]) for name, key in keys.items()}
    return model.with_parameters(**{name: x for name, x in values.items() if name in model.schema})

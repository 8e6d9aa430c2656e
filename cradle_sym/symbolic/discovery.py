"""Finds the topics: each file of derivations/ holds one, in its variable `page`."""

import difflib
import pkgutil
import traceback
from importlib import import_module

from cradle_sym.documents.steps import Derivation
from cradle_sym.errors import InputError
from cradle_sym.symbolic.topic import Topic

_PACKAGE = "cradle_sym.derivations"


def topic_names() -> list[str]:
    """In alphabetical order. A file whose name starts with an underscore is no topic."""
    modules = pkgutil.iter_modules(import_module(_PACKAGE).__path__)
    return sorted(module.name for module in modules if not module.name.startswith("_"))


def find_topic_name(name: str) -> str:
    """The name of a topic's file. It may be written with hyphens, and in any case."""
    names = {known.lower(): known for known in topic_names()}
    wanted = name.strip().lower().replace("-", "_").replace(" ", "_")
    if wanted not in names:
        near = difflib.get_close_matches(wanted, names, n=1)
        hint = f" Did you mean {names[near[0]]}?" if near else ""
        choices = ", ".join(names.values())
        raise InputError(f"there is no derivation named {name!r}.{hint} Choose from: {choices}.")
    return names[wanted]


def load_topic(name: str) -> Topic:
    """Run one derivation."""
    name = find_topic_name(name)
    try:
        module = import_module(f"{_PACKAGE}.{name}")
    except Exception as error:  # whatever the author's file raises is a mistake in that file
        raise InputError(_describe(error, name)) from error
    page = getattr(module, "page", None)
    if not isinstance(page, Topic):
        raise InputError(
            f"derivations/{name}.py has no topic. Add `page = Topic(title)`, "
            "or start the file's name with an underscore."
        )
    page.name = name
    return page


def load_topics() -> dict[str, Topic]:
    """Every topic, in reading order: each follows those that it builds on."""
    topics = {name: load_topic(name) for name in topic_names()}
    ordered: dict[str, Topic] = {}

    def priority(name: str) -> tuple[int, int]:
        """First what has most in common with the last page, then what most pages build on."""
        last = next(reversed(ordered.values())).quantities if ordered else {}
        common = len(last.keys() & topics[name].quantities.keys())
        return common, sum(_builds_on(page, topics[name]) for page in topics.values())

    while topics:
        waiting = list(topics.values())
        ready = [n for n, page in topics.items() if not any(p in waiting for p in page.sources)]
        name = max(ready or topics, key=priority)
        ordered[name] = topics.pop(name)
    return ordered


def _builds_on(page: Derivation, base: Derivation) -> bool:
    return any(source is base or _builds_on(source, base) for source in page.sources)


def _describe(error: Exception, name: str) -> str:
    place = f"derivations/{name}.py"
    for frame, line in traceback.walk_tb(error.__traceback__):
        package, _, module = frame.f_globals.get("__name__", "").rpartition(".")
        if package == _PACKAGE:
            place = f"derivations/{module}.py, line {line}"
    return f"{place}: {type(error).__name__}: {error}"

"""Pages in the cache, so that algebra that has not changed is not done again."""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.external.gmpy import GROUND_TYPES

from cradle_sym.documents import store
from cradle_sym.freshness import digest_of
from cradle_sym.symbolic import archive
from cradle_sym.symbolic.topic import Topic

PACKAGE = "cradle_sym.derivations"
_LIBRARIES = f"{sp.__version__} {GROUND_TYPES} {mpmath.__version__} {np.__version__}"
# A derivation that keeps to these makes the same page whenever it runs.
_PURE = (
    *("__future__", "collections", "dataclasses", "fractions", "functools", "itertools", "math"),
    *("numpy", "operator", "sympy", "typing", "cradle_sym.documents", "cradle_sym.symbolic"),
    *(f"cradle_sym.{name}" for name in ("Contact", "Event", "Friction", "System", "Topic")),
)
_IMPURE_BUILT_INS = {"__builtins__", "__file__", "__import__"}
_IMPURE_BUILT_INS |= {"eval", "exec", "input", "open", "print"}
_IMPURE_MEMBERS = {
    *("fromfile", "fromregex", "genfromtxt", "load", "loadtxt", "memmap", "random", "save"),
    *("compile", "discovery", "pprint"),
}


def fetch(name: str | None, labelled: Callable[[str], Any] | None = None) -> Topic | None:
    if (text := store.fetch(name)) is not None:
        with suppress(Exception):  # whatever is wrong with it, the algebra can be done again
            if isinstance(page := archive.loads(text, labelled), Topic):
                return page
    return None


def keep(name: str | None, page: Topic, labels: Mapping[int, str] | None = None) -> None:
    # A borrowed Dummy would differ from that of its lender, which another process may store.
    if name is not None and not sp.Tuple(*page.lenders).has(sp.Dummy):
        with suppress(archive.Unstorable):
            store.keep(name, archive.dumps(page, labels))


def stored_page(inputs: Any, stand_ins: Sequence[Any], write: Callable[[], Topic]) -> Topic:
    """What `write` makes of the `inputs`, and of nothing else.

    The `stand_ins` are new in each process, and count only by their place in that list.
    """
    labels = {id(x): str(place) for place, x in enumerate(stand_ins)}
    try:
        name = store.name_for("page", _LIBRARIES, archive.dumps(inputs, labels))
    except archive.Unstorable:
        return write()
    if (page := fetch(name, lambda place: stand_ins[int(place)])) is None:
        keep(name, page := write(), labels)
    return page


def name_of_topic(file: Path) -> str | None:
    """In the cache. None if its page could depend on more than the derivations that it imports."""
    files, pending = {file}, [file]
    while pending:
        if (imported := _siblings(pending.pop())) is None:
            return None
        pending += imported - files
        files |= imported
    return store.name_for("topic", _LIBRARIES, file.name, digest_of(sorted(files)))


@cache  # `digest_of` refuses a file that changes later
def _siblings(file: Path) -> frozenset[Path] | None:
    """The files beside it that it imports; None if it does anything that is not pure."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None
    names = _imported(nodes)
    members = {word for name in names for word in name.split(".")}
    members |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    variables = {node.id for node in nodes if isinstance(node, ast.Name)}
    if members & _IMPURE_MEMBERS or variables & _IMPURE_BUILT_INS or "numpy.*" in names:
        return None
    own = {name for name in names if name.startswith(f"{PACKAGE}.")}
    pure = tuple(f"{name}." for name in _PURE)
    if not all(f"{name}.".startswith(pure) for name in names - own):
        return None
    files = frozenset(file.with_name(f"{name.split('.')[2]}.py") for name in own)
    # A folder of the same name would be imported instead.
    return None if any(one.with_suffix("").exists() for one in (file, *files)) else files


def _imported(nodes: list[ast.AST]) -> set[str]:
    """Whole dotted names. Of `import cradle_sym as cs`, those that follow `cs.`."""
    names: set[str] = set()
    aliases: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            home = ".".join(filter(None, (PACKAGE * node.level, node.module)))
            names |= {f"{home}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Import):
            names |= {x.name for x in node.names} - {"cradle_sym"}
            aliases |= {x.asname or x.name for x in node.names if x.name == "cradle_sym"}
    follows = {id(x.value): x.attr for x in nodes if isinstance(x, ast.Attribute)}
    uses = (x for x in nodes if isinstance(x, ast.Name) and x.id in aliases | {"cradle_sym"})
    return names | {f"cradle_sym.{follows.get(id(x), '')}" for x in uses}

"""What the text of a file in derivations/ tells, without running it."""

import ast
from functools import cache
from pathlib import Path

from cradle_sym import project

PACKAGE = "cradle_sym.derivations"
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


def file_of(name: str) -> Path:
    return project.root() / "derivations" / f"{name}.py"


def foundations(name: str) -> set[str]:
    """The files of derivations/ that one imports, directly or not."""
    found: set[str] = set()
    pending = [name]
    while pending:
        new = _read(file_of(pending.pop()))[0] - found
        found |= new
        pending += new
    return found - {name}


def is_pure(file: Path) -> bool:
    """Whether it depends on nothing but its foundations, and does nothing but make a page."""
    return _read(file)[1] and not file.with_suffix("").exists()  # a folder would be imported first


@cache
def _read(file: Path) -> tuple[frozenset[str], bool]:
    """The files beside it that it imports, and whether all else in it is pure."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return frozenset(), False
    names = _imported(nodes)
    own = {name for name in names if name.startswith(f"{PACKAGE}.")}
    members = {word for name in names for word in name.split(".")}
    members |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    variables = {node.id for node in nodes if isinstance(node, ast.Name)}
    allowed = tuple(f"{name}." for name in _PURE)
    pure = all(f"{name}.".startswith(allowed) for name in names - own) and not (
        members & _IMPURE_MEMBERS or variables & _IMPURE_BUILT_INS or "numpy.*" in names
    )
    return frozenset(name.split(".")[2] for name in own), pure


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

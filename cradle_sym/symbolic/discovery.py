"""Finds the topics: each file of derivations/ holds one, as its `page` or its `System`."""

import ast
import difflib
import inspect
import pkgutil
import sys
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from cradle_sym import manifest, project
from cradle_sym.errors import InputError
from cradle_sym.symbolic.audit import trimmed
from cradle_sym.symbolic.topic import Topic

_PACKAGE = "cradle_sym.derivations"
_COURSE = (
    *("pendulum", "linear_pendulum", "pivot_friction", "period", "measured_swing"),
    *("gap", "linear_gap", "collision", "row", "spring", "hertz"),
    *("planar_motion", "inertia", "principal_axes", "newton_euler", "euler_angles"),
    *("rigid_motion", "sphere_contact", "rotation_vector", "free_rotation", "dalembert"),
    *("body_forces", "precession", "body_impact", "coulomb", "contact_problem"),
    *("drum", "drum_rocking", "drum_contact"),
)


class FailedTopic(InputError):
    """A derivation whose file raised an error."""

    @property
    def is_slip(self) -> bool:
        """Whether it is one that no edit of another file's physics could have caused."""
        return isinstance(self.__cause__, SyntaxError | NameError)

    def with_advice(self) -> InputError:
        if self.is_slip or isinstance(self.__cause__, InputError):
            return self
        return InputError(
            f"{str(self).rstrip('.')}. If that step holds only for the physics before your edit, "
            "adapt it, or remove it with its emit."
        )


class Derivable(Protocol):
    """A system that writes its own page."""

    @property
    def origin(self) -> "Derivable | None":
        """What it was compiled or linearised from."""

    def as_topic(self) -> Topic: ...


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
    """Run one derivation, and leave out what `regenerate` has found to be untrue."""
    name = find_topic_name(name)
    if not (untrue := manifest.in_use().untrue.get(name)):
        return run_topic(name)
    page = Topic(name.replace("_", " ").capitalize())
    page.name = name
    return trimmed(run_topic(name) if untrue.equations else page, untrue)


def run_topic(name: str) -> Topic:
    """The page of a file, as it is written."""
    project.root()  # refuses a project that was chosen too late
    try:
        module = import_module(f"{_PACKAGE}.{name}")
    except Exception as error:  # whatever the author's file raises is a mistake in that file
        raise FailedTopic(_describe(error, name)) from error
    page = subject(vars(module), f"derivations/{name}.py")
    if _is_system(page):
        try:
            page = page.as_topic()
        except InputError as error:
            raise InputError(f"derivations/{name}.py: {error}") from error
    if not isinstance(page, Topic):
        raise InputError(
            f"derivations/{name}.py has no topic. Add `page = Topic(title)` or "
            "`system = System(...)`, or start the file's name with an underscore."
        )
    page.name = name
    _lend_parameters(page)
    return page


def _lend_parameters(page: Topic) -> None:
    """A symbol with a default joins the table of each page that it reaches."""
    loaded = (sys.modules.get(f"{_PACKAGE}.{name}") for name in sorted(foundations(page.name)))
    pages = (getattr(module, "page", None) for module in loaded)
    for owner in (other for other in pages if isinstance(other, Topic)):
        for symbol, row in owner.quantities.items():
            if row.default is None or symbol in page.quantities:
                continue
            if any(side.has(symbol) for equation in page.argument for side in equation.sides):
                page.quantities[symbol], page.lenders[symbol] = row, owner


def foundations(name: str) -> set[str]:
    """The files of derivations/ that one imports, directly or not. It need not run for this."""
    found: set[str] = set()
    pending = [name]
    while pending:
        new = _imports(project.root() / "derivations" / f"{pending.pop()}.py") - found
        found |= new
        pending += new
    return found - {name}


@cache
def _imports(path: Path) -> frozenset[str]:
    names: list[str] = []
    with suppress(OSError, SyntaxError, ValueError):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                home = ".".join(filter(None, (_PACKAGE * node.level, node.module)))
                names += [f"{home}.{alias.name}" for alias in node.names]
    return frozenset(x.split(".")[2] for x in names if x.startswith(f"{_PACKAGE}."))


def subject(variables: dict[str, Any], file: str) -> Any:
    """What a file is about: its `page`, else its `system`, else the only system in it, or None."""
    if variables.get("page") is not None:
        return variables["page"]
    found = {name: x for name, x in variables.items() if _is_system(x)}
    if "system" in found:
        return found["system"]

    def is_derived(system: Derivable) -> bool:
        """What was compiled or linearised from a system of the file is no second system."""
        source = system.origin
        return source is not None and (source in found.values() or is_derived(source))

    systems = {system: name for name, system in found.items() if not is_derived(system)}
    if len(systems) > 1:
        raise InputError(
            f"{file} defines several systems: {', '.join(systems.values())}. Say which to derive "
            f"with a line such as `system = {next(iter(systems.values()))}`."
        )
    return next(iter(systems), None)


def _is_system(value: Any) -> bool:
    return inspect.isfunction(inspect.getattr_static(type(value), "as_topic", None))


def load_topics() -> dict[str, Topic]:
    """Every topic, in the order of the course and then by name. Each follows those it builds on."""
    topics = {name: load_topic(name) for name in topic_names()}
    ordered: dict[str, Topic] = {}

    def place(name: str) -> int:
        return _COURSE.index(name) if name in _COURSE else len(_COURSE)

    while topics:
        waiting = list(topics.values())
        ready = [n for n, page in topics.items() if not any(p in waiting for p in page.sources)]
        name = min(ready or topics, key=place)
        ordered[name] = topics.pop(name)
    return ordered


def _describe(error: Exception, name: str) -> str:
    place = f"derivations/{name}.py"
    for frame, line in traceback.walk_tb(error.__traceback__):
        package, _, module = frame.f_globals.get("__name__", "").rpartition(".")
        if package == _PACKAGE:
            place = f"derivations/{module}.py, line {line}"
    if isinstance(error, ImportError) and error.path:  # the same text on every machine
        return f"{place}: ImportError: {str(error).removesuffix(f' ({error.path})')}"
    return f"{place}: {f'{type(error).__name__}: ' * (not isinstance(error, InputError))}{error}"

"""Finds the topics: each file of derivations/ holds one, as its `page` or its `System`."""

import difflib
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import zip_longest
from types import ModuleType
from typing import Any, Protocol

from cradle_sym import manifest, project
from cradle_sym.documents import store
from cradle_sym.errors import InputError
from cradle_sym.symbolic import stored_pages
from cradle_sym.symbolic.audit import trimmed
from cradle_sym.symbolic.stored_pages import name_of_topic
from cradle_sym.symbolic.topic import Topic
from cradle_sym.symbolic.topic_files import PACKAGE, foundations

_COURSE = (
    *("pendulum", "linear_pendulum", "pivot_friction", "period", "measured_swing"),
    *("gap", "linear_gap", "collision", "row", "spring", "hertz"),
    *("planar_motion", "inertia", "principal_axes", "newton_euler", "euler_angles"),
    *("rigid_motion", "sphere_contact", "rotation_vector", "free_rotation", "dalembert"),
    *("body_forces", "precession", "body_impact", "coulomb", "contact_problem"),
    *("drum", "drum_rocking", "drum_contact"),
)

_fetched: dict[str, Topic] = {}  # so that a topic stays one object, as a module's page does
_untouched: set[str] = set()  # files that ran under `_watching`, and that none has altered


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
    modules = pkgutil.iter_modules(import_module(PACKAGE).__path__)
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
    """One derivation, without what `regenerate` has found to be untrue."""
    name = find_topic_name(name)
    if not (untrue := manifest.in_use().untrue.get(name)):
        return _page(name)
    page = Topic(name.replace("_", " ").capitalize())
    page.name = name
    return trimmed(_page(name) if untrue.equations else page, untrue)


def _page(name: str) -> Topic:
    """As `run_topic`, but from the cache unless this process may have altered what it gives."""
    if name in _modules():
        return run_topic(name)
    if name in _fetched:
        return _fetched[name]
    if _modules().keys() <= _untouched and (page := stored_pages.fetch(name_of_topic(name), _page)):
        return _fetched.setdefault(name, page)
    # Each after its own foundations, and before any file that could alter it.
    for other in sorted(foundations(name), key=lambda x: (len(foundations(x)), x)):
        with suppress(InputError):  # the file that imports it fails too, and says so
            if other.startswith("_"):
                with _watching():
                    _imported(other)
            elif other not in _modules():
                _run_and_keep(other)
    return _run_and_keep(name)


def _run_and_keep(name: str) -> Topic:
    pages = {key: vars(module).get("page") for key, module in _modules().items()}
    with _watching(), store.noting_warnings() as warned:
        page = run_topic(name)
    if name in _untouched and name not in pages and not warned:
        labels = {id(x): key for key, x in pages.items() if isinstance(x, Topic)}
        stored_pages.keep(name_of_topic(name), page, labels)
    return page


@contextmanager
def _watching() -> Iterator[None]:
    """Once a file has altered an earlier one, no page is what its own files alone would make."""
    before = {name: (module, _holdings(module)) for name, module in _modules().items()}
    try:
        yield
    finally:
        pairs = (zip_longest(held, _holdings(module)) for module, held in before.values())
        if before.keys() <= _untouched and all(a is b for pair in pairs for a, b in pair):
            _untouched.update(_modules())
        else:
            _untouched.clear()


def _holdings(module: ModuleType) -> list[Any]:
    """Its variables and those of its page, and what is in the collections among them."""
    found = [x for name, x in vars(module).items() if not name.startswith("__")]
    found += [x for page in found if isinstance(page, Topic) for x in vars(page).values()]
    found += [x for one in found if isinstance(one, dict) for x in one.values()]
    return found + [x for one in found if isinstance(one, list | set | dict) for x in one]


def _modules() -> dict[str, ModuleType]:
    """The files of derivations/ that have run."""
    keys = [key for key in list(sys.modules) if key.startswith(f"{PACKAGE}.")]
    return {key.removeprefix(f"{PACKAGE}."): sys.modules[key] for key in keys}


def _imported(name: str) -> ModuleType:
    project.root()  # refuses a project that was chosen too late
    try:
        return import_module(f"{PACKAGE}.{name}")
    except Exception as error:  # whatever the author's file raises is a mistake in that file
        raise FailedTopic(_describe(error, name)) from error


def run_topic(name: str) -> Topic:
    """The page of a file, as it is written."""
    page = subject(vars(_imported(name)), f"derivations/{name}.py")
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
    loaded = (sys.modules.get(f"{PACKAGE}.{name}") for name in sorted(foundations(page.name)))
    pages = (getattr(module, "page", None) for module in loaded)
    for owner in (other for other in pages if isinstance(other, Topic)):
        for symbol, row in owner.quantities.items():
            if row.default is None or symbol in page.quantities:
                continue
            if any(side.has(symbol) for equation in page.argument for side in equation.sides):
                page.quantities[symbol], page.lenders[symbol] = row, owner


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
    # A file that had to run may have imported, and added to, one that had been fetched.
    topics |= {name: load_topic(name) for name in _fetched.keys() & _modules().keys()}
    ordered: dict[str, Topic] = {}

    def place(name: str) -> int:
        return _COURSE.index(name) if name in _COURSE else len(_COURSE)

    while topics:
        ready = [n for n, page in topics.items() if all(p.name not in topics for p in page.sources)]
        name = min(ready or topics, key=place)
        ordered[name] = topics.pop(name)
    return ordered


def _describe(error: Exception, name: str) -> str:
    place = f"derivations/{name}.py"
    for frame, line in traceback.walk_tb(error.__traceback__):
        package, _, module = frame.f_globals.get("__name__", "").rpartition(".")
        if package == PACKAGE:
            place = f"derivations/{module}.py, line {line}"
    if isinstance(error, ImportError) and error.path:  # the same text on every machine
        return f"{place}: ImportError: {str(error).removesuffix(f' ({error.path})')}"
    return f"{place}: {f'{type(error).__name__}: ' * (not isinstance(error, InputError))}{error}"

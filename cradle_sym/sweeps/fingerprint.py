"""A digest of what a user's function computes, by which a stored table knows it.

A pickle would not do: it holds the file and the line, which in a notebook change with every
start, and of an imported function only the name.
"""

import dis
import hashlib
import re
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from cradle_sym.model import Model

MOST_DEPTH = 40
ADDRESS = re.compile(r"0x[0-9a-fA-F]{6,}")
PLAIN = (type(None), bool, int, float, complex, str, bytes, np.generic)


def fingerprint(function: Any) -> str:
    """Of its code, and of the values and the user's other functions that it refers to."""
    return _Digester().digest(function)


_PYTHONS_OWN = sysconfig.get_path("stdlib")


def is_users(module: ModuleType | None) -> bool:
    """Whether it is neither Python's, nor installed, nor ours."""
    if module is None or module.__name__ == "__main__":
        return True
    file = str(vars(module).get("__file__"))
    return (
        module.__name__.partition(".")[0] != "cradle_sym"
        and file.endswith(".py")
        and not file.startswith(_PYTHONS_OWN)
        and "site-packages" not in file
        and "dist-packages" not in file
    )


def _is_own(thing: Any) -> bool:
    return is_users(sys.modules.get(str(getattr(thing, "__module__", None))))


class _Digester:
    def __init__(self) -> None:
        self.known: dict[int, tuple[Any, str]] = {}  # with the value, lest its id be used again
        self.depth = 0

    def digest(self, value: Any) -> str:
        if isinstance(value, PLAIN):
            return repr(value.item() if isinstance(value, np.generic) else value)
        if id(value) not in self.known and self.depth < MOST_DEPTH:
            self.known[id(value)] = value, "itself"
            self.depth += 1
            text = ",".join(map(self.digest, self._parts(value)))
            self.depth -= 1
            self.known[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()
        return self.known.get(id(value), (value, "deep"))[1]

    def _parts(self, value: Any) -> Iterator[Any]:
        if isinstance(value, np.ndarray):
            whole = value.dtype.hasobject
            yield value.shape
            yield value.tolist() if whole else hashlib.sha256(value.tobytes()).digest()
        elif isinstance(value, list | tuple):
            yield from value
        elif isinstance(value, Set):
            yield from sorted(map(self.digest, value))
        elif isinstance(value, Mapping):
            yield from value.items()
        elif isinstance(value, CodeType):
            yield from _instructions(value)
        elif isinstance(value, partial):
            yield from (value.func, value.args, value.keywords)
        elif isinstance(value, MethodType):
            yield from (value.__func__, value.__self__)
        elif isinstance(value, FunctionType) and _is_own(value):
            yield from (value.__code__, value.__defaults__, value.__kwdefaults__)
            yield from _referred(value)
        elif isinstance(value, Model):
            yield value.identity()
        elif isinstance(value, type) and _is_own(value):
            yield value.__bases__
            yield from (x for x in vars(value).values() if isinstance(x, (FunctionType, *PLAIN)))
        elif isinstance(value, type | FunctionType | ModuleType):
            yield from (value.__name__, vars(value).get("__wrapped__"))
        elif _is_own(type(value)):
            yield from (type(value), getattr(value, "__dict__", None))
        else:  # a library's object, whose insides may hold caches
            yield from (ADDRESS.sub("", repr(value)), getattr(value, "__wrapped__", None))


def _instructions(code: CodeType) -> Iterator[Any]:
    """Without the names of its locals, its docstring and its place in a file."""
    for one in dis.get_instructions(code):
        if one.opname != "NOP":
            yield one.opname
            yield one.argval if one.opcode in (*dis.hasconst, *dis.hasname) else one.arg


def _referred(function: FunctionType) -> Iterator[Any]:
    """Its closure and globals. Of a module of the user's, the attributes that it names."""
    values = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not yet set
            values.append(cell.cell_contents)
    steps = list(_named(function.__code__))
    scope = function.__globals__
    values += [scope[x.argval] for x in steps if x.opname == "LOAD_GLOBAL" and x.argval in scope]
    names = dict.fromkeys(step.argval for step in steps)
    for value in values:
        yield value
        if isinstance(value, ModuleType) and is_users(value):
            yield from (vars(value)[name] for name in names if name in vars(value))


def _named(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (one for one in dis.get_instructions(code) if one.opcode in dis.hasname)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _named(inner)

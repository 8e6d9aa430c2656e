"""Pages and their SymPy objects as JSON, and back, exactly.

Pickle would run whatever a file told it to, and both it and `srepr` evaluate again what was left
unevaluated for a reader. Here a text is a list of nodes, each of which refers to earlier ones.
Reading calls no constructor but those of SymPy's atoms and matrices, and parses no formula.
"""

import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.singleton import Singleton
from sympy.core.symbol import Str

from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Message

_HOMES = ("sympy.", "cradle_sym.documents.", "cradle_sym.symbolic.", "cradle_sym.models.")
_SCALARS = (str, int, float, bool, type(None))
_COLLECTIONS: dict[str, Any] = {cls.__name__: cls for cls in (tuple, list, set, frozenset)}
_MATRICES: dict[str, Any] = {"matrix": sp.ImmutableMatrix, "mutable matrix": sp.Matrix}


class Unstorable(Exception):
    """It holds a function, or a class that this module does not know."""


def dumps(value: Any, labels: Mapping[int, str] | None = None) -> bytes:
    """An object whose `id` has a label is written as just that."""
    writer = _Writer(labels or {})
    try:
        return f"[{writer.place(value)},[{','.join(writer.nodes)}]]".encode()
    except (RecursionError, ValueError) as error:  # it holds itself, or an enormous integer
        raise Unstorable from error


def loads(text: bytes, labelled: Callable[[str], Any] | None = None) -> Any:
    """`labelled` gives the object for a label."""
    root, nodes = json.loads(text)
    made: list[Any] = []
    for kind, head, *places in nodes:
        if kind == "label" and labelled:
            made.append(labelled(head))
        else:
            made.append(_built(kind, head, [made[place] for place in places]))
    return made[root]


class _Writer:
    def __init__(self, labels: Mapping[int, str]) -> None:
        self.nodes: list[str] = []
        self._labels = labels
        self._by_id: dict[int, tuple[int, Any]] = {}  # with the object, whose id thus stays its own
        self._by_text: dict[str, int] = {}

    def place(self, value: Any) -> int:
        if id(value) not in self._by_id:
            label = self._labels.get(id(value))
            kind, head, parts = ("label", label, ()) if label else _described(value)
            text = json.dumps([kind, head, *[self.place(part) for part in parts]])
            place = len(self.nodes)
            if isinstance(value, (sp.Basic, *_SCALARS)):  # for the rest, identity counts
                place = self._by_text.setdefault(text, place)
            self.nodes += [text] * (place == len(self.nodes))
            self._by_id[id(value)] = place, value
        return self._by_id[id(value)][0]


def _described(value: Any) -> tuple[str, Any, Any]:
    """Its kind, what JSON can say of it, and the objects that it holds."""
    cls: Any = type(value)
    if cls in _SCALARS or isinstance(value, float):  # as NumPy's are
        return "scalar", value, ()
    if cls in _COLLECTIONS.values():
        return cls.__name__, None, value
    if cls is dict:
        return "dict", None, [x for pair in value.items() for x in pair]
    if cls is Message:
        return "message", [value.code, str(value), value.zh], ()
    for kind, matrix in _MATRICES.items():
        if cls is matrix:
            return kind, value.shape, value.flat()
    if isinstance(value, sp.Basic):
        return _described_maths(value)
    if not _is_record(cls):
        raise Unstorable(cls)
    if isinstance(value, tuple):
        return "named tuple", _name_of(cls), value
    return "record", [_name_of(cls), *vars(value)], vars(value).values()


def _described_maths(expr: Any) -> tuple[str, Any, Any]:
    cls: Any = type(expr)
    if isinstance(cls, Singleton):
        return "singleton", _name_of(cls), ()
    if cls in (sp.Integer, sp.Rational):
        return "rational", [int(expr.p), int(expr.q)], ()
    if cls is sp.Float:
        ((sign, digits, exponent, bits),), options = expr.__getnewargs_ex__()
        return "float", [int(sign), digits, int(exponent), int(bits), options["precision"]], ()
    if cls in (sp.Symbol, sp.Dummy):
        index = expr.dummy_index if cls is sp.Dummy else None
        return "symbol", [expr.name, index, dict(sorted(expr.assumptions0.items()))], ()
    if cls is Str:
        return "str", expr.name, ()
    state = _state(expr)
    parts = [*state.values(), *expr.args]
    if expr.is_Atom or not all(map(_is_plain, parts)):
        raise Unstorable(cls)
    if cls.__bases__ == (AppliedUndef,) and all(map(_is_plain, cls._kwargs.values())):
        return "applied", [cls.name, dict(sorted(cls._kwargs.items()))], expr.args
    return "expression", [_name_of(cls), *state], parts


def _state(expr: sp.Basic) -> dict[str, Any]:
    """What its constructor has set beside the arguments."""
    cls: Any = type(expr)
    names = [*_slots(cls), *getattr(expr, "__dict__", ())]
    return {
        name: getattr(expr, name)
        for name in names
        if hasattr(expr, name) and not isinstance(getattr(cls, name, None), cached_property)
    }


@cache
def _slots(cls: type) -> list[str]:
    owners = (base for base in cls.__mro__ if base is not sp.Basic)
    return [name for base in owners for name in vars(base).get("__slots__", ())]


def _is_plain(part: Any) -> bool:
    """Never a string, which SymPy might later parse, and so run."""
    if isinstance(part, set | frozenset):
        return all(map(_is_plain, part))
    return isinstance(part, sp.Basic | bool | None)


def _is_record(cls: type) -> bool:
    named_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
    return named_tuple or is_dataclass(cls) or issubclass(cls, Derivation)


@cache
def _name_of(cls: type) -> str:
    name = f"{cls.__module__}:{cls.__name__}"
    if _class_named(name) is not cls:
        raise Unstorable(cls)
    return name


@cache
def _class_named(name: str) -> Any:
    module, _, own = name.partition(":")
    cls = getattr(import_module(module), own, None) if module.startswith(_HOMES) else None
    if not isinstance(cls, type) or cls.__module__ != module:
        raise Unstorable(name)
    return cls


def _built(kind: str, head: Any, parts: list[Any]) -> Any:
    if kind == "scalar":  # a word is one object, as in code, so that its figure pickles alike
        return sys.intern(head) if isinstance(head, str) else head
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](parts)
    if kind == "dict":
        return dict(zip(parts[::2], parts[1::2], strict=True))
    if kind == "message":
        return Message(*head)
    if kind == "named tuple" and _is_record(cls := _class_named(head)):
        return tuple.__new__(cls, parts)
    if kind == "record" and _is_record(cls := _class_named(head[0])):
        record = object.__new__(cls)
        vars(record).update(zip(head[1:], parts, strict=True))
        return record
    if not all(map(_is_plain, parts)):
        raise Unstorable(kind)
    return _built_maths(kind, head, parts)


def _built_maths(kind: str, head: Any, parts: list[Any]) -> Any:
    match kind, head:
        case "singleton", str(name) if isinstance(cls := _class_named(name), Singleton):
            return cls()
        case "rational", [int(p), int(q)]:
            return sp.Rational(p, q)
        case "float", [int(sign), str(digits), int(exponent), int(bits), int(precision)]:
            return sp.Float((sign, digits, exponent, bits), precision=precision)
        case "symbol", [str(name), None, dict(facts)]:
            return sp.Symbol(name, **facts)
        case "symbol", [str(name), int(index), dict(facts)]:
            return sp.Dummy(name, dummy_index=index, **facts)
        case "str", str(name):
            return Str(name)
        case "applied", [str(name), dict(facts)] if all(map(_is_plain, facts.values())):
            return sp.Function(name, **facts)(*parts)
        case _, [int(rows), int(columns)] if kind in _MATRICES:
            return _MATRICES[kind](rows, columns, parts)
        case "expression", [str(name), *fields] if issubclass(cls := _class_named(name), sp.Basic):
            expr = sp.Basic.__new__(cls, *parts[len(fields) :])
            for field, value in zip(fields, parts, strict=False):
                setattr(expr, field, value)
            return expr
    raise Unstorable(kind)

"""Named records of scalars and arrays that Python and compiled code share.

A struct is a run of 8-byte words. Compiled functions pass its address, which costs one register
however many fields it has; a named tuple of arrays would be copied field by field at every call.
"""

from ctypes import addressof, c_char, c_double
from functools import lru_cache
from math import prod
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

Floats = Annotated[NDArray[np.float64], "floats"]
Ints = Annotated[NDArray[np.int64], "ints"]
Table = Annotated[NDArray[np.float64], "table"]  # two-dimensional; index it as table[row][column]

ARRAY_WORDS = 3  # address, rows, columns
WORD, REAL, WORD_BYTES = np.dtype(np.int64), np.dtype(np.float64), 8
LINE_WORDS = 8  # in a line of the processor's cache
LANES = 4  # numbers that one instruction adds; pad an array to a multiple to use `lanes` on it
_NOTHING = c_double()  # where an empty array points


class Scratch(tuple[str | int, ...]):
    """The shape of an array that `Struct.allocate` provides."""


def scratch(*shape: str | int) -> Any:
    """Declare a zeroed work array. A name in its shape is an attribute of the sizes."""
    return Scratch(shape)


class Field:
    """Where a field lies in its struct. As a descriptor it gives Python access to it."""

    __slots__ = ("kind", "name", "offset", "shape")

    def __init__(self, name: str, kind: Any, offset: int, shape: Scratch | None) -> None:
        self.name, self.kind, self.offset, self.shape = name, kind, offset, shape


class _Integer(Field):
    def __get__(self, struct: "Struct", owner: type) -> Any:
        return struct.words[struct.base + self.offset]

    def __set__(self, struct: "Struct", value: Any) -> None:
        struct.words[struct.base + self.offset] = int(value)


class _Real(Field):
    def __get__(self, struct: "Struct", owner: type) -> Any:
        return struct.reals[struct.base + self.offset]

    def __set__(self, struct: "Struct", value: Any) -> None:
        struct.reals[struct.base + self.offset] = float(value)


class _Array(Field):
    def __get__(self, struct: "Struct", owner: type) -> Any:
        return struct.bound[struct.base + self.offset]

    def __set__(self, struct: "Struct", value: Any) -> None:
        at, words = struct.base + self.offset, struct.words
        array = struct.bound[at] = np.ascontiguousarray(value, WORD if self.kind is Ints else REAL)
        words[at], words[at + 1], words[at + 2] = _address_of(array), len(array), array.shape[-1]


class _Nested(Field):
    def __get__(self, struct: "Struct", owner: type) -> Any:
        inner = self.kind(struct.words, struct.reals, struct.base + self.offset, struct.bound)
        vars(struct)[self.name] = inner  # where Python finds it next time
        return inner


class Struct:
    """Declare fields by annotation: int, float, Floats, Ints, Table or another Struct.

    Python must assign each array that is not declared as `scratch`.
    """

    fields: ClassVar[dict[str, Field]]
    size: ClassVar[int]
    constant: ClassVar[bool] = False  # compiled code only reads its scalars

    def __init_subclass__(cls) -> None:
        cls.fields, cls.size = {}, 0
        for name, kind in cls.__annotations__.items():
            access = _Nested if is_struct(kind) else {int: _Integer, float: _Real}.get(kind, _Array)
            cls.fields[name] = access(name, kind, cls.size, vars(cls).get(name))
            setattr(cls, name, cls.fields[name])
            cls.size += kind.size if is_struct(kind) else 1 if kind in (int, float) else ARRAY_WORDS

    def __init__(self, words: Any, reals: Any, base: int, bound: dict[Any, Any]) -> None:
        self.words, self.reals, self.base = words, reals, base
        self.bound = bound  # keeps assigned arrays alive

    @classmethod
    def allocate(cls, sizes: tuple[int, ...]) -> Self:
        """A zeroed struct, with all its scratch arrays behind it in one block."""
        header, addresses, length = _layout(cls, sizes)  # type: ignore[arg-type]
        block = np.zeros(length + LINE_WORDS, np.int64)
        address = _address_of(block)
        skipped = -(address // WORD_BYTES) % LINE_WORDS
        memory, address = block[skipped : skipped + length], address + WORD_BYTES * skipped
        memory[: cls.size] = header + address * addresses
        return cls(memory.data, memory.view(np.float64).data, 0, {"address": address})

    @property
    def address(self) -> int:
        return int(self.bound["address"]) + WORD_BYTES * self.base


def _address_of(array: NDArray[Any]) -> int:
    if not array.size:
        return addressof(_NOTHING)
    try:
        return addressof(c_char.from_buffer(array))  # type: ignore[arg-type]
    except TypeError:  # read-only; this way takes three times as long
        return int(array.ctypes.data)


def is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


@lru_cache(maxsize=64)
def _layout(root: type[Struct], sizes: tuple[int, ...]) -> tuple[Ints, Ints, int]:
    """The struct's words with relative addresses, which words are addresses, and the length."""
    header, addresses = np.zeros((2, root.size), np.int64)
    length = root.size
    pending = [(root, 0)]
    while pending:
        struct, base = pending.pop()
        for field in struct.fields.values():
            at = base + field.offset
            if is_struct(field.kind):
                pending.append((field.kind, at))
            elif field.shape is not None:
                shape = [getattr(sizes, n) if isinstance(n, str) else n for n in field.shape]
                length += -length % LINE_WORDS  # so that no load of lanes straddles two cache lines
                header[at : at + ARRAY_WORDS] = WORD_BYTES * length, shape[0], shape[-1]
                addresses[at] = 1
                length += prod(shape)
    return header, addresses, length

"""A model's values by name: packed into one array for a run, and read from it on a tape."""

from collections.abc import Mapping, Sequence
from math import nan
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.runtime.structs import Floats
from cradle_sym.tapes.tape import Number, Tape

Vector = Sequence[Any]  # of traced numbers, or of plain ones
Fields = tuple[tuple[str, int | None], ...]  # each name, and the length if it is a vector
Columns = Mapping[str, Any]  # one value for all entries of a table, one each, or a vector each


def plus(a: Vector, b: Vector) -> Vector:
    return [x + y for x, y in zip(a, b, strict=True)]


def minus(a: Vector, b: Vector) -> Vector:
    return [x - y for x, y in zip(a, b, strict=True)]


def width(fields: Fields) -> int:
    return sum(1 if length is None else length for _, length in fields)


def offset(fields: Fields, name: str) -> int:
    return width(fields[: [key for key, _ in fields].index(name)])


class Layout(NamedTuple):
    """The array holds the shared values, the count of bodies, and then two tables by rows.

    Attributes:
        bodies: What each body of a row has.
        items: Item k serves row k of the Jacobian, and the push of contact k.
        fixed: Values that the code is compiled for, so that it may branch on them.
    """

    shared: Fields
    bodies: Fields = ()
    items: Fields = ()
    fixed: tuple[tuple[str, Any], ...] = ()


def pack(
    shared: Mapping[str, Any],
    bodies: tuple[int, Columns] = (1, {}),
    items: tuple[int, Columns] = (0, {}),
    **fixed: Any,
) -> tuple[Floats, Layout]:
    """Each table is given with the count of its entries."""
    head: list[float] = []
    fields: list[tuple[str, int | None]] = []
    for name, value in shared.items():
        is_vector = isinstance(value, (tuple, list, np.ndarray))
        head += list(value) if is_vector else [value]
        fields.append((name, len(value) if is_vector else None))
    (first, of_bodies), (second, of_items) = _table(*bodies), _table(*items)
    array = np.concatenate(([*head, bodies[0]], first, second), axis=None)
    return array, Layout(tuple(fields), of_bodies, of_items, tuple(fixed.items()))


def _table(count: int, columns: Columns) -> tuple[Floats, Fields]:
    fields = tuple(
        (name, x.shape[1] if getattr(x, "ndim", 1) == 2 else None) for name, x in columns.items()
    )
    table, at = np.empty((count, width(fields))), 0
    for (_, length), values in zip(fields, columns.values(), strict=True):
        table[:, at if length is None else slice(at, at + length)] = values
        at += 1 if length is None else length
    return table, fields


class Entry:
    """Traced values as attributes."""

    def __init__(self, tape: Tape, array: str, fields: Fields, index: int = 0) -> None:
        self._tape, self._array, self._fields, self._index = tape, array, fields, index

    def __getattr__(self, name: str) -> Any:
        length = dict(self._fields)[name]
        start = self._index * width(self._fields) + offset(self._fields, name)
        if length is None:
            return self._tape.load(self._array, start)
        return tuple(self._tape.load(self._array, start + i) for i in range(length))


class Values(Entry):
    """The `p` of a model's functions. Its attributes are the shared and the fixed values."""

    def __init__(self, tape: Tape, layout: Layout) -> None:
        super().__init__(tape, "p", layout.shared)
        self.tape, self._layout = tape, layout
        vars(self).update(layout.fixed)

    def body(self, index: int = 0) -> Entry:
        """Counted from the one that the function is asked about, like the next."""
        return Entry(self.tape, "body", self._layout.bodies, index)

    def item(self, index: int = 0) -> Entry:
        return Entry(self.tape, "item", self._layout.items, index)

    def call(self, name: str, arguments: Sequence[Any], results: int) -> list[Number]:
        """Call the C function whose address is a shared value, with that slot and an array.

        The array holds room for the results, and then the arguments. The slot is negated first, and
        a function that succeeds restores it. So once one has failed, every result is NaN.
        """
        place = offset(self._layout.shared, name)
        room = self.tape.record("callback", *[nan] * results, *arguments, detail=place)
        return [self.tape.record("item", room, detail=i) for i in range(results)]

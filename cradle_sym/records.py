"""Frozen dataclasses where microseconds count."""

from typing import Any, TypeVar

Record = TypeVar("Record")


def changed(record: Record, **changes: Any) -> Record:
    """Like `dataclasses.replace`, but ten times as quick, since it runs no constructor."""
    copy = object.__new__(type(record))
    vars(copy).update(vars(record), **changes)
    return copy

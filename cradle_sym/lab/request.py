"""What the page may ask for. A request is data: nothing in it is code, or the name of a file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cradle_sym.checks import choice, listed, number, numbers, shown, whole_number
from cradle_sym.errors import InputError
from cradle_sym.lab.limits import LONGEST_VALUE, MOST_CHANGES, MOST_CHARACTERS
from cradle_sym.quantities import Array

LARGEST_INDEX = 10**6
FARTHEST = 1e15  # m


class Grip(NamedTuple):
    """Something in `model.shapes` that was seized at a time, and where its centre is wanted."""

    shape: int
    item: int  # a ball among balls, or a solid in a crowd
    name: str  # of a marker
    point: Array
    time: float


class Blow(NamedTuple):
    """The first impact of a run. `q` is empty, unless the model is a single body."""

    contact: int
    t: float
    q: Array


@dataclass(frozen=True)
class Request:
    """A scenario, and what to change in it first.

    Attributes:
        scripted: Whether the text holds changes to the script that the lab was started with.
        changes: By "table.key", what was typed in its field.
        what, format: Of a download.
    """

    text: str
    scripted: bool = False
    changes: Mapping[str, str | bool] = field(default_factory=dict)
    grip: Grip | None = None
    blow: Blow | None = None
    lang: str = "en"
    what: str = ""
    format: str = ""


class Attachment(NamedTuple):
    """An answer that is a file."""

    name: str
    content: bytes


def read_request(body: bytes) -> Request:
    try:
        given = _table("the request", json.loads(body), *Request.__dataclass_fields__)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the request cannot be read: {error}") from None
    grip, blow = given.get("grip"), given.get("blow")
    return Request(
        checked_text("the scenario", given.get("text"), MOST_CHARACTERS),
        given.get("scripted") is True,
        _changes(given.get("changes", {})),
        None if grip is None else _grip(_table("grip", grip, *Grip._fields)),
        None if blow is None else _blow(_table("blow", blow, *Blow._fields)),
        choice("lang", given.get("lang", "en"), ("en", "zh")),
        checked_text("what", given.get("what", ""), 100),
        checked_text("format", given.get("format", ""), 100),
    )


def checked_text(name: str, value: Any, most: int) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} is {shown(value)}, but must be text.")
    if len(value) > most:
        raise InputError(
            f"{name} has {len(value):,} characters, but the lab's limit is {most:,}. "
            "Shorten it, or use cradle-sym run."
        )
    return value.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair


def _table(name: str, value: Any, *keys: str) -> dict[str, Any]:
    if not isinstance(value, dict) or value.keys() - keys:
        raise InputError(f"{name} must be an object with no keys but {listed(keys)}.")
    return value


def _changes(given: Any) -> dict[str, str | bool]:
    if not isinstance(given, dict) or len(given) > MOST_CHANGES:
        raise InputError(f"changes must be an object with at most {MOST_CHANGES} keys.")
    return {
        checked_text("a key", name, LONGEST_VALUE): value
        if isinstance(value, bool)
        else checked_text(shown(name), value, LONGEST_VALUE)
        for name, value in given.items()
    }


def _index(name: str, given: dict[str, Any]) -> int:
    return whole_number(name, given.get(name), at_least=0, at_most=LARGEST_INDEX)


def _grip(given: dict[str, Any]) -> Grip:
    return Grip(
        _index("shape", given),
        _index("item", given),
        checked_text("name", given.get("name") or "", LONGEST_VALUE),
        numbers("point", given.get("point"), at_least=-FARTHEST, at_most=FARTHEST),
        number("time", given.get("time")),
    )


def _blow(given: dict[str, Any]) -> Blow:
    return Blow(_index("contact", given), number("t", given.get("t")), numbers("q", given.get("q")))

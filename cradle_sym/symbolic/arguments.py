"""The symbols with defaults, and the arguments that a formula needs beyond those that it lists."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import sympy as sp

from cradle_sym.documents.steps import Quantity
from cradle_sym.errors import InputError
from cradle_sym.manifest import Added
from cradle_sym.symbolic.emitter import Routine
from cradle_sym.symbolic.topic import Topic
from cradle_sym.symbolic.verification.meanings import sources


def completed(routine: Routine, topic: Topic, offered: Collection[str]) -> Routine:
    """With each symbol that it lacks as an argument, if that has a default or is `offered`."""
    table = {x: row for page in (*sources(topic), topic) for x, row in page.quantities.items()}
    names = {x: row.name for x, row in table.items()} | dict(routine.names)
    listed = {names.get(x) for x in routine.arguments}
    added = [x for x, row in table.items() if row.default is not None]
    given = [x for x in names if names[x] in offered and names[x] not in listed]
    spare = dict.fromkeys([*added, *(x for x in given if x not in routine.abbreviations)])
    more = _needed(routine, [x for x in spare if x not in routine.arguments])
    arguments = (*routine.arguments, *more)
    for x in (x for x in arguments if x in added):
        if any(names.get(other) == names[x] for other in arguments if other != x):
            raise InputError(
                f"{routine.name} has two symbols named {names[x]}. Give the one with the default "
                "another name."
            )
    meanings = {x: table[x].described() for x in more if x in table} | dict(routine.meanings)
    names = {x: names[x] for x in more} | dict(routine.names)
    return replace(routine, arguments=arguments, names=names, meanings=meanings)


def _needed(routine: Routine, spare: list[Any]) -> list[Any]:
    """Those that its value holds, or an abbreviation in it."""
    stand_ins = {x: sp.Dummy() for x in (*routine.arguments, *spare, *routine.abbreviations)}
    short = {
        stand_ins[x]: value
        for x, value in routine.abbreviations.items()
        if x not in routine.arguments and x not in spare
    }
    pending, found = [routine.value], set[Any]()
    while pending:
        new = sp.sympify(pending.pop(), strict=True).xreplace(stand_ins).free_symbols - found
        found |= new
        pending += [short[x] for x in new if x in short]
    return [x for x in spare if stand_ins[x] in found]


def added_symbols(
    topics: Mapping[str, Topic], routines: Mapping[str, Mapping[str, Routine]]
) -> dict[str, Added]:
    """Each under its name, with the `routines` of all topics that take it."""
    rows: dict[str, tuple[str, Quantity]] = {}
    for topic, page in topics.items():
        for row in page.quantities.values():
            if row.default is None or row.symbol in page.lenders:
                continue
            home, first = rows.setdefault(row.name.lower(), (topic, row))
            if replace(first, meaning=row.meaning) != row:
                raise InputError(
                    f"derivations/{home}.py gives {first.name} a default, and derivations/{topic}"
                    f".py gives one to {row.name}, which a file cannot tell from it. Rename one, "
                    "or borrow the first."
                )
    return {
        row.name: Added(
            topic,
            row.default or 0.0,
            row.meaning.en,
            row.meaning.zh,
            row.unit,
            _sign(row),
            [
                f"{user}.{name}"
                for user, own in routines.items()
                for name, routine in own.items()
                if row.symbol in routine.arguments and _is_added(row.symbol, topics[user])
            ],
        )
        for topic, row in rows.values()
    }


def _is_added(symbol: Any, topic: Topic) -> bool:
    """Another page may have the same symbol for something of its own."""
    return symbol in topic.quantities and topic.quantities[symbol].default is not None


def _sign(row: Quantity) -> str:
    if row.symbol.is_positive and row.default:
        return "positive"
    if row.symbol.is_nonnegative:
        return "nonnegative"
    return "nonpositive" if row.symbol.is_nonpositive else "real"

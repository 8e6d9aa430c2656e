"""From what a user asks to keep of each run to the outcomes of a sweep."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from cradle_sym.checks import choice, is_list, number, shown
from cradle_sym.errors import InputError
from cradle_sym.model import Model
from cradle_sym.sweeps.fingerprint import fingerprint
from cradle_sym.sweeps.functions import checked_function
from cradle_sym.sweeps.outcomes import FINAL, Outcome, Outcomes
from cradle_sym.sweeps.sections import section_outcome
from cradle_sym.text.encoding import plain


class Choice(NamedTuple):
    """`facts` are what a stored table must know of them, beyond its header."""

    outcomes: dict[str, Outcome]
    final: bool
    facts: list[Any]


def chosen(kind: Outcomes, given: Any, after: Any, widest: Model) -> Choice:
    """The built-in ones come first, in their own order. The user's own follow as they are given."""
    after = None if after is None else number("after", after)
    known = list(dict.fromkeys((*kind.usual, *kind.own, *kind.known, FINAL)))
    built_in: set[str] = set()
    own: dict[str, Outcome] = {}
    facts: list[Any] = []
    timed = False
    for name, item in _items(kind.by_default() if given is None else given):
        if callable(item):
            name = name or _free_name(item, {*own, *known})
            outcome = Outcome((name, name), checked_function(name, item), sampled=True, own=True)
            facts.append([fingerprint(item), kind.scenario.sample])
        elif "@" in (word := plain(str(item)).strip().replace("′", "'")):
            outcome, timed = section_outcome(word, widest, kind.task, after), True
            facts.append([word, after])
            name = name or word
        else:
            word = choice("outcome", word.replace("-", "_"), known)
            if name in (None, word):
                built_in.add(word)
                continue
            raise InputError(f"outcomes gives {word} the name {name!r}, but it keeps its own.")
        if name in own:
            raise InputError(f"outcomes holds {name!r} twice. Give each outcome its own name.")
        own[name] = outcome
    if after is not None and not timed:
        raise InputError(
            f"after is {after:g}, but it is for outcomes such as x@event and x@impact, and there "
            "is none. A function chooses its own times."
        )
    if twice := built_in & own.keys():
        raise InputError(f"outcomes holds {min(twice)!r} twice. Give your own another name.")
    names = sorted(built_in - {FINAL}, key=known.index)
    return Choice({name: kind.known[name] for name in names} | own, FINAL in built_in, facts)


def _items(given: Any) -> Iterator[tuple[str | None, Any]]:
    """Each with the name that the user gives it, if any."""
    items = given.strip(", ").split(",") if isinstance(given, str) else given
    items = [items] if callable(items) or isinstance(items, Mapping) else items
    if not is_list(items) or not (items := list(items)) or items == [{}]:
        raise InputError(
            f"outcomes is {shown(given)}, but must be a list of one or more names or functions, "
            'or a dict such as {"height": lambda run: run.q[:, 0].max()}.'
        )
    for item in items:
        if not isinstance(item, Mapping):
            yield None, item
            continue
        for name, value in item.items():
            if (
                not isinstance(name, str)
                or not name.isprintable()
                or not name
                or name != name.strip()
            ):
                raise InputError(
                    f"outcomes has the key {shown(name)}, but a name must be text on one line, "
                    "with no space at its ends."
                )
            if not (callable(value) or isinstance(value, str)):
                raise InputError(
                    f"the outcome {name!r} is {shown(value)}, but must be a function of the run, "
                    "such as lambda run: run.q[-1, 0]."
                )
            yield name, value


def _free_name(function: Any, taken: set[str]) -> str:
    name = str(getattr(getattr(function, "func", function), "__name__", ""))
    if name.isidentifier():
        return name
    names = ("outcome" + f"_{n}" * (n > 1) for n in count(1))
    return next(name for name in names if name not in taken)

"""Pages in the cache, so that algebra that has not changed is not done again."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.core.parameters import global_parameters
from sympy.external.gmpy import GROUND_TYPES

from cradle_sym.documents import store
from cradle_sym.freshness import digest_of
from cradle_sym.symbolic import archive
from cradle_sym.symbolic.topic import Topic
from cradle_sym.symbolic.topic_files import file_of, foundations, is_pure

_LIBRARIES = f"{sp.__version__} {GROUND_TYPES} {mpmath.__version__} {np.__version__}"


def fetch(name: str | None, labelled: Callable[[str], Any] | None = None) -> Topic | None:
    if (text := store.fetch(name)) is not None:
        with suppress(Exception):  # whatever is wrong with it, the algebra can be done again
            if isinstance(page := archive.loads(text, labelled), Topic):
                return page
    return None


def keep(name: str | None, page: Topic, labels: Mapping[int, str] | None = None) -> None:
    # A borrowed Dummy would differ from that of its lender, which another process may store.
    if name is not None and not sp.Tuple(*page.lenders).has(sp.Dummy):
        with suppress(archive.Unstorable):
            store.keep(name, archive.dumps(page, labels))


def stored_page(inputs: Any, stand_ins: Sequence[Any], write: Callable[[], Topic]) -> Topic:
    """What `write` makes of the `inputs`, and of nothing else.

    The `stand_ins` are new in each process, and count only by their place in that list.
    """
    labels = {id(x): str(place) for place, x in enumerate(stand_ins)}
    try:
        name = _name("page", archive.dumps(inputs, labels))
    except archive.Unstorable:
        return write()
    if (page := fetch(name, lambda place: stand_ins[int(place)])) is None:
        with store.noting_warnings() as warned:
            page = write()
        keep(None if warned else name, page, labels)
    return page


def name_of_topic(name: str) -> str | None:
    """In the cache. None if its page could depend on more than the derivations that it imports."""
    files = [file_of(one) for one in (name, *sorted(foundations(name)))]
    return _name("topic", digest_of(files) if all(map(is_pure, files)) else None)


def _name(kind: str, inputs: bytes | None) -> str | None:
    """`sympy.evaluate` and its like change what any formula comes to."""
    return store.name_for(kind, _LIBRARIES, repr(vars(global_parameters)), inputs)

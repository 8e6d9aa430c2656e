"""Keeps what is slow to make for a document in the cache, beside the machine code.

Nothing here fails or warns: what cannot be stored or read is made again.
"""

import hashlib
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path

from cradle_sym.freshness import digest_of
from cradle_sym.runtime.cache_entries import LOADING_SECONDS, Entry, cache_root, entries, trim

_PACKAGE = Path(__file__).parents[1]


def name_for(kind: str, *depends_on: bytes | str | None) -> str | None:
    """It also covers Python and all of cradle-sym. None, to store nothing, if a part is None."""
    digest = hashlib.sha256()
    for part in (sys.version, _own_code(), *depends_on):
        if part is None:
            return None
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(hashlib.sha256(data).digest())
    return f"{kind}_{digest.hexdigest()[:24]}"


def fetch(name: str | None) -> bytes | None:
    for entry in filter(Entry.is_sealed, entries(cache_root(), name)) if name else ():
        if (data := entry.read()) is not None:
            return data
        entry.remove()
    return None


def keep(name: str | None, data: bytes) -> None:
    if name is None or any(map(Entry.is_sealed, entries(cache_root(), name))):
        return
    with suppress(OSError):
        entry = Entry.new(cache_root(), name, "# Part of a document.\n")
        try:
            entry.close(data)
        finally:
            if not entry.is_sealed():
                entry.remove()
        _trim_once(cache_root(), time.monotonic() // LOADING_SECONDS)


def stored(name: str | None, make: Callable[[], bytes]) -> bytes:
    if (data := fetch(name)) is None:
        keep(name, data := make())
    return data


@contextmanager
def noting_warnings() -> Iterator[list[warnings.WarningMessage]]:
    """They are given at the end. What gave one is not to be stored, or it would be told once."""
    caught: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield caught
    finally:
        for one in {(str(x.message), x.category): x for x in caught}.values():
            warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)


@lru_cache(maxsize=1)
def _trim_once(root: Path, minute: float) -> None:
    """It visits every entry, and one document adds dozens."""
    trim(root)


@cache
def _own_code() -> bytes | None:
    """Without derivations/ and generated/, which a wheel holds here too."""
    files = []
    for folder, inner, names in os.walk(_PACKAGE):
        inner[:] = sorted(set(inner) - {"__pycache__", "derivations", "generated", "browser"})
        files += [Path(folder, name) for name in sorted(names) if name.endswith(".py")]
    return digest_of(files) if files else None

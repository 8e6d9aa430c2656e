"""Compiling once, and finding the machine code again in later processes.

Each unit is stored in a folder that is named after everything it depends on. That keeps compiled
code out of the installation, which may be read-only.
"""

import errno
import hashlib
import os
import sys
import threading
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import numpy as np

from cradle_sym.runtime.cache_entries import Entry, cache_root, entries, trim
from cradle_sym.runtime.llvm import Part, packed, target, unpacked

Build = Callable[[Path], list[Part]]  # is told where the source lies, for Numba's messages
SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT")  # those that `target` does not cover

_one_at_a_time = threading.RLock()


def fingerprint(module: ModuleType) -> bytes:
    """What a generated module computes, read from memory: its file may have changed since."""
    parts = []
    for name, value in vars(module).items():
        if isinstance(value, FunctionType):
            parts += [name.encode(), _code_bytes(value.__code__)]
        elif isinstance(value, np.ndarray):
            parts += [name.encode(), value.tobytes()]
    return b"\0".join(parts)


def _code_bytes(code: CodeType) -> bytes:
    constants = [_code_bytes(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_code + repr((constants, code.co_names)).encode()


def digest(parts: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()


def build_cached(
    name: str, source: str, depends_on: Iterable[bytes], build: Build, *, slow: bool = True
) -> list[Part]:
    """A unit's machine code. The user is told before a `slow` one is built."""
    key = digest([source.encode(), _toolchain(), *depends_on])
    root, stem = cache_root(), f"{name}_{key.hex()[:24]}"
    with _one_at_a_time:
        for entry in filter(Entry.is_sealed, entries(root, stem)):
            if (code := entry.read()) is not None:
                return unpacked(code)
            if entry.is_sealed():  # else another process has just removed it
                _say(f"replacing {entry.folder}, which is damaged.")
                entry.remove()
        return _build_and_store(root, stem, source, build, slow)


def _build_and_store(root: Path, stem: str, source: str, build: Build, slow: bool) -> list[Part]:
    try:
        entry = Entry.new(root, stem, source)
    except OSError as error:
        _say_unstored(root, error.errno)
        return build(root / f"{stem}.py")
    try:
        if slow:
            _announce()
        parts = build(entry.source)
        try:
            entry.close(packed(parts))
        except OSError as error:
            _say_unstored(root, error.errno)
    finally:
        if not entry.is_sealed():
            entry.remove()
    trim(root)
    return parts


def _toolchain() -> bytes:
    settings = [os.environ.get(name) for name in SETTINGS]
    return f"{sys.version} {target()} {settings}".encode() + _numbas_version()


@cache
def _numbas_version() -> bytes:
    """Without importing it, if it still keeps its version where it did."""
    spec = find_spec("numba")
    try:
        return Path(spec and spec.origin or "").with_name("_version.py").read_bytes()
    except (OSError, ValueError):
        from numba import __version__

        return str(__version__).encode()


@cache
def _announce() -> None:
    _say("compiling, which takes some seconds. Later runs reuse the result.")


@cache
def _say_unstored(root: Path, code: int | None) -> None:
    reason = f" ({os.strerror(code)})" if code else ""
    remedy = "Free some space, or set" if code in (errno.ENOSPC, errno.EDQUOT) else "Set"
    _say(
        f"cannot write to {root}{reason}, so every start compiles again, which takes some "
        f"seconds. {remedy} CRADLE_SYM_CACHE to a folder that you can write to."
    )


def _say(notice: str) -> None:
    print(f"cradle-sym: {notice}", file=sys.stderr, flush=True)

"""Compiling once, and finding the result again in later processes.

Numba keys its cache on the one file that holds a function, and misses changes in what that
function calls. So the source is copied to a folder named after everything it depends on, and is
compiled there. That also keeps compiled code out of the installation, which may be read-only.
"""

import errno
import hashlib
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import TypeVar

import numpy as np
from platformdirs import user_cache_path

from cradle_sym.runtime.cache_entries import Entry, entries, trim

Built = TypeVar("Built")

# The user's settings of these are for the user's own code. The engine cannot run as Python, and
# Numba's files must lie beside the source, where they are verified.
OWN_SETTINGS = {"DISABLE_JIT": 0, "CACHE_DIR": "", "CACHE_LOCATOR_CLASSES": ""}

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


def build_cached(
    name: str, source: str, depends_on: Iterable[bytes], build: Callable[[ModuleType, bool], Built]
) -> Built:
    """Import `source` from the cache, and `build` from it, with that flag as Numba's `cache`."""
    with _one_at_a_time, _own_settings() as root:
        digest = hashlib.sha256(source.encode())
        for part in (_toolchain(), *depends_on):
            digest.update(hashlib.sha256(part).digest())
        stem = f"{name}_{digest.hexdigest()[:24]}"
        try:
            for entry in filter(Entry.is_sealed, entries(root, stem)):
                if (built := _loaded(entry, source, build)) is not None:
                    return built
            return _build_and_store(Entry.new(root, stem, source), source, build)
        except OSError as error:
            _say_unstored(root, error.errno)
        return build(_import(root / f"{stem}.py", source), False)


def _loaded(entry: Entry, source: str, build: Callable[[ModuleType, bool], Built]) -> Built | None:
    """What a sealed entry holds. One that is of no use is removed."""
    fault = "is damaged"
    if entry.is_whole():  # damaged machine code would crash the process
        try:
            entry.prepare()
            return build(_import(entry.source, source), True)
        except Exception as error:  # a fault that is not the entry's will show again
            if isinstance(error, OSError) and entry.is_whole():
                return None  # it is read-only, and may serve another user
            fault = f"failed to load ({error!r:.200})"
    if entry.is_sealed():  # else another process has just removed it
        _say(f"replacing {entry.folder}, which {fault}.")
        entry.remove()
    return None


def _build_and_store(
    entry: Entry, source: str, build: Callable[[ModuleType, bool], Built]
) -> Built:
    try:
        _announce()
        built = build(_import(entry.source, source), True)
        entry.close()
    finally:
        if not entry.is_sealed():
            entry.remove()
    trim(entry.folder.parent)
    return built


@contextmanager
def _own_settings() -> Iterator[Path]:
    """Yields the folder of the cache."""
    from numba import config

    config.reload_config()  # else a change of the environment would undo ours while compiling
    users = {name: getattr(config, name) for name in OWN_SETTINGS if hasattr(config, name)}
    beside_numbas = config.CACHE_DIR and Path(config.CACHE_DIR, "cradle-sym")
    usual = user_cache_path("cradle-sym", appauthor=False)
    root = os.environ.get("CRADLE_SYM_CACHE") or beside_numbas or usual
    vars(config).update({name: OWN_SETTINGS[name] for name in users})
    try:
        yield Path(os.path.expanduser(root)).absolute()  # noqa: PTH111 (Path's own can raise)
    finally:
        vars(config).update(users)


def _toolchain() -> bytes:
    """With all that Numba's own index tells apart, so that it never adds to a sealed entry."""
    from numba import __version__, config

    chosen = config.CPU_NAME, config.CPU_FEATURES, config.ENABLE_AVX, config.BOUNDSCHECK
    return f"{sys.version} {__version__} {_processor()} {chosen}".encode()


def _processor() -> str:
    from llvmlite import binding

    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system
        features = ""
    return f"{binding.get_process_triple()} {binding.get_host_cpu_name()} {features}"


def _import(path: Path, source: str) -> ModuleType:
    module = sys.modules[path.stem] = ModuleType(path.stem)
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    return module


@cache
def _announce() -> None:
    _say("compiling, which can take half a minute. Later runs reuse the result.")


@cache
def _say_unstored(root: Path, code: int | None) -> None:
    reason = f" ({os.strerror(code)})" if code else ""
    remedy = "Free some space, or set" if code in (errno.ENOSPC, errno.EDQUOT) else "Set"
    _say(
        f"cannot write to {root}{reason}, so every start compiles again, which can take half a "
        f"minute. {remedy} CRADLE_SYM_CACHE to a folder that you can write to."
    )


def _say(notice: str) -> None:
    print(f"cradle-sym: {notice}", file=sys.stderr, flush=True)

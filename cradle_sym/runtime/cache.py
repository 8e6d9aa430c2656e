"""Compiling once, and finding the result again in later processes.

Numba keys its cache on the one file that holds a function, and misses changes in what that
function calls. So the source is copied to a folder named after everything it depends on, and is
compiled there. That also keeps compiled code out of the installation, which may be read-only.
"""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import TypeVar

import numpy as np
from platformdirs import user_cache_path

from cradle_sym.errors import InputError
from cradle_sym.files import write_text

Built = TypeVar("Built")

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
    name: str, source: str, depends_on: Iterable[bytes], build: Callable[[ModuleType], Built]
) -> Built:
    """Import `source` from the cache, and `build` from it what Numba compiles with `cache=True`."""
    digest = hashlib.sha256(source.encode())
    for part in (_toolchain(), *depends_on):
        digest.update(hashlib.sha256(part).digest())
    stem = f"{name}_{digest.hexdigest()[:24]}"
    with _one_at_a_time:
        path = _place(stem, source)
        compiled = path.parent / "__pycache__"
        if any(compiled.glob("*.nbc")):
            try:
                return build(_import(path, source))
            except Exception as error:  # any fault but damage will show again below
                print(f"cradle-sym: replacing a cache that failed: {error!r:.200}", file=sys.stderr)
                shutil.rmtree(compiled, ignore_errors=True)
        _announce()
        return build(_import(path, source))


def _toolchain() -> bytes:
    import numba
    from llvmlite.binding import get_host_cpu_name

    checked = numba.config.BOUNDSCHECK
    return f"{sys.version} {numba.__version__} {get_host_cpu_name()} {checked}".encode()


def _place(stem: str, source: str) -> Path:
    root = os.environ.get("CRADLE_SYM_CACHE") or user_cache_path("cradle-sym", appauthor=False)
    path = Path(root).expanduser().absolute() / stem / f"{stem}.py"
    try:
        if not path.exists():  # Numba compares its time stamp, so never write it again
            write_text(path, source)
        if os.access(path.parent, os.W_OK):
            return path
    except (InputError, OSError):
        pass
    path = _passing_folder(str(root)) / stem / path.name
    write_text(path, source)
    return path


@cache
def _passing_folder(unwritable: str) -> Path:
    print(
        f"cradle-sym: cannot write to {unwritable}, so every start compiles again. "
        "Set CRADLE_SYM_CACHE to a folder that you can write to.",
        file=sys.stderr,
    )
    folder = tempfile.mkdtemp(prefix="cradle-sym-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _import(path: Path, source: str) -> ModuleType:
    module = sys.modules[path.stem] = ModuleType(path.stem)
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    return module


@cache
def _announce() -> None:
    print(
        "cradle-sym: compiling, which can take half a minute. Later runs reuse the result.",
        file=sys.stderr,
        flush=True,
    )

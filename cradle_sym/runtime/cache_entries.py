"""The folders of the cache: each is filled by one process, sealed, and never changed again.

So no process needs a lock. Two that compile the same unit fill a folder each.
"""

import hashlib
import os
import re
import secrets
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path

MOST_BYTES = 200_000_000
ROOM = 2_000_000  # bytes that must be free before compiling: twice the largest unit, the engine
# Another process may be loading an entry that was used so lately, or filling an unsealed one.
LOADING_SECONDS, FILLING_SECONDS = 60, 3600
NAME = re.compile(r"([a-z_]+_[0-9a-f]{24})(-[0-9a-f]{8})?")  # release 0.1.0 had no second part


def cache_root() -> Path:
    numbas = os.environ.get("NUMBA_CACHE_DIR")
    root = os.environ.get("CRADLE_SYM_CACHE") or (numbas and Path(numbas, "cradle-sym"))
    root = root or user_cache_path("cradle-sym", appauthor=False)
    return Path(os.path.expanduser(root)).absolute()  # noqa: PTH111 (Path's own can raise)


class Entry:
    """A unit's source, its machine code, and a seal that holds the digest of that code."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.stem = folder, folder.name.partition("-")[0]
        self.source, self.seal = folder / f"{self.stem}.py", folder / f"{self.stem}.sha256"
        self.code = folder / f"{self.stem}.code"
        self.compiled = folder / "__pycache__"  # where earlier releases kept the code

    @classmethod
    def new(cls, root: Path, stem: str, source: str) -> Self:
        """An unsealed one that holds the source. Raises OSError if there is no room to fill it."""
        entry = cls(root / f"{stem}-{secrets.token_hex(4)}")
        try:
            entry.folder.mkdir(parents=True)
            entry.source.write_bytes(source.encode())
            with tempfile.TemporaryFile(dir=entry.folder) as trial:
                trial.write(bytes(ROOM))
        except OSError:
            entry.remove()
            raise
        return entry

    def files(self) -> list[Path]:
        """Ours alone: someone else may have put a file among them."""
        earlier = [] if self.compiled.is_symlink() else self.compiled.glob(f"{self.stem}.*")
        return [self.source, self.code, self.code.with_suffix(".seal"), *earlier]

    def is_sealed(self) -> bool:
        return os.path.exists(self.seal)  # noqa: PTH110 (Path's own can raise)

    def close(self, code: bytes) -> None:
        """Store the code and seal it, which shows it to other processes."""
        self.code.write_bytes(code)
        scratch = self.code.with_suffix(".seal")
        scratch.write_bytes(_digest(code))
        scratch.replace(self.seal)

    def read(self) -> bytes | None:
        """The code, if every byte is as it was sealed: damaged code would crash the process."""
        with suppress(OSError):
            os.utime(self.seal)  # which marks it as used
        with suppress(OSError):
            if self.seal.read_bytes() == _digest(code := self.code.read_bytes()):
                return code
        return None

    def remove(self) -> None:
        for file in (self.seal, *self.files()):  # the seal first, so that none takes it for damaged
            with suppress(OSError):
                file.unlink()
        for folder in (self.compiled, self.folder):
            with suppress(OSError):
                folder.rmdir()

    def usage(self) -> tuple[float, int]:
        """When it was last used, and its bytes."""
        used, size = 0.0, 0
        for file in (self.seal, *self.files()):
            with suppress(OSError):
                status = file.lstat()
                used, size = max(used, status.st_mtime), size + status.st_size
        with suppress(OSError):
            used = used if self.is_sealed() else max(used, self.folder.stat().st_mtime)
        return used, size


def _digest(code: bytes) -> bytes:
    return hashlib.sha256(code).hexdigest().encode()


def entries(root: Path, stem: str = "") -> list[Entry]:
    """Those of one unit, or all."""
    try:
        with os.scandir(root) as found:
            return [
                Entry(root / item.name)
                for item in found
                if item.name.startswith(stem)
                and NAME.fullmatch(item.name)
                and item.is_dir(follow_symlinks=False)
            ]
    except OSError:
        return []


def trim(root: Path) -> None:
    """Remove the entries that have gone unused for longest, until the rest are within the limit."""
    usages = {entry: entry.usage() for entry in entries(root)}
    excess = sum(size for _, size in usages.values()) - MOST_BYTES
    for entry in sorted(usages, key=usages.__getitem__):
        if excess <= 0:
            return
        used, size = entry.usage()  # again, since it may have been used meanwhile
        if time.time() - used > (LOADING_SECONDS if entry.is_sealed() else FILLING_SECONDS):
            entry.remove()
            excess -= size

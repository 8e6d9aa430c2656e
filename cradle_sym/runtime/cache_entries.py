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

MOST_BYTES = 200_000_000
ROOM = 2_000_000  # bytes that must be free before compiling: twice the largest unit, the engine
# Another process may be loading an entry that was used so lately, or filling an unsealed one.
LOADING_SECONDS, FILLING_SECONDS = 60, 3600
STAMP = 1_000_000_000  # older versions of Numba know a source by its time, which a copy loses
NAME = re.compile(r"([a-z_]+_[0-9a-f]{24})(-[0-9a-f]{8})?")  # release 0.1.0 had no second part


class Entry:
    """A unit's source, Numba's files for it, and a seal that holds the digest of them all."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.stem = folder, folder.name.partition("-")[0]
        self.source, self.seal = folder / f"{self.stem}.py", folder / f"{self.stem}.sha256"
        self.compiled = folder / "__pycache__"

    @classmethod
    def new(cls, root: Path, stem: str, source: str) -> Self:
        """An unsealed one that holds the source. Raises OSError if there is no room to fill it."""
        entry = cls(root / f"{stem}-{secrets.token_hex(4)}")
        try:
            entry.compiled.mkdir(parents=True)
            entry.source.write_bytes(source.encode())
            entry.prepare(ROOM)
        except OSError:
            entry.remove()
            raise
        return entry

    def prepare(self, room: int = 0) -> None:
        """Raises OSError where Numba cannot write, since it would turn to a folder of its own."""
        with tempfile.TemporaryFile(dir=self.compiled) as trial:
            trial.write(bytes(room))
        if self.source.stat().st_mtime != STAMP:
            with suppress(PermissionError):  # another user's
                os.utime(self.source, (STAMP, STAMP))

    def files(self) -> list[Path]:
        """Ours alone: someone else may have put a file among them."""
        machine_code = sorted(self.compiled.glob(f"{self.stem}.*"))
        return [self.source, *([] if self.compiled.is_symlink() else machine_code)]

    def _digest(self) -> bytes:
        digest = hashlib.sha256()
        for file in self.files():
            digest.update(os.fsencode(file.name) + hashlib.sha256(file.read_bytes()).digest())
        return digest.hexdigest().encode()

    def is_sealed(self) -> bool:
        return os.path.exists(self.seal)  # noqa: PTH110 (Path's own can raise)

    def close(self) -> None:
        """Seal it, which shows it to other processes."""
        scratch = self.compiled / f"{self.stem}.seal"
        scratch.write_bytes(self._digest())
        scratch.replace(self.seal)

    def is_whole(self) -> bool:
        """Whether every byte is as it was sealed. Asking counts as using it."""
        with suppress(OSError):
            os.utime(self.seal)
        try:
            return self.seal.read_bytes() == self._digest()
        except OSError:
            return False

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

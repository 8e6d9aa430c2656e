"""Whether files are still as they were when this process began to import cradle-sym.

A notebook keeps running the code that it has imported. What that code makes must not be stored
under the name of a file's later text.
"""

import hashlib
import time
from collections.abc import Iterable
from pathlib import Path

_START = time.time()


def digest_of(files: Iterable[Path]) -> bytes | None:
    """Of their names, times and bytes. None if one is unreadable, or changed since the start."""
    digest = hashlib.sha256()
    try:
        for file in files:
            text, status = file.read_bytes(), file.stat()
            if any(_START <= at <= time.time() for at in (status.st_mtime, status.st_ctime)):
                return None
            # With the time, since Python itself goes by that to choose the bytecode that it runs.
            digest.update(repr((file.name, status.st_mtime_ns, len(text))).encode() + text)
    except OSError:
        return None
    return digest.digest()

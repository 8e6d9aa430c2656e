"""A second process, which compiles some units into the cache while this one compiles another.

It only saves time. If it cannot start, or fails, this process compiles those units itself.
"""

import atexit
import multiprocessing
import os
import pkgutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import IO


class Helper:
    """`owner` is where the `Units` are found, as in `package.module:NAME`."""

    def __init__(self, owner: str, paths: Sequence[str]) -> None:
        self._waiting: list[str] = []
        self._reports: IO[bytes] | None = None
        if not (paths and _has_spare_core() and _can_start_python()):
            return
        with suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, owner, *paths],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            self._waiting, self._reports = list(paths), self._process.stdout
            atexit.register(self.dismiss)

    def wait_for(self, path: str) -> None:
        """Return once that unit is in the cache, or at once if the helper will not put it there."""
        while self._reports and path in self._waiting:
            if not (line := self._reports.readline()):
                self.dismiss()
            with suppress(ValueError):  # a line that something else has printed
                self._waiting.remove(line.decode().strip())

    def dismiss(self) -> None:
        if self._reports:
            self._process.kill()
            self._process.wait()
            self._reports.close()
            self._reports = None


def _has_spare_core() -> bool:
    """The workers of a sweep already take one each."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) > 1 and multiprocessing.current_process().name == "MainProcess"


def _can_start_python() -> bool:
    """A program that embeds Python may give itself as the executable."""
    return os.path.basename(sys.executable or "").lower().startswith("python")  # noqa: PTH119


if __name__ == "__main__":
    units = pkgutil.resolve_name(sys.argv[1])
    for wanted in sys.argv[2:]:
        units.address(wanted)
        print(wanted, flush=True)
    os._exit(0)  # tidying up Numba's objects would keep a core busy

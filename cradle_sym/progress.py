"""Shows on standard error how far a long run has come."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from time import monotonic
from typing import Any, Self

QUIET_SECONDS = 2.0
SECONDS_BETWEEN_LINES = 10.0
SILENT = ContextVar("silent", default=False)  # within a task that shows its own progress
# Is told the share that is done, in place of any display. It may raise, to end the task.
WATCHER: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


class Progress:
    """A bar on a terminal, and a line now and then elsewhere. A short run shows nothing."""

    def __init__(self, task: str, total: float) -> None:
        self.task, self.total = task, total
        self.due = monotonic() + QUIET_SECONDS
        self.bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        if self.bar is not None:
            self.bar.stop()

    def show(self, done: float) -> None:
        if watcher := WATCHER.get():
            watcher(done / self.total)
            return
        if monotonic() < self.due or sys.stderr is None or SILENT.get():
            return
        if not sys.stderr.isatty():
            print(f"{self.task}: {done / self.total:.0%}", file=sys.stderr, flush=True)
            self.due = monotonic() + SECONDS_BETWEEN_LINES
            return
        if self.bar is None:
            from rich import console, progress

            self.bar = progress.Progress(
                console=console.Console(stderr=True), transient=True, redirect_stdout=False
            )
            self.bar.add_task(self.task, total=self.total)
            self.bar.start()
        self.bar.update(self.bar.task_ids[0], completed=done)

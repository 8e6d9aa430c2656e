"""Computes requests in processes of their own, so that any of them can be stopped.

A lane does one request at a time, and a newer one cancels it. The engines stop by themselves
within hundredths of a second. SymPy and the compiler cannot, so their process is then killed.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

from cradle_sym.lab import limits
from cradle_sym.lab.request import Request
from cradle_sym.lab.worker import Report, serve

GRACE = 0.5  # s, for a cancelled request to end by itself
PULSE = 0.01  # s, between looks at whether it was cancelled


@dataclass
class Ticket:
    """`report` hears of its progress, and then once of its end. Another thread calls it."""

    job: str
    request: Request
    report: Callable[[Report], None]
    cancelled: bool = False

    def cancel(self) -> None:
        if not self.cancelled:
            self.cancelled = True
            self.report(Report("cancelled"))


def process_context() -> Any:
    """Where it is safe, workers are forked from one that is warm, which takes milliseconds."""
    # Python would else look for a worker's first imports in the working directory.
    os.environ |= {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    if sys.platform != "linux":
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["cradle_sym.lab.warm_up"])
    return context


class Lane:
    def __init__(self, context: Any, scratch: Path, script: bytes | None) -> None:
        self._context, self._arguments = context, (scratch, script)
        self._process: Any = None
        self._pipe: Any = None
        self._newest: Ticket | None = None
        self._waiting: Ticket | None = None
        self._closed = False
        self._change = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, ticket: Ticket) -> None:
        with self._change:
            if self._newest:
                self._newest.cancel()
            self._newest = self._waiting = ticket
            self._change.notify()

    def close(self) -> None:
        self._closed = True
        if self._newest:
            self._newest.cancel()
        self._kill()

    def _work(self) -> None:
        while not self._closed:
            with suppress(OSError, EOFError):  # the next request says so
                self._hire()
            with self._change:
                self._change.wait_for(lambda: self._waiting)
                ticket, self._waiting = self._waiting, None
            if ticket and not ticket.cancelled:
                try:
                    self._hire()
                    self._follow(ticket)
                except (OSError, EOFError):
                    self._kill()
                    died = "the computation ended unasked, perhaps for lack of memory."
                    ticket.report(Report.fault(f"{died} Try a smaller model or a shorter run."))

    def _hire(self) -> None:
        if self._closed or (self._process and self._process.is_alive()):
            return
        self._pipe, theirs = self._context.Pipe()
        process = self._context.Process(target=serve, args=(theirs, *self._arguments))
        process.daemon = True
        with theirs:
            process.start()
        self._process = process

    def _follow(self, ticket: Ticket) -> None:
        self._pipe.send((ticket.job, ticket.request))
        deadline, asked_to_stop = monotonic() + limits.MOST_SECONDS, False
        while monotonic() < deadline:
            if self._pipe.poll(PULSE):
                report = self._pipe.recv()
                ticket.report(report)
                if report.kind != "progress":
                    return
            if ticket.cancelled and not asked_to_stop:
                self._pipe.send(None)
                deadline, asked_to_stop = monotonic() + GRACE, True
        self._kill()
        late = f"it took over {limits.MOST_SECONDS:g} s, which is the lab's limit."
        ticket.report(Report.fault(f"{late} Shorten the run, or use the command line."))

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process and process.is_alive():
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)  # with any TeX that it has started
            process.kill()

"""The process of a lane. It answers one request after another."""

import json
import os
import pickle
import signal
import sys
import tempfile
import threading
import traceback
import warnings
from multiprocessing import connection, parent_process
from pathlib import Path
from time import monotonic
from typing import Any, Literal, NamedTuple

from cradle_sym.errors import CradleError
from cradle_sym.lab.request import Attachment
from cradle_sym.lab.translation import fault
from cradle_sym.progress import WATCHER

SECONDS_BETWEEN_REPORTS = 0.1


class Report(NamedTuple):
    """The `content` of an answer is its JSON, that of progress a share, and a file's the file."""

    kind: Literal["progress", "answer", "file", "cancelled"]
    content: Any = None

    @staticmethod
    def fault(message: str) -> "Report":
        return Report("answer", json.dumps({"faults": [fault(message)]}))


class Cancelled(BaseException):
    """No Exception, so that nothing on the way takes it for a failure of its own."""


class Watcher:
    """Passes on an engine's progress. Any word from the lane means stop."""

    def __init__(self, pipe: connection.Connection) -> None:
        self.pipe, self.due = pipe, monotonic() + SECONDS_BETWEEN_REPORTS

    def __call__(self, share: float) -> None:
        if self.pipe.poll():
            raise Cancelled
        if monotonic() > self.due:
            self.pipe.send(Report("progress", float(share)))
            self.due = monotonic() + SECONDS_BETWEEN_REPORTS


def serve(pipe: connection.Connection, scratch: Path, script: bytes | None) -> None:
    _settle_in(scratch)
    from cradle_sym.lab.jobs import Desk

    desk = Desk(pickle.loads(script) if script else None)  # from the server, never from the page
    while True:
        try:
            order = pipe.recv()
        except EOFError:
            return
        if order is not None:  # else a cancellation that came too late
            WATCHER.set(Watcher(pipe))
            pipe.send(_outcome(desk, *order))


def _outcome(desk: Any, *order: Any) -> Report:
    try:
        answer = desk.answer(*order)
        if isinstance(answer, Attachment):
            return Report("file", answer)
        return Report("answer", json.dumps(answer, allow_nan=False, separators=(",", ":")))
    except Cancelled:
        return Report("cancelled")
    except CradleError as error:
        return Report.fault(str(error))
    except MemoryError:
        return Report.fault("out of memory. Use a smaller model, or a shorter duration.")
    except Exception as error:  # the page must hear of it, and the next request may be sound
        traceback.print_exc()
        return Report.fault(f"cradle-sym failed: {type(error).__name__}: {error}")


def _settle_in(scratch: Path) -> None:
    os.environ["MPLBACKEND"] = "agg"
    tempfile.tempdir = str(scratch)  # the server removes what a killed worker leaves there
    warnings.simplefilter("ignore")  # those of a run go to the page
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setpgid(0, 0)
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    if server := parent_process():
        connection.wait([server.sentinel])
        os._exit(0)

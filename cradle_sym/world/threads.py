"""The threads that help a run. They last no longer than it does, and change no bit of it."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event, Thread
from time import perf_counter, thread_time

from cradle_sym.errors import InputError
from cradle_sym.progress import SILENT
from cradle_sym.runtime.structs import Ints
from cradle_sym.world.workspace import POSTS, STOP, Workspace

USUAL, MOST = 4, 64  # threads: much of a step is for one alone, so more gain little
FEWEST_BODIES = 128
NAP, LONGEST_REST = 0.001, 0.5  # s
OWN_CORE = 0.75  # of the time: a thread that runs for less has to share its core


def thread_count(bodies: int) -> int:
    if bodies < FEWEST_BODIES or SILENT.get():  # a sweep has its own use for the cores
        return 1
    if asked := os.environ.get("NUMBA_NUM_THREADS", "").strip():
        if not asked.isdecimal() or int(asked) < 1:
            raise InputError(
                f"NUMBA_NUM_THREADS is {asked!r}. Set it to a whole number from 1, or unset it."
            )
        return min(int(asked), MOST)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, USUAL)


@contextmanager
def helped(
    w: Workspace, views: Sequence[Workspace], entry: Callable[[int], None]
) -> Iterator[None]:
    """A thread for each view of the workspace. No array may be replaced meanwhile."""
    board, over, threads, faults = w.team.board, Event(), [], []

    def assist(view: Workspace) -> None:
        try:
            _serve(view, entry, board, over)
        except Exception as fault:  # an index out of bounds, where those are checked
            faults.append(fault)
            board[STOP] = 1

    board[STOP], w.team.helpers = 0, len(views)
    w.team.give_way = _give_way() if views else 0
    try:
        for view in views:
            view.team.leader, view.team.give_way = w.address, w.team.give_way
            thread = Thread(target=assist, args=(view,), name="cradle-sym world", daemon=True)
            with suppress(RuntimeError):  # the system has none left, and the run needs none
                thread.start()
                threads.append(thread)
        yield
    finally:
        board[STOP], w.team.helpers = 1, 0
        over.set()
        for thread in threads:
            thread.join()
    if faults:
        raise faults[0]
    for record in (view.record for view in views):
        w.record.solves += record.solves
        w.record.short_solves += record.short_solves
        w.record.residual = max(w.record.residual, record.residual)


def _serve(view: Workspace, entry: Callable[[int], None], board: Ints, over: Event) -> None:
    """Without a core to itself a helper would only hold the leader up, so then it rests."""
    seen, rest = -1, NAP
    while not over.is_set():
        if board[POSTS] == seen:
            over.wait(NAP)
            continue
        seen, start, used = board[POSTS], perf_counter(), thread_time()
        entry(view.address)
        if thread_time() - used < OWN_CORE * (perf_counter() - start):
            rest = min(4 * rest, LONGEST_REST)
            over.wait(rest)
        else:
            rest = max(rest / 2, NAP)


def _give_way() -> int:
    """The address of the system's function that lets another thread have the core."""
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0

"""Where batches run: here, on this machine's cores, or on a Dask cluster."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from cradle_sym.checks import shown, whole_number
from cradle_sym.errors import CradleError, InputError
from cradle_sym.sweeps.batches import Batch, Job
from cradle_sym.sweeps.outcomes import outcomes_of
from cradle_sym.sweeps.parcel import packed, unpacked

MOST_WORKERS = 1024
# Threads start at once and share the compiled loop, but take turns at the Python around it.
FEWEST_FOR_PROCESSES = 500  # runs
CONNECT_SECONDS, WORKER_SECONDS = 10, 60
RESUME = "Rows that reached a file are kept: start the same sweep again to go on."

Task = Callable[[Job, Batch], Any]


class Pool(NamedTuple):
    size: int
    run: Callable[[Task, Iterable[Batch]], Iterator[Any]]  # in the order in which they finish


def checked_workers(workers: Any, scheduler: Any) -> int | None:
    if workers is None:
        return None
    if scheduler is not None:
        raise InputError(f"workers is {shown(workers)}, but a cluster has its own. Leave it out.")
    return whole_number("workers", workers, at_least=1, at_most=MOST_WORKERS)


@contextmanager
def pool_for(job: Job, runs: int, workers: int | None, scheduler: Any) -> Iterator[Pool]:
    if scheduler is not None:
        with _client(scheduler) as client:
            yield Pool(sum(client.nthreads().values()) or 1, partial(_on_cluster, client, job))
        return
    from joblib import cpu_count

    size = min(workers or cpu_count(), runs)
    if size <= 1:
        yield Pool(1, lambda task, batches: (task(job, batch) for batch in batches))
    else:
        threads = runs < FEWEST_FOR_PROCESSES and not outcomes_of(job.scenario).in_python
        yield Pool(size, partial(_on_cores, size, threads, job))


def _on_cores(
    size: int, threads: bool, job: Job, task: Task, batches: Iterable[Batch]
) -> Iterator[Any]:
    from joblib import Parallel, delayed

    work = partial(task, job) if threads else partial(_in_child, os.getpid(), task, packed(job))
    backend = "threading" if threads else "loky"
    parallel = Parallel(size, backend, "generator_unordered", batch_size=1, max_nbytes=None)
    try:
        yield from parallel(delayed(work)(batch) for batch in batches)
    except BrokenExecutor as error:
        raise CradleError(f"a worker was ended, perhaps for lack of memory. {RESUME}") from error


def _in_child(parent: int, task: Task, job: bytes, batch: Batch) -> Any:
    _end_with(parent)
    return _elsewhere(task, job, batch)


def _elsewhere(task: Task, job: bytes, batch: Batch) -> Any:
    return task(unpacked(job), batch)


@cache
def _end_with(parent: int) -> None:
    """The workers of a sweep that was killed would else stay for minutes."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.getpid() != parent and os.name == "posix":  # joblib may have stayed in one process
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _client(scheduler: Any) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise CradleError(
            'a scheduler needs Dask, which is not installed: pip install "cradle-sym[cluster]"'
        ) from None
    if isinstance(scheduler, Client):
        yield scheduler
        return
    example = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler is {shown(scheduler)}. {example}")
    try:
        client = Client(scheduler.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot reach the scheduler {scheduler}: {error}. {example}") from None
    with client:
        yield client


def _on_cluster(client: Any, job: Job, task: Task, batches: Iterable[Batch]) -> Iterator[Any]:
    """Dask gives a lost worker's batches to another. Few are out at once, to bound memory."""
    from distributed import wait

    parcel, batches, out = packed(job), iter(batches), set[Any]()
    try:
        while True:
            if not (threads := sum(client.nthreads().values())):
                client.wait_for_workers(1, timeout=WORKER_SECONDS)
                continue
            more = islice(batches, max(0, 3 * threads - len(out)))
            out |= {client.submit(_elsewhere, task, parcel, batch, pure=False) for batch in more}
            if not out:
                return
            try:
                with client.as_current():
                    finished = wait(out, timeout=2, return_when="FIRST_COMPLETED").done
            except TimeoutError:
                continue
            for future in finished:
                try:
                    rows = future.result(timeout=2)
                except TimeoutError:  # it went with its worker, and is being done again
                    continue
                out.remove(future)
                yield rows
    except Exception as error:  # Dask has no common base for its errors
        raise CradleError(
            f"the cluster failed: {error} ({type(error).__name__}). It needs workers, each with "
            f"this version of cradle-sym. {RESUME}"
        ) from error

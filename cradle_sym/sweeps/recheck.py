"""Runs some of a file's rows again before a sweep trusts it.

A sweep's digest cannot see into an imported function, a data file or the generated formulas.
"""

import math
from collections.abc import Iterator
from itertools import islice
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from cradle_sym.errors import InputError
from cradle_sym.files import PathLike
from cradle_sym.language import Message
from cradle_sym.progress import Progress
from cradle_sym.quantities import Array
from cradle_sym.sweeps.batches import Batch
from cradle_sym.sweeps.record import Record
from cradle_sym.sweeps.sensitivity import (
    STATISTICS,
    Finding,
    Verdict,
    comparable,
    own_columns,
    recheck,
)
from cradle_sym.sweeps.storage import REMEDY
from cradle_sym.sweeps.workers import Pool

FEWEST_ROWS, MOST_ROWS = 4, 200
SECONDS, SHARE = 10.0, 0.05  # after so long, it stops once its runs are this share of the rows
MOST_CANDIDATES = 20_000

Runs = NDArray[np.intp]


def recheck_rows(table: Record, pool: Pool, path: PathLike, progress: bool) -> Message | None:
    """Refuse a table that the runs no longer give. Returns a warning if they cannot tell."""
    runs = np.flatnonzero(table.succeeded)
    most, due, effort = min(MOST_ROWS, len(runs)), monotonic() + SECONDS, 0
    found: dict[Verdict, list[Finding]] = {verdict: [] for verdict in Verdict}
    suspects, blurred = found[Verdict.SUSPECT], found[Verdict.BLURRED]

    def batches() -> Iterator[Batch]:
        for done, run in enumerate(islice(_spread_out(table, runs), most)):
            lead = len(suspects) - len(blurred)
            ample = done >= FEWEST_ROWS and effort >= SHARE * len(runs) and monotonic() > due
            if found[Verdict.CHANGED] or lead >= FEWEST_ROWS or (ample and lead <= 0):
                return
            yield Batch([run], [table.settings(run)], table.cells(run))

    with Progress("Checking the stored rows", most) as bar:
        for done, finding in enumerate(pool.run(recheck, batches()), 1):
            found[finding.verdict].append(finding)
            effort += finding.effort
            if progress:
                bar.show(done)
    # An edit shows in most of the erratic runs that differ, and a rare course in few.
    if changed := found[Verdict.CHANGED] or suspects * (len(suspects) > len(blurred)):
        raise InputError(
            f"{path} is out of date: {_difference(table, changed)[0]}. Something has changed "
            "since, such as a function or a data file that the sweep uses, or a derivation. "
            f"{REMEDY}"
        )
    if not (doubts := suspects + blurred):
        return None
    en, zh = _difference(table, doubts)
    return Message(
        "stored-rows-in-doubt",
        f"In {path}, {en}. Such runs are so sensitive that rounding could do that, so the stored "
        "rows are kept. If you have edited the model since, delete the file and sweep again.",
        f"{path} 中，{zh}。这类运动十分敏感，舍入误差也能造成这种差别，故保留已存的各行。"
        "若此后修改过模型，请删除该文件并重新扫描。",
    )


def _difference(table: Record, findings: list[Finding]) -> tuple[str, str]:
    run, _, column, value, error, _ = min(findings, key=lambda finding: finding.run)
    if error:
        return f"run {run + 1} now fails ({error.rstrip('.')})", f"第 {run + 1} 次运行现已失败"
    names, own = [label.name for label in table.outcomes], own_columns(table.measures)
    names += [f"{statistic}({names[k]})" for k in own for statistic in STATISTICS]
    name, values = names[column], (comparable(table.cells(run), own)[column], value)
    old, new = ("none" if math.isnan(x) else f"{x:.9g}" for x in values)
    return (
        f"run {run + 1} has {name} = {old}, but now gives {new}",
        f"第 {run + 1} 次运行的 {name} 为 {old}，现在却得到 {new}",
    )


def _spread_out(table: Record, runs: Runs) -> Iterator[int]:
    """The runs, with those first that are least like the ones before.

    An edit may matter in one corner of the grid, or at one value of one key. So they take turns:
    the run farthest from all before it, and the run whose values have been seen least.
    """
    if len(runs) > MOST_CANDIDATES:
        inner = np.random.default_rng(0).choice(runs, MOST_CANDIDATES, replace=False)
        runs = np.union1d(inner, runs[[0, -1]])
    places = _places(table, runs)
    apart, unseen = np.full(len(runs), np.inf), np.ones_like(places)
    chosen = _most_striking(table.values[runs])
    for turn in range(len(runs)):
        yield int(runs[chosen])
        offsets = np.abs(places - places[:, [chosen]])
        apart, unseen = np.minimum(apart, (offsets**2).sum(axis=0)), np.minimum(unseen, offsets)
        apart[chosen] = -np.inf
        chosen = int(np.argmax(unseen.sum(axis=0) + 1e-6 * apart if turn % 2 else apart))


def _places(table: Record, runs: Runs) -> Array:
    """A row for each key, from 0 at its least value to 1 at its greatest."""
    rows = []
    for axis, indices in zip(table.axes, np.unravel_index(runs, table.shape), strict=True):
        ranks = np.argsort(np.argsort(axis.values))[indices] if axis.numeric else indices
        rows.append((ranks - ranks.min()) / max(1, np.ptp(ranks)))
    return np.array(rows)


def _most_striking(values: Array) -> int:
    """The row with the largest outcomes, where a load is likely to have done most."""
    sizes = np.nan_to_num(np.abs(values), posinf=0)
    return int(np.argmax((sizes / np.maximum(sizes.max(axis=0), 1e-300)).sum(axis=1)))

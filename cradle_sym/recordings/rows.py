"""Which rows to use, and in what order."""

import numpy as np
from numpy.typing import NDArray

from cradle_sym.checks import counted, listed, shown
from cradle_sym.errors import InputError
from cradle_sym.recordings.headings import heading
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.table import Array, Column, Table

Rows = NDArray[np.intp]

FEWEST_ROWS = 5
SHORTEST_RUN = 10


def usable_rows(
    table: Table, time: Column, columns: list[Column], notes: Notes, *, whole: bool
) -> Rows:
    """The rows with a time and with every value (if `whole`) or any."""
    timed = np.isfinite(time.values)
    known = np.isfinite([column.values for column in columns])
    rows = np.flatnonzero(timed & (known.all(axis=0) if whole else known.any(axis=0)))
    last = np.flatnonzero(timed).max(initial=-1)  # what follows is a footer
    _check_later_headers(table, time, columns, last)
    faults = sorted(
        (row, cell)
        for column in (time, *columns)
        for row, cell in column.unreadable.items()
        if row <= last and (timed[row] or known[:, row].any() or cell.endswith("?"))
    )
    spoilt = len({row for row, _ in faults})
    if faults:
        place, cell = table.place(faults[0][0]), shown(faults[0][1])
        if spoilt > max(3, len(rows) / 10):
            raise InputError(
                f"{place.en} of {table.source} has {cell}, which is not a number, and "
                f"{spoilt - 1:,} more rows are like it. Mend them, or choose others with --columns."
            )
        notes.warn(
            f"Left out {counted(spoilt, 'row')} with unreadable numbers: {place.en} has {cell}.",
            f"有 {spoilt} 行的数字无法识别，已略去：{place.zh}为 {cell}。",
        )
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            f"{table.source} has {counted(len(rows), 'row')} with numbers in "
            f"{listed(column.label.en for column in (time, *columns[:5]))}, but needs at least "
            f"{FEWEST_ROWS}. Export the whole recording."
        )
    if (lost := int(last) + 1 - len(rows) - spoilt) > 0:
        notes.say(f"Skipped {counted(lost, 'row')} with no value.", f"跳过了 {lost} 行缺失的数据。")
    return rows


def _check_later_headers(table: Table, time: Column, columns: list[Column], last: int) -> None:
    """A header may repeat among the numbers, but must not change."""
    for row in [row for row in time.unreadable if row < last][:100]:
        if heading(time.unreadable[row]).kind != "time":
            continue
        for column in (time, *columns):
            later, first = heading(column.unreadable.get(row, "")), column.heading
            if later.unit and later.unit != first.unit:
                raise InputError(
                    f"{table.place(row).en} of {table.source} begins another table, with "
                    f"{shown(later.text)} below {column.label.en}. Give each its own file."
                )


def one_run(table: Table, t: Array, rows: Rows, run: str | int | None, notes: Notes) -> Rows:
    """The rows of one recording, where the time starts again for another."""
    times = t[rows]
    back = np.flatnonzero(np.diff(times) < 0) + 1
    edges = [0, *back, len(rows)]
    starts = [
        start
        for before, start, end in zip(edges, edges[1:], edges[2:], strict=False)
        if min(start - before, end - start) >= SHORTEST_RUN
        and times[start + 3] < times[start - 4]
        and times[end - 4] > times[before + 3]
    ]
    runs = np.split(rows, starts)
    if run is None and starts:
        row = rows[starts[0]]
        raise InputError(
            f"the time goes back from {times[starts[0] - 1]:g} to {t[row]:g} on "
            f"{table.place(row).en} of {table.source}, so it holds {len(runs)} runs. Choose one "
            "with --sheet 1, --sheet 2 and so on, or give each its own file."
        )
    if run is None:
        return rows
    if str(run) not in map(str, range(1, len(runs) + 1)):
        raise InputError(
            f"--sheet is {shown(run)}, but {table.source} holds {counted(len(runs), 'run')} on "
            f"one sheet. {'Give the number of a run.' if starts else 'Leave it out.'}"
        )
    if starts:
        notes.say(f"Used run {run} of {len(runs)}.", f"共有 {len(runs)} 组数据，采用第 {run} 组。")
    return runs[int(run) - 1]


def in_order(table: Table, t: Array, rows: Rows, notes: Notes) -> Rows:
    """The rows by rising time, without any whose time is a slip of the hand."""
    times = t[rows]
    steps = np.diff(times)
    falls = steps[steps != 0] < 0
    if len(falls) > 20 and 0.2 < falls.mean() < 0.8 and np.mean(falls[1:] != falls[:-1]) < 0.35:
        raise InputError(
            f"the time rises and falls in {table.source}, first on "
            f"{table.place(rows[np.argmax(steps < 0) + 1]).en}. Name the true time first in "
            f"--columns. {table.offer()}"
        )
    stray = _stray_times(times)
    if stray.any():
        row = rows[stray][0]
        notes.warn(
            f"Left out {counted(stray.sum(), 'row')} with a time out of place: "
            f"{table.place(row).en} has {t[row]:g}.",
            f"有 {stray.sum()} 行的时间与前后不符，已略去：{table.place(row).zh}为 {t[row]:g}。",
        )
    rows = rows[~stray]
    if np.any(np.diff(t[rows]) < 0):
        notes.say("Sorted the rows by time.", "各行已按时间排序。")
    return rows[np.argsort(t[rows], kind="stable")]


def _stray_times(times: Array) -> NDArray[np.bool_]:
    steps, stray = np.diff(times), np.zeros(len(times), dtype=bool)
    if np.mean(steps < 0) > 0.05 or (step := np.median(steps)) <= 0 or len(times) < SHORTEST_RUN:
        return stray
    # A row that was moved fills a hole among the others. A mistyped time does not.
    for i in {i + side for i in np.flatnonzero(steps < 0)[:100] for side in (0, 1)}:
        around = np.delete(times[max(i - 2, 0) : i + 3], min(i, 2))
        if np.all(np.diff(around) > 0):
            stray[i] = not 0.6 < np.abs(np.delete(times, i) - times[i]).min() / step < 3
    stray[[0, -1]] |= steps[[0, -1]] > np.ptp(times[1:-1])  # a row of settings, or of totals
    return stray


def merged(table: Table, rows: Rows, t: Array, values: Array, notes: Notes) -> tuple[Array, Array]:
    """Times and rows of values, with the mean of the rows that share a time."""
    repeats = np.diff(t) == 0
    if not repeats.any():
        return t, values
    place = table.place(rows[np.argmax(repeats) + 1])
    steps = np.nan_to_num(np.diff(values, axis=0))
    differing = int(np.sum(repeats & steps.any(axis=1)))
    times, starts = np.unique(t, return_index=True)
    # Rounded times leave the motion smooth from row to row. Two bodies that take turns do not.
    smooth = np.sum(steps[1:] * steps[:-1]) > 0
    if len(times) < FEWEST_ROWS or (
        differing > max(3, len(t) / 10) and not (smooth and np.median(np.diff(times)) < 0.15)
    ):
        raise InputError(
            f"{place.en} of {table.source} repeats the time before it, as {repeats.sum():,} rows "
            "do. Export one body with more decimals of time, or name the time first in --columns."
        )
    (notes.warn if differing else notes.say)(
        f"Merged {counted(repeats.sum(), 'row')} with the time of the row before, first on "
        f"{place.en}{'; their values differ, and are averaged' * bool(differing)}.",
        f"有 {repeats.sum()} 行的时间与上一行相同（首见于{place.zh}），"
        f"已合并{'并取平均值' * bool(differing)}。",
    )
    counts = np.add.reduceat(np.isfinite(values).astype(float), starts)
    return times, np.add.reduceat(np.nan_to_num(values), starts) / np.where(counts, counts, np.nan)

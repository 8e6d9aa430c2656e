"""The number of each sample, in a table that has no column of times."""

import numpy as np

from cradle_sym.checks import counted
from cradle_sym.recordings.headings import Heading
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.table import Array, Column, Table

ROW_ORDER = Column(0, Heading(kind="frame"), np.zeros(0))  # stands for the column that is lacking


def sample_numbers(table: Table, beside: Column, notes: Notes) -> Column:
    """From 0. A row such as NaN is a sample that was lost.

    So may a blank line be, or one of words, if the motion runs more smoothly across it that way.
    """
    known = np.isfinite(beside.values)
    words = np.isin(np.arange(len(known)), list(beside.unreadable)) & ~known
    steps = np.where(words, 0, 1)
    for extra, en, zh in ((table.blanks, "blank line", "空行"), (words, "line of text", "文字行")):
        inside = np.zeros(len(known), dtype=int)
        rows = slice(int(known.argmax()) + 1, len(known) - int(known[::-1].argmax()))
        inside[rows] = extra[rows] if len(extra) else 0
        if inside.any() and _are_samples(np.cumsum(steps), np.cumsum(inside), beside.values):
            steps, count = steps + inside, int(inside.sum())
            notes.say(
                f"Counted {counted(count, 'lost sample')}, one for each {en}.",
                f"{count} 个{zh}各计为一个丢失的采样点。",
            )
    numbers = np.cumsum(steps) - 1.0
    numbers[len(known) - known[::-1].argmax() :] = np.nan  # a footer
    return Column(ROW_ORDER.number, ROW_ORDER.heading, numbers)


def _are_samples(numbers: Array, added: Array, values: Array) -> bool:
    known = np.isfinite(values)
    numbers, added, values = numbers[known], added[known], values[known]
    gaps = np.diff(added) > 0
    if gaps.mean() > 0.4:  # as when each line ends twice
        return False
    at = np.flatnonzero(gaps[1:-1])  # a bend on either side of each gap
    with_them, without = (
        np.abs(np.diff(np.diff(values) / np.diff(each), 2))[at]
        for each in (numbers + added, numbers)
    )
    return bool(np.minimum(with_them, 3 * without).sum() < np.minimum(without, 3 * with_them).sum())

"""Tables that have a row for each ball or player, however many there are."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

MOST_ROWS = 20


def numbered_rows(columns: Sequence[Any]) -> list[list[Any]]:
    """Neighbours that would print alike share a row."""
    rows: list[list[Any]] = []
    count = 0
    for _, group in groupby(np.column_stack(columns).tolist(), key=_as_printed):
        alike = list(group)
        first, count = count + 1, count + len(alike)
        rows.append([str(first) if first == count else f"{first}–{count}", *alike[0]])
    return shortened(rows)


def shortened(rows: list[list[Any]]) -> list[list[Any]]:
    """Of too many rows, only both ends stay."""
    if len(rows) <= MOST_ROWS:
        return rows
    return [*rows[: MOST_ROWS // 2], ["…"] * len(rows[0]), *rows[1 - MOST_ROWS // 2 :]]


def without_noise(values: Any, noise: float) -> Any:
    """What cancels only to within the tolerance must not read as a result."""
    return np.where(np.abs(values) > noise, values, 0.0)


def _as_printed(row: list[float]) -> list[str]:
    return [f"{value:z.5g}" for value in row]

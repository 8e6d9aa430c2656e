"""Numbers that change with time, packed for the browser. browser/track.js reads them."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from cradle_sym.quantities import Array

LEVELS = 2**16 - 1


class Columns:
    """A table with a row for each time. A column that is constant or repeated takes no room."""

    def __init__(self, t: Array) -> None:
        self.t = t
        self.numbers: dict[bytes, int] = {}
        self.entries: list[float | list[float]] = []
        self.short: list[Array] = []
        self.long: list[Array] = []

    def add(self, values: Array, fine: float) -> Any:
        """The columns' numbers, nested as a row of `values` is. `fine` is the error allowed."""
        columns = np.nan_to_num(np.reshape(values, (len(self.t), -1)).T.astype(float, order="C"))
        ranges = zip(columns, columns.min(axis=1), columns.max(axis=1), strict=True)
        numbers = [self._number(*column, fine) for column in ranges]
        return np.reshape(numbers, np.shape(values)[1:]).tolist()

    def packed(self) -> dict[str, Any]:
        return {
            "t": _base64([self.t], "<f8"),
            "columns": self.entries,
            "short": _base64(self.short, "<u2"),
            "long": _base64(self.long, "<f8"),
        }

    def _number(self, column: Array, low: float, high: float, fine: float) -> int:
        still = high - low <= 1e-6 * fine
        key = (column[:1] if still else column).tobytes()
        if key in self.numbers:
            return self.numbers[key]
        self.numbers[key] = len(self.entries)
        if still:
            self.entries.append(float(column[0]))
        elif (unit := (high - low) / LEVELS) <= fine:
            self.entries.append([len(self.short), float(low), float(unit)])
            self.short.append(np.round((column - low) / unit))
        else:
            self.entries.append([len(self.long)])
            self.long.append(column)
        return self.numbers[key]


def _base64(columns: Sequence[Array], kind: str) -> str:
    return base64.b64encode(np.array(columns, kind).tobytes()).decode()

"""A sweep's rows while they are filled in."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cradle_sym.errors import InputError
from cradle_sym.language import Message
from cradle_sym.quantities import Array, Label
from cradle_sym.sweeps.grid import Axis, shape_of
from cradle_sym.sweeps.outcomes import Outcome

MOST_CELLS = 50_000_000  # 400 MB
MOST_PER_RUN = 100_000  # in its lists together
TEXTS = ("warnings", "error")
RESERVED = ("run", "check", *TEXTS)

Lists = dict[int, Array]  # a run's outcomes that have many values, by column


class Record:
    """Runs count from 0, with the last axis changing fastest. The texts and lists are by run."""

    def __init__(
        self,
        axes: Sequence[Axis],
        outcomes: Sequence[Label],
        identity: str,
        measures: Mapping[str, Outcome],
    ) -> None:
        self.shape = shape_of(axes)
        if len(self) * len(outcomes) > MOST_CELLS:
            raise InputError(
                f"the table would have {len(self):,} rows of {len(outcomes):,} outcomes, but the "
                f"limit is {MOST_CELLS:,} numbers. Use fewer values, or leave out final."
            )
        taken = {*RESERVED}
        for name, _ in outcomes:
            if name in taken:
                raise InputError(f"the table has another column {name!r}. Rename the outcome.")
            taken.add(name)
        self.axes, self.outcomes, self.identity = tuple(axes), tuple(outcomes), identity
        self.parameters = [Label(a.name + "_parameter" * (a.name in taken), a.unit) for a in axes]
        self.values = np.full((len(self), len(outcomes)), math.nan)
        self.done = np.zeros(len(self), dtype=bool)
        self.lists: dict[int, Lists] = {}  # where `values` has NaN
        self.warnings: dict[int, str] = {}
        self.errors: dict[int, str] = {}
        self.resumed = 0  # rows that a file already had
        self.doubt: Message | None = None  # of those rows
        self.measures = measures  # the outcomes that are no part of the last state

    def __len__(self) -> int:
        return math.prod(self.shape)

    @property
    def succeeded(self) -> NDArray[np.bool_]:
        good = self.done.copy()
        good[list(self.errors)] = False
        return good

    @property
    def many_valued(self) -> set[int]:
        """The columns in which some run has a list."""
        return {column for lists in self.lists.values() for column in lists}

    def cells(self, run: int) -> list[float | Array]:
        """The outcomes of one run."""
        cells = self.values[run].tolist()
        for column, values in self.lists.get(run, {}).items():
            cells[column] = values
        return cells

    def values_in(self, run: int, column: int) -> Array:
        """As a list, also where the run gave one number or none."""
        if column in (lists := self.lists.get(run, {})):
            return lists[column].copy()
        one = self.values[run, [column]]
        return one[~np.isnan(one)]

    def points(self, column: int) -> tuple[NDArray[np.intp], Array]:
        """Every value in a column, and before that the run of each."""
        lists = [self.values_in(run, column) for run in range(len(self))]
        return np.arange(len(self)).repeat(list(map(len, lists))), np.concatenate(lists)

    def counts(self, name: str) -> bool:
        return name in self.measures and self.measures[name].counts

    def point(self, run: int) -> list[Any]:
        """The values of the parameters in one run."""
        return [axis.values[i] for axis, i in self._indices(run)]

    def settings(self, run: int) -> tuple[Any, ...]:
        """The same, as the scenario takes them."""
        return tuple(axis.settings[i] for axis, i in self._indices(run))

    def _indices(self, run: int) -> list[tuple[Axis, int]]:
        indices = []
        for axis in reversed(self.axes):
            run, i = divmod(run, len(axis.values))
            indices.append((axis, i))
        return indices[::-1]

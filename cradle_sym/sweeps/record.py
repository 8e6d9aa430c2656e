"""A sweep's rows while they are filled in."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cradle_sym.errors import InputError
from cradle_sym.language import Message, Words
from cradle_sym.quantities import Label
from cradle_sym.sweeps.grid import Axis, shape_of

MOST_CELLS = 50_000_000  # 400 MB
TEXTS = ("warnings", "error")


class Record:
    """Runs count from 0, with the last axis changing fastest. The texts are by run."""

    def __init__(
        self,
        axes: Sequence[Axis],
        outcomes: Sequence[Label],
        identity: str,
        meanings: Mapping[str, Words],
    ) -> None:
        self.shape = shape_of(axes)
        if len(self) * len(outcomes) > MOST_CELLS:
            raise InputError(
                f"the table would have {len(self):,} rows of {len(outcomes):,} outcomes, but the "
                f"limit is {MOST_CELLS:,} numbers. Use fewer values, or leave out final."
            )
        taken = {"run", "check", *TEXTS, *(label.name for label in outcomes)}
        self.axes, self.outcomes, self.identity = tuple(axes), tuple(outcomes), identity
        self.parameters = [Label(a.name + "_parameter" * (a.name in taken), a.unit) for a in axes]
        self.values = np.full((len(self), len(outcomes)), math.nan)
        self.done = np.zeros(len(self), dtype=bool)
        self.warnings: dict[int, str] = {}
        self.errors: dict[int, str] = {}
        self.resumed = 0  # rows that a file already had
        self.doubt: Message | None = None  # of those rows
        self.meanings = meanings  # of the outcomes that are no part of the last state

    def __len__(self) -> int:
        return math.prod(self.shape)

    @property
    def succeeded(self) -> NDArray[np.bool_]:
        good = self.done.copy()
        good[list(self.errors)] = False
        return good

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

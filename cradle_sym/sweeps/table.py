"""What a sweep returns."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cradle_sym.checks import listed, near, shown
from cradle_sym.errors import CradleError, InputError
from cradle_sym.files import PathLike
from cradle_sym.run import Label
from cradle_sym.sweeps import storage
from cradle_sym.sweeps.grid import Axis, shape_of

MOST_CELLS = 50_000_000  # 400 MB
TEXTS = ("warnings", "error")


class Sweep:
    """A tidy table with one row for each run, in SI units and radians.

    `sweep["period"]` is a column. The parameter that was named last changes fastest, so
    `sweep["period"].reshape(sweep.shape)` is the grid. An outcome that a run lacks is NaN, and
    `sweep["error"]` says why a run failed.
    """

    def __init__(self, axes: Sequence[Axis], outcomes: Sequence[Label], identity: str) -> None:
        self.shape = shape_of(axes)
        if len(self) * len(outcomes) > MOST_CELLS:
            raise InputError(
                f"the table would have {len(self):,} rows of {len(outcomes):,} outcomes, but the "
                f"limit is {MOST_CELLS:,} numbers. Use fewer values, or leave out final."
            )
        taken = {"run", "check", *TEXTS, *(label.name for label in outcomes)}
        self._axes, self._outcomes, self._identity = tuple(axes), tuple(outcomes), identity
        self._parameters = [Label(a.name + "_parameter" * (a.name in taken), a.unit) for a in axes]
        self._values = np.full((len(self), len(outcomes)), math.nan)
        self._done = np.zeros(len(self), dtype=bool)
        self._warnings: dict[int, str] = {}
        self._errors: dict[int, str] = {}
        self._resumed = 0

    def __len__(self) -> int:
        return math.prod(self.shape)

    @property
    def units(self) -> dict[str, str]:
        """The unit of each column. It is empty where there is none, or none is known."""
        return dict([*self._parameters, *self._outcomes, *map(Label, TEXTS)])

    @property
    def columns(self) -> list[str]:
        """The parameters, the outcomes, `warnings` and `error`."""
        return list(self.units)

    def __getitem__(self, name: str) -> NDArray[Any]:
        for k, label in enumerate(self._parameters):
            if name == label.name:
                axis = self._axes[k]
                values = np.array(axis.values) if axis.numeric else np.fromiter(axis.values, object)
                return values[np.unravel_index(np.arange(len(self)), self.shape)[k]]
        for k, label in enumerate(self._outcomes):
            if name == label.name:
                return self._values[:, k].copy()
        if name not in TEXTS:
            hint = near(name, self.columns) or f" Its columns are {listed(self.columns[:30])}."
            raise InputError(f"the sweep has no column {shown(name)}.{hint}")
        texts = self._errors if name == "error" else self._warnings
        return np.fromiter((texts.get(run, "") for run in range(len(self))), object)

    def to_pandas(self) -> Any:
        """The table as a DataFrame. It needs pandas."""
        try:
            import pandas
        except ImportError:
            raise CradleError("to_pandas needs pandas: pip install pandas") from None
        return pandas.DataFrame({name: self[name] for name in self.columns})

    def to_csv(self, path: PathLike) -> None:
        """Write the table, as the `path` of `sweep` does."""
        storage.write_table(path, self)

    def _point(self, run: int) -> list[Any]:
        """The values of the parameters in one run."""
        point = []
        for axis in reversed(self._axes):
            run, i = divmod(run, len(axis.values))
            point.append(axis.values[i])
        return point[::-1]

    def __repr__(self) -> str:
        names = listed(axis.name for axis in self._axes)
        failed = f", {len(self._errors):,} failed" if self._errors else ""
        return f"<Sweep of {names}: {len(self):,} runs{failed}>"

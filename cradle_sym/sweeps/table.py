"""What a sweep returns."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cradle_sym.checks import listed, near, shown
from cradle_sym.errors import CradleError, InputError
from cradle_sym.files import PathLike
from cradle_sym.quantities import Label
from cradle_sym.sweeps import storage
from cradle_sym.sweeps.record import TEXTS, Record


class Sweep:
    """A tidy table with one row for each run, in SI units and radians.

    `sweep["period"]` is a column. The parameter that was named last changes fastest, so
    `sweep["period"].reshape(sweep.shape)` is the grid. An outcome that a run lacks is NaN, and
    `sweep["error"]` says why a run failed. The column of an outcome with many values holds an
    array for each run, and `points` lays them all out.
    """

    def __init__(self, record: Record) -> None:
        self.record, self.shape = record, record.shape

    def __len__(self) -> int:
        return math.prod(self.shape)

    @property
    def units(self) -> dict[str, str]:
        """The unit of each column. It is empty where there is none, or none is known."""
        return dict([*self.record.parameters, *self.record.outcomes, *map(Label, TEXTS)])

    @property
    def columns(self) -> list[str]:
        """The parameters, the outcomes, `warnings` and `error`."""
        return list(self.units)

    def __getitem__(self, name: str) -> NDArray[Any]:
        for k, label in enumerate(self.record.parameters):
            if name == label.name:
                axis = self.record.axes[k]
                values = np.array(axis.values) if axis.numeric else np.fromiter(axis.values, object)
                return values[np.unravel_index(np.arange(len(self)), self.shape)[k]]
        for k, label in enumerate(self.record.outcomes):
            if name == label.name:
                if k not in self.record.many_valued:
                    return self.record.values[:, k].copy()
                lists = (self.record.values_in(run, k) for run in range(len(self)))
                return np.fromiter(lists, object)
        if name not in TEXTS:
            hint = near(name, self.columns) or f" Its columns are {listed(self.columns[:30])}."
            raise InputError(f"the sweep has no column {shown(name)}.{hint}")
        texts = self.record.errors if name == "error" else self.record.warnings
        return np.fromiter((texts.get(run, "") for run in range(len(self))), object)

    def points(self, outcome: str) -> dict[str, NDArray[Any]]:
        """Columns with a row for each value of one outcome: the parameters, and the outcome."""
        runs, values = self.record.points(self._column(outcome))
        return {name: self[name][runs] for name, _ in self.record.parameters} | {outcome: values}

    def _column(self, outcome: str) -> int:
        names = [label.name for label in self.record.outcomes]
        if outcome not in names:
            hint = near(outcome, names) or f" Its outcomes are {listed(names[:30])}."
            raise InputError(f"the sweep has no outcome {shown(outcome)}.{hint}")
        return names.index(outcome)

    def to_pandas(self) -> Any:
        """The table as a DataFrame. It needs pandas."""
        try:
            import pandas
        except ImportError:
            raise CradleError("to_pandas needs pandas: pip install pandas") from None
        return pandas.DataFrame({name: self[name] for name in self.columns})

    def to_csv(self, path: PathLike, outcome: str | None = None) -> None:
        """Write the table, as the `path` of `sweep` does; or else the `points` of one outcome."""
        if outcome is None:
            storage.write_table(path, self.record)
        else:
            storage.write_points(path, self.record, self._column(outcome))

    def __repr__(self) -> str:
        names = listed(axis.name for axis in self.record.axes)
        failed = f", {len(self.record.errors):,} failed" if self.record.errors else ""
        return f"<Sweep of {names}: {len(self):,} runs{failed}>"

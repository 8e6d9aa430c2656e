"""What `fit` returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from cradle_sym.csv_tables import write_csv
from cradle_sym.files import PathLike, refuse_input
from cradle_sym.fits.estimate import Estimate, as_json
from cradle_sym.model import Model
from cradle_sym.quantities import Array, Label
from cradle_sym.recordings.sentence import Notes


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    t: Array
    measured: Array
    fitted: Array
    notes: Notes
    sources: tuple[Path, ...] = field(default=(), kw_only=True)  # never to be overwritten

    @property
    def residuals(self) -> Array:
        return self.measured - self.fitted

    @property
    def reading(self) -> list[str]:
        """How the data were read, and which rows were left out."""
        return [sentence.en for sentence in self.notes.reading]

    @property
    def warnings(self) -> list[str]:
        return [sentence.en for sentence in self.notes.warnings]

    def _summary(self) -> dict[str, Any]:
        return {
            "start": float(self.t[0]),
            "end": float(self.t[-1]),
            "rows": len(self.t),
            "reading": self.reading,
            "warnings": self.warnings,
        }


@dataclass(frozen=True, eq=False, repr=False)
class ModelFit(Fit):
    """A model whose free parameters fit a recording best.

    `model` has the fitted values, and `q0` and `v0` are its state at `t[0]`. The arrays have a
    column for each coordinate that was recorded.
    """

    parameters: dict[str, Estimate]
    model: Model
    q0: Array
    v0: Array
    labels: tuple[Label, ...]
    recorded: list[int]  # the coordinate in each column

    @property
    def rms(self) -> float:
        return float(np.sqrt(np.nanmean(self.residuals**2)))

    def summary(self) -> dict[str, Any]:
        values = {name: as_json(value) for name, value in self.parameters.items()}
        state = {"q0": self.q0.tolist(), "v0": self.v0.tolist(), "rms": self.rms}
        return {"parameters": values} | state | self._summary()

    def to_csv(self, path: PathLike) -> None:
        """The rows that were fitted, and the model at those times."""
        names = [f"{kind} {label}" for kind in ("measured", "fitted") for label in self.labels]
        refuse_input(path, *self.sources)
        write_csv(path, ["t (s)", *names], [self.t, *self.measured.T, *self.fitted.T])

    def __repr__(self) -> str:
        rows = [f"{name} = {value}" for name, value in self.parameters.items()]
        return "\n".join(
            [*rows, f"rms = {self.rms:.2g}", *(f"Warning: {w}" for w in self.warnings)]
        )

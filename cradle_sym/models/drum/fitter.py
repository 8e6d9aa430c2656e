"""A drum's start as the unknowns of a fit."""

from typing import Any

import numpy as np

from cradle_sym.fits.starts import Fitter, Start
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.pose import QUATERNION
from cradle_sym.quantities import Array
from cradle_sym.recordings.series import Series


class DrumFitter(Fitter[Drum]):
    def start(self, series: Series, recorded: list[int], q0: Any, v0: Any) -> Start:
        """Without q0, what was not recorded starts from rest."""
        return super().start(series, recorded, self.model.rest() if q0 is None else q0, v0)

    def nearest(self, q: Array, v: Array) -> tuple[Array, Array]:
        q[QUATERNION] /= np.linalg.norm(q[QUATERNION])
        return q, v

"""A rigid body's start as the unknowns of a fit."""

from typing import Any

import numpy as np

from cradle_sym.fits.starts import Fitter, Start
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.body.start import checked_start
from cradle_sym.models.pose import QUATERNION, SPIN, rigid
from cradle_sym.quantities import Array
from cradle_sym.recordings.series import Series


class BodyFitter(Fitter[RigidBody]):
    def start(self, series: Series, recorded: list[int], q0: Any, v0: Any) -> Start:
        """On a pivot, a recorded centre alone does not say how the body is turned."""
        if self.model.pivot is not None and max(recorded) < QUATERNION.start:
            given = checked_start(self.model, *self.given_start(series, recorded, q0, v0))
            return Start(np.zeros(0), lambda x: given)
        return super().start(series, recorded, q0, v0)

    def nearest(self, q: Array, v: Array) -> tuple[Array, Array]:
        body, normal = self.model, self.model.plane[0]
        q[QUATERNION] /= np.linalg.norm(q[QUATERNION])
        if body.pivot is not None:
            v[: SPIN.start] = rigid.pivoted_velocity(q=q[QUATERNION], w=v[SPIN], c=body.pivot)
        q[: QUATERNION.start] -= min(0.0, min(body.gaps(q), default=0.0)) * normal
        return q, v

"""A fitted swing, and the errors of its unknowns and of what follows from them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.fits.estimate import Estimate
from cradle_sym.fits.misfit import poor_share
from cradle_sym.fits.uncertainty import covariance, influence
from cradle_sym.models.cradle.swing_fit.curve import (
    FRICTION,
    OFFSET,
    SwingCurve,
)
from cradle_sym.models.cradle.swing_fit.dry_friction import FrictionProfile
from cradle_sym.models.cradle.swing_fit.search import Followed
from cradle_sym.models.cradle.swing_fit.waves import rows_in
from cradle_sym.quantities import Array
from cradle_sym.recordings.swing import Swing

UNKNOWNS = ("period", "damping", "drag", "angle", "rate", "offset", "pivot_friction")
TRIAL_FRICTION = 1e-5  # of its scale


class Measured:
    """A fitted curve, with the covariance of its unknowns.

    `hidden` is one more error of them all, from dry friction that was too small to be fitted.
    """

    def __init__(self, swing: Swing, followed: Followed) -> None:
        curve, self.rows, self.kept = followed
        self.t, self.y = t, y = swing.t[self.rows][self.kept], swing.values[self.rows][self.kept]
        if not np.ptp(y):
            raise InputError("the values change only in a few stray rows. Check --columns.")
        self.curve = curve = curve.starting_at(t[0])
        self.fitted = fitted = curve(t)
        self.jacobian = jacobian = curve.slopes(lambda curve: curve(t), t[-1])
        self.hidden = np.zeros(len(curve.x))
        rows_per_swing = rows_in(curve.period, t)
        columns = jacobian[:, None], (y - fitted)[:, None], fitted[:, None]
        # An error in the circle's radius stretches every angle alike, and leaves no residual.
        self.stretch = swing.scale_error * (fitted - curve.x[OFFSET])
        shift = influence(jacobian) @ self.stretch
        self.covariance = covariance(*columns, t, rows_per_swing) + np.outer(shift, shift)

    def fades_poorly(self) -> bool:
        """Friction that spoils a fit must have taken much of the swing."""
        first, last = self.curve.energies(self.t[[0, -1]])
        if last > first / 4:
            return False
        rows_per_swing = rows_in(self.curve.period, self.t)
        return bool(poor_share(self.y[:, None], self.fitted[:, None], rows_per_swing))

    def friction_profile(self) -> FrictionProfile:
        jacobian = self.jacobian.copy()
        if not self.curve.dry:
            x = self.curve.x.copy()
            x[FRICTION] = step = TRIAL_FRICTION * self.curve.space(self.t[-1]).scale[FRICTION]
            jacobian[:, FRICTION] = (self.curve.with_unknowns(x)(self.t) - self.fitted) / step
        return FrictionProfile(self.curve, self.t, self.y, jacobian, self.stretch)

    def unknowns(self, hidden: bool = True) -> dict[str, Estimate]:
        errors = np.sqrt(np.abs(self.covariance.diagonal()) + hidden * self.hidden**2)
        return dict(
            zip(UNKNOWNS, map(Estimate, self.curve.x.tolist(), errors.tolist()), strict=True)
        )

    def gradient(self, quantity: Callable[[SwingCurve], float]) -> Array:
        curve = replace(self.curve, dry=self.curve.dry or bool(self.hidden.any()))
        return curve.slopes(lambda curve: np.array([quantity(curve)]), self.t[-1])[0]

    def error_along(self, gradient: Array) -> float:
        return float(
            np.sqrt(abs(gradient @ self.covariance @ gradient) + (gradient @ self.hidden) ** 2)
        )

    def estimate(self, quantity: Callable[[SwingCurve], float]) -> Estimate:
        return Estimate(float(quantity(self.curve)), self.error_along(self.gradient(quantity)))

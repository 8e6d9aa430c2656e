"""Whether a recording calls for dry friction, and how much of it could hide there.

Over a narrow range of amplitudes, less damping with more drag and some dry friction gives nearly
the same decay. So friction that is too small to be seen can still move the damping by many errors.
"""

from functools import cached_property

import numpy as np
from scipy.optimize import brentq, lsq_linear

from cradle_sym.fits.uncertainty import covariance, influence
from cradle_sym.models.cradle.swing_fit.curve import DAMPING, DRAG, FRICTION, SwingCurve
from cradle_sym.models.cradle.swing_fit.waves import rows_in
from cradle_sym.quantities import Array

CALLED_FOR = 3.0  # errors
INTERVAL = 1.96  # errors
LEAST_NOISE = 1e-7  # of the signal: the integrator's own error is no evidence


class FrictionProfile:
    """The best fit for each value of the friction, with the curve linear in its unknowns.

    `stretch` is one error of the data that all rows share, and that leaves no residual.
    """

    def __init__(
        self, curve: SwingCurve, t: Array, y: Array, jacobian: Array, stretch: Array
    ) -> None:
        self.x, fitted = curve.x, curve(t)
        self.norms = np.maximum(np.linalg.norm(jacobian, axis=0), np.finfo(float).tiny)
        basis, self.slopes = np.linalg.qr(jacobian / self.norms)
        self.target = basis.T @ (y - fitted)
        # Correlated noise is worth more or less than its size says, so measure it by its effect.
        left = y - fitted - basis @ self.target
        columns = jacobian[:, None], left[:, None], fitted[:, None]
        spread = covariance(*columns, t, rows_in(curve.period, t))[FRICTION, FRICTION]
        weights = influence(jacobian)[FRICTION]
        spread, white = spread + (weights @ stretch) ** 2, weights @ weights
        self.noise = max(spread / white if white else np.inf, (LEAST_NOISE * np.std(y)) ** 2)

    def _best(self, friction: float | None) -> tuple[Array, float]:
        """The change of the unknowns, and its squared misfit in units of the noise."""
        step, low = np.zeros(len(self.x)), np.full(len(self.x), -np.inf)
        losses = [DAMPING, DRAG, FRICTION]
        low[losses] = -(self.x * self.norms)[losses]
        free = np.ones(len(step), bool)
        if friction is not None:
            free[FRICTION], step[FRICTION] = False, low[FRICTION] + friction * self.norms[FRICTION]
        target = self.target - self.slopes @ step
        size = np.linalg.norm(target) or 1.0
        bounds = low[free] / size, np.inf
        step[free] = size * lsq_linear(self.slopes[:, free], target / size, bounds, "bvls", 1e-14).x
        return step / self.norms, float(
            np.sum((self.target - self.slopes @ step) ** 2) / self.noise
        )

    @cached_property
    def _least(self) -> tuple[Array, float]:
        return self._best(None)

    @property
    def is_called_for(self) -> bool:
        return self._best(0.0)[1] - self._least[1] > CALLED_FOR**2

    def hidden(self) -> Array:
        """The change of the unknowns, over 1.96, with the most friction that 95% allows."""
        if self.noise == np.inf:
            return np.zeros(len(self.x))

        def excess(friction: float) -> float:
            return self._best(friction)[1] - self._least[1] - INTERVAL**2

        best = max(0.0, float(self.x[FRICTION] + self._least[0][FRICTION]))
        reach = np.sqrt(self.noise) / self.norms[FRICTION]
        for _ in range(40):
            if excess(best + reach) > 0:
                most = brentq(excess, best, best + reach, xtol=1e-4 * reach)
                return self._best(most)[0] / INTERVAL
            reach *= 2
        return self._best(best + reach)[0] / INTERVAL

"""How far fitted values can be trusted, when the residuals are neither independent nor alike.

The covariance is the sandwich (JᵀJ)⁻¹ JᵀΣJ (JᵀJ)⁻¹. The noise's own covariance Σ is modelled as a
size that follows the motion, times an autoregressive process.
"""

import numpy as np
from scipy import stats
from scipy.optimize import nnls
from scipy.signal import fftconvolve, lfilter

from cradle_sym.quantities import Array

MOST_ORDER = 24
BINS_PER_SWING = 10  # so that the process can remember over two swings at any rate of sampling
FEWEST_BINS = 200
LEAST_VARIANCE = 0.1  # of the mean, in any row
ROUNDS = 8


def covariance(
    jacobian: Array, residuals: Array, fitted: Array, t: Array, rows_per_swing: float
) -> Array:
    """Of the unknowns. The arrays have a row for each time and a column for each series.

    A lost cell has a NaN residual. The Jacobian has the unknowns as a third axis.
    """
    known = np.isfinite(residuals)
    weights = np.zeros(jacobian.shape)
    weights[known] = influence(jacobian[known]).T
    series = [
        _Series(
            jacobian[at, i], weights[at, i], residuals[at, i], fitted[at, i], t[at], rows_per_swing
        )
        for i, at in enumerate(known.T)
        if residuals[at, i].any()
    ]
    # The residuals lack the very noise that matters: what the fit took for signal. Each round
    # puts back as much of it as the last round's covariance implies.
    total = np.zeros((jacobian.shape[2],) * 2)
    for _ in range(ROUNDS):
        sizes = np.sqrt(np.abs(total.diagonal())) + np.finfo(float).tiny
        values, vectors = np.linalg.eigh(total / sizes / sizes[:, None])
        root = sizes[:, None] * vectors * np.sqrt(np.abs(values))
        total = sum((each.spread(root) for each in series), 0 * total)
    freedom = max(2, min([known.sum() - len(total), *(each.freedom for each in series)]))
    return total * float(stats.t.ppf(0.975, freedom) / stats.norm.ppf(0.975)) ** 2


def influence(jacobian: Array) -> Array:
    """How each unknown moves with each measurement: (JᵀJ)⁻¹Jᵀ."""
    norms = np.linalg.norm(jacobian, axis=0)
    norms[norms == 0] = 1.0
    return np.linalg.pinv(jacobian / norms, rcond=1e-7) / norms[:, None]


class _Series:
    """One column's residuals at unit size, with neighbouring rows added up into bins."""

    def __init__(
        self, jacobian: Array, weights: Array, r: Array, fitted: Array, t: Array, per_swing: float
    ) -> None:
        sizes = _sizes(r, fitted, t)[:, None]
        group = int(max(1, min(per_swing / BINS_PER_SWING, len(r) / FEWEST_BINS)))
        starts = np.arange(0, len(r), group)
        counts = np.diff(starts, append=len(r))[:, None]
        self.weights = np.add.reduceat(weights * sizes, starts) / counts
        self.jacobian = np.add.reduceat(jacobian / sizes, starts)
        self.residuals = np.add.reduceat(r[:, None] / sizes, starts)
        self.freedom = float(len(starts))  # with which the size of the noise is known

    def spread(self, root: Array) -> Array:
        """Its part of the covariance, if the unknowns are off by `root` times unit noise."""
        lags, order = _autocovariance(np.hstack([self.residuals, self.jacobian @ root]))
        self.freedom = len(lags) / (1 + 2 * order)
        both_ways = np.concatenate([lags[:0:-1], lags])[:, None]
        return np.asarray(self.weights.T @ fftconvolve(both_ways, self.weights, "valid", axes=0))


def _sizes(residuals: Array, fitted: Array, t: Array) -> Array:
    """Blur and uneven timing grow with the speed, and a wrong model with the swing."""
    terms = np.column_stack([t * 0 + 1, np.gradient(fitted, t) ** 2, (fitted - fitted.mean()) ** 2])
    terms /= np.maximum(terms.mean(axis=0), np.finfo(float).tiny)
    mean = np.mean(residuals**2)
    variance = terms @ nnls(terms, residuals**2 / mean)[0]
    return np.sqrt(mean * np.maximum(variance, LEAST_VARIANCE))


def _autocovariance(parts: Array) -> tuple[Array, int]:
    """At every lag, and the order, of the process that Burg's method and Akaike's criterion choose.

    The columns are independent parts of one noise.
    """
    count = len(parts)
    forward, backward = parts[1:], parts[:-1]
    taps, variance = np.ones(1), np.sum(parts**2) / count
    lags, best = [variance], (np.inf, taps)
    for order in range(min(MOST_ORDER, count // 8) + 1):
        score = count * np.log(variance) + 2 * order * count / (count - order - 1)
        if score < best[0]:
            best = score, taps
        power = np.vdot(forward, forward) + np.vdot(backward, backward)
        reflection = -2 * np.vdot(forward, backward) / power
        if not abs(reflection) < 1 - 1e-9:
            break
        forward, backward = (
            (forward + reflection * backward)[1:],
            (backward + reflection * forward)[:-1],
        )
        taps = np.append(taps, 0) + reflection * np.append(0, taps[::-1])
        variance *= 1 - reflection**2
        lags.append(-taps[1:] @ lags[::-1])
    # Past its order, the autocovariance obeys the process's own recurrence.
    taps, drive = best[1], np.zeros(count)
    drive[: len(taps)] = np.convolve(taps, lags[: len(taps)])[: len(taps)]
    return np.asarray(lfilter([1.0], taps, drive)), len(taps) - 1

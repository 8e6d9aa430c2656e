"""Whether what a fit leaves over is more than noise."""

import numpy as np
from scipy.signal import correlate

from cradle_sym.quantities import Array

POOR, HOPELESS = 0.05, 0.5  # residuals over the signal: if they have a pattern, and in any case
PATTERNED = 0.35  # a correlation
SMOOTH = 4.0  # residuals over their part that changes from row to row


def has_pattern(residuals: Array, rows_per_swing: float) -> bool:
    """Whether they are smooth, or recall themselves after a quarter of a swing or more."""
    count = len(residuals)
    if np.sum(residuals**2) > SMOOTH**2 * np.sum(np.diff(residuals) ** 2) / 2:
        return True
    lags = correlate(residuals, residuals)[count - 1 :]
    later = lags[max(4, int(rows_per_swing / 4)) : max(10, int(2 * rows_per_swing))]
    by_chance = min(0.6, 4 / np.sqrt(count))
    return bool(np.abs(later).max(initial=0) > max(PATTERNED, by_chance) * lags[0])


def poor_share(measured: Array, fitted: Array, rows_per_swing: float) -> float | None:
    """The residuals over the signal, if that is too much. Both have a column for each series."""
    residuals = measured - fitted
    rms = np.sqrt(np.nanmean(residuals**2))
    signal = np.sqrt(np.nanmean((measured - np.nanmean(measured, axis=0)) ** 2))
    patterned = any(has_pattern(r[np.isfinite(r)], rows_per_swing) for r in residuals.T)
    return float(rms / signal) if rms > (POOR if patterned else HOPELESS) * signal else None

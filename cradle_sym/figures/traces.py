"""The points that a figure is drawn from: a run's energy with its steps, and a shrunken map."""

from typing import NamedTuple

import numpy as np

from cradle_sym.quantities import Array
from cradle_sym.run import Run

UNLOGGED = 5e-3  # of the loss in impacts: so much is too little to see


class EnergyTrace(NamedTuple):
    t: Array
    total: Array
    lost_in_impacts: Array


def energy_trace(run: Run) -> EnergyTrace:
    """The total energy and the loss in impacts, with an upright step at each impact."""
    energy, log = run.energy, run.impacts
    # The log does not say how much work a moving wall did in each impact.
    # Nor what friction took in it.
    unknown = energy.work.any() or energy.lost_to_friction.any()
    if len(log) == 0 or len(log) < run.impact_count or unknown:
        return EnergyTrace(run.t, energy.total, energy.lost_in_impacts)
    # Nor does it hold the blows that the lasting contacts of a pile pass on.
    if not np.isclose(log["energy_lost"].sum(), energy.lost_in_impacts[-1], rtol=UNLOGGED):
        return EnergyTrace(run.t, energy.total, energy.lost_in_impacts)
    instants, which = np.unique(log["t"], return_inverse=True)
    lost = np.concatenate(([0.0], np.cumsum(np.bincount(which, weights=log["energy_lost"]))))
    # An impact only moves energy into its loss, so their sum can be interpolated across it.
    smooth = np.interp(instants, run.t, energy.total + energy.lost_in_impacts)
    off = ~np.isin(run.t, instants)
    t = np.concatenate((run.t[off], instants, instants))
    total = np.concatenate((energy.total[off], smooth - lost[:-1], smooth - lost[1:]))
    losses = np.concatenate((energy.lost_in_impacts[off], lost[:-1], lost[1:]))
    order = np.argsort(t, kind="stable")
    return EnergyTrace(t[order], total[order], losses[order])


def extremes(values: Array, cells: int, axis: int) -> Array:
    """Shrink an axis to at most `cells`, keeping the value farthest from zero in each.

    Averaging or skipping would lose the one moving ball in a row of thousands.
    """
    if values.shape[axis] <= cells:
        return values
    starts = np.arange(cells) * values.shape[axis] // cells
    high = np.maximum.reduceat(values, starts, axis=axis)
    low = np.minimum.reduceat(values, starts, axis=axis)
    return np.where(high >= -low, high, low)

"""The level about which each coordinate of a run swings."""

from weakref import WeakKeyDictionary

import numpy as np

from cradle_sym.analysis.motion import motion_of
from cradle_sym.quantities import Array
from cradle_sym.run import Run

REACHED = 0.05  # of the range: samples may miss an equilibrium at the very end of a swing
STILL = 1e-9  # of the range, or of the greatest speed

_EQUILIBRIA: WeakKeyDictionary[Run, Array | None] = WeakKeyDictionary()


def centre_of(run: Run, coordinate: int) -> float:
    """The equilibrium if the motion reaches it; else where it rests or bounces; else its mean."""
    if run.model.rests_at_zero:
        return 0.0
    if run not in _EQUILIBRIA:
        _EQUILIBRIA[run] = run.model.stable_rest(run.t[-1], run.q[len(run.t) // 2 :].mean(axis=0))
    rest, motion = _EQUILIBRIA[run], motion_of(run, coordinate)
    q, speed, reach = motion.q, np.abs(motion.v), np.ptp(motion.q)
    if rest is not None and abs(rest[coordinate] - q.min() - reach / 2) <= (0.5 + REACHED) * reach:
        return float(rest[coordinate])
    if speed[-2:].max() <= STILL * speed.max():
        return float(q[-1])
    body, part = divmod(coordinate, run.impact_states["q"].shape[1])
    hits = run.impact_states["q"][run.impact_states["body"] == body, part]
    if len(hits) > 1 and np.ptp(hits) <= STILL * reach:
        return float(hits[0]) if abs(hits[0]) > STILL * reach else 0.0
    # The window keeps an unfinished swing from tilting the mean.
    return float(np.average(run.q[:, coordinate], weights=np.hanning(len(run.t) + 2)[1:-1]))

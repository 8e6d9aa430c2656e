"""The states between which the browser's player draws straight lines.

They include the instants of impacts and resets, so that slow motion cuts no corner.
"""

from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.analysis.motion import coordinates_at
from cradle_sym.figures.animation.timeline import Timeline
from cradle_sym.quantities import Array
from cradle_sym.run import Run

# In knots times coordinates: so many are spent on rows between the frames, and on impacts.
FINE_VALUES, CORNER_VALUES = 60_000, 12_000
ROWS_PER_FRAME, FEWEST_ROWS = 4, 250


class Knots(NamedTuple):
    t: Array
    q: Array


def knots(run: Run, step: float, most_values: float, frames: Timeline | None = None) -> Knots:
    """At least one for each `step` of time, as far as the run and `most_values` allow."""
    width, count = run.q.shape[1], ceil((run.t[-1] - run.t[0]) / step)
    fine = min(max(ROWS_PER_FRAME * count, FEWEST_ROWS), FINE_VALUES / width)
    wanted = max(2, min(max(count, fine), most_values / width))
    rows = _thinned(len(run.t), wanted)
    room = max(len(rows) // 4, CORNER_VALUES // width)
    corners, events = strongest_impacts(run, room), run.events[:room]
    parts = [(events["t"], events["q_after"]), (corners, _states_at(run, corners))]
    if frames is not None and count <= wanted:
        parts.append((frames.t, frames.q))
    if len(parts) == 2 or wanted > count:
        parts.append((run.t[rows], run.q[rows]))
    t, q = (np.concatenate(part) for part in zip(*parts, strict=True))
    # A frame and a row may differ by rounding alone. The first of equals is kept.
    kept = np.unique(np.round((t - run.t[0]) / step, 7), return_index=True)[1]
    # A reset that moves the model has two knots at one time.
    leaps = events[np.any(events["q"] != events["q_after"], axis=1)]
    places = np.searchsorted(t[kept], leaps["t"])
    return Knots(np.insert(t[kept], places, leaps["t"]), np.insert(q[kept], places, leaps["q"], 0))


def _thinned(count: int, wanted: float) -> NDArray[np.intp]:
    stride = max(1, int((count - 1) / wanted))
    return np.append(np.arange(0, count - 1, stride), count - 1)


def strongest_impacts(run: Run, most: int) -> Array:
    """Their instants, in order."""
    instants, which = np.unique(run.impacts["t"], return_inverse=True)
    impulses = np.bincount(which, weights=np.abs(run.impacts["impulse"]))
    return np.sort(instants[np.argsort(-impulses, kind="stable")[:most]])


def _states_at(run: Run, t: Array) -> Array:
    if len(run.impact_states):
        return coordinates_at(run, t)
    return _on_tangents(run, t)


def _on_tangents(run: Run, t: Array) -> Array:
    """With no state in the log: go on from the rows on either side until the two paths meet."""
    i = np.clip(np.searchsorted(run.t, t) - 1, 0, len(run.t) - 2)
    if not len(i):
        return run.q[i]
    before, after = (run.model.rates(run.q[j], run.v[j]) for j in (i, i + 1))
    since, until = (t - run.t[i])[:, np.newaxis], (run.t[i + 1] - t)[:, np.newaxis]
    onward, back = run.q[i] + since * before, run.q[i + 1] - until * after
    chord = (until * run.q[i] + since * run.q[i + 1]) / (since + until)
    # The middle one is on a tangent where they meet between the rows, and else on the chord.
    return np.median([onward, back, chord], axis=0)

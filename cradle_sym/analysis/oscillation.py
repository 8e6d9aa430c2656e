"""How one coordinate of a run oscillates: its spectrum, and the peaks of its swings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cradle_sym.analysis.centres import centre_of
from cradle_sym.analysis.columns import column_of, coordinate_of, values_of
from cradle_sym.analysis.motion import leading_coordinate, motion_of
from cradle_sym.checks import shown
from cradle_sym.errors import InputError
from cradle_sym.quantities import Array
from cradle_sym.run import Run

PADDING = 16  # zeros after the signal draw the spectrum finely between its own frequencies
MOST_PADDED = 2**22
FEWEST_CYCLES = 1.5  # with fewer, the window's own peak at 0 Hz hides that of the motion
PROMINENT = 0.3  # of the highest amplitude, which after a quick decay lies near 0 Hz
RESOLVED = 0.85  # of the true speed: samples that show less skip over the swings
SWING_SPACING = 0.7  # periods: a lesser peak nearer than this is a rattle, and no swing
LOWEST_PEAK = 1e-7  # of the highest


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Amplitude against frequency in Hz. `peak` is None if the run shows no clear one."""

    frequency: Array
    amplitude: Array
    peak: float | None


@dataclass(frozen=True, eq=False)
class Swings:
    """The time and signed value of the peak of each swing to one side, measured from `centre`.

    `period` is their mean spacing. `decay_rate`, in 1/s, is that of the exponential which fits
    them best. Both are None with fewer than two peaks.
    """

    t: Array
    peaks: Array
    period: float | None
    decay_rate: float | None
    centre: float = 0.0


def spectrum(run: Run, /, coordinate: Any = None) -> Spectrum:
    """The spectrum of a coordinate, by number or name, or of a velocity by name.

    By default it is that of the coordinate that leads.
    """
    return column_spectrum(run, _checked_column(run, coordinate))


def column_spectrum(run: Run, column: int) -> Spectrum:
    from scipy.fft import next_fast_len, rfft, rfftfreq

    spacing = run.t[1] - run.t[0]
    even = np.isclose(run.t[-1] - run.t[-2], spacing, rtol=1e-6, atol=0)
    q = values_of(run, [column])[: None if even else -1, 0]
    window = np.hanning(len(q) + 2)[1:-1]
    size = next_fast_len(max(len(q), min(PADDING * len(q), MOST_PADDED)), real=True)
    signal = q - np.average(q, weights=window)
    amplitude = 2 * np.abs(rfft(window * signal, size)) / window.sum()
    frequency = rfftfreq(size, spacing)
    tops = _maxima(amplitude)
    tops = tops[frequency[tops] * len(q) * spacing >= FEWEST_CYCLES]
    tops = tops[amplitude[tops] > max(PROMINENT * amplitude.max(), 1e-12 * np.abs(q).max())]
    paired = coordinate_of(run.model, column)
    if not len(tops) or not is_resolved(run, leading_coordinate(run) if paired is None else paired):
        return Spectrum(frequency, amplitude, None)
    top = tops[np.argmax(amplitude[tops])]
    left, middle, right = amplitude[top - 1 : top + 2]
    vertex = (left - right) / (2 * (left - 2 * middle + right))
    return Spectrum(frequency, amplitude, float((top + vertex) * frequency[1]))


def swings(run: Run, /, coordinate: Any = None) -> Swings:
    """The peaks of a coordinate, on the side of its equilibrium or mean where it goes farthest."""
    column = _checked_column(run, coordinate)
    if column >= run.q.shape[1]:
        raise InputError(
            f"coordinate is {run.model.labels[column].name}, a velocity. Name a coordinate."
        )
    coordinate = column
    centre = centre_of(run, coordinate)
    t, peaks = _peaks(run, coordinate, centre)
    if len(t) < 2:
        return Swings(t, peaks, None, None, centre)
    slope = np.polyfit(t - t[0], np.log(np.abs(peaks)), 1)[0]
    return Swings(t, peaks, float((t[-1] - t[0]) / (len(t) - 1)), float(-slope), centre)


def _checked_column(run: Run, given: Any) -> int:
    if not isinstance(run, Run):
        raise InputError(f"run is {shown(run)}, but must be the result of simulate().")
    return leading_coordinate(run) if given is None else column_of(run.model, given)


def _maxima(values: Array) -> NDArray[np.intp]:
    return np.flatnonzero((values[1:-1] >= values[:-2]) & (values[1:-1] > values[2:])) + 1


def is_resolved(run: Run, coordinate: int) -> bool:
    seen = np.diff(run.q[:, coordinate]) / np.diff(run.t)
    return bool(
        np.mean(seen**2) >= RESOLVED**2 * np.mean(run.model.rates(run.q, run.v)[:, coordinate] ** 2)
    )


def _peaks(run: Run, coordinate: int, centre: float) -> tuple[Array, Array]:
    q = run.q[:, coordinate]
    if not np.ptp(q) > 1e-12 * np.abs(q).max() or not is_resolved(run, coordinate):
        return np.empty(0), np.empty(0)
    motion = motion_of(run, coordinate)
    turns = motion.turning_times()
    # A turn that only rounding keeps from the start would hide the start's own peak.
    t = np.union1d(motion.t, turns[turns > run.t[0] + 0.1 * (run.t[1] - run.t[0])])
    q = motion.at(t) - centre
    # A reset makes a peak of the state before it.
    resets = np.flatnonzero((np.diff(motion.t) == 0) & (np.diff(motion.q) != 0))
    places = t.searchsorted(motion.t[resets])
    t, q = np.insert(t, places, motion.t[resets]), np.insert(q, places, motion.q[resets] - centre)
    side = np.sign(q[np.argmax(np.abs(q) >= np.abs(q).max() * (1 - 1e-6))])
    height = side * q
    # A start from rest is a peak as well, if the motion falls away from it.
    padded = np.append(
        -np.inf if run.model.rates(run.q, run.v)[0, coordinate] == 0 else np.inf, height
    )
    found = _maxima(padded) - 1
    found = found[height[found] > LOWEST_PEAK * height.max()]
    frequency = spectrum(run, coordinate).peak
    if frequency:
        found = found[_highest_nearby(t[found], height[found], SWING_SPACING / frequency)]
    return t[found], q[found]


def _highest_nearby(t: Array, height: Array, reach: float) -> NDArray[np.intp]:
    """Which peaks remain when each, from the highest down, removes those within reach of it."""
    kept = np.ones(len(t), dtype=bool)
    first, last = np.searchsorted(t, t - reach), np.searchsorted(t, t + reach)
    for i in np.argsort(-height, kind="stable"):
        if kept[i]:
            kept[first[i] : last[i]] = False
            kept[i] = True
    return np.flatnonzero(kept)

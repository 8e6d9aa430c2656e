"""Where to start the search for a swing: its frequency, and a stretch that shows it well."""

from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len, rfft, rfftfreq

from cradle_sym.quantities import Array

PADDING = 8
MOST_CELLS = 2**19
MOST_STRETCHES = 150
SWINGS_IN_STRETCH, ROWS_IN_STRETCH = 2.0, 12


class Wave(NamedTuple):
    """offset + amplitude cos(2π (t - crest) / period), over `rows`."""

    rows: slice
    period: float
    amplitude: float
    crest: float
    offset: float
    explained: float  # its share of the variance


def rows_in(period: float, t: Array) -> float:
    """How many rows a swing takes where none is lost."""
    return period / float(np.median(np.diff(t)))


def periodogram(t: Array, y: Array) -> tuple[Array, Array]:
    """Frequencies and amplitudes. Rows go into the cells of an even grid; lost ones stay empty."""
    spacing = max(float(np.median(np.diff(t))), (t[-1] - t[0]) / MOST_CELLS)
    cells = np.bincount(np.rint((t - t[0]) / spacing).astype(int), y)
    size = next_fast_len(PADDING * len(cells), real=True)
    return rfftfreq(size, spacing), np.abs(rfft(cells, size))


def likely_waves(t: Array, y: Array) -> list[Wave]:
    """Up to four, of different periods, with the likeliest first."""
    waves = [_clear_wave(t, y, period) for period in _likely_periods(t, y)]
    strengths = [wave.amplitude * wave.explained for wave in waves]
    return (
        waves[:1] + [w for w, s in zip(waves, strengths, strict=True) if s > strengths[0] / 4][1:]
    )


def _likely_periods(t: Array, y: Array) -> list[float]:
    tamed = np.clip(y, *np.quantile(y, [0.005, 0.995]))
    frequency, amplitude = periodogram(t, tamed - tamed.mean())
    amplitude[frequency * (t[-1] - t[0]) < 0.4] = 0.0
    # A bob that is held aside before its release fills the lowest frequencies.
    periods: list[float] = []
    for power in (0.5, 0.0, 1.0, 0.5):
        peak = frequency[1 + np.argmax((amplitude * frequency**power)[1:])]
        periods.append(1 / peak)
        amplitude[(0.7 * peak < frequency) & (frequency < 1.4 * peak)] = 0.0
    return periods


def _clear_wave(t: Array, y: Array, period: float) -> Wave:
    """The first stretch of about two swings that is both wide and like a sine."""
    count = min(len(t), max(ROWS_IN_STRETCH, round(SWINGS_IN_STRETCH * rows_in(period, t))))
    room = len(t) - count
    firsts = np.linspace(0, room, min(MOST_STRETCHES, 1 + 4 * room // count)).astype(int)
    waves = [_wave(t, y, slice(first, first + count), period) for first in firsts]
    spans = t[firsts + count - 1] - t[firsts]
    whole = np.minimum(1, 1.3 * np.median(spans) / spans)  # under 1 across a long gap
    scores = whole * [wave.amplitude * wave.explained**6 for wave in waves]
    best = int(np.argmax(scores >= 0.8 * scores.max()))
    if best + 1 < len(waves) and scores[best + 1] > 0.3 * scores[best]:
        best += 1  # clear of the release
    nearby = (_wave(t, y, waves[best].rows, period * x) for x in np.geomspace(0.7, 1.4, 29))
    return max(nearby, key=lambda wave: wave.explained)


def _wave(t: Array, y: Array, rows: slice, period: float) -> Wave:
    phase = 2 * np.pi * (t[rows] - t[rows][0]) / period
    terms = np.column_stack([np.cos(phase), np.sin(phase), np.ones(len(phase))])
    weights = np.linalg.lstsq(terms, y[rows], rcond=0.05)[0]
    misfit, spread = np.var(terms @ weights - y[rows]), np.var(y[rows])
    crest = t[rows][0] + period * np.arctan2(weights[1], weights[0]) / (2 * np.pi)
    explained = max(0.0, 1 - misfit / spread) if np.ptp(y[rows]) else 0.0
    return Wave(rows, period, float(np.hypot(*weights[:2])), crest, weights[2], explained)

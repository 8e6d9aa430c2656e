"""Finds the swing in a recording, and the rows that belong to it.

A fit over many swings has a false minimum for every cycle that it slips. So the fit starts on two
clear swings and multiplies its reach, forward and then back, for as long as the data follow it.
What is left over at the ends is the hand that held or caught the bob.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from cradle_sym.errors import SimulationError
from cradle_sym.fits.misfit import has_pattern
from cradle_sym.models.cradle.swing_fit.curve import FRICTION, OFFSET, SwingCurve
from cradle_sym.models.cradle.swing_fit.waves import likely_waves, rows_in
from cradle_sym.quantities import Array

GROWTH, MOST_STAGES = 2.5, 20
FEWEST_SWINGS = 2.5  # fewer could be the hand that draws the bob aside
AMPLE_SWINGS, AMPLE_ROWS = 4, 50
ASTRAY = 0.3  # of the swing's local size: half a swing that misses by this has left the curve
CLOSE = 0.1  # of the signal: a close curve misses by less, or by noise alone
EDGE_SIGMAS, OUTLIER_SIGMAS = 5.0, 6.0
LEAST_MISS = 0.02  # of the swing's size: a smaller miss never costs a row its place
MOST_OUTLIERS = 0.1
FEWEST_ROWS = 12
OTHER_FRICTIONS = (0.85, 1.15)


class Followed(NamedTuple):
    curve: SwingCurve
    rows: slice  # the free swing
    kept: NDArray[np.bool_]  # of those rows: the ones that are no outliers


def follow(
    t: Array, y: Array, of_rate: bool, trim: tuple[bool, bool], friction: float | None
) -> Followed:
    """`trim` says whether rows may be left out at each end. A `friction` of None is fitted."""
    found = []
    for wave in likely_waves(t, y):
        search = _Search(t, y, SwingCurve.like(wave, t, y, of_rate, friction), wave.rows)
        search.spread(trim)
        if any(trim) and not search.may_disown():
            search.spread((False, False))
        explained = np.sum(search.signal() ** 2 - search.misses**2)
        convincing = search.is_close() and search.swings > FEWEST_SWINGS
        found.append((convincing, explained, search))
        if convincing and search.last - search.first > len(t) / 2:
            break
    search = max(found, key=lambda each: each[:2])[2]
    if search.is_close():
        search.sharpen(trim)
    return search.finished()


def _typical(values: Array) -> float:
    """A standard deviation that a tenth of wild values cannot move."""
    return float(np.quantile(np.abs(values), 0.8) / 1.2816)


class _Search:
    """A curve, fitted to the rows from `first` up to `last`."""

    def __init__(self, t: Array, y: Array, curve: SwingCurve, rows: slice) -> None:
        self.t, self.y, self.curve = t, y, curve
        self.first, self.last = rows.start, rows.stop
        self.misses = curve(t[rows]) - y[rows]
        self.refit(self.first, self.last)

    @property
    def half_swing(self) -> int:
        """In rows, and enough of them for a median."""
        return max(5, round(rows_in(self.curve.period, self.t) / 2))

    @property
    def swings(self) -> float:
        return float(self.t[self.last - 1] - self.t[self.first]) / self.curve.period

    def signal(self) -> Array:
        return self.y[self.first : self.last] - self.curve.x[OFFSET]

    def is_close(self) -> bool:
        miss, signal = _typical(self.misses), _typical(self.signal())
        if miss < CLOSE * signal:
            return True
        tamed = np.clip(self.misses, -3 * miss, 3 * miss)
        return miss < 0.7 * signal and not has_pattern(tamed, 2 * self.half_swing)

    def may_disown(self) -> bool:
        """Whether it is fairer to leave out the other rows than to call the fit poor."""
        rows = self.last - self.first
        ample = rows > len(self.t) / 2 or (self.swings > AMPLE_SWINGS and rows > AMPLE_ROWS)
        return ample and self.is_close()

    def refit(self, first: int, last: int) -> None:
        t, y = self.t[first:last], self.y[first:last]
        self.first, self.last = first, last
        tolerant = max(3 * _typical(self.misses), 0.05 * _typical(self.signal()), 1e-12)
        try:
            self.curve = self.curve.starting_at(t[0])
        except SimulationError:  # run backward over a long gap, the drag has blown up
            self.curve = replace(self.curve, start=t[0])
        self.curve = self.curve.fitted(t, y, tolerant=tolerant)
        self.misses = self.curve(t) - y

    def spread(self, trim: tuple[bool, bool]) -> None:
        for way in (1, -1):
            for _ in range(MOST_STAGES):
                if not (gain := self._reach(way, may_stop=trim[way > 0])):
                    break
                self.refit(self.first - gain * (way < 0), self.last + gain * (way > 0))
        wanted = self.first if trim[0] else 0, self.last if trim[1] else len(self.t)
        if wanted != (self.first, self.last):
            self.refit(*wanted)

    def _beyond(self, way: int, count: int) -> tuple[Array, Array]:
        """The curve less its offset, and its misses, on the next rows going outward."""
        rows = (
            slice(self.last, self.last + count)
            if way > 0
            else slice(max(0, self.first - count), self.first)
        )
        try:
            values = self.curve(self.t[rows])
        except SimulationError:
            if count > 1:
                return self._beyond(way, count // 2)
            return np.zeros(0), np.zeros(0)
        return (values - self.curve.x[OFFSET])[::way], (values - self.y[rows])[::way]

    def _reach(self, way: int, may_stop: bool) -> int:
        """How many more rows to take on that side."""
        t, block = self.t, self.half_swing
        first, last = t[self.first], t[self.last - 1]
        if way > 0:
            wanted, room = (
                t.searchsorted(first + GROWTH * (last - first)) - self.last,
                len(t) - self.last,
            )
        else:
            span = min(last - first, self.curve.past())
            wanted, room = self.first - t.searchsorted(first - span), self.first
        count = int(min(max(block, wanted), room))
        if not may_stop or not count:
            return count
        swing, misses = self._beyond(way, count)
        floor = 3 * _typical(self.misses)
        for at in range(0, len(misses), block):
            rows = slice(max(0, min(at, len(misses) - block)), at + block)
            if np.median(np.abs(misses[rows])) > max(ASTRAY * np.abs(swing[rows]).max(), floor):
                return at
        return len(misses)

    def sharpen(self, trim: tuple[bool, bool]) -> None:
        """Find the release and the catch to the row, with a curve that has seen neither."""
        block = self.half_swing
        if self.last - self.first < 5 * block or not any(trim):
            return
        self.refit(self.first + trim[0] * block, self.last - trim[1] * block)
        gains = []
        for way in (-1, 1):
            swing, misses = self._beyond(way, 3 * block)
            inside = self.misses[::way][-4 * block :]
            limit = max(
                EDGE_SIGMAS * max(_typical(inside), _typical(self.misses)),
                LEAST_MISS * np.abs(swing).max(initial=0),
            )
            gains.append(_rows_that_follow(misses, limit))
        self.first, self.last = self.first - gains[0], self.last + gains[1]
        self.curve = self.curve.starting_at(self.t[self.first])

    def finished(self) -> Followed:
        rows = slice(self.first, self.last)
        t, y, curve = self.t[rows], self.y[rows], self.curve
        kept = _without_outliers(curve(t) - y, LEAST_MISS * _typical(self.signal()))
        return Followed(_best_stop(curve.fitted(t[kept], y[kept]), t[kept], y[kept]), rows, kept)


def _best_stop(curve: SwingCurve, t: Array, y: Array) -> SwingCurve:
    """A bob can reach its resting angle a half swing sooner or later, and each is a minimum.

    So start again from fits that have not seen it stop, with more friction and with less.
    """
    if not curve.x[FRICTION] or curve.moving(t) == len(t):
        return curve
    rows = curve.moving(t) - round(rows_in(curve.period, t))
    if rows < FEWEST_ROWS:
        return curve
    early = curve.fitted(t[:rows], y[:rows])
    starts = [early]
    for factor in OTHER_FRICTIONS if curve.dry else ():
        x = early.x.copy()
        x[FRICTION] *= factor
        held = replace(early, x=x, dry=False).fitted(t[:rows], y[:rows])
        starts.append(replace(held, dry=True))
    found = [curve, *(start.fitted(t, y) for start in starts)]
    return min(found, key=lambda each: np.sum((each(t) - y) ** 2))


def _rows_that_follow(misses: Array, limit: float) -> int:
    """Up to where three rows in turn miss, less those just before that already lean that way."""
    off = np.abs(misses) > limit
    lasting = np.flatnonzero(off[:-2] & off[1:-1] & off[2:])
    if not len(lasting):
        return len(misses)
    count = int(lasting[0])
    while count and misses[count - 1] * np.sign(misses[lasting[0]]) > limit / 10:
        count -= 1
    return count


def _without_outliers(misses: Array, least: float) -> NDArray[np.bool_]:
    """An outlier is far from the curve and from its neighbours, and is rare."""
    local = median_filter(np.abs(misses), min(61, len(misses)), mode="mirror") / 0.6745
    limit = np.maximum(least, OUTLIER_SIGMAS * np.maximum(local, _typical(misses)))
    kept: NDArray[np.bool_] = np.abs(misses) <= limit
    return kept if np.mean(~kept) <= MOST_OUTLIERS else kept | True

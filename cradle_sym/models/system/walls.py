"""The contacts of a system that can be drawn: those whose gap is linear in one named point."""

from typing import NamedTuple

import numpy as np

from cradle_sym.analysis.user_system import UserSystem
from cradle_sym.run import Array

TRIALS, TIMES = 40, 5
EXACT = 1e-9


class Wall(NamedTuple):
    """The line normal · (x, y) = level, with a level for each frame. The normal points inward."""

    normal: Array
    level: Array
    point: str  # which it stops

    @property
    def along(self) -> Array:
        return np.array([self.normal[1], -self.normal[0]])


def walls_of(model: UserSystem, t: Array, q: Array) -> list[Wall]:
    """Of several points that fit one gap, as on a sliding box, the foremost meets the wall."""
    points, gaps, walls = model._points(t, q), model._gaps(t, q), []
    trials = _trials(model, t, q)
    for k, gap in enumerate(gaps.T):
        fits = []
        for name, place in points.items():
            slope = _slope([(places[name], found[:, k]) for places, found in trials])
            if slope is not None:
                size = np.linalg.norm(slope)
                fits.append(Wall(slope / size, (place @ slope - gap) / size, name))
        if fits and all(np.allclose(fit.normal, fits[0].normal) for fit in fits):
            walls.append(min(fits, key=lambda wall: wall.level[0]))
    return walls


def _trials(model: UserSystem, t: Array, q: Array) -> list[tuple[dict[str, Array], Array]]:
    """The points and gaps at places well off the path, where no chance likeness survives."""
    rng, reach = np.random.default_rng(0), np.abs(q).max(axis=0)
    trials = []
    for frame in rng.integers(len(t), size=TIMES):
        places = q[frame] + np.where(reach > 0, reach, 1) * rng.normal(size=(TRIALS, len(reach)))
        times = np.full(TRIALS, t[frame])
        trials.append((model._points(times, places), model._gaps(times, places)))
    return trials


def _slope(trials: list[tuple[Array, Array]]) -> Array | None:
    """The gap's gradient by the point, if that is the same at every place and time."""
    tables = [np.column_stack(trial) for trial in trials]
    tables = [table[np.isfinite(table).all(axis=1)] for table in tables]
    if min(map(len, tables)) < TRIALS // 4:
        return None
    changes = np.vstack([table - table[0] for table in tables])
    moves, gaps = changes[:, :2], changes[:, 2]
    slope = np.linalg.lstsq(moves, gaps, EXACT)[0]
    return slope if np.abs(moves @ slope - gaps).max() < EXACT * np.abs(gaps).max() else None

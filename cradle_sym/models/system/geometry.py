"""A system's named points and links, and a wall for each gap that is linear in one point."""

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.models.system.numbers import Numbers
from cradle_sym.quantities import Array
from cradle_sym.shapes import Lines, Marker, Shape, Wall

TRIALS, TIMES = 40, 5
EXACT = 1e-9


def shapes(numbers: Numbers, t: Array, q: Array) -> list[Shape]:
    points = _checked_points(numbers, t, q)
    drawn: list[Shape] = [*walls_of(numbers, t, q)]
    if links := numbers.definition.links:
        starts, ends = (np.stack([points[link[i]] for link in links], axis=1) for i in range(2))
        drawn.append(Lines(starts, ends, "rod"))
    return drawn + [Marker(name, path) for name, path in _marked(points).items()]


def _marked(points: dict[str, Array]) -> dict[str, Array]:
    """One whose name begins with _ is only an end of links, unless all are so."""
    return {name: path for name, path in points.items() if not name.startswith("_")} or points


def _checked_points(numbers: Numbers, t: Array, q: Array) -> dict[str, Array]:
    points = numbers.points(t, q)
    if not points:
        raise InputError(
            "cannot animate a system that names no points. Give each an (x, y), as in "
            'System(..., points={"pivot": (0, 0), "bob": (l * sin(theta), -l * cos(theta))}, '
            'links=[("pivot", "bob")]); in a file, points = {bob = ["l*sin(theta)", ...]}.'
        )
    for name, path in points.items():
        if len(lost := t[~np.isfinite(path).all(axis=1)]):
            raise InputError(
                f"the point {name} has no finite place at t = {lost[0]:.6g} s. Look in its "
                "formula for a division by zero or the root of a negative number."
            )
    return points


def walls_of(numbers: Numbers, t: Array, q: Array) -> list[Wall]:
    """Of several points that fit one gap, as on a sliding box, the foremost meets the wall."""
    points, gaps, walls = _marked(numbers.points(t, q)), numbers.gaps(t, q), []
    trials = _trials(numbers, t, q)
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


def _trials(numbers: Numbers, t: Array, q: Array) -> list[tuple[dict[str, Array], Array]]:
    """The points and gaps at places well off the path, where no chance likeness survives."""
    rng, reach = np.random.default_rng(0), np.abs(q).max(axis=0)
    reach = np.where(reach > EXACT * reach.max(), reach, 1)  # one that is held at 0 has only noise
    trials = []
    for frame in rng.integers(len(t), size=TIMES):
        places = q[frame] + reach * rng.normal(size=(TRIALS, len(reach)))
        times = np.full(TRIALS, t[frame])
        trials.append((numbers.points(times, places), numbers.gaps(times, places)))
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

"""A run as the data that the browser's player draws. browser/film.js has the types."""

from typing import Any

import numpy as np

from cradle_sym.figures.animation.columns import Columns
from cradle_sym.figures.animation.knots import Knots, knots, strongest_impacts
from cradle_sym.figures.animation.readings import changes, counters, status
from cradle_sym.figures.animation.scenery import scenery
from cradle_sym.figures.animation.timeline import DEFAULT_FPS, Pace, Timeline
from cradle_sym.figures.traces import energy_trace
from cradle_sym.quantities import Array
from cradle_sym.run import Run

MOST_VALUES = 4_000_000  # knots times coordinates: some 10 MB
MOST_STOPS = 5_000
TRACE_CELLS = 800


def film_of(
    run: Run,
    ghost: Run | None = None,
    *,
    frames: Timeline | None = None,
    most_values: float = MOST_VALUES,
) -> dict[str, Any]:
    """Ready for JSON. It simulates nothing, so the motion is as fine as the run and the `frames`.

    A `ghost` is a second run, which is drawn faintly behind the first.
    """
    pace = frames.pace if frames else Pace(1.0, DEFAULT_FPS)
    states = knots(run, pace.step, most_values, frames)
    columns = Columns(states.t)
    film = scenery(run.model.shapes(states.t, states.q), columns)
    film["log"] = _log(run, states.t)
    film["track"] = columns.packed()
    film["ghost"] = ghost and _ghost(ghost, knots(ghost, pace.step, most_values))
    return film | {"step": pace.step, "speed": 1 / pace.slow, "energy": _energy(run)}


def _ghost(run: Run, states: Knots) -> dict[str, Any]:
    columns = Columns(states.t)
    shapes = scenery(run.model.shapes(states.t, states.q), columns)["shapes"]
    moving = [shape for shape in shapes if shape["kind"] not in ("wall", "floor")]
    return {"shapes": moving, "track": columns.packed()}


def _log(run: Run, knot_times: Array) -> dict[str, Any]:
    """What changes in steps: the readings, and the stops for a jump."""
    kinds = strongest_impacts(run, MOST_STOPS), changes(run)[:MOST_STOPS]
    stops, shortened = np.union1d(*kinds), MOST_STOPS in map(len, kinds)
    t = np.union1d(stops, knot_times if shortened else knot_times[[0, -1]])
    columns, (rows, lit) = Columns(t), status(run, t)

    def whole(numbers: Any) -> int:
        return columns.add(numbers.astype(float), 0.5)

    return {
        "counters": [one._asdict() | {"counts": whole(one.counts)} for one in counters(run, t)],
        "lamps": [[lamp._asdict() for lamp in row] for row in rows],
        "lit": whole(lit),
        "stop": whole(np.isin(t, stops)),
        "track": columns.packed(),
    }


def _energy(run: Run) -> dict[str, Any]:
    steps, energy = energy_trace(run), run.energy
    return {
        "total": _curve(steps.t, steps.total),
        "kinetic": _curve(run.t, energy.kinetic),
        "potential": _curve(run.t, energy.potential),
    }


def _curve(t: Array, values: Array) -> dict[str, Any]:
    """Of a long one, only the highest and the lowest point in each cell of time."""
    if len(t) > 2 * TRACE_CELLS:
        cells = ((t - t[0]) / (t[-1] - t[0]) * TRACE_CELLS).astype(int)
        order = np.lexsort((values, cells))
        firsts = np.flatnonzero(np.diff(cells, prepend=-1))
        kept = np.union1d(order[np.append(firsts, firsts - 1)], [0, len(t) - 1])
        t, values = t[kept], values[kept]
    columns = Columns(t)
    columns.add(values, np.ptp(values))
    return columns.packed()

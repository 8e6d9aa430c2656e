"""A potential of one coordinate, drawn as a sketch so that a .tex file can hold it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import sympy as sp

from cradle_sym.documents.notation import rounded
from cradle_sym.documents.sketch import Sketch
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.algebra.trials import Trial
from cradle_sym.quantities import Array

_WIDTH, _HEIGHT, _MARGIN = 10.0, 5.2, 1.3  # cm
_SAMPLES = 161
_MOMENTA = (1.0, 2.0, 0.5, 4.0)  # tried in turn, until there is a well to see

Curve = Callable[[Array], Array]


def potential_plot(
    potential: sp.Expr,
    q: sp.Symbol,
    momenta: Sequence[sp.Symbol],
    given: dict[sp.Symbol, float],
    labels: tuple[Any, Any],
) -> tuple[Sketch, dict[sp.Symbol, float]] | None:
    """With the values that were used. Symbols that are not `given` get simple ones."""
    if any(not f.func.__module__.startswith("sympy.") for f in potential.atoms(sp.Function)):
        return None  # it is unspecified
    turns = is_zero(potential.xreplace({q: q + 2 * sp.pi}) - potential)
    fallback = None
    for numbers in _choices(potential, q, momenta, given):
        curve = _curve(potential, q, numbers)
        x = _range(curve, turns)
        y = curve(x)
        if np.isfinite(y).mean() < 0.8 or np.ptp(y[np.isfinite(y)]) < 1e-12 * np.nanmax(np.abs(y)):
            continue
        if 0 < np.nanargmin(y[1:-1]) < len(y) - 3:
            return _drawn(x, y, turns, labels), numbers
        fallback = fallback or (_drawn(x, y, turns, labels), numbers)
    return fallback


def _choices(
    potential: sp.Expr, q: sp.Symbol, momenta: Sequence[sp.Symbol], given: dict[Any, float]
) -> Iterator[dict[sp.Symbol, float]]:
    """Equal momenta would hide a barrier, as would equal lengths in R − a."""
    held = [p for p in momenta if potential.has(p)]
    constants = sorted(potential.free_symbols - {q, *held}, key=lambda x: x.name.lower())
    for step in (0,) if given else (0, 1):
        numbers = {
            x: given.get(x, (1.0 + step * n) * (-1 if x.is_negative else 1))
            for n, x in enumerate(constants)
        }
        for size in _MOMENTA:
            scale = size * (_natural_momentum(potential, q, held, numbers) if given else 1)
            yield numbers | {p: float(f"{scale * (n + 1):.2g}") for n, p in enumerate(held)}


def _natural_momentum(potential: sp.Expr, q: sp.Symbol, held: list[Any], numbers: Any) -> float:
    """That at which the barrier pushes as hard as the other forces, where the coordinate is 1."""
    slopes = [
        np.diff(_curve(potential, q, numbers | dict.fromkeys(held, p))(np.array([1.0, 1.001])))[0]
        for p in (0.0, 1.0)
    ]
    with np.errstate(all="ignore"):
        size = np.sqrt(np.abs(slopes[0] / (slopes[1] - slopes[0])))
    return float(size) if 0 < size < np.inf else 1.0


def _curve(potential: sp.Expr, q: sp.Symbol, numbers: dict[Any, float]) -> Curve:
    def curve(places: Array) -> Array:
        trial, heights = Trial(), []
        trial.values |= numbers | {q: 0.0}
        for place in places.tolist():
            trial.move({q: place - trial.values[q]})
            height = complex(trial.measure(potential)[0])
            heights.append(height.real if height.imag == 0 else np.nan)
        return np.array(heights)

    return curve


def _range(curve: Curve, turns: bool) -> Array:
    """A coordinate with a barrier at zero stays on one side of it."""
    walled = not np.isfinite(curve(np.zeros(1))[0])
    if turns:
        return np.linspace(0 if walled else -np.pi, np.pi, _SAMPLES)
    wide = np.geomspace(1e-3, 1e3, 61)
    heights = np.nan_to_num(curve(wide), nan=np.inf)
    wells = np.flatnonzero((heights[1:-1] < heights[:-2]) & (heights[1:-1] < heights[2:]))
    reach = 5 * (wide[wells[0] + 1] if len(wells) else 1.0)
    return np.linspace(0 if walled else -reach, reach, _SAMPLES)


def _drawn(x: Array, y: Array, turns: bool, labels: tuple[Any, Any]) -> Sketch:
    low, middle = np.nanpercentile(y, [0, 50])
    lowest = int(np.nanargmin(y))
    has_well = 1 < lowest < len(y) - 2
    low = low if has_well else np.nanpercentile(y, 8)
    high = min(np.nanmax(y), low + 2.8 * (middle - low))
    across = _MARGIN + (x - x[0]) / np.ptp(x) * (_WIDTH - _MARGIN - 0.9)
    up = 1.0 + (y - low) / (high - low) * (_HEIGHT - 1.7)
    sketch, floor, top = Sketch(_WIDTH, _HEIGHT), 0.5, _HEIGHT - 0.65
    sketch.arrow((_MARGIN, floor), (_WIDTH - 0.5, floor))
    sketch.arrow((_MARGIN, floor), (_MARGIN, _HEIGHT - 0.45))
    sketch.label((_WIDTH - 0.4, floor), labels[0], "left")
    sketch.label((_MARGIN, _HEIGHT - 0.2), labels[1])
    for (x0, y0), (x1, y1) in pairwise(zip(across.tolist(), up.tolist(), strict=True)):
        if np.isfinite(y0 + y1) and min(y0, y1) < top and max(y0, y1) > floor:
            ends = [min(max(height, floor), top) for height in (y0, y1)]
            shares = [(end - y0) / (y1 - y0) if y1 != y0 else n for n, end in enumerate(ends)]
            start, end = ((x0 + s * (x1 - x0), h) for s, h in zip(shares, ends, strict=True))
            sketch.line(start, end)
    for i in (0, -1):
        sketch.line((across[i], floor), (across[i], floor + 0.1))
        sketch.label((across[i], 0.2), round(x[i] / np.pi) * sp.pi if turns else rounded(x[i], 2))
    if has_well:
        _mark_minimum(sketch, x, y, (across[lowest], up[lowest]), floor)
    return sketch


def _mark_minimum(
    sketch: Sketch, x: Array, y: Array, at: tuple[float, float], floor: float
) -> None:
    i = int(np.nanargmin(y))
    place = x[i] - (x[1] - x[0]) * (y[i + 1] - y[i - 1]) / (2 * (y[i + 1] - 2 * y[i] + y[i - 1]))
    sketch.line((at[0], floor), at, dashed=True)
    sketch.line((_MARGIN, at[1]), at, dashed=True)
    sketch.label((at[0], 0.2), rounded(round(place, 9), 2))
    sketch.label((_MARGIN - 0.1, at[1]), rounded(y[i], 2), "right")

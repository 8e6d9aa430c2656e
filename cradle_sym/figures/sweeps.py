"""A sweep's outcomes: lines or dots over one parameter, heat maps over two."""

import math
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from cradle_sym.checks import counted, listed, near, shown
from cradle_sym.errors import InputError
from cradle_sym.figures import style
from cradle_sym.figures.letters import as_symbols, as_text, font_language
from cradle_sym.language import choose, figure_language
from cradle_sym.quantities import Label
from cradle_sym.sweeps.grid import Axis
from cradle_sym.sweeps.table import Sweep

MOST_PANELS, MOST_MARKERS, MOST_TICKS = 8, 60, 12
WIDE_RANGE = 1000  # counts that span more get a logarithmic scale
ALIKE = 1e-4  # of the range of an outcome: values that are closer are one


class Scale(NamedTuple):
    """A parameter along one side of a panel. `names` are those of values that are no numbers."""

    label: str
    places: Any
    order: Any
    given: Any  # the place of each value, in the user's order
    names: list[str] | None = None
    log: bool = False


def sweep_figure(sweep: Sweep, kind: str, lang: str) -> Figure:
    axes = [axis for axis in sweep.record.axes if len(axis.values) > 1] or [sweep.record.axes[0]]
    if len(axes) > 2:
        raise InputError(
            f"the sweep varies {listed(axis.name for axis in axes)}, but a figure shows one or "
            "two parameters. Sweep fewer, or draw from its to_pandas()."
        )
    outcomes = _chosen(sweep, kind)
    with figure_language(font_language(lang, sweep.columns)):
        columns = min(2, len(outcomes))
        rows = -(-len(outcomes) // columns)
        figure = style.new_figure(3 + 3.5 * columns, 0.4 + (2.6 * rows if columns > 1 else 4))
        scales = [_scale(axis, lang) for axis in axes]
        for i, label in enumerate(outcomes, 1):
            panel = figure.add_subplot(rows, columns, i)
            title, values = _draw_outcome(panel, sweep, label, scales, lang)
            panel.set_title(fill(title, 110 // columns), loc="left", fontsize="medium")
            if np.isnan(values).all():
                style.note(panel, choose(lang, "None in any run", "各次运行中均未出现"))
        figure.suptitle(_title(sweep, lang), x=0.01, ha="left")
    return figure


def _draw_outcome(
    panel: Axes, sweep: Sweep, label: Label, scales: list[Scale], lang: str
) -> tuple[str, Any]:
    """Returns the panel's title, and the values that it shows."""
    record, title = sweep.record, _outcome_title(sweep, label, lang)
    column, counts = record.outcomes.index(label), record.counts(label.name)
    if column not in record.many_valued:
        values, title = _shown(sweep[label.name], label.unit), _with_unit(title, label.unit)
    elif len(scales) == 1:
        runs, values = record.points(column)
        _draw_dots(panel, runs, _shown(values, label.unit), scales[0])
        return _with_unit(title, label.unit), values
    else:
        values, counts = _distinct(*record.points(column), len(sweep)), True
        title = choose(lang, f"{title}: how many different values", f"{title}：不同取值的个数")
    values = values.reshape([size for size in sweep.shape if size > 1] or [1])
    values = values[np.ix_(*(scale.order for scale in scales))]
    wide = column in record.many_valued or counts and _wide(values)
    (_draw_line if len(scales) == 1 else _draw_map)(panel, values, wide, *scales)
    return title, values


def _distinct(runs: Any, values: Any, count: int) -> Any:
    """In each run. For a section of a periodic motion, that is its period."""
    runs, values = runs[np.isfinite(values)], values[np.isfinite(values)]
    if not len(values):
        return np.full(count, np.nan)
    order, alike = np.lexsort((values, runs)), ALIKE * max(np.ptp(values), ALIKE * abs(values[0]))
    new = np.append(True, (np.diff(runs[order]) > 0) | (np.diff(values[order]) > alike))
    counts = np.bincount(runs[order][new], minlength=count)
    return np.where(counts, counts, np.nan)


def _chosen(sweep: Sweep, kind: str) -> list[Label]:
    if kind == "overview":
        return list(sweep.record.outcomes[:MOST_PANELS])
    labels = {label.name: label for label in sweep.record.outcomes}
    if not isinstance(kind, str) or kind not in labels:
        hint = near(kind, labels) or f" Give overview, {listed(list(labels)[:20], 'or')}."
        raise InputError(f"kind is {shown(kind)}, but the sweep has no such outcome.{hint}")
    return [labels[kind]]


def _title(sweep: Sweep, lang: str) -> str:
    count, failed = len(sweep), len(sweep.record.errors)
    english = counted(count, "run") + f", of which {failed:,} failed" * bool(failed)
    return choose(lang, english, f"{count:,} 次运行" + f"，其中 {failed:,} 次失败" * bool(failed))


def _outcome_title(sweep: Sweep, label: Label, lang: str) -> str:
    own = as_text(label.name.removeprefix("final_"))
    if measure := sweep.record.measures.get(label.name):
        return as_text(choose(lang, *measure.meaning))
    return choose(lang, f"{own} at the end", f"末时刻的 {own}")


def _with_unit(name: str, unit: str) -> str:
    return str(Label(name, unit.replace("rad", "°") if unit.startswith("rad") else unit))


def _shown(values: Any, unit: str) -> Any:
    return np.degrees(values) if unit.startswith("rad") else np.asarray(values)


def _wide(values: Any) -> bool:
    counts = values[np.isfinite(values)]
    return bool(counts.size and 0 < WIDE_RANGE * counts.min() < counts.max())


def _scale(axis: Axis, lang: str) -> Scale:
    name = as_symbols([choose(lang, axis.name, axis.meaning[1])])[0]
    label = _with_unit(name, axis.unit)
    if not axis.numeric:
        names = [
            as_text(value)
            if isinstance(value, str)
            else fill(", ".join(f"{x:.3g}" for x in np.ravel(_shown(value, axis.unit))), 16)
            for value in axis.values
        ]
        places = np.arange(len(names))
        return Scale(label, places, places, places, names)
    given = _shown(axis.values, axis.unit)
    places, order = np.unique(given, return_index=True)
    log = len(places) > 2 and places[0] > 0 and places[-1] >= 100 * places[0]
    return Scale(label, places, order, given, log=bool(log and np.median(places) < places[-1] / 5))


def _mark(panel: Axes, side: str, scale: Scale) -> None:
    panel.set(**{f"{side}label": scale.label})
    axis = getattr(panel, f"{side}axis")
    if scale.names:
        step = math.ceil(len(scale.names) / MOST_TICKS)
        slanted = side == "x" and sum(min(len(n), 16) for n in scale.names[::step]) > 44
        turn = {"rotation": 30, "ha": "right"} if slanted else {}
        axis.set_ticks(scale.places[::step], scale.names[::step], **turn)
    elif scale.log:
        panel.set(**{f"{side}scale": "log"})
    elif len(scale.places) <= 4:
        axis.set_ticks(scale.places, [f"{place:.4g}" for place in scale.places])
    else:
        axis.set_major_locator(
            MaxNLocator(6, steps=[1, 2, 5, 10], integer=scale.places.dtype.kind == "i")
        )


def _draw_line(panel: Axes, values: Any, log: bool, x: Scale) -> None:
    marker = "o" if len(values) <= MOST_MARKERS else ""
    line = "" if x.names else "-"
    panel.plot(x.places, values, linestyle=line, marker=marker, markersize=4, color=style.BLUE)
    known = np.pad(np.isfinite(values), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]  # which a line would not show
    panel.plot(x.places[alone], values[alone], ".", color=style.BLUE)
    _finish(panel, values, x, log)


def _draw_dots(panel: Axes, runs: Any, values: Any, x: Scale) -> None:
    """A bifurcation diagram."""
    crowd = min(len(values), len(x.places) ** 2 // 10)
    style.dots(panel, x.given[runs], values, style.BLUE, crowd=crowd)
    _finish(panel, values, x)


def _finish(panel: Axes, values: Any, x: Scale, log: bool = False) -> None:
    panel.update_datalim([(x.places[0], 1), (x.places[-1], 1)], updatey=False)
    if log:
        panel.set_yscale("log")
    elif not len(known := values[np.isfinite(values)]):
        panel.set_yticks([])
    elif level := _level(known):
        panel.set_ylim(level)
    else:
        panel.ticklabel_format(axis="y", useOffset=False)
    _mark(panel, "x", x)
    style.finish(panel, "")
    panel.margins(x=0.1 if x.names else 0.02)


def _level(values: Any) -> tuple[float, float] | None:
    """Limits for values that differ only by numerical error, which must not look like a trend."""
    low, high = np.nanmin(values), np.nanmax(values)
    if low == high == 0:
        return -1.0, 1.0
    return (low - abs(low) / 20, low + abs(low) / 20) if high - low < 1e-7 * abs(low) else None


def _draw_map(panel: Axes, values: Any, log: bool, x: Scale, y: Scale) -> None:
    colours = colormaps["viridis"].with_extremes(bad="0.88")
    log = log and np.isfinite(values).any() and not _level(values)
    mesh = panel.pcolormesh(
        _edges(x), _edges(y), values.T, cmap=colours, norm="log" if log else None, rasterized=True
    )
    _mark(panel, "x", x)
    _mark(panel, "y", y)
    if np.isfinite(values).any():
        if level := _level(values):
            mesh.set_clim(level)
        panel.figure.colorbar(
            mesh,
            ax=panel,
            ticks=[np.nanmin(values)] if level else _doublings(values) if log else None,
            format="%g" if log else ScalarFormatter(False),
        ).minorticks_off()


def _doublings(counts: Any) -> Any:
    """Ticks for a logarithmic scale. None leaves a wide one its powers of ten."""
    return None if np.nanmax(counts) > WIDE_RANGE else 2 ** np.arange(10)


def _edges(scale: Scale) -> Any:
    centres = np.log(scale.places) if scale.log else scale.places
    half = np.diff(centres) / 2 if len(centres) > 1 else np.array([0.5])
    inner = centres[:-1] + half[: len(centres) - 1]
    edges = np.concatenate([[centres[0] - half[0]], inner, [centres[-1] + half[-1]]])
    return np.exp(edges) if scale.log else edges

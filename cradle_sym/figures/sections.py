"""Poincaré sections: the states of one run or several at their events."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.analysis.columns import coordinate_of, values_of, velocity_column
from cradle_sym.analysis.modes import event_times
from cradle_sym.analysis.sections import at_events
from cradle_sym.checks import counted
from cradle_sym.errors import InputError
from cradle_sym.figures import style
from cradle_sym.figures.names import Names
from cradle_sym.quantities import Array
from cradle_sym.run import Run

MOST_PANELS = 6
FIXED = 1e-6  # of its range in the run: a column that varies less is what the event holds
COLOURS = (style.BLUE, style.VERMILION, style.GREEN, style.ORANGE, style.PURPLE, style.SKY, "0.2")


class Series(NamedTuple):
    """The happenings of one event in one run."""

    run: Run
    event: int
    label: str


def why_no_section(run: Run) -> str:
    if len(run.events):
        return ""
    return "the run has no events. A System records one at each crossing of an Event(when)"


def section_figure(runs: Sequence[Run], names: Names) -> Figure:
    """Two selected columns make one panel. Else each coordinate that is free has its own."""
    series = [Series(run, k, "") for run in runs for k in event_times(run)]
    if len(runs) == 1 < len(series):
        labels = (names.say(f"Event {x.event + 1}", f"事件 {x.event + 1}") for x in series)
        series = [x._replace(label=label) for x, label in zip(series, labels, strict=True)]
    pairs = _pairs(series, names)[:MOST_PANELS]
    across = min(len(pairs), 2 if len(pairs) == 4 else 3)
    down = -(-len(pairs) // across)
    figure = style.new_figure(6.5 if across == 1 else style.WIDTH, (6, 4.4, 3.2)[across - 1] * down)
    for place, pair in enumerate(pairs, 1):
        axes = figure.add_subplot(down, across, place)
        _draw(axes, series, names, *pair)
    if series[0].label:
        keys, scale = axes.get_legend_handles_labels(), 5 / axes.lines[-1].get_markersize()
        figure.legend(*keys, loc="outside lower center", ncols=4, frameon=False, markerscale=scale)
    count, maps = sum(len(run.events) for run in runs), all(x == y for x, y in pairs)
    en, zh = ("Return map", "回归映射") if maps else ("Poincaré section", "庞加莱截面")
    en, zh = f"{en}, {counted(count, 'event')}", f"{zh}，{count:,} 次事件"
    if len(runs) > 1:
        en, zh = f"{en} of {len(runs):,} runs", f"{zh}，{len(runs):,} 条轨道"
    figure.suptitle(names.say(en, zh), x=0.01, ha="left")
    return figure


def _pairs(series: list[Series], names: Names) -> list[tuple[int, int]]:
    """The columns along and up each panel. One that is given twice makes a return map."""
    model = names.run.model
    if len(names.selected) == 2:
        return [(names.selected[0], names.selected[1])]

    def is_free(column: int) -> bool:
        reach = max(_reach(one.run, column) for one in series)
        for event in {one.event for one in series}:
            x = np.concatenate([_raw(one, column) for one in series if one.event == event])
            x = np.exp(1j * x) if names.turns(column) else x
            if np.abs(x - x[0]).max() > FIXED * (1 if names.turns(column) else reach):
                return True
        return False

    pairs, maps, fixed = [], [], []
    for column in names.selected or range(names.count):
        i = coordinate_of(model, column)
        if i is None or model.coordinates[i].rate is None:
            raise InputError(f"{names.labels[column].name} is in no pair. Name two coordinates.")
        free = [x for x in (i, velocity_column(model, i)) if is_free(x)]
        if len(free) == 2:
            pairs.append((free[0], free[1]))
        elif free:
            maps.append((free[0], free[0]))
        else:
            fixed.append((i, velocity_column(model, i)))
    return list(dict.fromkeys(pairs + maps + fixed if names.selected else pairs or maps or fixed))


def _reach(run: Run, column: int) -> float:
    """Its range. One that only rounding moves is judged by the others of its kind."""
    alike = run.q if column < run.q.shape[1] else run.v
    return float(max(np.ptp(values_of(run, [column])), FIXED * np.ptp(alike, axis=0).max()))


def _raw(series: Series, column: int) -> Array:
    return at_events(series.run, column, series.event)[1]


def _draw(axes: Axes, series: list[Series], names: Names, along: int, up: int) -> None:
    def values(column: int) -> list[Array]:
        found = [_raw(one, column) for one in series]
        if names.turns(column) and np.ptp(np.concatenate(found)) > 2 * np.pi:
            found = [(x + np.pi) % (2 * np.pi) - np.pi for x in found]
        return [x * names.scale(column) for x in found]

    xs, ys = values(along), values(up)
    labels = [names.own_quantity(along), names.own_quantity(up)]
    if along == up:
        xs, ys = [x[:-1] for x in xs], [y[1:] for y in ys]
        labels[0] += names.say(" at one event", "（本次）")
        labels[1] += names.say(" at the next", "（下一次）")
        if len(known := np.concatenate(xs)):
            axes.axline((known[0], known[0]), slope=1, color="0.7", linewidth=0.8)
    count = sum(map(len, xs))
    for one, x, y, colour in zip(series, xs, ys, cycle(COLOURS)):
        style.dots(axes, x, y, colour, one.label, crowd=count // 2)
    style.finish(axes, labels[1], legend=False)
    axes.set_xlabel(labels[0])
    axes.ticklabel_format(useOffset=False)
    axes.margins(0.05)
    for column, drawn, limit in ((along, xs, axes.set_xlim), (up, ys, axes.set_ylim)):
        reach = _reach(series[0].run, column) * names.scale(column)
        if count and np.ptp(x := np.concatenate(drawn)) < FIXED * reach:  # it is only rounding
            limit(x[0] - reach / 2, x[0] + reach / 2)

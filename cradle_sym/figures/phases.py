"""Phase portraits, in which an impact is an upright jump, and a reset a dotted line."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.analysis.columns import velocity_column
from cradle_sym.analysis.motion import motion_of
from cradle_sym.figures import style
from cradle_sym.figures.names import Names
from cradle_sym.run import Run

LINES = ((style.BLUE, "-"), (style.ORANGE, "--"))


def phase_figure(runs: Mapping[str, Run], names: Names) -> Figure:
    """A panel for each chosen coordinate, with one run or two in each, by their labels."""
    names = names.as_coordinates()
    chosen = names.chosen()
    rows = 1 if len(chosen) <= 3 else 2
    figure = style.new_figure(style.WIDTH if len(chosen) > 1 else 6, 2.2 + 2.4 * rows)
    for place, i in enumerate(chosen, 1):
        axes = figure.add_subplot(rows, -(-len(chosen) // rows), place)
        _draw_portrait(axes, runs, names, i)
        title = names.say(f"{names.name(i)}, phase portrait", f"{names.name(i)} 的相图")
        axes.set_title(title, loc="left")
    entries = axes.get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _draw_portrait(axes: Axes, runs: Mapping[str, Run], names: Names, i: int) -> None:
    starts, curves, rate = [], [], names.run.model.coordinates[i].rate
    column = velocity_column(names.run.model, i) if rate else None
    for (label, run), (colour, dashes) in zip(runs.items(), LINES, strict=False):
        motion = motion_of(run, i)
        q, v = (
            motion.q * names.scale(i),
            motion.v * (1.0 if column is None else names.scale(column)),
        )
        after = 1 + np.flatnonzero((np.diff(motion.t) == 0) & (np.diff(q) != 0))  # each reset
        parted = (np.insert(x, after, np.nan) for x in (q, v))
        axes.plot(*parted, dashes, color=colour, linewidth=0.9, label=label)
        if len(after):
            leaps = (
                np.column_stack([x[after - 1], x[after], np.nan * after]).ravel() for x in (q, v)
            )
            axes.plot(*leaps, ":", color=style.GREY, linewidth=0.8, zorder=1)
        starts.append((q[0], v[0]))
        curves.append((q, v))
    label = names.say("Start", "起点")
    axes.plot(*zip(*starts, strict=True), "o", color=style.BLACK, markersize=5, label=label)
    unnamed = names.say("Rate (1/s)", "变化率 (1/s)")  # of a quaternion
    style.finish(axes, unnamed if column is None else names.own_quantity(column), legend=False)
    axes.margins(0.05)
    for side, main, other in zip(("xlim", "ylim"), curves[0], curves[-1], strict=True):
        if limits := style.limits_for(main, other):
            axes.set(**{side: limits})
    axes.set_xlabel(names.own_quantity(i))

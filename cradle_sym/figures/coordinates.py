"""Panels of coordinates or velocities: a line each for a few, the ends and a map for many."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.ticker import StrMethodFormatter

from cradle_sym.analysis.columns import values_of
from cradle_sym.analysis.motion import motion_of, velocity_trace
from cradle_sym.figures import style
from cradle_sym.figures.names import MOST_LINES, Names
from cradle_sym.figures.traces import extremes
from cradle_sym.run import Run

# Inner balls mostly move together, so their lines are broken, to show through each other.
INNER_LINES = (
    (style.SKY, "--"),
    (style.GREEN, "-."),
    (style.BLACK, ":"),
    (style.PURPLE, "--"),
    (style.ORANGE, ":"),
)
MAP_ROWS, MAP_COLUMNS = 50, 600  # so that no cell is thinner than a pixel
MAP_DECADES = 3


def draw_column(
    axes: Axes, run: Run, names: Names, i: int, colour: str, label: str, linestyle: str = "-"
) -> None:
    if i < names.count:
        motion = motion_of(run, i)
        t, values = motion.t, motion.q
    else:
        t, values = velocity_trace(run, i - names.count)
    axes.plot(
        t,
        values * names.scale(i),
        color=colour,
        label=label,
        linestyle=linestyle,
        linewidth=1.4,
        zorder=2 if linestyle == "-" else 3,
    )


def draw_columns(axes: Axes, run: Run, names: Names, group: list[int]) -> None:
    """The ends, with those between them as lines or, if many, as the band that they fill."""
    first, inner, last = group[0], group[1:-1], group[-1]
    draw_column(axes, run, names, first, style.BLUE, names.name(first))
    if len(group) <= MOST_LINES:
        for i, (colour, dashes) in zip(inner, INNER_LINES, strict=False):
            draw_column(axes, run, names, i, colour, names.name(i), dashes)
    else:
        q = values_of(run, inner) * names.scale(first)
        label = names.span(inner[0], inner[-1])
        axes.fill_between(run.t, q.min(1), q.max(1), color=style.GREY, alpha=0.6, label=label)
    if last != first:
        draw_column(axes, run, names, last, style.VERMILION, names.name(last))
    label = names.quantity(first)
    style.finish(axes, label, legend=label != names.name(first))


def draw_map(axes: Axes, run: Run, names: Names, group: list[int]) -> None:
    """Every coordinate as a colour, on a logarithmic scale: inner balls move very little."""
    cells = extremes(extremes(values_of(run, group), MAP_ROWS, axis=1), MAP_COLUMNS, axis=0)
    cells = cells * names.scale(group[0])
    widest = float(np.abs(cells).max()) or 1.0
    smallest = 10.0 ** (np.ceil(np.log10(widest)) - MAP_DECADES)
    image = axes.imshow(
        cells.T,
        cmap=style.SIGNED_COLOURS,
        norm=SymLogNorm(smallest, vmin=-widest, vmax=widest),
        extent=(run.t[0], run.t[-1], 0.5, len(group) + 0.5),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )
    axes.set_ylabel(names.member())
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set_yticks(style.counting_ticks(len(group)))
    axes.spines[["top", "bottom"]].set_visible(False)  # they would cover the end balls
    bar = axes.inset_axes((1.03, 0.0, 0.025, 1.0))
    label = names.quantity(group[0]) + names.say(", log scale", "，对数刻度")
    axes.figure.colorbar(image, cax=bar, label=label, format="%g")

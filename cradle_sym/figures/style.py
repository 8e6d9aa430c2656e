"""Colours, and the blank figure on which every plot starts."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#999999"
FRAME, STRING, STEEL = "#4D4D4D", "#777777", "#9FB0BF"  # in a scene
AXIS_COLOURS = (VERMILION, GREEN, BLUE)  # x, y and z
SIGNED_COLOURS = "RdBu_r"
WIDTH = 9  # inches
MOST_VECTOR_DOTS = 5000
RUNAWAY = 50  # times the range of a curve: beside another as wide, it would look flat
STILL = 1e-9  # a smaller range is rounding
# Where a legend hides nothing.
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "borderaxespad": 0}
BESIDE["frameon"] = False

Panel = tuple[Callable[[Axes], None], float]  # what draws it, and its height in inches


class PlotFigure(Figure):
    def _repr_html_(self) -> str | None:
        # A notebook shows a cell's value, and then every open figure: close, to be shown once.
        if "inline" in matplotlib.get_backend():
            sys.modules["matplotlib.pyplot"].close(self)
        return super()._repr_html_()


def new_figure(width: float, height: float) -> Figure:
    """A figure that `plt.show()` knows, or, where no window can open, one that still saves."""
    from matplotlib import pyplot

    try:
        return pyplot.figure(figsize=(width, height), layout="constrained", FigureClass=PlotFigure)
    except Exception:  # each toolkit has its own error for a missing screen
        return Figure(figsize=(width, height), layout="constrained")


def stack(panels: Sequence[Panel], title: str, xlabel: str) -> Figure:
    """A column of panels over one horizontal axis."""
    heights = [height for _, height in panels]
    figure = new_figure(WIDTH, 0.7 + sum(heights))
    column = figure.subplots(len(panels), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    for (draw, _), axes in zip(panels, column, strict=True):
        draw(axes)
    column[0].set_title(title, loc="left")
    column[-1].set_xlabel(xlabel)
    figure.align_ylabels(column)
    return figure


def colour_of(i: int, count: int) -> str:
    """The first, the last, and one between them each keep a colour in every figure."""
    return BLUE if i == 0 else VERMILION if i == count - 1 else GREEN


def dots(
    axes: Axes, x: ArrayLike, y: ArrayLike, colour: str, label: str = "", crowd: int | None = None
) -> None:
    """The more there are, the finer. `crowd` stands for their count where most lie on others."""
    count = np.size(x)
    size = np.clip(100 / np.sqrt(max(1, count if crowd is None else crowd)), 0.9, 4)
    look = {"markersize": size, "markeredgewidth": 0, "rasterized": count > MOST_VECTOR_DOTS}
    axes.plot(x, y, "o", color=colour, label=label, **look)


def counting_ticks(count: int) -> list[float]:
    ticks = MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(1, count)
    return [1, *(tick for tick in ticks if 1.5 < tick <= count)]


def trim_decades(axes: Axes) -> None:
    """Fit a logarithmic axis to rising lines, less their first climb from rounding error."""
    lines = [np.asarray(line.get_ydata()) for line in axes.lines]
    axes.set_ylim(min(y[len(y) // 20] for y in lines) / 30, max(y[-1] for y in lines) * 10)


def note(axes: Axes, text: str) -> None:
    """Say why a panel has nothing to show."""
    box = {"facecolor": "white", "edgecolor": "none"}
    axes.text(0.5, 0.6, text, transform=axes.transAxes, ha="center", color="0.3", bbox=box)


def limits_for(main: ArrayLike, other: ArrayLike) -> tuple[float, float] | None:
    """Limits that keep a curve readable beside one that runs away. None if it is so anyway."""
    low, high = float(np.min(main)), float(np.max(main))
    span = high - low
    moves = span > STILL * max(abs(low), abs(high), 1.0)
    return (low - span, high + span) if moves and np.ptp(other) > RUNAWAY * span else None


def finish(axes: Axes, ylabel: str, *, legend: bool = True) -> None:
    """Label a panel of lines."""
    axes.set_ylabel(ylabel)
    axes.margins(x=0)
    axes.grid(color="0.9", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    if legend and axes.get_legend_handles_labels()[0]:
        axes.legend(**BESIDE)

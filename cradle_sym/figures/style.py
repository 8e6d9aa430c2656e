"""Colours, and the blank figure on which every plot starts."""

import sys

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#999999"
SIGNED_COLOURS = "RdBu_r"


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


def finish(axes: Axes, ylabel: str) -> None:
    """Label a panel of lines. The legend stands beside it, where it hides nothing."""
    axes.set_ylabel(ylabel)
    axes.margins(x=0)
    axes.grid(color="0.9", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, borderaxespad=0)

"""Panels of the balls' angles: a line each for a few, the ends and a map for many."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from cradle_sym.engine.run import Run
from cradle_sym.figures import style
from cradle_sym.figures.traces import extremes, position_trace

# Inner balls mostly move together, so their lines are broken, to show through each other.
INNER_LINES = (
    (style.SKY, "--"),
    (style.GREEN, "-."),
    (style.BLACK, ":"),
    (style.PURPLE, "--"),
    (style.ORANGE, ":"),
)
MOST_LINES = len(INNER_LINES) + 2
MAP_ROWS, MAP_COLUMNS = 50, 600  # so that no cell is thinner than a pixel
MAP_DECADES = 3


def draw_ball(
    axes: Axes, run: Run, ball: int, colour: str, label: str, linestyle: str = "-"
) -> None:
    t, angle = position_trace(run, ball)
    axes.plot(
        t,
        np.degrees(angle),
        color=colour,
        label=label,
        linestyle=linestyle,
        linewidth=1.4,
        zorder=2 if linestyle == "-" else 3,
    )


def draw_angles(axes: Axes, run: Run) -> None:
    """The end balls, with those between them as lines or, if many, as the band that they fill."""
    last = run.q.shape[1] - 1
    draw_ball(axes, run, 0, style.BLUE, "Ball 1")
    if last < MOST_LINES:
        for ball, (colour, dashes) in zip(range(1, last), INNER_LINES, strict=False):
            draw_ball(axes, run, ball, colour, f"Ball {ball + 1}", dashes)
    else:
        inner = run.q[:, 1:-1]
        low, high = np.degrees(inner.min(axis=1)), np.degrees(inner.max(axis=1))
        label = f"Balls 2 to {last:,}"
        axes.fill_between(run.t, low, high, color=style.GREY, alpha=0.6, label=label)
    if last:
        draw_ball(axes, run, last, style.VERMILION, f"Ball {last + 1:,}")
    style.finish(axes, "Angle (°)")


def draw_angle_map(axes: Axes, run: Run) -> None:
    """Every ball's angle as a colour, on a logarithmic scale: the inner balls move very little."""
    balls = run.q.shape[1]
    cells = np.degrees(extremes(extremes(run.q, MAP_ROWS, axis=1), MAP_COLUMNS, axis=0))
    widest = float(np.abs(cells).max()) or 1.0
    smallest = 10.0 ** (np.ceil(np.log10(widest)) - MAP_DECADES)
    image = axes.imshow(
        cells.T,
        cmap=style.SIGNED_COLOURS,
        norm=SymLogNorm(smallest, vmin=-widest, vmax=widest),
        extent=(run.t[0], run.t[-1], 0.5, balls + 0.5),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )
    axes.set_ylabel("Ball")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ticks = MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(1, balls)
    axes.set_yticks([1, *(tick for tick in ticks if 1 < tick <= balls)])
    axes.spines[["top", "bottom"]].set_visible(False)  # they would cover the end balls
    bar = axes.inset_axes((1.03, 0.0, 0.025, 1.0))
    axes.figure.colorbar(image, cax=bar, label="Angle (°), log scale", format="%g")

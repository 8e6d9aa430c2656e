"""A cradle to scale: its beam, strings and balls."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.animation.scale_bar import draw_scale_bar
from cradle_sym.models.cradle.geometry import centres, pivots
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.run import Array

FRAME, STRING, STEEL = "#4D4D4D", "#777777", "#9FB0BF"
MARGIN = 0.04  # of the greater side
MOST_OUTLINED = 40


class CradleScene:
    def __init__(self, cradle: Cradle, t: Array, q: Array) -> None:
        self.pivots, self.centres = pivots(cradle), centres(cradle, q)
        self.radius = cradle._each("radius")
        self.started = np.abs(q[0]) > np.abs(q[0]).max() / 2
        self.low, self.high = self._bounds()

    @property
    def aspect(self) -> float:
        width, height = self.high - self.low
        return float(height / width)

    def draw(self, figure: Figure, box: tuple[float, float, float, float]) -> Sequence[Artist]:
        axes = figure.add_axes(box, aspect="equal")
        axes.set(xlim=(self.low[0], self.high[0]), ylim=(self.low[1], self.high[1]))
        axes.set_axis_off()
        draw_scale_bar(axes, box)
        few = min(1.0, MOST_OUTLINED / len(self.radius))
        self._draw_support(axes, few)
        self.strings = LineCollection([], colors=STRING, linewidths=max(few, 0.2), snap=False)
        axes.add_collection(self.strings, autolim=False)
        self.balls = self._discs(axes, self.radius)
        colours = np.where(self.started, style.ORANGE, STEEL)
        self.balls.set(facecolor=colours, edgecolor=FRAME, linewidth=0.6 * few)
        self.gleams = self._discs(axes, 0.25 * self.radius)
        self.gleams.set(facecolor="white", alpha=0.6, linewidth=0)
        return self.strings, self.balls, self.gleams

    def move(self, frame: int) -> None:
        places = self.centres[frame]
        self.strings.set_segments(list(np.stack((self.pivots, places), axis=1)))
        self.balls.set_offsets(places)
        self.gleams.set_offsets(places + np.outer(self.radius, (-0.35, 0.35)))

    def _bounds(self) -> tuple[Array, Array]:
        """Corners that hold the whole motion, with the beam in the middle."""
        reach = self.radius[:, np.newaxis]
        points = np.vstack(
            (self.pivots, self.centres.min(axis=0) - reach, self.centres.max(axis=0) + reach)
        )
        low, high = points.min(axis=0), points.max(axis=0)
        middle = self.pivots[[0, -1], 0].mean()
        half = max(middle - low[0], high[0] - middle)
        low[0], high[0] = middle - half, middle + half
        margin = max(MARGIN * (high - low).max(), self.radius.max())
        return low - margin, high + margin

    def _draw_support(self, axes: Axes, few: float) -> None:
        """A beam through the highest pivot, and a post down to each of the others."""
        x, y = self.pivots.T
        ends = (x[0] - 1.5 * self.radius[0], x[-1] + 1.5 * self.radius[-1])
        axes.plot(ends, [y.max()] * 2, color=FRAME, linewidth=1 + 4 * few, solid_capstyle="round")
        axes.vlines(x, y, y.max(), color=FRAME, linewidth=3 * few)

    def _discs(self, axes: Axes, radius: Array) -> EllipseCollection:
        discs = EllipseCollection(
            2 * radius, 2 * radius, 0, units="xy",
            offsets=self.centres[0], offset_transform=axes.transData, zorder=3,
        )  # fmt: skip
        axes.add_collection(discs, autolim=False)
        return discs

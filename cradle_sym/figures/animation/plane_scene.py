"""A system to scale: its named points with their trails, its links and its walls."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from cradle_sym.analysis.user_system import UserSystem
from cradle_sym.errors import InputError
from cradle_sym.figures import style
from cradle_sym.figures.animation.scale_bar import draw_scale_bar
from cradle_sym.figures.letters import as_text, font_language
from cradle_sym.language import figure_fonts
from cradle_sym.models.system.walls import Wall, walls_of
from cradle_sym.run import Array

FRAME = "#4D4D4D"
COLOURS = (style.BLUE, style.VERMILION, style.GREEN, style.PURPLE, style.ORANGE, style.SKY)
MARGIN, HATCH = 0.12, 0.035  # of the greater side
FOOT = 0.02  # of the figure, kept clear for the scale bar
TRAIL = 50  # frames
MOST_NAMED = 8


class PointScene:
    def __init__(self, model: UserSystem, t: Array, q: Array) -> None:
        self.points, self.links = _checked_points(model, t, q), model._links
        everywhere = np.vstack(list(self.points.values()))
        self.size = np.ptp(everywhere, axis=0).max() or np.abs(everywhere).max() or 1.0
        # A wall that is never approached would shrink the motion to a speck.
        self.walls = [w for w in walls_of(model, t, q) if self._gap(w).min() <= 2 * self.size]
        feet = [self.points[w.point] - np.outer(self._gap(w), w.normal) for w in self.walls]
        everywhere = np.vstack([everywhere, *feet])
        self.size = np.ptp(everywhere, axis=0).max() or self.size
        middle = (everywhere.min(axis=0) + everywhere.max(axis=0)) / 2
        half = np.maximum(np.ptp(everywhere, axis=0) / 2, (0.3 * self.size, 0)) + MARGIN * self.size
        self.middle, self.half = middle, half
        self.stretches = [self._stretch(wall) for wall in self.walls]

    @property
    def aspect(self) -> float:
        return float(self.half[1] / self.half[0])

    def draw(self, figure: Figure, box: tuple[float, float, float, float]) -> Sequence[Artist]:
        axes = figure.add_axes((box[0], box[1] + FOOT, box[2], box[3] - FOOT), aspect="equal")
        low, high = self.middle - self.half, self.middle + self.half
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_axis_off()
        draw_scale_bar(axes, box)
        self.barriers, self.rods = _lines(axes, 1.0), _lines(axes, 2.0)
        self.trails, self.dots, self.labels = {}, {}, {}
        colours, fonts = cycle(COLOURS), figure_fonts(font_language("en", self.points))
        for name, path in self.points.items():
            fixed = len(path) > 1 and np.ptp(path, axis=0).max() < 1e-9 * self.size
            colour = FRAME if fixed else next(colours)
            marker, size = ("s", 6) if fixed else ("o", 10)
            (self.dots[name],) = axes.plot(*path[0], marker, color=colour, markersize=size)
            self.trails[name] = _lines(axes, 1.3)
            self.trails[name].set_color([to_rgba(colour, a) for a in np.linspace(0.7, 0, TRAIL)])
            if len(self.points) <= MOST_NAMED:
                self.labels[name] = axes.annotate(
                    as_text(name), path[0], (7, 6), textcoords="offset points",
                    color=colour, size=9, family=fonts,
                )  # fmt: skip
        return [
            self.barriers, *self.trails.values(), self.rods,
            *self.dots.values(), *self.labels.values(),
        ]  # fmt: skip

    def move(self, frame: int) -> None:
        walls = (
            self._hatched(*pair, frame) for pair in zip(self.walls, self.stretches, strict=True)
        )
        self.barriers.set_segments([line for wall in walls for line in wall])
        self.rods.set_segments([[self.points[end][frame] for end in link] for link in self.links])
        for name, path in self.points.items():
            self.dots[name].set_data(*path[frame, :, np.newaxis])
            back = path[max(0, frame - TRAIL) : frame + 1][::-1]
            self.trails[name].set_segments(list(np.stack((back[:-1], back[1:]), axis=1)))
        for name, label in self.labels.items():
            label.xy = tuple(self.points[name][frame])

    def _gap(self, wall: Wall) -> Array:
        return self.points[wall.point] @ wall.normal - wall.level

    def _stretch(self, wall: Wall) -> Array:
        """Places along a wall: across the view, or only by its own point if others pass it."""
        depth = min((path @ wall.normal - wall.level).min() for path in self.points.values())
        if depth < -1e-6 * self.size:
            ends, beyond = self.points[wall.point] @ wall.along, 2 * HATCH * self.size
        else:
            ends, beyond = self.middle @ wall.along, float(np.linalg.norm(self.half))
        return np.arange(ends.min() - beyond, ends.max() + 1.01 * beyond, HATCH * self.size)

    def _hatched(self, wall: Wall, stretch: Array, frame: int) -> list[Array]:
        """Its face, and strokes on its solid side."""
        roots = wall.level[frame] * wall.normal + np.outer(stretch, wall.along)
        tips = roots - HATCH * self.size * (wall.normal + wall.along)
        return [roots[[0, -1]], *np.stack((roots, tips), axis=1)]


def _lines(axes: Axes, width: float) -> LineCollection:
    lines = LineCollection([], colors=FRAME, linewidths=width, snap=False, zorder=1)
    axes.add_collection(lines, autolim=False)
    return lines


def _checked_points(model: UserSystem, t: Array, q: Array) -> dict[str, Array]:
    points = model._points(t, q)
    if not points:
        raise InputError(
            "cannot animate a system that names no points. Give each an (x, y), as in "
            'System(..., points={"pivot": (0, 0), "bob": (l * sin(theta), -l * cos(theta))}, '
            'links=[("pivot", "bob")]).'
        )
    for name, path in points.items():
        if len(lost := t[~np.isfinite(path).all(axis=1)]):
            raise InputError(
                f"the point {name} has no finite place at t = {lost[0]:.6g} s. Look in its "
                "formula for a division by zero or the root of a negative number."
            )
    return points

"""Shapes in a plane, to scale: balls, lines, named points with their trails, and walls."""

from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from cradle_sym.figures import style
from cradle_sym.figures.animation.scale_bar import draw_scale_bar
from cradle_sym.figures.letters import as_text, font_language
from cradle_sym.figures.style import FRAME, STEEL, STRING
from cradle_sym.language import figure_fonts
from cradle_sym.quantities import Array
from cradle_sym.shapes import Balls, Lines, Marker, Shape, Wall

COLOURS = (style.BLUE, style.VERMILION, style.GREEN, style.PURPLE, style.ORANGE, style.SKY)
MARGIN, NAME_MARGIN, HATCH = 0.04, 0.12, 0.035  # of the greater side
FOOT = 0.02  # of the figure, kept clear of named points for the scale bar
TRAIL = 50  # frames
LEAP, SUDDEN = 0.1, 5  # a leap is this share of the greater side, and so many of its neighbours
HALO = [withStroke(linewidth=2.5, foreground="white")]  # so that a name reads across a line
MOST_NAMED = 8
MOST_OUTLINED = 40  # balls; with more, lines get thinner


class PlaneScene:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.balls = [shape for shape in shapes if isinstance(shape, Balls)]
        self.lines = [shape for shape in shapes if isinstance(shape, Lines)]
        self.points = {shape.name: shape.path for shape in shapes if isinstance(shape, Marker)}
        seen = self._extremes()
        self.size = np.ptp(seen, axis=0).max() or np.abs(seen).max() or 1.0
        # A wall that is never approached would shrink the motion to a speck.
        walls = (shape for shape in shapes if isinstance(shape, Wall))
        self.walls = [wall for wall in walls if self._gap(wall).min() <= 2 * self.size]
        feet = [self.points[w.point] - np.outer(self._gap(w), w.normal) for w in self.walls]
        self._frame(np.vstack([seen, *feet]))
        moving = (name for name, path in self.points.items() if not self._is_fixed(path))
        self.colours = dict(zip(moving, cycle(COLOURS)))

    @property
    def aspect(self) -> float:
        return float(self.half[1] / self.half[0])

    def draw(self, figure: Figure, box: tuple[float, float, float, float]) -> Sequence[Artist]:
        foot = FOOT * bool(self.points)
        axes = figure.add_axes((box[0], box[1] + foot, box[2], box[3] - foot), aspect="equal")
        low, high = self.middle - self.half, self.middle + self.half
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_axis_off()
        draw_scale_bar(axes, box)
        self.fineness = min([1.0, *(MOST_OUTLINED / len(balls.radii) for balls in self.balls)])
        self.movers: list[Callable[[int], None]] = []
        barriers = self._draw_walls(axes)
        lines = [artist for one in self.lines for artist in self._draw_lines(axes, one)]
        trails, dots = self._draw_points(axes)
        discs = [artist for one in self.balls for artist in self._draw_balls(axes, one)]
        return [barriers, *trails, *lines, *discs, *dots]

    def move(self, frame: int) -> None:
        for mover in self.movers:
            mover(frame)

    def _extremes(self) -> Array:
        """Places that together hold the whole motion. A beam may overhang them."""
        places = [*self.points.values()]
        for starts, ends, _ in (lines for lines in self.lines if lines.role != "beam"):
            places += [part.min(axis=0) for part in (starts, ends)]
            places += [part.max(axis=0) for part in (starts, ends)]
        for centres, radii, _ in self.balls:
            reach = radii[:, np.newaxis]
            places += [centres.min(axis=0) - reach, centres.max(axis=0) + reach]
        return np.vstack(places)

    def _frame(self, seen: Array) -> None:
        low, high = seen.min(axis=0), seen.max(axis=0)
        self.middle, half = (low + high) / 2, (high - low) / 2
        for starts, ends, _ in (lines for lines in self.lines if lines.role == "beam"):
            self.middle[0] = (starts[0, :, 0].min() + ends[0, :, 0].max()) / 2
            half[0] = max(self.middle[0] - low[0], high[0] - self.middle[0])
        self.size = 2 * half.max() or self.size
        if self.points:
            self.half = np.maximum(half, (0.3 * self.size, 0)) + NAME_MARGIN * self.size
        else:
            self.half = half + max([MARGIN * self.size, *(one.radii.max() for one in self.balls)])

    def _draw_lines(self, axes: Axes, lines: Lines) -> list[Artist]:
        colour, width = {
            "string": (STRING, max(self.fineness, 0.2)),
            "rod": (FRAME, 2.0),
            "beam": (FRAME, 1 + 4 * self.fineness),
            "post": (FRAME, 3 * self.fineness),
        }[lines.role]
        drawn = _lines(axes, width, colour)

        def move(frame: int) -> None:
            drawn.set_segments(list(np.stack((lines.starts[frame], lines.ends[frame]), axis=1)))

        if lines.role in ("string", "rod"):
            self.movers.append(move)
            return [drawn]
        move(0)
        drawn.set(snap=None, capstyle="round" if lines.role == "beam" else "butt")
        return []

    def _draw_balls(self, axes: Axes, balls: Balls) -> list[Artist]:
        discs, gleams = (_discs(axes, share * balls.radii, balls.centres[0]) for share in (1, 0.25))
        colours = np.where(balls.marked, style.ORANGE, STEEL)
        discs.set(facecolor=colours, edgecolor=FRAME, linewidth=0.6 * self.fineness)
        gleams.set(facecolor="white", alpha=0.6, linewidth=0)

        def move(frame: int) -> None:
            discs.set_offsets(balls.centres[frame])
            gleams.set_offsets(balls.centres[frame] + np.outer(balls.radii, (-0.35, 0.35)))

        self.movers.append(move)
        return [discs, gleams]

    def _draw_points(self, axes: Axes) -> tuple[list[Artist], list[Artist]]:
        """The trails, and the dots with their names."""
        trails, dots, labels = {}, {}, {}
        fonts = figure_fonts(font_language("en", self.points))
        for name, path in self.points.items():
            colour = self.colours.get(name, FRAME)
            marker, size = ("o", 10) if name in self.colours else ("s", 6)
            (dots[name],) = axes.plot(*path[0], marker, color=colour, markersize=size)
            trails[name] = _lines(axes, 1.3)
            trails[name].set_color([to_rgba(colour, a) for a in np.linspace(0.7, 0, TRAIL)])
            if len(self.points) <= MOST_NAMED:
                labels[name] = axes.annotate(
                    as_text(name), path[0], (7, 6), textcoords="offset points",
                    color=colour, size=9, family=fonts, path_effects=HALO,
                )  # fmt: skip

        leaps = {name: self.leaps(path) for name, path in self.points.items()}

        def move(frame: int) -> None:
            for name, path in self.points.items():
                dots[name].set_data(*path[frame, :, np.newaxis])
                first = leaps[name][leaps[name] <= frame].max(initial=max(0, frame - TRAIL))
                back = path[first : frame + 1][::-1]
                trails[name].set_segments(list(np.stack((back[:-1], back[1:]), axis=1)))
            for name, label in labels.items():
                label.xy = tuple(self.points[name][frame])

        self.movers.append(move)
        return [*trails.values()], [*dots.values(), *labels.values()]

    def _draw_walls(self, axes: Axes) -> Artist:
        drawn, walls = _lines(axes, 1.0), [(wall, self.stretch(wall)) for wall in self.walls]

        def move(frame: int) -> None:
            drawn.set_segments([line for wall in walls for line in self._hatched(*wall, frame)])

        self.movers.append(move)
        return drawn

    def leaps(self, path: Array) -> NDArray[np.intp]:
        """The frames that a point reaches by a jump, as after a reset. No trail leads there."""
        steps = np.pad(np.linalg.norm(np.diff(path, axis=0), axis=1), 1)
        usual = np.maximum(steps[:-2], steps[2:])
        return 1 + np.flatnonzero(steps[1:-1] > np.maximum(LEAP * self.size, SUDDEN * usual))

    def _is_fixed(self, path: Array) -> bool:
        return len(path) > 1 and np.ptp(path, axis=0).max() < 1e-9 * self.size

    def _gap(self, wall: Wall) -> Array:
        return self.points[wall.point] @ wall.normal - wall.level

    def stretch(self, wall: Wall) -> Array:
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


def _lines(axes: Axes, width: float, colour: str = FRAME) -> LineCollection:
    lines = LineCollection([], colors=colour, linewidths=width, snap=False, zorder=1)
    axes.add_collection(lines, autolim=False)
    return lines


def _discs(axes: Axes, radii: Array, centres: Array) -> EllipseCollection:
    discs = EllipseCollection(
        2 * radii, 2 * radii, 0, units="xy",
        offsets=centres, offset_transform=axes.transData, zorder=3,
    )  # fmt: skip
    axes.add_collection(discs, autolim=False)
    return discs

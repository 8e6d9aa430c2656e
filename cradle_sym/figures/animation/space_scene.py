"""One solid with its floor, balls and lines, in parallel projection and so to scale."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from cradle_sym.figures import style
from cradle_sym.figures.animation.scale_bar import draw_scale_bar
from cradle_sym.figures.style import AXIS_COLOURS, FRAME, STEEL, STRING
from cradle_sym.quantities import Array
from cradle_sym.shapes import Balls, Floor, Lines, Shape, Solid

# Rows: toward the viewer, to the right, and up.
VIEW = Rotation.from_euler("ZY", [30, -22], degrees=True).as_matrix().T
EYE, SCREEN = VIEW[0], VIEW[1:].T
LIGHT = np.array([0.36, 0.0, 0.933])
PAINTS = np.array([to_rgb(colour) for colour in AXIS_COLOURS])
ALONG = np.linspace(0, 1, 48) ** 2  # where a line is tried for being hidden: most near its start
CIRCLE = np.column_stack([part(np.linspace(0, 2 * np.pi, 40)) for part in (np.cos, np.sin)])
FARTHEST = 16  # radii: the view follows a body that travels farther
GRID = 4  # lines to each side of the middle
TRAIL, LONGEST_TRAIL = 100, 20  # frames, and radii: a fast spin would wrap the body in it
FOOT = 0.02  # of the figure, kept clear for the scale bar


class SpaceScene:
    aspect = 0.6

    def __init__(self, shapes: Sequence[Shape]) -> None:
        (body,) = (shape for shape in shapes if isinstance(shape, Solid))
        self.solid, self.centres, self.turns, self.pivot, self.points, self.shows_axes = body
        self.floor = next((shape for shape in shapes if isinstance(shape, Floor)), None)
        self.balls = [shape for shape in shapes if isinstance(shape, Balls)]
        self.lines = [shape for shape in shapes if isinstance(shape, Lines)]
        bulk = np.linalg.norm(self.solid.corners, axis=1).max()
        self.radius = np.linalg.norm(np.vstack((self.pivot, self.points)), axis=1).max(initial=bulk)
        self.tips = np.diag(self._surface()) + 0.45 * bulk * np.eye(3)
        travel = np.ptp(self.centres, axis=0).max()
        self.follows = travel > FARTHEST * self.radius
        self.origins = self.centres * self.follows
        self.pitch = max(self.radius, 0 if self.follows else travel / GRID) / 2
        self.traced = self.centres + self.turns @ self._traced_point()
        self.paints = self._paints()

    def draw(self, figure: Figure, box: tuple[float, float, float, float]) -> Sequence[Artist]:
        axes = figure.add_axes((box[0], box[1] + FOOT, box[2], box[3] - FOOT), aspect="equal")
        self._frame(axes, box[2] * figure.get_figwidth() / (box[3] * figure.get_figheight()))
        draw_scale_bar(axes, box)
        draw_compass(axes, SCREEN)
        self.grid = LineCollection([], colors="0.75", linewidths=0.7)
        self.shadow = PolyCollection([], facecolors="0.86", edgecolors="0.86")
        self.faces = PolyCollection([], edgecolors=FRAME, linewidths=0.6, joinstyle="round")
        self.behind, self.before = (LineCollection([], linewidths=2.2) for _ in range(2))
        self.trail = LineCollection([], linewidths=1.1)
        self.trail.set_color([to_rgba(style.PURPLE, a) for a in np.linspace(0.9, 0, TRAIL)])
        self.strings = LineCollection([], colors=STRING, linewidths=1.0)
        self.discs = PolyCollection([], facecolors=style.ORANGE, edgecolors=FRAME, linewidths=0.6)
        layers = [self.shadow, self.grid, self.behind, self.faces, self.before, self.trail]
        layers += [self.strings, self.discs]
        for layer in layers:
            layer.set_zorder(1)
            axes.add_collection(layer, autolim=False)
        (self.dots,) = axes.plot([], [], "o", color=FRAME, markersize=4)
        self.letters = [
            axes.text(0, 0, name, size=10, ha="center", va="center", style="italic")
            for name in "xyz"
        ]
        for part in (self.behind, self.before, self.trail, *self.letters):
            part.set_visible(self.shows_axes)
        return [*layers, self.dots, *self.letters]

    def move(self, frame: int) -> None:
        def seen(points: Array) -> Array:
            return (self._placed(points, frame) - self.origins[frame]) @ SCREEN

        normals = self.solid.normals @ self.turns[frame].T
        front = np.flatnonzero(normals @ EYE > 0)
        light = 0.85 + 0.15 * normals[front] @ LIGHT
        self.faces.set_verts([seen(self.solid.faces[i]) for i in front])
        self.faces.set_facecolor((self.paints[front] * light[:, np.newaxis]).tolist())
        # A stick leaves the solid through one face, and is in front just when that face is.
        ends = np.vstack((self.tips, self.pivot))
        for layer, side in ((self.before, True), (self.behind, False)):
            own = [i for i, end in enumerate(ends) if (self._exit(end)[1] in front) == side]
            layer.set_segments([seen(np.array([self.root(ends[i]), ends[i]])) for i in own])
            layer.set_color([(*AXIS_COLOURS, FRAME)[i] for i in own])
        eye = EYE @ self.turns[frame]
        for letter, place in zip(self.letters, 1.14 * self.tips, strict=True):
            letter.set(
                position=tuple(seen(place)),
                visible=self.shows_axes and not self._hidden(place, eye),
            )
        marked = np.vstack((self.pivot, self.points))
        self.dots.set_data(*seen(marked[~self._hidden(marked, eye)]).T)
        back = (self._trail(frame) - self.origins[frame]) @ SCREEN
        self.trail.set_segments(list(np.stack((back[:-1], back[1:]), axis=1)))
        self.strings.set_segments([x for lines in self.lines for x in self._in_sight(lines, frame)])
        self.discs.set_verts([disc for balls in self.balls for disc in self._discs(balls, frame)])
        if self.floor:
            shadows = (self._on_plane(self._placed(face, frame)) for face in self.solid.faces)
            self.shadow.set_verts([(face - self.origins[frame]) @ SCREEN for face in shadows])
            self.grid.set_segments(list((self._grid(frame) - self.origins[frame]) @ SCREEN))

    def root(self, end: Array) -> Array:
        """Where a stick from the centre to `end` leaves the solid."""
        return min(self._exit(end)[0], 1) * end

    def _trail(self, frame: int) -> Array:
        """From now backward. It ends where the frames are too far apart to show the curve."""
        path, centres = (
            one[max(0, frame - TRAIL) : frame + 1][::-1] for one in (self.traced, self.centres)
        )
        steps, swings = (np.linalg.norm(np.diff(x, axis=0), axis=1) for x in (path, path - centres))
        fits = (steps.cumsum() <= LONGEST_TRAIL * self.radius) & (swings <= self.radius)
        return path[: 1 + fits.cumprod().sum()]

    def _paints(self) -> Array:
        """A face has the colour of its nearest axis, paler on the negative side."""
        normals = self.solid.normals
        paint = PAINTS[abs(normals).argmax(axis=1)]
        pale = np.where(normals.sum(axis=1) > 0, 0.35, 0.7)[:, np.newaxis]
        if not self.shows_axes:
            paint, pale = np.array(to_rgb(STEEL)), 0.6 * abs(normals[:, 2:])
        return pale + (1 - pale) * paint

    def _in_sight(self, lines: Lines, frame: int) -> list[Array]:
        """The lines on the screen, with gaps where the solid hides them."""
        turn, starts, ends = self.turns[frame], lines.starts[frame], lines.ends[frame]
        places = starts[:, np.newaxis] + ALONG[:, np.newaxis] * (ends - starts)[:, np.newaxis]
        hidden = self._hidden((places - self.centres[frame]) @ turn, EYE @ turn)
        return list(
            np.where(hidden[..., np.newaxis], np.nan, places - self.origins[frame]) @ SCREEN
        )

    def _discs(self, balls: Balls, frame: int) -> list[Array]:
        turn, centres = self.turns[frame], balls.centres[frame]
        clear = ~self._hidden((centres - self.centres[frame]) @ turn, EYE @ turn)
        places = (centres[clear] - self.origins[frame]) @ SCREEN
        return [place + r * CIRCLE for place, r in zip(places, balls.radii[clear], strict=True)]

    def _placed(self, points: Array, frame: int) -> Array:
        return self.centres[frame] + points @ self.turns[frame].T

    def _heights(self) -> Array:
        """Each face's distance from the centre."""
        return (self.solid.corners @ self.solid.normals.T).max(axis=0)

    def _exit(self, toward: Array) -> tuple[float, int]:
        """At what multiple of a vector from the centre the solid ends, and in which face."""
        nearness = self.solid.normals @ toward / self._heights()
        return 1 / max(nearness.max(), 1e-9), int(nearness.argmax())

    def _surface(self) -> list[float]:
        return [self._exit(axis)[0] for axis in np.eye(3)]

    def _hidden(self, points: Array, eye: Array) -> NDArray[np.bool_]:
        """Whether the line from each point to the viewer passes through the solid."""
        room = self._heights() - points @ self.solid.normals.T - 1e-6 * self.radius
        slope = self.solid.normals @ eye
        reach = room / np.where(slope == 0, 1e-12, slope)
        return reach[..., slope >= 0].min(axis=-1) > reach[..., slope < 0].max(axis=-1, initial=0)

    def _traced_point(self) -> Array:
        """The centre of a bouncing body; else the tip of the axis that turns least at first."""
        if len(self.points) and not len(self.pivot):
            return np.zeros(3)
        if self.pivot.any():
            return self.tips[abs(self.pivot[0]).argmax()]
        return self.tips[np.linalg.norm(np.diff(self.turns[:5], axis=0), axis=1).sum(0).argmin()]

    def _on_plane(self, points: Array) -> Array:
        assert self.floor
        normal, offset = self.floor
        return points - np.multiply.outer(points @ normal - offset, normal)

    def _grid(self, frame: int) -> Array:
        """Lines fixed in the plane, under the middle of the view."""
        assert self.floor
        normal = self.floor.normal
        along = np.cross(normal, np.eye(3)[abs(normal).argmin()])
        sides = np.array([along, np.cross(normal, along)]) * self.pitch / np.linalg.norm(along)
        middle = (self.centres.min(axis=0) + self.centres.max(axis=0)) / 2
        if self.follows:
            middle = np.round(sides @ self.centres[frame] / self.pitch**2) @ sides
        lines = np.array([[(k, -GRID), (k, GRID)] for k in range(-GRID, GRID + 1)])
        return self._on_plane(middle + np.vstack((lines, lines[..., ::-1])) @ sides)

    def extent(self) -> tuple[Array, Array]:
        """The corners of the rectangle on the screen that holds the whole motion."""
        outline = np.vstack((self.solid.corners, 1.25 * self.tips, self.pivot, self.points))
        centres = (self.centres - self.origins)[:, np.newaxis]
        seen = ((centres + outline @ self.turns.transpose(0, 2, 1)) @ SCREEN).reshape(-1, 2)
        if self.follows:
            seen = 2 * seen
        elif self.floor:
            seen = np.vstack((seen, (self._grid(0) @ SCREEN).reshape(-1, 2)))
        for centres, radii, _ in self.balls:
            places = ((centres - self.origins[:, np.newaxis]) @ SCREEN).reshape(-1, 2)
            seen = np.vstack((seen, places - radii.max(), places + radii.max()))
        return seen.min(axis=0), seen.max(axis=0)

    def _frame(self, axes: Axes, wide: float) -> None:
        low, high = self.extent()
        middle = (low + high) / 2
        half = 0.52 * ((high - low) / (wide, 1)).max() * np.array([wide, 1])
        low, high = middle - half, middle + half
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_axis_off()


def draw_compass(axes: Axes, screen: Array) -> None:
    """The world's axes, in a corner."""
    corner = axes.inset_axes((0, 0, 0.12, 0.25), xlim=(-1.3, 1.3), ylim=(-1, 1.4), aspect="equal")
    corner.set_axis_off()
    for name, (x, y) in zip("XYZ", screen, strict=True):
        corner.plot([0, x], [0, y], color="0.5", linewidth=1)
        corner.text(1.35 * x, 1.35 * y, name, color="0.4", size=8, ha="center", va="center")

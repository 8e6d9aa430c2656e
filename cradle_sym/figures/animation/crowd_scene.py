"""Many solids with their floors and joints, in parallel projection and so to scale."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from scipy.spatial.transform import Rotation

from cradle_sym.figures import style
from cradle_sym.figures.animation.raster import Raster
from cradle_sym.figures.animation.scale_bar import draw_scale_bar
from cradle_sym.figures.animation.space_scene import FOOT, draw_compass
from cradle_sym.quantities import Array
from cradle_sym.shapes import Crowd, Floor, Lines, Polyhedron, Shape

# Rows: toward the viewer, to the right, and up. It looks along y, so that x runs to the right.
VIEW = Rotation.from_euler("ZY", [-65, -25], degrees=True).as_matrix().T
SCREEN = VIEW[1:].T
PAINTS = np.array([to_rgb(x) for x in (style.SKY, style.ORANGE, "#3FBF9A", style.PURPLE)])
FIXED, SEE_THROUGH = np.array([to_rgb("0.85")]), 0.4
PIXELS = 200  # to the inch: twice the stage's, which smooths the edges
STRAYS = 2  # percent of the bodies may leave the view, on each side
NEAR_STRAY = 1.0  # of the others' range: a stray that goes no farther stays in view
LARGEST_FIXED = 0.5  # of the moving bodies' range: how far the view widens for a fixed one
GRID = 10  # lines across a floor


class CrowdScene:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        (self.crowd,) = (shape for shape in shapes if isinstance(shape, Crowd))
        self.floors = [shape for shape in shapes if isinstance(shape, Floor)]
        self.lines = [shape for shape in shapes if isinstance(shape, Lines)]
        self.colours = PAINTS[np.arange(self.crowd.moving) % len(PAINTS)]
        self.low, self.high = self._room()
        corners = np.array(list(product(*zip(self.low, self.high, strict=True)))) @ SCREEN
        self.view = corners.min(axis=0), corners.max(axis=0)
        width, height = self.view[1] - self.view[0]
        self.aspect = float(height / width)

    def draw(self, figure: Figure, box: tuple[float, float, float, float]) -> Sequence[Artist]:
        axes = figure.add_axes((box[0], box[1] + FOOT, box[2], box[3] - FOOT), aspect="equal")
        inches = figure.get_size_inches() * (box[2], box[3] - FOOT)
        self.size = np.ceil(PIXELS * inches).astype(int)
        self.scale = (self.size / (self.view[1] - self.view[0])).min() / 1.02
        self.corner = (self.view[0] + self.view[1] - self.size / self.scale) / 2
        (left, bottom), (right, top) = self.corner, self.corner + self.size / self.scale
        self.image = axes.imshow(
            np.zeros((1, 1, 4)), origin="lower", extent=(left, right, bottom, top), zorder=3
        )
        for floor in self.floors:
            if len(outline := self._cut(floor, self._square(floor))) > 2:
                for artist in self._floor_artists(floor, outline):
                    axes.add_collection(artist, autolim=False)
        self.rods = LineCollection([], colors=style.FRAME, linewidths=1.0, zorder=2)
        axes.add_collection(self.rods, autolim=False)
        axes.set(xlim=(left, right), ylim=(bottom, top))
        axes.set_axis_off()
        draw_scale_bar(axes, box)
        draw_compass(axes, SCREEN)
        self.fixed = self._raster(0, range(self.crowd.moving, len(self.crowd.outlines)))
        self.behind = self.fixed.picture(FIXED.repeat(len(self.crowd.outlines), 0), np.s_[:, :])
        return [self.rods, self.image]

    def move(self, frame: int) -> None:
        """A fixed solid lets the bodies behind it show, as a bin's wall must."""
        raster = self._raster(frame, range(self.crowd.moving))
        used = np.array(raster.used + self.fixed.used or [(0, 1, 0, 1)])
        low, high = (used[:, ::2].min(axis=0) - 2).clip(0), (used[:, 1::2].max(axis=0) + 2)
        high = np.minimum(high, self.size)
        window = np.s_[low[1] : high[1], low[0] : high[0]]
        picture = raster.picture(self.colours, window)
        hidden = self.fixed.nearness[window] > raster.nearness[window]
        share = np.where(raster.solid[window][hidden] < 0, 1.0, SEE_THROUGH)[:, np.newaxis]
        picture[hidden] += share * (self.behind[window][hidden] - picture[hidden])
        (left, bottom), (right, top) = self.corner + np.array([low, high]) / self.scale
        self.image.set_extent((left, right, bottom, top))
        self.image.set_data((255 * picture + 0.5).astype(np.uint8))
        ends = (np.stack((one.starts[frame], one.ends[frame]), axis=1) for one in self.lines)
        self.rods.set_segments([rod for rods in ends for rod in rods @ SCREEN])

    def _raster(self, frame: int, solids: range) -> Raster:
        raster, poses = Raster(*self.size), self.crowd.poses[frame]
        centres = self.scale * (poses[:, :3] @ VIEW.T - (0, *self.corner))
        turns = self.scale * VIEW @ Rotation.from_quat(poses[:, [4, 5, 6, 3]]).as_matrix()
        for i in solids:
            raster.add(i, self.crowd.outlines[i], centres[i], turns[i])
        return raster

    def _room(self) -> tuple[Array, Array]:
        """The box that holds the start, nearly all of the motion, and what is near them."""
        outlines, poses, moving = self.crowd
        turns = Rotation.from_quat(poses[0][:, [4, 5, 6, 3]]).as_matrix()
        reach = np.array(list(map(_reach, outlines, turns)))
        first, last = poses[0, :, :3] - reach, poses[0, :, :3] + reach
        centres, radius = poses[:, :moving, :3], np.median(np.linalg.norm(reach[:moving], axis=1))
        ends = [first[:moving], last[:moving], *(one.starts[0] for one in self.lines)]
        least, most = centres.min(axis=0) - radius, centres.max(axis=0) + radius
        ends += [np.percentile(least, STRAYS, axis=0, method="higher")]
        ends += [np.percentile(most, 100 - STRAYS, axis=0, method="lower")]
        low, high = np.vstack(ends).min(axis=0), np.vstack(ends).max(axis=0)
        spare = NEAR_STRAY * (high - low).max()
        kept = ((least > low - spare) & (most < high + spare)).all(axis=1)
        low = np.vstack((low, least[kept])).min(axis=0)
        high = np.vstack((high, most[kept])).max(axis=0)
        slack = LARGEST_FIXED * (high - low).max()
        outer = low - slack, high + slack
        low, high = (
            np.maximum(first.min(axis=0), outer[0]).clip(max=low),
            high.clip(np.minimum(last.max(axis=0), outer[1])),
        )
        low, high = low - 0.1 * slack, high + 0.1 * slack
        for normal, offset in self.floors:  # one that lies along the axes becomes a side
            axis = abs(normal).argmax()
            level = offset / normal[axis]
            if abs(normal[axis]) > 0.999 and outer[0][axis] < level < outer[1][axis]:
                (low if normal[axis] > 0 else high)[axis] = level - 1e-6 * slack * normal[axis]
        return low, high

    def _sides(self, floor: Floor) -> Array:
        along = np.cross(floor.normal, np.eye(3)[abs(floor.normal).argmin()])
        return np.array([along, np.cross(floor.normal, along)]) / np.linalg.norm(along)

    def _square(self, floor: Floor, places: Array | None = None) -> Array:
        """Points of a plane about the room, by default the corners of a square that spans it."""
        middle, size = (self.low + self.high) / 2, np.linalg.norm(self.high - self.low)
        places = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) if places is None else places
        middle = middle - (middle @ floor.normal - floor.offset) * floor.normal
        return middle + size / 2 * places @ self._sides(floor)

    def _cut(self, floor: Floor, ring: Array) -> Array:
        """What lies within the room and above the other floors."""
        walls = [*zip(np.eye(3), self.low, strict=True), *zip(-np.eye(3), -self.high, strict=True)]
        for normal, offset in walls + [other for other in self.floors if other is not floor]:
            heights, kept = ring @ normal - offset, []
            for i, (point, height) in enumerate(zip(ring, heights, strict=True)):
                if (height < 0) != (heights[i - 1] < 0):
                    kept.append(point + height / (height - heights[i - 1]) * (ring[i - 1] - point))
                kept += [point] * bool(height >= 0)
            ring = np.reshape(kept, (-1, 3))
        return ring

    def _floor_artists(self, floor: Floor, outline: Array) -> list[PolyCollection | LineCollection]:
        """One that the viewer is behind shows only its outline."""
        if floor.normal @ VIEW[0] <= 0:
            return [PolyCollection([outline @ SCREEN], facecolors="none", edgecolors="0.8", lw=0.6)]
        shade = str(0.92 + 0.04 * floor.normal[2])
        lines = np.array([[(k, -1), (k, 1)] for k in np.linspace(-1, 1, 2 * GRID + 1)])
        ends = self._square(floor, np.vstack((lines, lines[..., ::-1])))
        grid = [self._cut(floor, line) @ SCREEN for line in ends]
        return [
            PolyCollection(
                [outline @ SCREEN], facecolors=shade, edgecolors="0.7", lw=0.6, zorder=0
            ),
            LineCollection(grid, colors="0.84", linewidths=0.5, zorder=1),
        ]


def _reach(outline: Polyhedron | float, turn: Array) -> Array:
    """From a solid's centre, along the world's axes."""
    if isinstance(outline, Polyhedron):
        return abs(outline.corners @ turn.T).max(axis=0)
    return np.full(3, outline)

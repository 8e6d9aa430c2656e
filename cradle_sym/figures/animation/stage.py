"""One frame's layout: the clock and the counter, the scene, and the energy trace."""

from collections.abc import Callable, Iterator
from math import ceil, log10
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from cradle_sym.figures import style
from cradle_sym.figures.animation.readings import MOST_NAMED
from cradle_sym.figures.animation.scene import Scene
from cradle_sym.figures.animation.timeline import Timeline
from cradle_sym.figures.traces import energy_trace
from cradle_sym.language import choose

# In inches. At 100 dots to the inch the sides are even, as video needs them.
WIDTH, HEADER, LAMPS, TRACE, SIDE = 7.2, 0.5, 0.3, 1.9, 0.25
LOWEST_SCENE, TALLEST_SCENE = 1.2, 3.2
DOTS_PER_INCH = 100

WORDS = {
    "time": ("Time (s)", "时间 (s)"),
    "energy": ("Energy (J)", "能量 (J)"),
    "total": ("Total", "总能量"),
    "kinetic": ("Kinetic", "动能"),
    "potential": ("Potential", "势能"),
    "real": ("Real time", "实时"),
    "slower": ("{:g}× slower", "慢放 {:g} 倍"),
    "faster": ("{:.4g}× faster", "快放 {:.4g} 倍"),
}


class Stage:
    """A figure whose still parts are drawn once; a frame only redraws `moving` over them."""

    def __init__(
        self, scene: Scene, line: Timeline, lang: str, new_figure: Callable[..., Figure] = Figure
    ) -> None:
        self.scene, self.line, self.lang = scene, line, lang
        self.words = {key: pair[lang == "zh"] for key, pair in WORDS.items()}
        tall = round(min(max(scene.aspect * (WIDTH - 2 * SIDE), LOWEST_SCENE), TALLEST_SCENE), 1)
        lamps = LAMPS * bool(line.status.rows[0])
        self.height = HEADER + lamps + tall + TRACE
        self.figure = new_figure(
            figsize=(WIDTH, self.height + 1e-6), dpi=DOTS_PER_INCH, facecolor="white", layout="none"
        )
        self.moving = [
            *scene.draw(self.figure, self._box(SIDE, TRACE, WIDTH - 2 * SIDE, tall)),
            *self._draw_header(self._box(SIDE, TRACE + tall + lamps, WIDTH - 2 * SIDE, HEADER)),
            *self._draw_lamps((TRACE + tall + lamps / 2) / self.height),
            *self._draw_trace(self._box(0.95, 0.5, WIDTH - 0.95 - SIDE, TRACE - 0.9)),
        ]
        for artist in self.moving:
            artist.set_animated(True)

    def move(self, frame: int) -> list[Artist]:
        t = self.line.t[frame]
        decimals = max(2, ceil(-log10(self.line.t[1] - self.line.t[0]) - 1e-6))
        self.scene.move(frame)
        self.clock.set_text(f"t = {t:z.{decimals}f} s")
        counts = (choose(self.lang, *one.label) + one.reading(frame) for one in self.line.counters)
        self.counter.set_text("   ".join(counts))
        rows, lit = self.line.status
        for (light, text), lamp in zip(self.lamps, rows[lit[frame]], strict=True):
            light.set_markerfacecolor(lamp.colour)
            text.set_text(choose(self.lang, *lamp.label))
        self.cursor.set_xdata([t, t])
        self.dot.set_data([t], [self.line.energy[frame]])
        return self.moving

    def _box(self, x: float, y: float, w: float, h: float) -> tuple[float, float, float, float]:
        return x / WIDTH, y / self.height, w / WIDTH, h / self.height

    def _draw_header(self, box: tuple[float, float, float, float]) -> list[Artist]:
        axes = self.figure.add_axes(box)
        axes.set_axis_off()
        slow = self.line.pace.slow
        speed = self.words["real" if slow == 1 else "slower" if slow > 1 else "faster"]
        axes.text(0.5, 0.4, speed.format(max(slow, 1 / slow)), ha="center", color="0.4")
        self.clock = axes.text(0, 0.4, "", size=13)
        size = 13 if len(self.line.counters) < 2 else 11
        self.counter = axes.text(1, 0.4, "", size=size, ha="right")
        return [self.clock, self.counter]

    def _draw_lamps(self, y: float) -> list[Artist]:
        self.lamps = []
        for place in range(len(self.line.status.rows[0])):
            x = (SIDE + 0.07 + place * (WIDTH - 2 * SIDE) / MOST_NAMED) / WIDTH
            light = Line2D([x], [y], marker="o", markersize=8, markeredgecolor="0.5")
            text = self.figure.text(x + 0.11 / WIDTH, y, "", size=10, va="center_baseline")
            self.figure.add_artist(light)
            self.lamps.append((light, text))
        return [artist for lamp in self.lamps for artist in lamp]

    def _draw_trace(self, box: tuple[float, float, float, float]) -> list[Artist]:
        axes = self.figure.add_axes(box)
        run, words = self.line.finest, self.words
        steps, energy = energy_trace(run), run.energy
        axes.plot(steps.t, steps.total, color=style.BLACK, label=words["total"], zorder=3)
        axes.plot(run.t, energy.kinetic, color=style.ORANGE, label=words["kinetic"], lw=0.9)
        axes.plot(run.t, energy.potential, color=style.SKY, label=words["potential"], lw=0.9)
        self._label_trace(axes)
        self.cursor = axes.axvline(run.t[0], color=style.VERMILION, linewidth=1.2, zorder=4)
        (self.dot,) = axes.plot([], [], "o", color=style.VERMILION, markersize=5, zorder=5)
        self.cursor.set_clip_on(False)
        self.dot.set_clip_on(False)
        return [self.cursor, self.dot]

    def _label_trace(self, axes: Axes) -> None:
        axes.margins(x=0, y=0.08)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=9)
        axes.locator_params(axis="y", nbins=3)
        axes.yaxis.set_major_formatter("{x:.5g}")
        axes.set_xlabel(self.words["time"], size=9, labelpad=2)
        axes.set_ylabel(self.words["energy"], size=9)
        axes.legend(
            loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False,
            fontsize=9, borderaxespad=0,
        )  # fmt: skip


class Camera:
    """Takes a stage's pictures without a screen."""

    def __init__(self, stage: Stage, on_frame: Callable[[int], None]) -> None:
        self.stage, self.on_frame = stage, on_frame
        self.fps, self.count = stage.line.pace.fps, len(stage.line.t)
        self.canvas = FigureCanvasAgg(stage.figure)
        self.canvas.draw()
        self.background = self._picture()
        self.saved: Any = self.canvas.copy_from_bbox(stage.figure.bbox)

    def take(self, frame: int) -> Image.Image:
        self.canvas.restore_region(self.saved)
        for artist in self.stage.move(frame):
            self.stage.figure.draw_artist(artist)
        return self._picture()

    def __iter__(self) -> Iterator[Image.Image]:
        for frame in range(self.count):
            yield self.take(frame)
            self.on_frame(frame + 1)

    def _picture(self) -> Image.Image:
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")

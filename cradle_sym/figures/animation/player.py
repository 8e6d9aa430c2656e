"""A run as a moving picture, wherever it is to be seen."""

import sys
from collections.abc import Callable
from math import inf
from pathlib import Path

from matplotlib.figure import Figure

from cradle_sym.errors import InputError
from cradle_sym.figures.animation import window
from cradle_sym.figures.animation.film import film_of
from cradle_sym.figures.animation.gif import write_gif
from cradle_sym.figures.animation.scene import scene_of
from cradle_sym.figures.animation.stage import Camera, Stage
from cradle_sym.figures.animation.timeline import DEFAULT_FPS, checked_pace, timeline
from cradle_sym.figures.animation.video import find_ffmpeg, write_mp4
from cradle_sym.figures.animation.web import notebook_output, web_page
from cradle_sym.files import PathLike, atomic_path
from cradle_sym.language import checked_language, figure_language
from cradle_sym.progress import Progress
from cradle_sym.run import Run


def animate(
    run: Run, /, *, slow: float = 1.0, fps: float = DEFAULT_FPS, lang: str = "en"
) -> "Animation":
    """The run to scale and in real time, with a clock, an impact counter and the energy.

    It plays in a notebook; elsewhere use its `show()` or `save(path)`.

    Args:
        slow: How many times slower than real time it plays. Below 1 it is faster.
        fps: Frames in a second of playing, from 1 to 50.
        lang: "en" or "zh".
    """
    if not isinstance(run, Run):
        raise InputError(
            f"cannot animate a {type(run).__name__}. Give a run: the result of simulate(), "
            "a scenario's run(), or a comparison's linear or nonlinear."
        )
    return Animation(run, slow, fps, lang)


class Animation:
    """What `animate` returns. Nothing is drawn until it is shown or saved."""

    def __init__(self, run: Run, slow: float, fps: float, lang: str) -> None:
        self._lang = checked_language(lang)
        run.model.shapes(run.t[:1], run.q[:1])  # so that what cannot be drawn is refused now
        pace = checked_pace(slow, fps, run.t[-1] - run.t[0], run.q.shape[1])
        self._line = timeline(run, pace)
        self._scene = lambda: scene_of(run.model, self._line.t, self._line.q)

    def save(self, path: PathLike) -> None:
        """Write a .gif, an .html that works offline, or an .mp4, which needs ffmpeg."""
        suffix = checked_suffix(path)
        with atomic_path(path) as scratch:
            if suffix == ".html":
                film = film_of(self._line.finest, frames=self._line, most_values=inf)
                scratch.write_text(web_page(film, self._lang), encoding="utf-8", newline="\n")
                return
            with Progress("Drawing frames", len(self._line.t)) as progress:
                write = write_gif if suffix == ".gif" else write_mp4
                write(Camera(self._stage(), progress.show), scratch)

    def show(self) -> None:
        """Play in a window until it is closed, or in the notebook that calls this."""
        from matplotlib import pyplot

        ipython = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            sys.modules["IPython.display"].display(self)
            return
        window.require_screen('.save("cradle.gif")')
        window.play(self._stage(pyplot.figure))

    def _repr_html_(self) -> str:
        return notebook_output(film_of(self._line.finest, frames=self._line), self._lang)

    def __repr__(self) -> str:
        frames = len(self._line.t)
        return f"<Animation of {frames:,} frames: show() plays it, save(path) writes it>"

    def _stage(self, new_figure: Callable[..., Figure] = Figure) -> Stage:
        with figure_language(self._lang):
            return Stage(self._scene(), self._line, self._lang, new_figure)


def checked_suffix(path: PathLike) -> str:
    """The format that a name asks for, once it is known that it can be written here."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".gif", ".html", ".mp4"):
        raise InputError(
            f"cannot save an animation as {path}. End the name in .gif, .html or .mp4."
        )
    if suffix == ".mp4":
        find_ffmpeg()
    return suffix

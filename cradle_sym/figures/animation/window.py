"""Plays a stage in a window."""

from collections.abc import Iterator
from time import monotonic
from typing import Any

from matplotlib.animation import FuncAnimation

from cradle_sym.errors import CradleError
from cradle_sym.figures.animation.stage import Stage


def require_screen(remedy: str) -> None:
    from matplotlib import pyplot

    try:
        figure = pyplot.figure()
        interactive = figure.canvas.required_interactive_framework is not None
        pyplot.close(figure)
    except Exception:  # each toolkit has its own error for a missing screen
        interactive = False
    if not interactive:
        raise CradleError(
            "cannot open a window: there is no screen, or Python has neither Tk nor Qt. "
            f"Save the animation instead: {remedy} (or .html, .mp4)."
        )


class Playhead:
    """The wall clock picks the frame, so a slow computer skips frames and keeps the pace."""

    def __init__(self, count: int, fps: float) -> None:
        self.count, self.fps = count, fps
        self.frame, self.playing = 0, True
        self.origin = monotonic()

    def frames(self) -> Iterator[int]:
        while True:
            if self.playing:
                self.frame = int((monotonic() - self.origin) * self.fps) % self.count
            yield self.frame

    def press(self, event: Any) -> None:
        if event.key == " ":
            self.playing = not self.playing
        elif event.key in ("left", "right"):
            self.playing = False
            self.frame = (self.frame + (1 if event.key == "right" else -1)) % self.count
        else:
            return
        self.origin = monotonic() - self.frame / self.fps


def play(stage: Stage) -> None:
    """Loop until the window is closed."""
    from matplotlib import pyplot

    canvas, fps = stage.figure.canvas, stage.line.pace.fps
    if canvas.manager is not None:
        canvas.manager.set_window_title("cradle-sym (space pauses, the arrow keys step)")
    head = Playhead(len(stage.line.t), fps)
    canvas.mpl_connect("key_press_event", head.press)
    # Matplotlib stops an animation that nothing refers to.
    vars(stage.figure)["_animation"] = FuncAnimation(
        stage.figure, stage.move, head.frames, interval=10, blit=True, cache_frame_data=False
    )
    pyplot.show()

"""Plays a stage in a window."""

from time import monotonic
from typing import Any

from cradle_sym.errors import InputError
from cradle_sym.figures.animation.stage import Stage

TICK_MS = 5


def require_screen(remedy: str) -> None:
    from matplotlib import pyplot

    try:
        figure = pyplot.figure()
        interactive = figure.canvas.required_interactive_framework is not None
        pyplot.close(figure)
    except Exception:  # each toolkit has its own error for a missing screen
        interactive = False
    if not interactive:
        raise InputError(
            "cannot open a window: there is no screen, or Python has neither Tk nor Qt. "
            f"Save the animation instead: {remedy} (or .html, .mp4)."
        )


class Playhead:
    """The wall clock picks the frame, so a slow computer skips frames and keeps the pace."""

    def __init__(self, count: int, fps: float) -> None:
        self.count, self.fps = count, fps
        self.frame, self.playing = 0, True
        self.origin = monotonic()

    def now(self) -> int:
        if self.playing:
            self.frame = int((monotonic() - self.origin) * self.fps) % self.count
        return self.frame

    def press(self, event: Any) -> None:
        if event.key == " ":
            self.playing = not self.playing
        elif event.key in ("left", "right"):
            self.playing = False
            self.frame = (self.frame + (1 if event.key == "right" else -1)) % self.count
        else:
            return
        self.origin = monotonic() - self.frame / self.fps


class Projector:
    """Keeps a window on the playhead's frame, and redraws only what moves."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.head = Playhead(len(stage.line.t), stage.line.pace.fps)
        self.canvas: Any = stage.figure.canvas
        self.background: Any = None
        self.shown = -1
        self.timer = self.canvas.new_timer(interval=TICK_MS, callbacks=[(self.tick, (), {})])
        self.canvas.mpl_connect("key_press_event", self.head.press)
        self.canvas.mpl_connect("draw_event", self.keep_background)
        self.canvas.mpl_connect("close_event", lambda _: self.timer.stop())
        for artist in stage.move(0):
            artist.set_animated(self.canvas.supports_blit)

    def keep_background(self, event: Any) -> None:
        if self.canvas.supports_blit and not event.canvas.is_saving():
            self.background, self.shown = self.canvas.copy_from_bbox(self.stage.figure.bbox), -1

    def tick(self) -> None:
        frame, figure = self.head.now(), self.stage.figure
        closed = figure.canvas is not self.canvas  # Matplotlib swaps it before the timer stops
        if frame == self.shown or closed:
            return
        self.shown, moving = frame, self.stage.move(frame)
        if self.background is None:
            self.canvas.draw_idle()
            return
        self.canvas.restore_region(self.background)
        for artist in moving:
            figure.draw_artist(artist)
        self.canvas.blit(figure.bbox)


def play(stage: Stage) -> None:
    """Loop until the window is closed."""
    from matplotlib import pyplot

    projector = vars(stage.figure)["_projector"] = Projector(stage)  # must outlive this call
    projector.canvas.manager.set_window_title("cradle-sym (space pauses, the arrow keys step)")
    projector.timer.start()
    pyplot.show()

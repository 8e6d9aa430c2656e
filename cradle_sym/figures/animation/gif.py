"""Writes a GIF frame by frame; Pillow's `save_all` would hold all frames in memory."""

from pathlib import Path

from PIL import GifImagePlugin

from cradle_sym.figures.animation.palette import CLEAR, Palette
from cradle_sym.figures.animation.stage import Camera

KEEP_PREVIOUS = 1
TRAILER = b";"


def write_gif(camera: Camera, path: Path) -> None:
    palette = Palette(camera)
    previous = None
    with path.open("wb") as file:
        for frame, picture in enumerate(camera):
            indices = palette.indices(picture)
            if previous is None:
                patch, corner = palette.image(indices), (0, 0)
                file.writelines(GifImagePlugin.getheader(patch, info={"loop": 0})[0])
            else:
                patch, corner = palette.change(previous, indices)
            timing = {"duration": _delay(frame, camera.fps), "disposal": KEEP_PREVIOUS}
            file.writelines(GifImagePlugin.getdata(patch, corner, transparency=CLEAR, **timing))
            previous = indices
        file.write(TRAILER)


def _delay(frame: int, fps: float) -> int:
    """In ms. A GIF holds hundredths of a second: round the times, so that no error adds up."""
    return 10 * (round(100 * (frame + 1) / fps) - round(100 * frame / fps))

"""One set of colours for all frames, so that a frame need only hold what has changed."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cradle_sym.figures.animation.stage import Camera

COLOURS = 63
CLEAR = COLOURS  # the index of a pixel that stays as it was
SAMPLES = 4

Indices = NDArray[np.uint8]


class Palette:
    def __init__(self, camera: Camera) -> None:
        frames = np.linspace(0, camera.count - 1, SAMPLES).astype(int)
        pixels = np.concatenate([np.asarray(camera.take(i)).reshape(-1, 3) for i in frames])
        inked = Image.fromarray(pixels[pixels.min(axis=1) < 240][np.newaxis])
        # White is set apart, or the paper would become the mean of its near neighbours.
        found = inked.quantize(COLOURS - 1, Image.Quantize.FASTOCTREE).getpalette() or []
        self.colours = ([255] * 3 + found + [0] * 3 * COLOURS)[: 3 * COLOURS]
        self.reference = Image.new("P", (1, 1))
        self.reference.putpalette(self.colours)

    def indices(self, picture: Image.Image) -> Indices:
        return np.asarray(picture.quantize(palette=self.reference, dither=Image.Dither.NONE))

    def image(self, indices: Indices) -> Image.Image:
        image = Image.fromarray(indices)
        image.putpalette([*self.colours, 255, 255, 255])
        return image

    def change(self, old: Indices, new: Indices) -> tuple[Image.Image, tuple[int, int]]:
        """The least rectangle that turns `old` into `new`, and its left and top."""
        changed = old != new
        left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        part = np.s_[top:bottom, left:right]
        return self.image(np.where(changed[part], new[part], np.uint8(CLEAR))), (left, top)

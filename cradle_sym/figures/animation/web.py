"""A player in HTML that holds all it needs, for a file or a notebook."""

import base64
import io
import json
from pathlib import Path
from string import Template

from PIL import Image

from cradle_sym.figures.animation.palette import CLEAR, Palette
from cradle_sym.figures.animation.stage import Camera

WORDS = {
    "en": {"title": "Animation", "play": "Play", "pause": "Pause", "frame": "Frame"},
    "zh": {"title": "动画", "play": "播放", "pause": "暂停", "frame": "帧"},
}


def web_page(camera: Camera, lang: str) -> str:
    """Each frame is what it adds to the still background, so the slider can jump to any."""
    palette = Palette(camera)
    background = palette.indices(camera.background)
    patches = (palette.change(background, palette.indices(picture)) for picture in camera)
    frames = [[*corner, _data_address(patch)] for patch, corner in patches]
    template = Template(Path(__file__).with_name("player.html").read_text(encoding="utf-8"))
    return template.substitute(
        WORDS[lang],
        lang=lang,
        width=camera.background.width,
        height=camera.background.height,
        fps=camera.fps,
        last=camera.count - 1,
        background=_data_address(palette.image(background)),
        frames=json.dumps(frames),
    )


def _data_address(image: Image.Image) -> str:
    data = io.BytesIO()
    image.save(data, "png", transparency=CLEAR)
    return f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"

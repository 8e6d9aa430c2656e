"""Figures as image files."""

import base64
import io
import re
import sys
from typing import Any

from cradle_sym.documents.printer import latex
from cradle_sym.documents.sketch import Sketch
from cradle_sym.documents.steps import Figure, as_text
from cradle_sym.language import figure_language

DOTS_PER_INCH = 200
_CM_PER_INCH = 2.54


def render(figure: Figure, lang: str, kind: str) -> bytes:
    """The figure as "png" or "pdf"."""
    import matplotlib

    stream = io.BytesIO()
    with figure_language(lang), matplotlib.rc_context({"savefig.bbox": "standard"}):
        drawn = _draw(figure.draw, lang) if isinstance(figure.draw, Sketch) else figure.draw(lang)
        try:
            drawn.savefig(stream, format=kind, dpi=DOTS_PER_INCH, facecolor="white")
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):  # or a notebook would show it too
                pyplot.close(drawn)
    return stream.getvalue()


def data_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _draw(sketch: Sketch, lang: str) -> Any:
    from matplotlib import figure, patches, path

    drawn = figure.Figure(figsize=(sketch.width / _CM_PER_INCH, sketch.height / _CM_PER_INCH))
    axes = drawn.add_axes((0, 0, 1, 1), xlim=(0, sketch.width), ylim=(0, sketch.height))
    axes.set_axis_off()
    codes = [path.Path.MOVETO, path.Path.CURVE3, path.Path.CURVE3]
    for stroke in sketch.strokes:
        axes.add_patch(patches.PathPatch(path.Path(stroke, codes), fill=False, linewidth=0.7))
    for at, what, align in sketch.labels:
        text = "".join(
            re.sub(r"\$", r"\\$", part) if isinstance(part, str) else f"${latex(part)}$"
            for part in as_text(what).parts(lang)
        )
        axes.text(
            *at, text, ha=align, va="center", size=11 if "$" in text else 9.5, math_fontfamily="cm"
        )
    return drawn

"""Figures as image files."""

import base64
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cradle_sym.documents import store
from cradle_sym.documents.printer import latex
from cradle_sym.documents.sketch import Sketch
from cradle_sym.documents.steps import Figure, as_text
from cradle_sym.language import figure_language

DOTS_PER_INCH = 200
_CM_PER_INCH = 2.54


def render(figure: Figure, lang: str, kind: str) -> bytes:
    """The figure as "png" or "pdf"."""
    import matplotlib

    with figure_language(lang), matplotlib.rc_context({"savefig.bbox": "standard"}):
        drawn = _draw(figure.draw, lang) if isinstance(figure.draw, Sketch) else figure.draw(lang)
        try:
            return _stored_png(drawn) if kind == "png" else _saved(drawn, kind)
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):  # or a notebook would show it too
                pyplot.close(drawn)


def _stored_png(drawn: Any) -> bytes:
    """To set a figure up is quick, and to lay it out and paint it is not."""
    from cradle_sym.documents.figure_state import figure_state

    name = store.name_for("figure", figure_state(drawn))
    if (image := store.fetch(name)) is None:
        with store.noting_warnings() as warned, _laid_out(drawn):
            image = _saved(drawn, "png")
        store.keep(None if warned else name, image)
    return image


@contextmanager
def _laid_out(drawn: Any) -> Iterator[None]:
    """Left to `savefig`, the layout takes a whole drawing of its own."""
    engine, dpi = drawn.get_layout_engine(), drawn.dpi
    if not (engine and drawn.axes):
        yield
        return
    try:
        drawn.set_dpi(DOTS_PER_INCH)
        with suppress(ValueError):  # as `savefig` does
            engine.execute(drawn)
        drawn.set_layout_engine(None)
        yield
    finally:
        drawn.set_dpi(dpi)
        drawn.set_layout_engine(engine)


def _saved(drawn: Any, kind: str) -> bytes:
    stream = io.BytesIO()
    drawn.savefig(stream, format=kind, dpi=DOTS_PER_INCH, facecolor="white")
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

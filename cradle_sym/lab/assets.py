"""The files of the page. They are read once, so no request ever leads to the disk."""

from functools import cache
from pathlib import Path

from cradle_sym.lab.request import Attachment

PACKAGE = Path(__file__).parents[1]
FOLDERS = ("lab/browser", "figures/animation/browser")  # their modules import each other by path
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


def page_markup(token: str) -> str:
    return (PACKAGE / FOLDERS[0] / "index.html").read_text("utf-8").replace("TOKEN", token)


def assets() -> dict[str, Attachment]:
    """By their paths within the package."""
    paths = (path for folder in FOLDERS for path in (PACKAGE / folder).rglob("*"))
    return {
        path.relative_to(PACKAGE).as_posix(): Attachment(path.name, path.read_bytes())
        for path in paths
        if path.suffix in TYPES
    }


@cache
def maths_style() -> str:
    """With a font inside it, which takes a second to cut."""
    from cradle_sym.documents.math_font import math_css

    return math_css()

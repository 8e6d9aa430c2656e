"""Writing a figure to a file."""

from pathlib import Path

from matplotlib.figure import Figure

from cradle_sym.errors import InputError
from cradle_sym.files import PathLike, atomic_path

FORMATS = ("png", "svg", "pdf")
DOTS_PER_INCH = 150


def save_figure(figure: Figure, path: PathLike) -> None:
    """Write the figure atomically, in the format that the name ends in."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(f"cannot save a figure as {path}. End the name in one of {endings}.")
    with atomic_path(path) as scratch:
        figure.savefig(scratch, format=kind, dpi=DOTS_PER_INCH)

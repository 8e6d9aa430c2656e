"""All that decides the pixels of a Matplotlib figure, as bytes to name its image by.

It is the figure's pickle, which is hashed and never loaded. So nothing need list what a plot reads
of a run, and equal figures that pickle differently only cost a drawing.
"""

import io
import os
import pickle
from contextlib import suppress
from types import FunctionType
from typing import Any

import matplotlib
import numpy as np
import PIL
from matplotlib import ft2font
from matplotlib.cbook import Grouper
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.transforms import TransformNode

# Those whose code the name of an image covers, by their versions or their text.
_KNOWN = {"builtins", "collections", "copyreg", "cycler", "functools", "itertools", "types"}
_KNOWN |= {"cradle_sym", "matplotlib", "mpl_toolkits", "numpy"}
_EDITABLE = ("cradle_sym.derivations", "cradle_sym.generated")


def figure_state(figure: Figure) -> bytes | None:
    """None if it holds a user's own function or class, or TeX sets its text."""
    if matplotlib.rcParams["text.usetex"]:
        return None
    versions = matplotlib.__version__, ft2font.__freetype_version__, np.__version__, PIL.__version__
    # Until pyplot has chosen a backend, that setting is an object that differs in every process.
    chosen = dict(dict.items(matplotlib.rcParams), backend=type(figure.canvas))
    settings = sorted((key, repr(value)) for key, value in chosen.items())
    stream = io.BytesIO()
    try:
        _Pickler(stream).dump((versions, settings, _fonts(), figure))
    except Exception:  # each object that cannot be pickled has its own error
        return None
    return stream.getvalue()


def _fonts() -> list[tuple[str, int, int]]:
    found = []
    for file in dict.fromkeys(font.fname for font in fontManager.ttflist):
        with suppress(OSError):
            status = os.stat(file)  # noqa: PTH116 (there may be thousands)
            found.append((str(file), status.st_size, status.st_mtime_ns))
    return found


class _Pickler(pickle.Pickler):
    """Leaves out the addresses, which differ from process to process."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            home = value.__module__
            if home.partition(".")[0] not in _KNOWN or home.startswith(_EDITABLE):
                raise pickle.PicklingError(home)
        if isinstance(value, FunctionType) and "<" in value.__qualname__:
            code, cells = value.__code__, [cell.cell_contents for cell in value.__closure__ or ()]
            place = value.__module__, code.co_firstlineno, code.co_code, repr(code.co_consts)
            return tuple, (), (place, cells, value.__defaults__, value.__kwdefaults__)
        if isinstance(value, TransformNode):
            return type(value), (), {**vars(value), "_parents": None}
        if isinstance(value, Grouper):
            return Grouper, (), list(value)
        return NotImplemented

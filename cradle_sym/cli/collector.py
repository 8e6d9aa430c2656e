"""Keeps Python's garbage collector from searching SymPy and Matplotlib again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def long_imports(*, after_script: bool = False) -> Iterator[None]:
    """What exists at the end is never searched again, not even at exit.

    Unless a user's script has run: a file that it left open is flushed only by being collected.
    """
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not after_script:
            gc.freeze()
        if enabled:
            gc.enable()

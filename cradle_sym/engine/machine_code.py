"""The engine's machine code. Numba is imported only to compile."""

from collections.abc import Callable
from functools import cache

from cradle_sym.engine.units import ENGINE


@cache
def compiled_engine(*likely: str) -> Callable[[int, int], None]:
    """`loop.advance`. It releases the GIL. The `likely` units may be compiled side by side."""
    return ENGINE.caller("cradle_sym.engine.loop:advance", likely)

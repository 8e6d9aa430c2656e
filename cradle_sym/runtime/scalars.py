"""Stand-ins, for single numbers, for NumPy functions that generated code uses."""

import operator
from typing import Any

from numba import types
from numba.extending import overload

from cradle_sym.runtime.linking import OPTIONS, kernel
from cradle_sym.runtime.trigonometry import cos, sin


@kernel
def where(condition: bool, chosen: float, otherwise: float) -> float:
    """Numba's own would allocate an array."""
    return float(chosen) if condition else float(otherwise)


@overload(operator.getitem, jit_options=OPTIONS, strict=False)
def _unwrap(number: Any, index: Any) -> Any:
    """Generated code takes the number out of NumPy's `where` with `[()]`."""
    if isinstance(number, types.Float) and isinstance(index, types.BaseTuple) and not index.count:
        return lambda number, index: number
    return None


STAND_INS = {"where": where, "sin": sin, "cos": cos}

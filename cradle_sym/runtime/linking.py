"""`kernel`: functions that only compiled code calls.

Each is offered to Numba in two ways: through `late_linking`, which is quick, and through the public
`overload`, which lasts. A trial decides between them when the first kernel is compiled, so a start
that finds its machine code in the cache never pays for it.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.extending import overload

from cradle_sym.runtime import ldl

# Without Numba's runtime nothing can allocate or count references inside the loop.
OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}

Function = TypeVar("Function", bound=Callable[..., Any])

try:
    from cradle_sym.runtime.late_linking import OutermostCompiler
    from cradle_sym.runtime.late_linking import register as _link_late
except Exception as error:  # a name that Numba has moved, or a class that it has changed
    _IMPORT_FAULT: Exception | None = error
else:
    _IMPORT_FAULT = None


def kernel(function: Function) -> Function:
    """Make a function callable from compiled code, with positional arguments."""
    with suppress(Exception):  # the trial meets the same fault, and reports it
        _link_late(function, OPTIONS, links_late)

    @overload(function, jit_options=OPTIONS, strict=False)
    def publicly(*arguments: Any) -> Function | None:
        return None if links_late() else function

    return function


def outermost_options() -> dict[str, Any]:
    """For `njit` or `cfunc`, to compile a function that calls kernels."""
    return OPTIONS | ({"pipeline_class": OutermostCompiler} if links_late() else {})


@cache
def links_late() -> bool:
    """Whether the private hooks fit this Numba. Says so, once, if they do not."""
    fault = _IMPORT_FAULT or _fault_in_trial()
    if fault:
        print(
            f"cradle-sym: compiling takes longer than usual with Numba {numba.__version__}, "
            f"whose insides have changed ({fault!r:.100}).",
            file=sys.stderr,
        )
    return not fault


def _fault_in_trial() -> Exception | None:
    """Compile and run a kernel that calls another."""

    def inner(x: float) -> tuple[float, float]:
        return x, 2.0

    def outer(x: float) -> float:
        a, b = inner(x)
        return a * b

    try:
        for function in (inner, outer):
            _link_late(function, OPTIONS, lambda: True)
        outermost = numba.njit(pipeline_class=OutermostCompiler, **OPTIONS)
        if (result := outermost(lambda x: outer(x))(3.0)) != 6.0:
            return ArithmeticError(f"3 times 2 gave {result}")
    except Exception as error:
        return error
    return None


# That module does not import Numba itself, since tapes trace it too.
for _function in vars(ldl).values():
    if isinstance(_function, FunctionType):
        kernel(_function)

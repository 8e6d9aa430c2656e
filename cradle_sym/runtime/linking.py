"""`kernel`: functions that only compiled code calls.

Numba's `register_jitable` would do, but it optimises each function and emits machine code for it
again at every level of the call tree. Doing both once, in the outermost function, halves the wait
on a first run.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from numba import config, types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

# Without Numba's runtime nothing can allocate or count references inside the loop.
# Checked arrays need it, though.
OPTIONS = {"_nrt": bool(config.BOUNDSCHECK), "error_model": "numpy", "fastmath": {"contract"}}

Function = TypeVar("Function", bound=Callable[..., Any])


class _LinkOnly(JITCodeLibrary):
    """Holds a function until its caller links it in."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    flags = cpu_target.options.parse_as_flags(compiler.Flags(), OPTIONS | {"nopython": True})
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _LinkOnly(target.codegen(), function.__name__)
    return compiler.compile_extra(typing, target, function, arguments, None, flags, {}, library)


def kernel(function: Function) -> Function:
    """Make a function callable from compiled code, with positional arguments."""

    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
            return _compile(function, tuple(map(types.unliteral, arguments))).signature

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compiled = _compile(function, tuple(signature.args))
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, values)

    infer_global(function, types.Function(Typing))
    return function

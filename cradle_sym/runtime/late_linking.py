"""Compiles kernels through private parts of Numba, which any release of it may change.

Numba optimises each function and emits machine code for it again at every level of the call tree.
Here that is done once, in the outermost function, and only the passes in `lean_passes` are run.
`linking` tries this module out before it relies on it.
"""

from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from cradle_sym.runtime import tuning
from cradle_sym.runtime.lean_passes import LeanCompiler


class _LinkOnly(JITCodeLibrary):
    """Holds one function, as it was written, until the outermost caller links it in."""

    def add_ir_module(self, module: Any) -> None:
        tuning.mark_loops_short(module)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def with_callees(self) -> list[Any]:
        """Each after one of its callers: the linker drops a function that nothing calls yet."""
        return [self, *dict.fromkeys(self._linking_libraries)]


class _Whole(JITCodeLibrary):
    """Tells LLVM that only the outermost function is called from outside, so it may inline more.

    It may also change how the others are called. Were they merely internal, their names would
    remain, and Numba's linker would hand them to any later function that uses the same ones.
    """

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.private
        tuning.optimise(self._final_module, self._codegen._tm)


class OutermostCompiler(LeanCompiler):
    """For the function in which the kernels are linked."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def _compile(function: Callable[..., Any], arguments: Any, options: dict[str, Any]) -> Any:
    flags = cpu_target.options.parse_as_flags(compiler.Flags(), options | {"nopython": True})
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _LinkOnly(target.codegen(), function.__name__)
    return compiler.compile_extra(
        typing, target, function, arguments, None, flags, {}, library, LeanCompiler
    )


def register(
    function: Callable[..., Any], options: dict[str, Any], is_wanted: Callable[[], bool]
) -> None:
    """Let compiled code call a function, if `is_wanted()` when such a call is first compiled."""
    results: dict[tuple[Any, ...], Any] = {}

    def compiled(arguments: tuple[Any, ...]) -> Any:
        if arguments not in results:
            try:
                results[arguments] = _compile(function, arguments, options)
            except NumbaError as error:  # kept, since each caller up the tree asks several times
                results[arguments] = error
        if isinstance(results[arguments], NumbaError):
            raise results[arguments]
        return results[arguments]

    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
            if not is_wanted():
                return None
            return compiled(tuple(map(types.unliteral, arguments))).signature

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = compiled(tuple(signature.args))
        context.add_linking_libs(result.library.with_callees())
        return context.call_internal(builder, result.fndesc, signature, values)

    infer_global(function, types.Function(Typing))

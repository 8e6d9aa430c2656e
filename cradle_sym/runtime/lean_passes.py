"""Numba's compiler without the work that loops over bare pointers do not need.

Most of its passes serve arrays, closures and the counting of references. These are private parts
of Numba: see `linking` for what happens when they change.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from numba.core import typed_passes, untyped_passes
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import PassManager
from numba.core.types.functions import BaseFunction

PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,  # constant indices of tuples, and constant powers
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)

_resolve_call = BaseFunction.get_call_type
_signatures: dict[Any, Any] = {}


def _recall_call(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    if keywords:
        return _resolve_call(function, context, arguments, keywords)
    key = function, tuple(arguments)
    if key not in _signatures:
        _signatures[key] = _resolve_call(function, context, arguments, keywords)
    return _signatures[key]


@contextmanager
def _recalling_calls() -> Iterator[None]:
    """Numba tries every meaning of `+` anew, several times for each `+` that it meets.

    No other thread sees the change, since Numba compiles under one lock.
    """
    before, BaseFunction.get_call_type = BaseFunction.get_call_type, _recall_call
    try:
        yield
    finally:
        BaseFunction.get_call_type = before


class _UncheckedPasses(PassManager):
    """Does not analyse the whole function again after each pass."""

    def _runPass(self, index: int, compiler_pass: Any, state: Any) -> None:  # noqa: N802
        compiler_pass.run_pass(state)


class LeanCompiler(Compiler):
    """A function that holds another, such as a comprehension, still gets all the passes."""

    def define_pipelines(self) -> list[Any]:
        if any(isinstance(x, CodeType) for x in self.state.func_id.code.co_consts):
            return list(super().define_pipelines())
        passes = _UncheckedPasses("nopython")
        for compiler_pass in PASSES:
            passes.add_pass(compiler_pass, compiler_pass.name())
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        with _recalling_calls():
            return super().compile_extra(function)

"""Asking for memory ahead of its use, where the processor cannot guess the next address."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from cradle_sym.runtime.pointers import emit_data

BYTES, FLAG = ir.IntType(8).as_pointer(), ir.IntType(32)
FOR_READING, TO_KEEP, OF_DATA = FLAG(0), FLAG(3), FLAG(1)


@intrinsic
def prefetch(typer: Any, array: Any, index: Any) -> Any:
    """The line of the cache that holds an entry. It is a hint, so any index is harmless."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.gep(emit_data(builder, array, arguments[0]), [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [BYTES, FLAG, FLAG, FLAG])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [BYTES], kind)
        builder.call(hint, [builder.bitcast(address, BYTES), FOR_READING, TO_KEEP, OF_DATA])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit

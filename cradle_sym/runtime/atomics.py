"""Integers that threads share. What a thread wrote before one of these, the next reader sees."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from cradle_sym.runtime.pointers import WORD, emit_address


@intrinsic
def atomic_load(typer: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = emit_address(context, builder, array, arguments[0], arguments[1], WORD(1))
        return builder.load_atomic(address, "seq_cst", 8)

    return types.int64(array, types.int64), emit


def _update(operation: str) -> Any:
    @intrinsic
    def update(typer: Any, array: Any, index: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = emit_address(context, builder, array, arguments[0], arguments[1], WORD(1))
            return builder.atomic_rmw(operation, address, arguments[2], "seq_cst")

        return types.int64(array, types.int64, types.int64), emit

    return update


# Each returns what the entry held before.
atomic_add, atomic_swap = _update("add"), _update("xchg")

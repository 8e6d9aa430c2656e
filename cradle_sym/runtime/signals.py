"""Lets Python act on Ctrl-C while compiled code is running."""

from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def call_python(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Emit a call of a function in Python's C interface."""
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@intrinsic
def handle_signals(typer: Any) -> Any:
    """Run Python's handlers of the signals that have come. It takes the GIL for a moment.

    What a handler raises, such as KeyboardInterrupt, passes up through every compiled caller.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        call = partial(call_python, builder)
        state = call("PyGILState_Ensure", ir.IntType(32))
        raised = cgutils.is_not_null(builder, call("PyErr_CheckSignals", ir.IntType(32)))
        call("PyGILState_Release", ir.VoidType(), state)
        with builder.if_then(raised, likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.void(), emit

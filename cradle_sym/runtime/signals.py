"""Lets Python act on Ctrl-C while compiled code is running."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def handle_signals(typer: Any) -> Any:
    """Run Python's handlers of the signals that have come. It takes the GIL for a moment.

    What a handler raises, such as KeyboardInterrupt, passes up through every compiled caller.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python, kind = context.get_python_api(builder), ir.FunctionType(ir.IntType(32), [])
        check = cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals")
        state = python.gil_ensure()
        raised = cgutils.is_not_null(builder, builder.call(check, []))
        python.gil_release(state)
        with builder.if_then(raised, likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.void(), emit

"""Keeps every loop within reach of Ctrl-C.

The main loop returns to Python once it has spent its effort. An inner loop that can run long
cannot, so it calls `heed_signals`.
"""

from cradle_sym.engine.workspace import Effort
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.signals import handle_signals


@kernel
def heed_signals(effort: Effort) -> None:
    """Let Python handle its signals here, if the main loop is overdue to pause."""
    if effort.spent > effort.overdue:
        effort.overdue = effort.spent + effort.allowed
        handle_signals()

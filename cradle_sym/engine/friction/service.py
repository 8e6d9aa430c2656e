"""The one entry to this unit."""

from cradle_sym.engine.friction.forces import add_forces, begin_step
from cradle_sym.engine.friction.impacts import strike
from cradle_sym.engine.friction.settling import enforce_modes, support
from cradle_sym.engine.workspace import ADD_FORCES, BEGIN_STEP, STRIKE, SUPPORT, Workspace
from cradle_sym.runtime.structs import Floats


def serve(w: Workspace, request: int, count: int, value: float, y: Floats, rates: Floats) -> None:
    """See `engine.requests` for what each request does with the arguments."""
    if request == ADD_FORCES:
        add_forces(w, value, y, rates)
    elif request == BEGIN_STEP:
        begin_step(w)
    elif request == STRIKE:
        strike(w, count, value)
    elif request == SUPPORT:
        support(w)
    else:
        enforce_modes(w)

"""Calls up to `friction/`, which is one unit. Only a model with friction may make them."""

from cradle_sym.engine.units import ENGINE
from cradle_sym.engine.workspace import ADD_FORCES, STRIKE, Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@ENGINE.unit_in("cradle_sym.engine.friction.service")
def serve(w: Workspace, request: int, count: int, value: float, y: Floats, rates: Floats) -> None:
    """The kernels below say what each request does with the arguments."""


@kernel
def request(w: Workspace, what: int) -> None:
    """BEGIN_STEP, SUPPORT or ENFORCE_MODES, which need nothing but the workspace."""
    serve(w, what, 0, 0.0, w.island.y, w.island.y)


@kernel
def request_forces(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    """Add the forces of friction and of the rigid contacts to the rates of a packed state."""
    serve(w, ADD_FORCES, 0, t, y, rates)


@kernel
def request_strike(w: Workspace, count: int, ceiling: float) -> None:
    """Strike the first members of the cascade, with no restitution above a ceiling."""
    serve(w, STRIKE, count, ceiling, w.island.y, w.island.y)

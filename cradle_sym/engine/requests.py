"""Calls to `friction/`, which is compiled apart. Only a model with friction may make them."""

from cradle_sym.engine.workspace import ADD_FORCES, STRIKE, Workspace
from cradle_sym.runtime.intrinsics import call
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def request(w: Workspace, what: int) -> None:
    """BEGIN_STEP, SUPPORT or ENFORCE_MODES, which need nothing but the workspace."""
    call(w.model.friction, (w.model.workspace, what, 0, 0.0, w.island.y, w.island.y))


@kernel
def request_forces(w: Workspace, t: float, y: Floats, rates: Floats) -> None:
    """Add the forces of friction and of the rigid contacts to the rates of a packed state."""
    call(w.model.friction, (w.model.workspace, ADD_FORCES, 0, t, y, rates))


@kernel
def request_strike(w: Workspace, count: int, ceiling: float) -> None:
    """Strike the first members of the cascade, with no restitution above a ceiling."""
    call(w.model.friction, (w.model.workspace, STRIKE, count, ceiling, w.island.y, w.island.y))

"""One row of the model, evaluated on the polynomials."""

from cradle_sym.engine.interpolant import acceleration_at, model_time, unpack_motion
from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.intrinsics import call, part, stack
from cradle_sym.runtime.ldl import dot
from cradle_sym.runtime.linking import kernel

Point = tuple[float, float, float]  # local time, value, rate
PROBE_EFFORT = 3  # for each coordinate and velocity


@kernel
def row_at(w: Workspace, k: int, s: float) -> tuple[float, float, float, float]:
    """The row's three terms, and J v. Leaves J in `search.gradient`."""
    model, y = w.model, w.window.sampled
    unpack_motion(w, model.first_body[k], model.reach, s, y)
    nq, nv, terms = model.reach * model.nq, model.reach * model.nv, stack(3)
    q, v, gradient = part(y, 0, nq), part(y, nq, nv), part(w.search.gradient, 0, nv)
    call(model.row, (model_time(w, s), q, v, model.parameters, k, gradient, terms))
    w.effort.spent += PROBE_EFFORT * (nq + nv)
    return terms[0], terms[1], terms[2], dot(gradient, v, nv)


@kernel
def velocity_row_at(w: Workspace, k: int, s: float) -> tuple[float, float, float, float]:
    """The row's first two terms, J v, and J v' + bias."""
    first, second, rate, speed = row_at(w, k, s)
    nv, body = w.model.nv, w.model.first_body[k]
    for c in range(w.model.reach * nv):
        if w.search.gradient[c] != 0.0:
            rate += w.search.gradient[c] * acceleration_at(w, body + c // nv, c % nv, s)
    return first, second, speed, rate

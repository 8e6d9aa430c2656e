"""The state between steps, from each body's own polynomial of degree seven."""

from cradle_sym.engine.workspace import Workspace
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats


@kernel
def value_at(c: Floats, x: float) -> float:
    """Hairer's nested form, at the fraction x of the step."""
    y = 1.0 - x
    inner = c[4] + x * (c[5] + y * (c[6] + x * c[7]))
    return c[0] + x * (c[1] + y * (c[2] + x * (c[3] + y * inner)))


@kernel
def derivatives_at(c: Floats, x: float) -> tuple[float, float]:
    """The first and second derivative of `value_at` by x."""
    value, first, second = c[7], 0.0, 0.0
    for i in range(6, -1, -1):
        factor, slope = (1.0 - x, -1.0) if i % 2 else (x, 1.0)
        second = second * factor + 2.0 * first * slope
        first = first * factor + value * slope
        value = value * factor + c[i]
    return first, second


@kernel
def model_time(w: Workspace, s: float) -> float:
    return w.model.start_time + (w.window.origin + s)


@kernel
def fraction(w: Workspace, body: int, s: float) -> float:
    return (s - w.window.start[body]) * w.window.inverse_span[body]


@kernel
def body_row(w: Workspace, body: int) -> int:
    """Where a body's polynomials start: its q, its v, then its ledger."""
    return body * (w.model.nq + w.model.nv + w.model.ledgers)


@kernel
def contact_row(w: Workspace, k: int) -> int:
    """Where a closed contact's polynomials start: its impulse so far, then its loss."""
    return body_row(w, w.model.bodies) + 2 * k


@kernel
def unpack_motion(w: Workspace, first: int, count: int, s: float, y: Floats) -> None:
    """Pack q and v of consecutive bodies at the time s into y."""
    nq, nv, polynomials = w.model.nq, w.model.nv, w.window.polynomials
    for i in range(count):
        x, row = fraction(w, first + i, s), body_row(w, first + i)
        if nq == 1:  # setting up the loops would take longer than their work
            y[i], y[count + i] = value_at(polynomials[row], x), value_at(polynomials[row + 1], x)
            continue
        for c in range(nq):
            y[i * nq + c] = value_at(polynomials[row + c], x)
        for c in range(nv):
            y[count * nq + i * nv + c] = value_at(polynomials[row + nq + c], x)


@kernel
def ledger_at(w: Workspace, body: int, entry: int, s: float) -> float:
    row = body_row(w, body) + w.model.nq + w.model.nv + entry
    return value_at(w.window.polynomials[row], fraction(w, body, s))


@kernel
def carried_at(w: Workspace, k: int, entry: int, s: float) -> float:
    """The impulse (entry 0) or the loss (entry 1) of a contact since it closed."""
    x = fraction(w, w.model.first_body[k], s)
    return value_at(w.window.polynomials[contact_row(w, k) + entry], x)


@kernel
def force_at(w: Workspace, k: int, s: float) -> tuple[float, float]:
    """A closed contact's force and its rate."""
    body = w.model.first_body[k]
    first, second = derivatives_at(w.window.polynomials[contact_row(w, k)], fraction(w, body, s))
    per_time = w.window.inverse_span[body]
    return first * per_time, second * per_time * per_time


@kernel
def load_group(w: Workspace, first: int, count: int) -> None:
    """Make these bodies the group, in their state at the present time."""
    group, now = w.group, w.window.now
    group.first, group.count = first, count
    unpack_motion(w, first, count, now, group.y)
    ledger = count * (w.model.nq + w.model.nv)
    for entry in range(w.model.ledgers):
        for i in range(count):
            group.y[ledger + entry * count + i] = ledger_at(w, first + i, entry, now)

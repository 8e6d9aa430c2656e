"""The state between steps, from each body's own polynomials: DOP853's, or Taylor series.

Everything but the stepper learns of the motion from these, in `w.window`.
"""

from cradle_sym.engine.packing import packed_place
from cradle_sym.engine.polynomials import derivative_at, polynomial_at
from cradle_sym.engine.workspace import COEFFICIENTS, IMPULSE, Workspace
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
    """The time that the model and the user see, for a local time."""
    return w.model.start_time + (w.window.origin + s)


@kernel
def local_time(w: Workspace, elapsed: float) -> float:
    """For a time since the start of the run."""
    return (elapsed - w.window.origin) - w.window.origin_error


@kernel
def fraction(w: Workspace, body: int, s: float) -> float:
    """How far a local time lies through a body's step."""
    return (s - w.window.start[body]) * w.window.inverse_span[body]


@kernel
def body_row(w: Workspace, body: int) -> int:
    """Where a body's polynomials start: its q, its v, then its ledgers."""
    return body * (w.model.nq + w.model.nv + w.model.ledgers)


@kernel
def contact_row(w: Workspace, k: int) -> int:
    """Where a closed contact's polynomials start: one for each of its integrals."""
    return body_row(w, w.model.bodies) + w.model.integrands * k


@kernel
def unpack_motion(w: Workspace, first: int, count: int, s: float, y: Floats) -> None:
    """Pack q and v of consecutive bodies at the time s into y."""
    nq, nv, polynomials, series = w.model.nq, w.model.nv, w.window.polynomials, w.window.series
    for i in range(count):
        x, row = fraction(w, first + i, s), body_row(w, first + i)
        if w.window.expanded[first + i]:
            for c in range(nq + nv):
                y[packed_place(w, count, i, c)] = polynomial_at(series[row + c], x)
        elif nq == 1:  # setting up the loops would take longer than their work
            y[i], y[count + i] = value_at(polynomials[row], x), value_at(polynomials[row + 1], x)
        else:
            for c in range(nq):
                y[i * nq + c] = value_at(polynomials[row + c], x)
            for c in range(nv):
                y[count * nq + i * nv + c] = value_at(polynomials[row + nq + c], x)


@kernel
def ledger_at(w: Workspace, body: int, entry: int, s: float) -> float:
    """The energy that a body has DISSIPATED, or been SUPPLIED, since the start."""
    row = body_row(w, body) + w.model.nq + w.model.nv + entry
    if w.window.expanded[body]:
        return polynomial_at(w.window.series[row], fraction(w, body, s))
    return value_at(w.window.polynomials[row], fraction(w, body, s))


@kernel
def integral_at(w: Workspace, k: int, entry: int, s: float) -> float:
    """The IMPULSE or the LOSS of a contact since it closed."""
    x = fraction(w, w.model.first_body[k], s)
    return value_at(w.window.polynomials[contact_row(w, k) + entry], x)


@kernel
def slope_at(w: Workspace, k: int, entry: int, s: float) -> tuple[float, float]:
    """What one of a closed row's integrals integrates, and the rate of that."""
    body, integral = w.model.first_body[k], w.window.polynomials[contact_row(w, k) + entry]
    first, second = derivatives_at(integral, fraction(w, body, s))
    per_time = w.window.inverse_span[body]
    return first * per_time, second * per_time * per_time


@kernel
def force_at(w: Workspace, k: int, s: float) -> tuple[float, float]:
    """A closed row's force, which is the slope of its impulse, and the rate of that force."""
    return slope_at(w, k, IMPULSE, s)


@kernel
def acceleration_at(w: Workspace, body: int, c: int, s: float) -> float:
    window, row, x = w.window, body_row(w, body) + w.model.nq + c, fraction(w, body, s)
    if window.expanded[body]:
        return derivative_at(window.series[row], x) * window.inverse_span[body]
    return derivatives_at(window.polynomials[row], x)[0] * window.inverse_span[body]


@kernel
def hold_state(w: Workspace, y: Floats) -> None:
    """Give every body constant polynomials for its q and v, from a packed state of them all."""
    bodies, nq, nv = w.model.bodies, w.model.nq, w.model.nv
    for body in range(bodies):
        for c in range(nq + nv):
            polynomial = w.window.polynomials[body_row(w, body) + c]
            polynomial[0] = y[body * nq + c] if c < nq else y[bodies * nq + body * nv + c - nq]
            for order in range(1, COEFFICIENTS):
                polynomial[order] = 0.0


@kernel
def load_island(w: Workspace, first: int, count: int) -> None:
    """Make these bodies the island, and put their state at the present time in `island.y`."""
    island, now = w.island, w.window.now
    island.first, island.count = first, count
    unpack_motion(w, first, count, now, island.y)
    ledger = count * (w.model.nq + w.model.nv)
    for entry in range(w.model.ledgers):
        for i in range(count):
            island.y[ledger + entry * count + i] = ledger_at(w, first + i, entry, now)

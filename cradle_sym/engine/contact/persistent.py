"""After the impulses: which rigid contacts persist, and putting them exactly in place.

That takes a complementarity problem at each level: accelerations, velocities, then positions.
"""

from cradle_sym.engine.contact.delassus import ROW_TOLERANCE, add_responses, add_row, solve_rows
from cradle_sym.engine.contact.impulses import rate_in_cascade, record_impulse
from cradle_sym.engine.contact.islands import is_grazing
from cradle_sym.engine.contact.jacobians import gap_rate, project, update_row
from cradle_sym.engine.dynamics import free_rates, measure_accelerations
from cradle_sym.engine.interpolant import model_time
from cradle_sym.engine.output import set_contact
from cradle_sym.engine.packing import copy, velocities
from cradle_sym.engine.requests import request
from cradle_sym.engine.thresholds import (
    MOST_PULL,
    last_bounce,
    release_acceleration,
    rest_speed,
    still_speed,
    touch_distance,
)
from cradle_sym.engine.units import unit
from cradle_sym.engine.workspace import (
    ENFORCE_MODES,
    GRAZING,
    HOLDING,
    LEAVING,
    MOVING,
    NONE,
    OPEN,
    RESTING,
    SUPPORT,
    Workspace,
)
from cradle_sym.runtime.linking import kernel

MOST_OVERLAP = 0.4  # of the touching distance: less than the drift that calls for a correction


@kernel
def support(w: Workspace) -> None:
    """Write which of the resting contacts hold, and the accelerations that they leave."""
    if w.model.frictions:
        request(w, SUPPORT)
        return
    island, settling = w.island, w.settling
    free = velocities(w, settling.free_rates)
    w.lcp.count = 0
    for i in range(island.touching_count):
        k = island.touching[i]
        if settling.modes[i] == RESTING:
            b = project(w, k, free) + w.contacts.bias[k]
            add_row(w.lcp, k, b, MOST_PULL * release_acceleration(w, k), k >= w.model.unilateral)
    solve_rows(w)
    copy(free, settling.accelerations, island.count * w.model.nv)
    add_responses(w, settling.accelerations)
    for i in range(w.lcp.count):
        settling.holds[w.lcp.contacts[i]] = w.lcp.active[i]


@kernel
def capture(w: Workspace) -> bool:
    """Make RESTING each contact that is still pressed, or whose next bounce would not clear.

    At the rate u against the acceleration a, that bounce is u² / 2a high. True if any changed.
    """
    modes, caught = w.settling.modes, False
    for i in range(w.island.touching_count):
        k = w.island.touching[i]
        pressing = -(project(w, k, w.settling.accelerations) + w.contacts.bias[k])
        dying = rate_in_cascade(w, k) ** 2 < 2.0 * pressing * last_bounce(w, k)
        if (modes[i] <= MOVING and dying) or (modes[i] == LEAVING and pressing > 0.0):
            modes[i], caught = RESTING, True
    return caught


@kernel
def choose_closed(w: Workspace) -> bool:
    """Write `settling.modes`. Close the touching contacts that hold, and open the others.

    False if friction leaves no way to, and an impulse was applied instead.
    """
    island, modes = w.island, w.settling.modes
    for i in range(island.touching_count):
        k = island.touching[i]
        moving = k < w.model.unilateral and rate_in_cascade(w, k) > rest_speed(w, k)
        modes[i] = MOVING if moving else RESTING
        passing = w.lcp.may_be_redundant and abs(rate_in_cascade(w, k)) > rest_speed(w, k)
        if passing and is_grazing(w, k):
            modes[i] = GRAZING
        if w.lcp.may_be_redundant and w.cascade.impulses and modes[i] == RESTING:
            update_row(w, model_time(w, w.window.now), island.y, k)  # its bias is from before them
        released = k == w.event.trigger and k < w.model.unilateral and w.contacts.state[k] != OPEN
        if released and modes[i] == RESTING:
            modes[i] = LEAVING  # its force is zero just now, which cannot tell which way it goes
    free_rates(w, model_time(w, w.window.now), island.y, w.settling.free_rates)
    measure_accelerations(w, w.settling.free_rates)
    while True:
        support(w)
        if w.grips.struck:
            return False
        if not capture(w):
            break
    for i in range(island.touching_count):
        if modes[i] == RESTING:
            modes[i] = HOLDING if w.settling.holds[island.touching[i]] else LEAVING
        set_contact(w, island.touching[i], modes[i] == HOLDING)
    return True


@kernel
def stop_relative_motion(w: Workspace) -> None:
    """A plastic impulse on `island.y` takes what is left of the rates of the contacts at rest."""
    if w.model.frictions:
        request(w, ENFORCE_MODES)
        return
    island, lcp = w.island, w.lcp
    lcp.count = 0
    for i in range(island.touching_count):
        k, mode = island.touching[i], w.settling.modes[i]
        if mode > MOVING:
            rate = gap_rate(w, k, velocities(w, island.y))
            add_row(lcp, k, rate, ROW_TOLERANCE * still_speed(w, k), mode == HOLDING)
    solve_rows(w)
    add_responses(w, velocities(w, island.y))
    for i in range(lcp.count):
        record_impulse(w, lcp.contacts[i], lcp.x[i], lcp.b[i], lcp.slack[i])


@kernel
def remove_overlap(w: Workspace) -> None:
    """Displace `island.y` by the least that shuts the closed contacts and clears the others.

    A cascade took all its contacts as shut, so it shuts them. Else the small gaps left would grow
    from one return of the bodies to the next, until they split the instant.
    """
    island, displaced, correction = w.island, w.settling.displaced, w.settling.correction
    w.lcp.count = 0
    needed = cascaded = w.cascade.impulses > 0 and island.touching_count > 1
    for i in range(island.touching_count):
        k, mode = island.touching[i], w.settling.modes[i]
        if k >= w.model.holonomic:
            break
        holding = mode == HOLDING or (cascaded and mode != GRAZING)
        gap, touch = w.contacts.gap[k], touch_distance(w, k)
        needed |= (abs(gap) if holding else -gap) > MOST_OVERLAP * touch
        add_row(w.lcp, k, gap, ROW_TOLERANCE * touch, holding)
    if not (needed and w.lcp.count):
        return
    solve_rows(w)
    # The model turns velocities into rates of q, so it can turn a displacement into a change of q.
    coordinates = island.count * w.model.nq
    copy(island.y, displaced, coordinates)
    for c in range(island.count * w.model.nv):
        displaced[coordinates + c] = 0.0
    add_responses(w, velocities(w, displaced))
    free_rates(w, model_time(w, w.window.now), displaced, correction)
    for c in range(coordinates):
        island.y[c] += correction[c]


@unit
def settle(w: Workspace) -> bool:
    """End an event: leave `island.y` and the contacts' states fit to start a step from.

    True if all need another look: after an impulse has ended a slip, and once after a body with
    several contacts has come to rest on some. Stopping it and putting it in place may have brought
    others to rest too, and turning it changes their rates.
    """
    if not choose_closed(w):
        return True
    stop_relative_motion(w)
    remove_overlap(w)
    resting = False
    for i in range(w.island.touching_count * w.lcp.may_be_redundant):
        resting |= w.settling.modes[i] == HOLDING and w.island.touching[i] < w.model.unilateral
    return resting and w.event.trigger != NONE

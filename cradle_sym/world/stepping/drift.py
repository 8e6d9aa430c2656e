"""Taking an island on in time."""

from cradle_sym.runtime.intrinsics import tail
from cradle_sym.runtime.linking import kernel
from cradle_sym.world.shares import first_share, next_share
from cradle_sym.world.stepping.balance import angular_momentum, floats, restore
from cradle_sym.world.stepping.islands import is_awake, is_large, island_grain
from cradle_sym.world.stepping.kicks import first_kick
from cradle_sym.world.stepping.logs import now, prolong_spells
from cradle_sym.world.stepping.motion import (
    BODY_GRAIN,
    MOST_TURNING,
    get_turn,
    linear_of,
    move,
    nudged,
    scaled_spin,
    spin_of,
    turned,
)
from cradle_sym.world.stepping.overlaps import forestall
from cradle_sym.world.vectors import (
    ZERO,
    along,
    copy,
    get,
    norm,
    put,
)
from cradle_sym.world.workspace import (
    CARRY,
    DIVERGED,
    DRIFT,
    FLEW,
    MIDDLE,
    PUSHED,
    SOLVER,
    START,
    Workspace,
)

RUNAWAY = 1e12  # sizes in a step


@kernel
def carry(w: Workspace, island: int, span: float) -> None:
    """Take an island on from its own time, by the first kick and a drift."""
    if span > 0.0:
        _carry(w, island, span)
        prolong_spells(w, island, now(w) + span)


@kernel
def carry_all(w: Workspace) -> None:
    """To the end of the step. The log is kept by one thread, in the islands' order."""
    islands = w.islands
    carry_islands(w, 0, islands.count, True)  # first, while the solver has the last one's rows
    first, end = first_share(w, CARRY, 0, islands.count, island_grain(w))
    while first < end:
        carry_islands(w, first, end, False)
        first, end = next_share(w, CARRY)
    for island in range(islands.count):
        if is_awake(w, island) and islands.span[island] > 0.0:
            w.clock.into = islands.into[island]
            prolong_spells(w, island, now(w) + islands.span[island])


@kernel
def carry_islands(w: Workspace, first: int, end: int, large: bool) -> None:
    for island in range(first, end):
        if is_large(w, island) == large and is_awake(w, island) and w.islands.span[island] > 0.0:
            _carry(w, island, w.islands.span[island])


@kernel
def _carry(w: Workspace, island: int, span: float) -> None:
    w.clock.into = w.islands.into[island]
    _depart(w, island, span)
    first_kick(w, island, span)
    _drift(w, island, forestall(w, island, span))


@kernel
def _depart(w: Workspace, island: int, span: float) -> None:
    bodies, departure, members = w.bodies, w.departure, w.islands.bodies
    first, end = w.islands.first_body[island], w.islands.first_body[island + 1]
    for k in range(first, end):
        i = members[k]
        departure.moved[i], departure.since[i], departure.span[i] = FLEW, now(w), span
        departure.leads[i], departure.next[i] = k == first, members[k + 1] if k + 1 < end else -1
        copy(bodies.position[i], departure.position[i], 3)
        copy(bodies.turn[i], departure.turn[i], 4)
        copy(bodies.velocity[i], departure.velocity[i], 6)
        copy(bodies.ledger[i], tail(bodies.ledger[i], START), 4)
    departure.floats[members[first]] = floats(w, island)


@kernel
def _drift(w: Workspace, island: int, displaced: bool) -> None:
    bodies, first, end = w.bodies, w.islands.first_body[island], w.islands.first_body[island + 1]
    leader = w.islands.bodies[first]
    balanced = displaced and w.departure.floats[leader] > 0
    momentum = angular_momentum(w, first, end) if balanced else ZERO
    low, high = first_share(w, DRIFT, first, end, BODY_GRAIN)
    while low < high:
        drift_bodies(w, low, high)
        low, high = next_share(w, DRIFT)
    if balanced:
        bodies.ledger[leader][SOLVER] += restore(w, first, end, momentum)
        bodies.ledger[leader][MIDDLE + SOLVER] = bodies.ledger[leader][SOLVER]
        for k in range(first, end):
            w.departure.moved[w.islands.bodies[k]] = PUSHED


@kernel
def drift_bodies(w: Workspace, first: int, end: int) -> None:
    bodies = w.bodies
    for k in range(first, end):
        i = w.islands.bodies[k]
        z, shift, span = bodies.velocity[i], bodies.shift[i], w.departure.span[i]
        copy(z, w.departure.drift[i], 6)
        copy(shift, w.departure.shift[i], 6)
        way = along(linear_of(w, i, shift), span, linear_of(w, i, z))
        q, spin = turned(
            get_turn(bodies.turn[i]), spin_of(w, i, z), get(bodies.moments[i], 0), span
        )
        put(z, 3, scaled_spin(w, i, spin))
        move(w, i, way, nudged(q, spin_of(w, i, shift)))
        copy(bodies.ledger[i], tail(bodies.ledger[i], MIDDLE), 4)
        if not (norm(way) < RUNAWAY * w.shapes.outer[i] and norm(spin) * span < MOST_TURNING):
            w.status = DIVERGED

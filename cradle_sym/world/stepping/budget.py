"""What may be spent on locating impacts.

Effort counts rows in sweeps. It is never a time, so that every machine gives the same run. All
islands draw on one budget. When that is spent, each still has an allowance that no other can touch.
"""

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.workspace import ALL, BOUNCES, FAST, MOST_CUTS, NONE, Workspace

BODY_EFFORT, ROW_EFFORT, PASS_EFFORT = 8, 12, 50
INCOME, SAVINGS = 60_000, 6_000_000  # of the world: in each step, and at most
OWN_INCOME, OWN_SAVINGS = 1_000, 200_000  # of an island
ITERATIONS = 6  # those are for so many, and grow with more
# Of bodies and rows. An impact without restitution is located in such a world, or such an island.
SMALL_WORLD, SMALL_ISLAND = 1_000, 12


@kernel
def _size(w: Workspace, island: int) -> tuple[int, int]:
    islands = w.islands
    bodies = islands.first_body[island + 1] - islands.first_body[island]
    return bodies, islands.end_row[island] - islands.first_row[island]


@kernel
def effort_of(w: Workspace, island: int) -> int:
    """Of a look, two kicks and a drift, without their sweeps."""
    bodies, rows = _size(w, island)
    return PASS_EFFORT + BODY_EFFORT * bodies + ROW_EFFORT * rows


@kernel
def choose_impacts(w: Workspace, island: int) -> int:
    """Decide which of an island's impacts are to be located."""
    islands, (count, rows), debt = w.islands, _size(w, island), 0.0
    first, end = islands.first_body[island], islands.first_body[island + 1]
    for k in range(first, end):
        debt += w.bodies.debt[islands.bodies[k]]
    shared, own = w.clock.debt < SAVINGS, debt < count * OWN_SAVINGS
    locates = BOUNCES if shared or own else FAST
    if (shared and w.clock.crowd <= SMALL_WORLD) or (own and count + rows <= SMALL_ISLAND):
        locates = ALL
    if islands.cuts[island] >= MOST_CUTS:
        locates = NONE
    for k in range(first, end):
        w.bodies.locates[islands.bodies[k]] = locates
    return locates


@kernel
def charge(w: Workspace, island: int, effort: int) -> None:
    """Each body carries its island's debt, so that parting does not clear it."""
    debt, cost = w.bodies.debt, effort / max(1.0, w.settings.iterations / ITERATIONS)
    w.clock.debt = min(w.clock.debt + cost, 2.0 * SAVINGS)
    for k in range(w.islands.first_body[island], w.islands.first_body[island + 1]):
        debt[w.islands.bodies[k]] = min(debt[w.islands.bodies[k]] + cost, 2.0 * OWN_SAVINGS)


@kernel
def repay(w: Workspace) -> None:
    w.clock.debt = max(w.clock.debt - INCOME, 0.0)
    for i in range(w.bodies.moving):
        w.bodies.debt[i] = max(w.bodies.debt[i] - OWN_INCOME, 0.0)

"""Which island's drift ends first. A knockout tournament keeps the answer at its root."""

from math import inf

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.workspace import Islands, Workspace


@kernel
def _play(islands: Islands, node: int) -> None:
    a, b = islands.soonest[2 * node], islands.soonest[2 * node + 1]
    islands.soonest[node] = a if islands.due[a] <= islands.due[b] else b


@kernel
def start_queue(w: Workspace) -> None:
    islands = w.islands
    for island in range(islands.count):
        islands.soonest[islands.count + island] = island
    for node in range(islands.count - 1, 0, -1):
        _play(islands, node)


@kernel
def reorder(w: Workspace, island: int) -> None:
    node = (w.islands.count + island) // 2
    while node:
        _play(w.islands, node)
        node //= 2


@kernel
def soonest(w: Workspace) -> int:
    """-1 if every drift goes to the end of the step."""
    islands = w.islands
    return islands.soonest[1] if islands.count and islands.due[islands.soonest[1]] < inf else -1

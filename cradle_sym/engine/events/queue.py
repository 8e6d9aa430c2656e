"""A tournament tree: the least of n keys, each of which can change, in O(log n).

Node 1 is the root, and node i holds the lesser key of nodes 2i and 2i + 1. The leaves come last.
"""

from math import inf

from cradle_sym.engine.workspace import Queue
from cradle_sym.runtime.linking import kernel


@kernel
def clear(queue: Queue, count: int) -> None:
    """Make room for `count` items, each with an infinite key."""
    leaves = 1
    while leaves < count:
        leaves *= 2
    queue.leaves = leaves
    for node in range(2 * leaves):
        queue.keys[node] = inf


@kernel
def put(queue: Queue, item: int, key: float) -> None:
    """Set an item's key. An infinite one takes it out."""
    keys = queue.keys
    node = queue.leaves + item
    while node >= 1 and keys[node] != key:
        keys[node] = key
        key = min(key, keys[node ^ 1])
        node >>= 1


@kernel
def key_of(queue: Queue, item: int) -> float:
    return queue.keys[queue.leaves + item]


@kernel
def least_key(queue: Queue) -> float:
    """Infinite if the queue is empty."""
    return queue.keys[1]


@kernel
def least_item(queue: Queue) -> int:
    """The item with the least key; of equal ones, the first."""
    keys, leaves = queue.keys, queue.leaves
    node = 1
    while node < leaves:
        node = 2 * node + (keys[2 * node + 1] < keys[2 * node])
    return node - leaves

"""A dynamic tree of boxes: refitted as the bodies move, and rebuilt when it has grown loose.

The nodes lie in depth-first order. One over n bodies is followed by its 2n - 2 descendants.
"""

from math import inf

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.broad.boxes import overlap, report
from cradle_sym.world.vectors import copy
from cradle_sym.world.workspace import Broad, Workspace

LOOSEST = 1.3  # the area of all nodes, over that when the tree was built


@kernel
def tree_pairs(w: Workspace) -> None:
    broad, count = w.broad, w.bodies.solids
    if broad.built_area == 0.0 or _refit(broad, count) > LOOSEST * broad.built_area:
        _build(broad, count)
        broad.built_area = _refit(broad, count)
    for i in range(count):
        box, node = broad.boxes[broad.order[i]], 0
        while node < 2 * count - 1:
            first, size = broad.node_first[node], broad.node_count[node]
            if first + size <= i + 1 or not overlap(box, broad.node_box[node]):
                node += 2 * size - 1
                continue
            if size == 1:
                report(w, broad.order[i], broad.order[first])
            node += 1


@kernel
def _refit(broad: Broad, count: int) -> float:
    area = 0.0
    for node in range(2 * count - 2, -1, -1):
        box = broad.node_box[node]
        if broad.node_count[node] == 1:
            copy(broad.boxes[broad.order[broad.node_first[node]]], box, 6)
            continue
        left = broad.node_box[node + 1]
        right = broad.node_box[node + 2 * broad.node_count[node + 1]]
        for k in range(3):
            box[k], box[k + 3] = min(left[k], right[k]), max(left[k + 3], right[k + 3])
        x, y, z = box[3] - box[0], box[4] - box[1], box[5] - box[2]
        area += x * y + y * z + z * x
    return area


@kernel
def _build(broad: Broad, count: int) -> None:
    broad.node_first[0], broad.node_count[0] = 0, count
    for node in range(2 * count - 1):
        first, size = broad.node_first[node], broad.node_count[node]
        if size > 1:
            left = _split(broad, first, first + size)
            broad.node_first[node + 1], broad.node_count[node + 1] = first, left
            broad.node_first[node + 2 * left] = first + left
            broad.node_count[node + 2 * left] = size - left


@kernel
def _split(broad: Broad, first: int, end: int) -> int:
    """Part some bodies at the middle of their longest side. Returns how many lie below it."""
    order, axis, longest, middle = broad.order, 0, -1.0, 0.0
    for k in range(3):
        low, high = inf, -inf
        for i in range(first, end):
            centre = broad.boxes[order[i]][k] + broad.boxes[order[i]][k + 3]
            low, high = min(low, centre), max(high, centre)
        if high - low > longest:
            axis, longest, middle = k, high - low, 0.5 * (low + high)
    cut = first
    for i in range(first, end):
        if broad.boxes[order[i]][axis] + broad.boxes[order[i]][axis + 3] < middle:
            order[i], order[cut] = order[cut], order[i]
            cut += 1
    return cut - first if first < cut < end else (end - first) // 2

"""Sweep and prune, along the axis on which the bodies are most spread."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.broad.boxes import overlap, report
from cradle_sym.world.vectors import copy
from cradle_sym.world.workspace import Broad, Workspace


@kernel
def sweep_pairs(w: Workspace) -> None:
    broad, count = w.broad, w.bodies.solids
    axis = _widest_axis(broad, w.bodies.moving)
    _sort(broad, count, axis)
    for i in range(count):
        copy(broad.boxes[broad.order[i]], broad.ordered[i], 6)
    for i in range(count):
        box = broad.ordered[i]
        end, j = box[3 + axis], i + 1
        while j < count and broad.ordered[j][axis] <= end:
            if overlap(box, broad.ordered[j]):
                report(w, broad.order[i], broad.order[j])
            j += 1


@kernel
def _widest_axis(broad: Broad, count: int) -> int:
    best, widest = 0, 0.0
    for axis in range(3):
        total, squares = 0.0, 0.0
        for i in range(count):
            x = broad.boxes[i][axis] - broad.boxes[0][axis]
            total, squares = total + x, squares + x * x
        spread = squares - total * total / count
        if spread > 1.2 * widest:  # near ties would change the axis at every step
            best, widest = axis, spread
    return best


@kernel
def _sort(broad: Broad, count: int, axis: int) -> None:
    """Shell's sort: quick on the last step's order, and bearable on any other."""
    order, stride = broad.order, count
    while stride > 1:
        stride = max(1, 3 * stride // 11)
        for i in range(stride, count):
            body, j = order[i], i
            while j >= stride and broad.boxes[order[j - stride]][axis] > broad.boxes[body][axis]:
                order[j] = order[j - stride]
                j -= stride
            order[j] = body

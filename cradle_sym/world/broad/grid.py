"""A hashed grid. A body that spans more than two cells a side is tried against all the others."""

import numpy as np

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats
from cradle_sym.world.broad.boxes import overlap, report
from cradle_sym.world.vectors import Vector, add, get, put, sub
from cradle_sym.world.workspace import Workspace

FARTHEST = 1e9  # cells from the origin, so that the hash cannot overflow
CELL = 1.6  # of the mean box's longest side


@kernel
def grid_pairs(w: Workspace) -> None:
    broad, count = w.broad, w.bodies.solids
    total = 0.0
    for i in range(w.bodies.moving):
        sides = sub(get(broad.boxes[i], 3), get(broad.boxes[i], 0))
        total += np.log(max(sides[0], sides[1], sides[2]))
    broad.cell = CELL * np.exp(total / w.bodies.moving)
    for bucket in range(broad.buckets):
        broad.head[bucket] = -1
    entries = 0
    for i in range(count):
        low, high = _cell(broad.boxes[i], 0, broad.cell), _cell(broad.boxes[i], 3, broad.cell)
        x, y, z = sub(high, low)
        broad.large[i] = max(x, y, z) > 1.0 or abs(low[0]) + abs(low[1]) + abs(low[2]) > FARTHEST
        if not broad.large[i]:
            for corner in range(8):
                step = float(corner & 1), float(corner >> 1 & 1), float(corner >> 2)
                if step[0] <= x and step[1] <= y and step[2] <= z:
                    _enter(w, i, add(low, step), entries)
                    entries += 1
    for i in range(count):
        if broad.large[i]:
            for j in range(count):
                if (j > i or not broad.large[j]) and overlap(broad.boxes[i], broad.boxes[j]):
                    report(w, i, j)


@kernel
def _cell(box: Floats, at: int, size: float) -> Vector:
    return np.floor(box[at] / size), np.floor(box[at + 1] / size), np.floor(box[at + 2] / size)


@kernel
def _enter(w: Workspace, i: int, cell: Vector, entry: int) -> None:
    """Two bodies may share several cells. They count in the one where their overlap begins."""
    broad, box = w.broad, w.broad.boxes[i]
    mixed = int(cell[0]) * 73_856_093 + int(cell[1]) * 19_349_663 + int(cell[2]) * 83_492_791
    bucket = mixed & (broad.buckets - 1)
    other = broad.head[bucket]
    while other >= 0:
        j = broad.member[other]
        if overlap(box, broad.boxes[j]) and get(broad.member_cell[other], 0) == cell:
            a, b = _cell(box, 0, broad.cell), _cell(broad.boxes[j], 0, broad.cell)
            if (max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2])) == cell:
                report(w, i, j)
        other = broad.link[other]
    broad.member[entry], broad.link[entry], broad.head[bucket] = i, broad.head[bucket], entry
    put(broad.member_cell[entry], 0, cell)

"""The list of pairs. It is sorted, so no later stage can tell which method found them."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Ints
from cradle_sym.world.broad.boxes import report
from cradle_sym.world.broad.grid import grid_pairs
from cradle_sym.world.broad.sweep import sweep_pairs
from cradle_sym.world.broad.tree import tree_pairs
from cradle_sym.world.vectors import dot, get
from cradle_sym.world.workspace import CROWDED, SWEEP, TREE, Workspace


@kernel
def update_pairs(w: Workspace) -> None:
    broad = w.broad
    broad.found = 0
    if broad.method == SWEEP:
        sweep_pairs(w)
    elif broad.method == TREE:
        tree_pairs(w)
    else:
        grid_pairs(w)
    _plane_pairs(w)
    if broad.found > broad.capacity:
        w.status = CROWDED
        return
    _sort_by_digit(w, broad.keys, broad.sorted_keys, 1)
    _sort_by_digit(w, broad.sorted_keys, broad.keys, w.bodies.count)
    _drop_jointed(w)
    _merge(w)
    broad.stale = 0


@kernel
def _plane_pairs(w: Workspace) -> None:
    bodies = w.bodies
    for plane in range(bodies.solids, bodies.count - 1):
        normal = get(bodies.frame[plane], 6)
        level = dot(normal, get(bodies.position[plane], 0))
        for i in range(bodies.moving):
            box, lowest = w.broad.boxes[i], 0.0
            for k in range(3):
                lowest += min(normal[k] * box[k], normal[k] * box[k + 3])
            if lowest <= level:
                report(w, i, plane)


@kernel
def _sort_by_digit(w: Workspace, keys: Ints, result: Ints, place: int) -> None:
    """One pass of a radix sort, whose base is the number of bodies."""
    tally, base = w.broad.tally, w.bodies.count
    for digit in range(base + 1):
        tally[digit] = 0
    for k in range(w.broad.found):
        tally[keys[k] // place % base + 1] += 1
    for digit in range(base):
        tally[digit + 1] += tally[digit]
    for k in range(w.broad.found):
        digit = keys[k] // place % base
        result[tally[digit]] = keys[k]
        tally[digit] += 1


@kernel
def _drop_jointed(w: Workspace) -> None:
    broad, kept, j = w.broad, 0, 0
    for k in range(broad.found):
        while broad.jointed[j] < broad.keys[k]:
            j += 1
        if broad.jointed[j] != broad.keys[k]:
            broad.keys[kept] = broad.keys[k]
            kept += 1
    broad.found = kept


@kernel
def _merge(w: Workspace) -> None:
    """A pair that lasts keeps its manifold."""
    broad, pairs, base = w.broad, w.pairs, w.bodies.count
    for k in range(broad.found):
        pairs.new_slot[k] = -1
    k = 0
    for old in range(pairs.count):
        key = pairs.first[old] * base + pairs.second[old]
        while k < broad.found and broad.keys[k] < key:
            k += 1
        if k < broad.found and broad.keys[k] == key:
            pairs.new_slot[k] = pairs.slot[old]
        else:
            pairs.spare[pairs.spares] = pairs.slot[old]
            pairs.spares += 1
    pairs.count = broad.found
    for k in range(broad.found):
        slot = pairs.new_slot[k]
        if slot < 0:
            if pairs.spares:
                pairs.spares -= 1
                slot = pairs.spare[pairs.spares]
            else:
                slot = pairs.slots
                pairs.slots += 1
            w.manifolds.count[slot], w.manifolds.landing[slot][1] = 0, 0.0
        pairs.first[k], pairs.second[k] = broad.keys[k] // base, broad.keys[k] % base
        pairs.slot[k] = slot

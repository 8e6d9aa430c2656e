"""The list of pairs. It is sorted, so no later stage can tell which method found them."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats, Ints
from cradle_sym.world.broad.boxes import overlap, report
from cradle_sym.world.broad.grid import grid_pairs
from cradle_sym.world.broad.sweep import sweep_pairs
from cradle_sym.world.broad.tree import tree_pairs
from cradle_sym.world.units import unit
from cradle_sym.world.vectors import copy, dot, get
from cradle_sym.world.workspace import CROWDED, KEY_BITS, SWEEP, TREE, Workspace

SECOND = (1 << KEY_BITS) - 1
FEW, RARE = 64, 8  # so many changed boxes, and one in so many, are tried against all the others


@unit
def update_pairs(w: Workspace) -> None:
    broad = w.broad
    if broad.body >= 0:
        _add_pairs(w, broad.body)
        return
    broad.found, changed = 0, 0
    for i in range(w.bodies.solids):
        changed += broad.stale[i]
    if not changed:
        return
    if changed <= min(FEW, w.bodies.solids // RARE):
        _patch_pairs(w)
    elif broad.method == SWEEP:
        sweep_pairs(w)
    elif broad.method == TREE:
        tree_pairs(w)
    else:
        grid_pairs(w)
    _plane_pairs(w)
    if broad.found > broad.capacity:
        w.status = CROWDED
        return
    _sort_by_digit(w, broad.keys, broad.sorted_keys, 0)
    _sort_by_digit(w, broad.sorted_keys, broad.keys, KEY_BITS)
    _drop_jointed(w)
    _merge(w)
    w.pairs.linked = -1
    for i in range(w.bodies.solids):
        broad.stale[i] = 0


@kernel
def _patch_pairs(w: Workspace) -> None:
    """Two solids whose boxes are both unchanged stay a pair, or none."""
    broad, pairs, solids = w.broad, w.pairs, w.bodies.solids
    for pair in range(pairs.count):
        a, b = pairs.first[pair], pairs.second[pair]
        if b < solids and not broad.stale[a] | broad.stale[b]:
            report(w, a, b)
    for i in range(solids):
        for j in range(solids if broad.stale[i] else 0):
            if overlap(broad.boxes[i], broad.boxes[j]) and (j > i or not broad.stale[j]):
                report(w, i, j)


@kernel
def _add_pairs(w: Workspace, i: int) -> None:
    """Within a step a box only grows, so no pair is lost, and the new ones are those it lacked."""
    broad, pairs, box, former = w.broad, w.pairs, w.broad.boxes[i], w.broad.former
    for k in range(3):
        box[k], box[k + 3] = min(box[k], former[k]), max(box[k + 3], former[k + 3])
    broad.found = pairs.count
    for j in range(w.bodies.solids):
        if overlap(box, broad.boxes[j]) and j != i and not overlap(former, broad.boxes[j]):
            report(w, i, j)
    for plane in range(w.bodies.solids, w.bodies.count - 1):
        if _reaches(w, box, plane) and not _reaches(w, former, plane):
            report(w, i, plane)
    if broad.found > broad.capacity:
        copy(former, box, 6)
        w.status = CROWDED
        return
    for k in range(pairs.count, broad.found):
        key = broad.keys[k]
        if broad.jointed[_place_of(broad.jointed, w.joints.count, key)] != key:
            _set_pair(w, pairs.count, key, -1)
            pairs.count += 1


@kernel
def _place_of(keys: Ints, count: int, key: int) -> int:
    """Of the first key that is no less, by bisection."""
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low


@kernel
def _reaches(w: Workspace, box: Floats, plane: int) -> bool:
    normal, lowest = get(w.bodies.frame[plane], 6), 0.0
    for k in range(3):
        lowest += min(normal[k] * box[k], normal[k] * box[k + 3])
    return lowest <= dot(normal, get(w.bodies.position[plane], 0))


@kernel
def _plane_pairs(w: Workspace) -> None:
    for plane in range(w.bodies.solids, w.bodies.count - 1):
        for i in range(w.bodies.moving):
            if _reaches(w, w.broad.boxes[i], plane):
                report(w, i, plane)


@kernel
def _sort_by_digit(w: Workspace, keys: Ints, result: Ints, shift: int) -> None:
    """One pass of a radix sort, whose base is the number of bodies."""
    tally, base = w.broad.tally, w.bodies.count
    for digit in range(base + 1):
        tally[digit] = 0
    for k in range(w.broad.found):
        tally[(keys[k] >> shift & SECOND) + 1] += 1
    for digit in range(base):
        tally[digit + 1] += tally[digit]
    for k in range(w.broad.found):
        digit = keys[k] >> shift & SECOND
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
    broad, pairs = w.broad, w.pairs
    for k in range(broad.found):
        pairs.new_slot[k] = -1
    k = 0
    for old in range(pairs.count):
        key = pairs.first[old] << KEY_BITS | pairs.second[old]
        if k and broad.keys[k - 1] >= key:  # it was added within a step
            k = _place_of(broad.keys, broad.found, key)
        while k < broad.found and broad.keys[k] < key:
            k += 1
        if k < broad.found and broad.keys[k] == key:
            pairs.new_slot[k] = pairs.slot[old]
        else:
            pairs.spare[pairs.spares] = pairs.slot[old]
            pairs.spares += 1
    pairs.count = broad.found
    for k in range(broad.found):
        _set_pair(w, k, broad.keys[k], pairs.new_slot[k])


@kernel
def _set_pair(w: Workspace, pair: int, key: int, slot: int) -> None:
    """A negative slot asks for an empty one."""
    pairs, manifolds = w.pairs, w.manifolds
    if slot < 0:
        if pairs.spares:
            pairs.spares -= 1
            slot = pairs.spare[pairs.spares]
        else:
            slot = pairs.slots
            pairs.slots += 1
        manifolds.count[slot], manifolds.spell[slot], manifolds.landing[slot][1] = 0, 0, 0.0
        manifolds.near[slot], manifolds.clear[slot] = 0, 0.0
    pairs.first[pair], pairs.second[pair] = key >> KEY_BITS, key & SECOND
    pairs.slot[pair] = slot

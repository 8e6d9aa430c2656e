"""A look: from the bodies' poses to islands and their rows, for all or for one island."""

from math import inf

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.prefetching import prefetch
from cradle_sym.world.broad.pairs import update_pairs
from cradle_sym.world.narrow.manifolds import update_manifolds
from cradle_sym.world.shares import first_share, next_share
from cradle_sym.world.stepping.drift import carry
from cradle_sym.world.stepping.islands import (
    find_islands,
    is_near,
    is_within,
    mark_sleepers,
    regroup,
    wake,
)
from cradle_sym.world.stepping.joints import add_joint_rows
from cradle_sym.world.stepping.motion import BODY_GRAIN, bound
from cradle_sym.world.stepping.queue import reorder
from cradle_sym.world.stepping.rows import add_contact_rows
from cradle_sym.world.vectors import copy
from cradle_sym.world.workspace import (
    AHEAD,
    BOUND,
    BUILD,
    CROWDED,
    NARROW,
    POINTS,
    RUNNING,
    Workspace,
)

PAIR_GRAIN = 96


@kernel
def look_at_all(w: Workspace) -> None:
    islands, rows = w.islands, w.rows
    first, end = first_share(w, BOUND, 0, w.bodies.moving, BODY_GRAIN)
    while first < end:
        bound_bodies(w, first, end)
        first, end = next_share(w, BOUND)
    w.broad.body = -1
    update_pairs(w)
    if w.status != RUNNING:
        return
    _look_at_pairs(w, w.clock.mends == 0)
    while mark_sleepers(w):
        wake(w, -1)
        _look_at_pairs(w, True)
    rows.needed = find_islands(w)
    if rows.needed > rows.capacity:
        w.status = CROWDED
        return
    rows.count = 0
    for island in range(islands.count):
        islands.first_row[island] = rows.count
        _seat_rows(w, island, islands.first_pair[island], islands.first_pair[island + 1])
        islands.room[island] = islands.end_row[island] - islands.first_row[island]
        rows.count = islands.end_row[island]
    _add_rows(w, islands.first_pair[islands.count])


@kernel
def bound_bodies(w: Workspace, first: int, end: int) -> None:
    for i in range(first, end):
        if not w.bodies.asleep[i] and bound(w, i):
            w.broad.stale[i] = 1


@kernel
def _look_at_pairs(w: Workspace, all_of_them: bool) -> None:
    """Or only those that a mend has moved."""
    pairs, mended, count = w.pairs, w.bodies.mended, 0
    for pair in range(pairs.count):
        pairs.chosen[count] = pair
        count += all_of_them or mended[pairs.first[pair]] + mended[pairs.second[pair]] > 0
    for i in range(w.bodies.moving):
        mended[i] = 0
    pairs.looked_at = count
    _update_manifolds(w)


@kernel
def _update_manifolds(w: Workspace) -> None:
    first, end = first_share(w, NARROW, 0, w.pairs.looked_at, PAIR_GRAIN)
    while first < end:
        update_manifolds(w, first, end)
        first, end = next_share(w, NARROW)


@kernel
def _seat_rows(w: Workspace, island: int, first_pair: int, end_pair: int) -> None:
    """Build the joints' rows, and set those of the pairs aside."""
    islands, row = w.islands, w.islands.first_row[island]
    for k in range(islands.first_joint[island], islands.first_joint[island + 1]):
        row = add_joint_rows(w, islands.joints[k], row)
    islands.first_contact[island] = row
    for k in range(first_pair, end_pair):
        islands.row[k], row = row, row + w.manifolds.near[w.pairs.slot[islands.pairs[k]]]
    islands.end_row[island] = row


@kernel
def _add_rows(w: Workspace, pairs: int) -> None:
    w.rows.version += 1
    first, end = first_share(w, BUILD, 0, pairs, PAIR_GRAIN)
    while first < end:
        build_rows(w, first, end)
        first, end = next_share(w, BUILD)


@kernel
def build_rows(w: Workspace, first: int, end: int) -> None:
    for k in range(first, end):
        slot = w.pairs.slot[w.islands.pairs[min(k + AHEAD, end - 1)]]
        prefetch(w.manifolds.place[POINTS * slot], 0)
        prefetch(w.manifolds.normal[slot], 0)
        prefetch(w.manifolds.gap, POINTS * slot)
        add_contact_rows(w, w.islands.pairs[k], w.islands.row[k])


@kernel
def look_at_island(w: Workspace, island: int) -> int:
    """It takes in whatever it has come near. Returns the effort of searching the world.

    Its neighbours are seen where they last were, which the margin of a pair allows for.
    """
    islands, rows, pairs, searches = w.islands, w.rows, w.pairs, 0
    while True:
        for k in range(islands.first_body[island], islands.first_body[island + 1]):
            w.broad.body = islands.bodies[k]
            copy(w.broad.boxes[w.broad.body], w.broad.former, 6)
            if bound(w, w.broad.body):
                update_pairs(w)
                searches += 1
                if w.status != RUNNING:
                    return 0
        _choose_pairs(w, island)
        _update_manifolds(w)
        if not _take_neighbours(w, island):
            break
        searches += 4
    needed, near = 6 * (islands.first_joint[island + 1] - islands.first_joint[island]), 0
    for k in range(pairs.looked_at):
        if is_near(w, pairs.slot[pairs.chosen[k]]):
            islands.pairs[near] = pairs.chosen[k]
            needed, near = needed + w.manifolds.near[pairs.slot[pairs.chosen[k]]], near + 1
    if needed > islands.room[island]:
        rows.needed = rows.count + 2 * needed
        if rows.needed > rows.capacity:
            w.status = CROWDED
            return 0
        islands.first_row[island], islands.room[island] = rows.count, 2 * needed
        rows.count = rows.needed
    _seat_rows(w, island, 0, near)
    _add_rows(w, near)
    return searches * w.bodies.count // 8


@kernel
def _choose_pairs(w: Workspace, island: int) -> None:
    """Those that have a body in the island."""
    pairs, islands = w.pairs, w.islands
    _link_pairs(w)
    pairs.looked_at = 0
    for k in range(islands.first_body[island], islands.first_body[island + 1]):
        entry = pairs.head[islands.bodies[k]]
        while entry >= 0:
            if not (entry & 1 and is_within(w, pairs.first[entry // 2], island)):
                pairs.chosen[pairs.looked_at] = entry // 2
                pairs.looked_at += 1
            entry = pairs.link[entry]


@kernel
def _link_pairs(w: Workspace) -> None:
    pairs = w.pairs
    if pairs.linked < 0:
        for i in range(w.bodies.count):
            pairs.head[i] = -1
    for entry in range(2 * max(pairs.linked, 0), 2 * pairs.count):
        i = pairs.second[entry // 2] if entry & 1 else pairs.first[entry // 2]
        if pairs.head[i] < 0:
            pairs.head[i] = entry
        else:
            pairs.link[pairs.tail[i]] = entry
        pairs.tail[i], pairs.link[entry] = entry, -1
    pairs.linked = pairs.count


@kernel
def _take_neighbours(w: Workspace, island: int) -> bool:
    """Bring those that are near to the island's time, and make them part of it."""
    islands, pairs, into = w.islands, w.pairs, w.clock.into
    grew = mark_sleepers(w)
    for k in range(pairs.looked_at):
        a, b = pairs.first[pairs.chosen[k]], pairs.second[pairs.chosen[k]]
        i = b if is_within(w, a, island) else a
        if w.bodies.asleep[i] or islands.label[i] == island or islands.taken[islands.label[i]]:
            continue
        if is_near(w, pairs.slot[pairs.chosen[k]]):
            other, grew = islands.label[i], True
            carry(w, other, into - islands.into[other])
            islands.taken[other], islands.due[other] = 1, inf
            reorder(w, other)
            islands.cuts[island] = max(islands.cuts[island], islands.cuts[other])
            if islands.room[other] > islands.room[island]:
                islands.first_row[island] = islands.first_row[other]
                islands.room[island] = islands.room[other]
    if grew:
        w.clock.into, islands.struck[island] = into, 0
        wake(w, island)
        regroup(w, island)
    return grew and w.status == RUNNING

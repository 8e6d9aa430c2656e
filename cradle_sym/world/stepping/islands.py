"""Islands: bodies that contacts and joints link. They are solved, sleep and wake together."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Ints
from cradle_sym.world.workspace import SOLVER, Workspace

CALM = 0.5  # seconds at rest, after which an island sleeps
LARGE = 512  # bodies and rows: threads share the work within such an island, not between them


@kernel
def is_near(w: Workspace, slot: int) -> bool:
    return w.manifolds.near[slot] > 0


@kernel
def mark_sleepers(w: Workspace) -> bool:
    """Mark each island that a waking body is near. What holds a sleeper up is in its island."""
    bodies, islands, pairs, any_marked = w.bodies, w.islands, w.pairs, False
    for k in range(pairs.looked_at):
        a, b = pairs.first[pairs.chosen[k]], pairs.second[pairs.chosen[k]]
        mixed = bodies.asleep[a] != bodies.asleep[b] and b < bodies.moving
        if mixed and is_near(w, pairs.slot[pairs.chosen[k]]):
            islands.woken[islands.parent[a if bodies.asleep[a] else b]] = 1
            any_marked = True
    return any_marked


@kernel
def wake(w: Workspace, island: int) -> None:
    """The marked sleepers join an island."""
    bodies, islands = w.bodies, w.islands
    for i in range(bodies.moving):
        if bodies.asleep[i] and islands.woken[islands.parent[i]]:
            bodies.asleep[i], islands.label[i] = 0, island
    for i in range(bodies.moving):
        islands.woken[i] = 0


@kernel
def sleep_if_calm(w: Workspace, island: int) -> bool:
    bodies, islands = w.bodies, w.islands
    first, end = islands.first_body[island], islands.first_body[island + 1]
    for k in range(first, end):
        if bodies.still[islands.bodies[k]] < CALM:
            return False
    for k in range(first, end):
        i = islands.bodies[k]
        bodies.asleep[i], islands.parent[i], bodies.swing[i] = 1, islands.bodies[first], 0.0
        for axis in range(6):
            bodies.ledger[i][SOLVER] += 0.5 * bodies.velocity[i][axis] ** 2
            bodies.velocity[i][axis] = bodies.trend[i][axis] = bodies.linear[i][axis % 3] = 0.0
    return True


@kernel
def is_awake(w: Workspace, island: int) -> bool:
    """One that another has taken in has no bodies."""
    first, end = w.islands.first_body[island], w.islands.first_body[island + 1]
    return first < end and not w.bodies.asleep[w.islands.bodies[first]]


@kernel
def is_large(w: Workspace, island: int) -> bool:
    islands = w.islands
    bodies = islands.first_body[island + 1] - islands.first_body[island]
    return bodies + islands.end_row[island] - islands.first_row[island] >= LARGE


@kernel
def island_grain(w: Workspace) -> int:
    """So many small islands make a share for a thread."""
    return 1 + min(32, w.islands.count // 8)


@kernel
def is_within(w: Workspace, i: int, island: int) -> bool:
    return not w.bodies.asleep[i] and w.islands.label[i] == island


@kernel
def regroup(w: Workspace, island: int) -> None:
    """Give an island the bodies and joints of those that are taken."""
    islands, label = w.islands, w.islands.label
    for i in range(w.bodies.moving):
        if label[i] >= 0 and islands.taken[label[i]]:
            label[i] = island
    for other in range(islands.count):
        islands.taken[other] = 0
    _gather_members(w)


@kernel
def _root(parent: Ints, i: int) -> int:
    while parent[i] != i:
        parent[i] = parent[parent[i]]
        i = parent[i]
    return i


@kernel
def _link(w: Workspace, a: int, b: int) -> None:
    if max(a, b) < w.bodies.moving:
        a, b = _root(w.islands.parent, a), _root(w.islands.parent, b)
        w.islands.parent[max(a, b)] = min(a, b)


@kernel
def find_islands(w: Workspace) -> int:
    """Returns the most rows that they can need."""
    bodies, islands, pairs, joints = w.bodies, w.islands, w.pairs, w.joints
    for i in range(bodies.moving):
        islands.label[i] = -1
        if not bodies.asleep[i]:
            islands.parent[i] = i
    rows, owner = 6 * joints.count, pairs.new_slot  # which the broad phase has done with
    near = 0
    for pair in range(pairs.count):  # without a branch, which could not be foreseen
        points = 0 if bodies.asleep[pairs.first[pair]] else w.manifolds.near[pairs.slot[pair]]
        pairs.chosen[near], near, rows = pair, near + (points > 0), rows + points
    for k in range(near):
        owner[k] = pairs.first[pairs.chosen[k]]
        _link(w, owner[k], pairs.second[pairs.chosen[k]])
    for joint in range(joints.count):
        if not bodies.asleep[joints.second[joint]]:
            _link(w, joints.first[joint], joints.second[joint])
    islands.count = 0
    for i in range(bodies.moving):
        if not bodies.asleep[i]:
            root = _root(islands.parent, i)
            islands.label[i] = islands.count if root == i else islands.label[root]
            islands.count += root == i
    _gather_members(w)
    _gather(w, owner, near, islands.first_pair, islands.pairs)
    for k in range(near):
        islands.pairs[k] = pairs.chosen[islands.pairs[k]]
    return rows


@kernel
def _gather_members(w: Workspace) -> None:
    islands, joints = w.islands, w.joints
    _gather(w, islands.parent, w.bodies.moving, islands.first_body, islands.bodies)
    _gather(w, joints.second, joints.count, islands.first_joint, islands.joints)


@kernel
def _gather(w: Workspace, owner: Ints, count: int, first: Ints, members: Ints) -> None:
    """Sort some things by the island of the body that owns each."""
    label = w.islands.label
    for island in range(w.islands.count + 2):
        first[island] = 0
    for k in range(count):
        if owner[k] >= 0 and label[owner[k]] >= 0:
            first[label[owner[k]] + 2] += 1
    for island in range(w.islands.count):
        first[island + 2] += first[island + 1]
    for k in range(count):
        if owner[k] >= 0 and label[owner[k]] >= 0:
            members[first[label[owner[k]] + 1]] = k
            first[label[owner[k]] + 1] += 1

"""Keeps each pair's points of contact up to date, with the forces that they carried."""

from math import sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.prefetching import prefetch
from cradle_sym.world.narrow.patches import find_patch
from cradle_sym.world.units import unit
from cradle_sym.world.vectors import (
    ZERO,
    Vector,
    add,
    along,
    copy,
    dot,
    get,
    into,
    norm,
    out_of,
    put,
    sub,
)
from cradle_sym.world.workspace import AHEAD, BOX, CLOSED, OPEN, PLANE, POINTS, SPHERE, Workspace

LOOKAHEAD = 1.25  # steps
FAST = 0.5  # of the two inner radii: a pair that travels more in a step could pass through
UNMOVED = 1e-4  # radians, or of the size: two polytopes that shift less keep their points
SAME_POINT = 0.1  # of the size


@unit
def update_manifolds(w: Workspace, first: int, end: int) -> None:
    """Of some of the chosen pairs."""
    bodies, shapes, manifolds, step = w.bodies, w.shapes, w.manifolds, w.settings.step
    for k in range(first, end):
        _fetch(w, w.pairs.chosen[min(k + AHEAD, end - 1)])
        pair = w.pairs.chosen[k]
        a, b, slot = w.pairs.first[pair], w.pairs.second[pair], w.pairs.slot[pair]
        if bodies.asleep[a] and bodies.asleep[b]:
            continue
        u, v = get(bodies.linear[a], 0), get(bodies.linear[b], 0)
        swing, closing = bodies.swing[a] + bodies.swing[b], norm(sub(u, v))
        # Either of them may be stopped within the step.
        speed = max(closing, sqrt(max(dot(u, u), dot(v, v)))) + swing
        margin = LOOKAHEAD * step * speed + bodies.pad[a] + bodies.pad[b]
        manifolds.margin[slot] = margin
        manifolds.fast[slot] = step * (closing + swing) > FAST * (shapes.inner[a] + shapes.inner[b])
        travel, near = bodies.travel[a] + bodies.travel[b], 0
        if manifolds.clear[slot] - travel > margin:
            manifolds.count[slot] = manifolds.near[slot] = 0
            continue
        offset = sub(get(bodies.position[b], 0), get(bodies.position[a], 0))
        reach = shapes.outer[a] + shapes.outer[b]
        if dot(offset, offset) > (reach + margin) ** 2:
            manifolds.count[slot], manifolds.clear[slot] = 0, norm(offset) - reach + travel
        elif _is_unmoved(w, a, b, slot):
            _follow(w, a, b, slot)
        else:
            find_patch(w, a, b, margin)
            _replace(w, a, b, slot)
            manifolds.clear[slot] = w.patch.gap + travel if w.patch.gap > margin else 0.0
        for point in range(POINTS * slot, POINTS * slot + manifolds.count[slot]):
            near += not manifolds.gap[point] > margin
        manifolds.near[slot] = near


@kernel
def _fetch(w: Workspace, pair: int) -> None:
    manifolds, slot = w.manifolds, w.pairs.slot[pair]
    if manifolds.count[slot]:
        prefetch(manifolds.place[POINTS * slot], 0)
        if min(w.shapes.kind[w.pairs.first[pair]], w.shapes.kind[w.pairs.second[pair]]) != SPHERE:
            prefetch(manifolds.pose[slot], 0)
            prefetch(manifolds.pose[slot], 8)
            prefetch(manifolds.state, POINTS * slot)
            prefetch(manifolds.own_normal[slot], 0)
            prefetch(manifolds.force[POINTS * slot], 0)
            for column in range(0, 6 * POINTS, 8):
                prefetch(manifolds.anchors[POINTS * slot], column)


@kernel
def _relative_pose(w: Workspace, a: int, b: int) -> tuple[Vector, Vector, Vector]:
    own, other = w.bodies.frame[a], w.bodies.frame[b]
    offset = sub(get(w.bodies.position[b], 0), get(w.bodies.position[a], 0))
    return into(own, offset), into(own, get(other, 0)), into(own, get(other, 3))


@kernel
def _are_polytopes(w: Workspace, a: int, b: int) -> bool:
    return w.shapes.kind[a] >= BOX and BOX <= w.shapes.kind[b] < PLANE


@kernel
def _is_unmoved(w: Workspace, a: int, b: int, slot: int) -> bool:
    if not _are_polytopes(w, a, b):
        return False
    manifolds, lasting = w.manifolds, False
    for k in range(manifolds.count[slot]):
        lasting |= manifolds.state[POINTS * slot + k] == CLOSED
    if not lasting:
        return False
    (offset, x, y), pose = _relative_pose(w, a, b), manifolds.pose[slot]
    offset, x, y = sub(offset, get(pose, 0)), sub(x, get(pose, 3)), sub(y, get(pose, 6))
    size = min(w.shapes.outer[a], w.shapes.outer[b])
    return max(dot(offset, offset) / (size * size), dot(x, x), dot(y, y)) < UNMOVED**2


@kernel
def _follow(w: Workspace, a: int, b: int, slot: int) -> None:
    bodies, manifolds = w.bodies, w.manifolds
    normal = out_of(bodies.frame[manifolds.owner[slot]], get(manifolds.own_normal[slot], 0))
    put(manifolds.normal[slot], 0, normal)
    for point in range(POINTS * slot, POINTS * slot + manifolds.count[slot]):
        anchors = manifolds.anchors[point]
        on_a = add(get(bodies.position[a], 0), out_of(bodies.frame[a], get(anchors, 0)))
        on_b = add(get(bodies.position[b], 0), out_of(bodies.frame[b], get(anchors, 3)))
        _place(w, b, point, on_a, dot(sub(on_b, on_a), normal), normal)


@kernel
def _place(w: Workspace, b: int, point: int, on_a: Vector, gap: float, normal: Vector) -> None:
    """Both bodies feel the impulse at one place, which conserves their angular momentum."""
    w.manifolds.gap[point] = gap
    put(w.manifolds.place[point], 0, along(on_a, 0.5 * gap * (b < w.bodies.moving), normal))


@kernel
def _replace(w: Workspace, a: int, b: int, slot: int) -> None:
    bodies, manifolds, patch, old = w.bodies, w.manifolds, w.patch, w.manifolds.count[slot]
    manifolds.count[slot] = patch.count
    if not patch.count:
        return
    normal = get(patch.normal, 0)
    put(manifolds.normal[slot], 0, normal)
    if SPHERE in (w.shapes.kind[a], w.shapes.kind[b]):  # its one point is always the same
        _place(w, b, POINTS * slot, get(patch.points[0], 0), patch.points[0][3], normal)
        if not old:
            _inherit(w, POINTS * slot, 0, 0.0)
        return
    for k in range(old):
        point, kept = POINTS * slot + k, patch.kept[k]
        copy(manifolds.anchors[point], kept, 6)
        put(kept, 6, get(manifolds.force[point], 1))
        kept[9], kept[10] = manifolds.force[point][0], float(manifolds.state[point])
    if _are_polytopes(w, a, b):
        manifolds.owner[slot] = patch.owner
        put(manifolds.own_normal[slot], 0, into(bodies.frame[patch.owner], normal))
        for k, part in enumerate(_relative_pose(w, a, b)):
            put(manifolds.pose[slot], 3 * k, part)
    reach = SAME_POINT * min(w.shapes.outer[a], w.shapes.outer[b])
    for k in range(patch.count):
        point, on_a, gap = POINTS * slot + k, get(patch.points[k], 0), patch.points[k][3]
        _place(w, b, point, on_a, gap, normal)
        arm_a = into(bodies.frame[a], sub(on_a, get(bodies.position[a], 0)))
        arm_b = into(bodies.frame[b], sub(along(on_a, gap, normal), get(bodies.position[b], 0)))
        put(manifolds.anchors[point], 0, arm_a)
        put(manifolds.anchors[point], 3, arm_b)
        _inherit(w, point, old, reach)


@kernel
def _inherit(w: Workspace, point: int, old: int, reach: float) -> None:
    """Take over the force of the nearest old point, on either body, that is still unclaimed."""
    manifolds, kept, match, nearest = w.manifolds, w.patch.kept, -1, reach * reach
    for k in range(old):
        for at in range(0, 6, 3):
            way = sub(get(manifolds.anchors[point], at), get(kept[k], at))
            if dot(way, way) < nearest and kept[k][10] >= 0.0:
                match, nearest = k, dot(way, way)
    if match < 0:
        manifolds.state[point], manifolds.force[point][0] = OPEN, 0.0
        put(manifolds.force[point], 1, ZERO)
    else:
        manifolds.state[point], manifolds.force[point][0] = int(kept[match][10]), kept[match][9]
        put(manifolds.force[point], 1, get(kept[match], 6))
        kept[match][10] = -1.0

"""Separating axes. Two polytopes that overlap are least deep along a face's normal or across two
edges. Where they are apart, the best of those axes gives a lower bound on the gap.
"""

from math import inf

from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import Floats
from cradle_sym.world.narrow.supports import support
from cradle_sym.world.vectors import (
    ZERO,
    Vector,
    add,
    along,
    cross,
    dot,
    get,
    into,
    norm,
    out_of,
    scaled,
    sub,
    times,
)
from cradle_sym.world.workspace import BOX, Workspace

PARALLEL = 1e-12  # the squared sine between two edges that give no axis
FLUSH = 3e-5  # of the size: more than a resting body sinks in
FACE_FIRST = 1e-6  # of the size: an axis must be so much better to replace an earlier one
MOST_CROSSINGS = 10_000  # pairs of edges: with more, GJK and EPA are quicker


@kernel
def _width(d: Vector, half: Vector) -> float:
    return abs(d[0]) * half[0] + abs(d[1]) * half[1] + abs(d[2]) * half[2]


@kernel
def between_boxes(w: Workspace, a: int, b: int, margin: float) -> tuple[float, Vector]:
    """Of two boxes' fifteen axes, that on which they lie farthest apart, and by how much."""
    frame_a, frame_b = w.bodies.frame[a], w.bodies.frame[b]
    half_a, half_b = get(w.shapes.half[a], 0), get(w.shapes.half[b], 0)
    offset = sub(get(w.bodies.position[b], 0), get(w.bodies.position[a], 0))
    best, normal = -inf, offset
    slack = FACE_FIRST * min(w.shapes.inner[a], w.shapes.inner[b])
    for k in range(15):
        if k < 6:
            axis = get(frame_a, 3 * k) if k < 3 else get(frame_b, 3 * k - 9)
        else:
            axis = cross(get(frame_a, 3 * (k // 3 - 2)), get(frame_b, 3 * (k % 3)))
            if dot(axis, axis) < PARALLEL:
                continue
            axis = scaled(axis, 1.0 / norm(axis))
        apart = dot(offset, axis)
        gap = abs(apart) - _width(into(frame_a, axis), half_a) - _width(into(frame_b, axis), half_b)
        if gap > best + slack:
            best, normal = gap, axis if apart >= 0.0 else scaled(axis, -1.0)
            if gap > margin:
                break
    return best, normal


@kernel
def _reach(w: Workspace, i: int, axis: Vector) -> float:
    if w.shapes.kind[i] == BOX:
        return _width(into(w.bodies.frame[i], axis), get(w.shapes.half[i], 0))
    return dot(support(w, i, axis), axis) + w.shapes.radius[i]


@kernel
def _gap_along(w: Workspace, a: int, b: int, axis: Vector) -> float:
    offset = sub(get(w.bodies.position[b], 0), get(w.bodies.position[a], 0))
    return dot(offset, axis) - _reach(w, a, axis) - _reach(w, b, scaled(axis, -1.0))


@kernel
def _faces(w: Workspace, i: int) -> tuple[int, int]:
    """A round shape has none."""
    first, hull = w.shapes.first_face, w.shapes.hull[i]
    return first[hull], first[hull + (w.shapes.kind[i] >= BOX)]


@kernel
def _edges(w: Workspace, i: int) -> tuple[int, int]:
    return w.shapes.first_edge[w.shapes.hull[i]], w.shapes.first_edge[w.shapes.hull[i] + 1]


@kernel
def have_few_edges(w: Workspace, a: int, b: int) -> bool:
    (first_a, end_a), (first_b, end_b) = _edges(w, a), _edges(w, b)
    return (end_a - first_a) * (end_b - first_b) <= MOST_CROSSINGS


@kernel
def between_polytopes(
    w: Workspace, a: int, b: int, margin: float
) -> tuple[float, Vector, Vector, bool]:
    """The greatest gap and its axis; then the point on a where two edges cross, if they do."""
    shapes, frame_a, frame_b = w.shapes, w.bodies.frame[a], w.bodies.frame[b]
    best, normal, slack = -inf, ZERO, FACE_FIRST * min(shapes.inner[a], shapes.inner[b])
    for i, sense in ((a, 1.0), (b, -1.0)):
        first, end = _faces(w, i)
        for face in range(first, end):
            axis = scaled(out_of(w.bodies.frame[i], get(shapes.normals[face], 0)), sense)
            gap = _gap_along(w, a, b, axis)
            if gap > best + slack:
                best, normal = gap, axis
                if gap > margin:
                    return best, normal, ZERO, False
    (first_a, end_a), (first_b, end_b), point, crossed = _edges(w, a), _edges(w, b), ZERO, False
    for theirs in range(first_b, end_b):
        c = scaled(into(frame_a, out_of(frame_b, get(shapes.edges[theirs], 6))), -1.0)
        d = scaled(into(frame_a, out_of(frame_b, get(shapes.edges[theirs], 9))), -1.0)
        for own in range(first_a, end_a):
            if not _arcs_meet(shapes.edges[own], c, d):
                continue
            (p, u), (q, v) = _edge(w, a, own), _edge(w, b, theirs)
            across = cross(u, v)
            area = dot(across, across)
            if area < PARALLEL * dot(u, u) * dot(v, v):
                continue
            outward = dot(across, sub(p, get(w.bodies.position[a], 0))) > 0.0
            axis = scaled(across, (1.0 if outward else -1.0) / norm(across))
            # Rounding may have let a wrong pair through, so the better gap is measured again.
            if dot(sub(q, p), axis) > best + slack and _gap_along(w, a, b, axis) > best + slack:
                s, t = dot(cross(sub(q, p), v), across), dot(cross(sub(q, p), u), across)
                best, normal, point = _gap_along(w, a, b, axis), axis, along(p, s / area, u)
                crossed = min(s, t) >= 0.0 and max(s, t) <= area
    return best, normal, point, crossed


@kernel
def _arcs_meet(edge: Floats, c: Vector, d: Vector) -> bool:
    """Two edges make a face of the Minkowski difference if the arcs of their normals cross."""
    a, b = get(edge, 6), get(edge, 9)
    side = dot(c, cross(b, a))
    if side * dot(d, cross(b, a)) >= 0.0:
        return False
    return dot(a, cross(d, c)) * dot(b, cross(d, c)) < 0.0 < side * dot(b, cross(d, c))


@kernel
def _edge(w: Workspace, i: int, edge: int) -> tuple[Vector, Vector]:
    """One end in the world, and the way to the other."""
    stretch = get(w.shapes.half[i], 0) if w.shapes.kind[i] == BOX else (1.0, 1.0, 1.0)
    frame, own = w.bodies.frame[i], w.shapes.edges[edge]
    start = add(get(w.bodies.position[i], 0), out_of(frame, times(get(own, 0), stretch)))
    return start, out_of(frame, times(get(own, 3), stretch))


@kernel
def glides_past(w: Workspace, a: int, b: int, normal: Vector) -> bool:
    """Whether two solids are flush across the normal, and stay so, as at a seam in a floor."""
    way = scaled(sub(get(w.bodies.linear[b], 0), get(w.bodies.linear[a], 0)), w.settings.step)
    flush = FLUSH * min(w.shapes.outer[a], w.shapes.outer[b])
    offset = sub(get(w.bodies.position[b], 0), get(w.bodies.position[a], 0))
    for i, sense in ((a, 1.0), (b, -1.0)):
        (first, end), own = _faces(w, i), into(w.bodies.frame[i], normal)
        for face in range(first, end):
            if abs(dot(get(w.shapes.normals[face], 0), own)) < 0.1:
                axis = scaled(out_of(w.bodies.frame[i], get(w.shapes.normals[face], 0)), sense)
                gap = _gap_along(w, a, b, axis) if dot(offset, axis) > 0.0 else -inf
                if gap + min(dot(way, axis), 0.0) > -flush:
                    return gap < flush
    return False

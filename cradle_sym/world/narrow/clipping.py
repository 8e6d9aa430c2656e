"""Several points of contact: where two faces or lines overlap, seen along the normal."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.narrow.supports import feature
from cradle_sym.world.vectors import (
    Vector,
    along,
    clamp,
    copy,
    cross,
    dot,
    get,
    norm,
    put,
    scaled,
    sub,
)
from cradle_sym.world.workspace import PLANE, POINTS, Patch, Workspace

FIRST, SECOND, SPARE, OTHER_SPARE = 0, 3, 6, 9  # columns of `faces`
# Of the size. A corner that overhangs so little is kept, so that equal faces keep four points.
OVERHANG = 1e-4
ALONGSIDE = 1e-2  # two lines that stray less from each other touch along their length
DISTINCT, LEVEL = 1e-3, 1e-9


@kernel
def add_point(patch: Patch, point: Vector, gap: float) -> None:
    put(patch.points[patch.count], 0, point)
    patch.points[patch.count][3] = gap
    patch.count += 1


@kernel
def clip(w: Workspace, a: int, b: int, normal: Vector, size: float) -> None:
    patch, faces = w.patch, w.patch.faces
    count_a, normal_a = feature(w, a, normal, FIRST)
    if w.shapes.kind[b] == PLANE:
        for k in range(count_a):
            point = get(faces[k], FIRST)
            add_point(patch, point, dot(sub(get(w.bodies.position[b], 0), point), normal))
        return
    count_b, normal_b = feature(w, b, scaled(normal, -1.0), SECOND)
    facing_a, facing_b = dot(normal_a, normal), -dot(normal_b, normal)
    if max(facing_a, facing_b) < 0.5:
        if count_a == 2 and count_b == 2:
            _clip_lines(patch, normal, size)
    elif facing_a >= facing_b:
        patch.owner = a
        count, column = _clip_to_face(patch, FIRST, count_a, SECOND, count_b, normal, size)
        for k in range(count):
            point = get(faces[k], column)
            gap = dot(sub(point, get(faces[0], FIRST)), normal_a) / facing_a
            add_point(patch, along(point, -gap, normal), gap)
    else:
        count, column = _clip_to_face(patch, SECOND, count_b, FIRST, count_a, normal, size)
        for k in range(count):
            point = get(faces[k], column)
            add_point(patch, point, dot(sub(point, get(faces[0], SECOND)), normal_b) / facing_b)


@kernel
def _clip_to_face(
    patch: Patch, face: int, sides: int, column: int, count: int, normal: Vector, size: float
) -> tuple[int, int]:
    """Sutherland and Hodgman's method. Returns the corners that are left, and their column."""
    faces, slack = patch.faces, OVERHANG * size
    origin = get(faces[0], face)
    winding = dot(cross(sub(get(faces[1], face), origin), sub(get(faces[2], face), origin)), normal)
    for side in range(sides):
        start = get(faces[side], face)
        outward = cross(sub(get(faces[side + 1 if side + 1 < sides else 0], face), start), normal)
        outward = scaled(outward, (1.0 if winding > 0.0 else -1.0) / norm(outward))
        target, kept = OTHER_SPARE if column == SPARE else SPARE, 0
        last = get(faces[count - 1], column)
        last_out = dot(sub(last, start), outward)
        for k in range(count):
            point = get(faces[k], column)
            out = dot(sub(point, start), outward)
            if min(out, last_out) < 0.0 and max(out, last_out) > slack:
                put(faces[kept], target, along(last, last_out / (last_out - out), sub(point, last)))
                kept += 1
            if out <= slack:
                put(faces[kept], target, point)
                kept += 1
            last, last_out = point, out
        column, count = target, kept
        if not count:
            break
    return count, column


@kernel
def _clip_lines(patch: Patch, normal: Vector, size: float) -> None:
    p, q = get(patch.faces[0], FIRST), get(patch.faces[0], SECOND)
    u, v = sub(get(patch.faces[1], FIRST), p), sub(get(patch.faces[1], SECOND), q)
    if dot(u, u) == 0.0 or dot(v, v) == 0.0:
        return
    for end in range(2):
        on_a = along(p, clamp(dot(sub(along(q, float(end), v), p), u) / dot(u, u), 0.0, 1.0), u)
        way = sub(along(q, clamp(dot(sub(on_a, q), v) / dot(v, v), 0.0, 1.0), v), on_a)
        if norm(cross(way, normal)) < ALONGSIDE * size:
            add_point(patch, on_a, dot(way, normal))


@kernel
def deepest(patch: Patch, slack: float) -> int:
    best = 0
    for k in range(patch.count):
        if patch.points[k][3] < patch.points[best][3] - slack:
            best = k
    return best


@kernel
def reduce(patch: Patch, normal: Vector, size: float) -> None:
    """Keep the deepest point, and up to three that span the greatest area with it."""
    points, first = patch.points, deepest(patch, LEVEL * size)
    p, second, third, fourth = get(points[first], 0), first, first, first
    best = DISTINCT * size
    for k in range(patch.count):
        distance = norm(sub(get(points[k], 0), p))
        if distance > best:
            second, best = k, distance * (1.0 + LEVEL)
    q, least = get(points[second], 0), DISTINCT * size * best
    best, turn = least, 0.0
    for k in range(patch.count):
        area = _area(p, q, get(points[k], 0), normal)
        if abs(area) > best:
            third, best, turn = k, abs(area) * (1.0 + LEVEL), 1.0 if area > 0.0 else -1.0
    r, up, best = get(points[third], 0), scaled(normal, turn), least
    for k in range(patch.count):
        s = get(points[k], 0)
        area = -min(_area(p, q, s, up), _area(q, r, s, up), _area(r, p, s, up))
        if area > best:
            fourth, best = k, area * (1.0 + LEVEL)
    kept = 0
    for k in range(patch.count):
        if kept < POINTS and k in (first, second, third, fourth):
            copy(points[k], points[kept], 4)
            kept += 1
    patch.count = kept


@kernel
def _area(p: Vector, q: Vector, r: Vector, normal: Vector) -> float:
    return dot(cross(sub(q, p), sub(r, p)), normal)

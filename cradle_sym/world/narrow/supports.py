"""The farthest point of a shape in a direction, and the face or the line about it."""

from math import cos, inf, pi, sin, sqrt

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.vectors import (
    ZERO,
    Vector,
    add,
    along,
    dot,
    get,
    into,
    out_of,
    put,
    scaled,
    sub,
    unit,
)
from cradle_sym.world.workspace import BOX, CYLINDER, HULL, Workspace

RIM = 12  # corners that stand for a cylinder's cap
IN_FACE = 1e-5  # of the size


@kernel
def support(w: Workspace, i: int, direction: Vector) -> Vector:
    """Of the core, from the body's centre."""
    shapes, frame = w.shapes, w.bodies.frame[i]
    d, half = into(frame, direction), get(shapes.half[i], 0)
    z = half[2] if d[2] >= 0.0 else -half[2]
    if shapes.kind[i] == CYLINDER:
        x, y = _outward(d)
        return out_of(frame, (half[0] * x, half[0] * y, z))
    if shapes.kind[i] != HULL:
        x, y = half[0] if d[0] >= 0.0 else -half[0], half[1] if d[1] >= 0.0 else -half[1]
        return out_of(frame, (x, y, z))
    return out_of(frame, _farthest_vertex(w, shapes.hull[i], d))


@kernel
def _farthest_vertex(w: Workspace, hull: int, d: Vector) -> Vector:
    shapes, best, farthest = w.shapes, 0, -inf
    for k in range(shapes.first_vertex[hull], shapes.first_vertex[hull + 1]):
        reach = dot(get(shapes.vertices[k], 0), d)
        if reach > farthest:
            best, farthest = k, reach
    return get(shapes.vertices[best], 0)


@kernel
def _outward(d: Vector) -> tuple[float, float]:
    size = sqrt(d[0] * d[0] + d[1] * d[1])
    return (d[0] / size, d[1] / size) if size > 1e-100 else (1.0, 0.0)


@kernel
def feature(w: Workspace, i: int, direction: Vector, column: int) -> tuple[int, Vector]:
    """Write its corners to a column of `faces`. Returns their number, and a face's normal."""
    shapes, frame, faces = w.shapes, w.bodies.frame[i], w.patch.faces
    d, half, kind = into(frame, direction), get(shapes.half[i], 0), shapes.kind[i]
    count, normal = 2, ZERO
    if kind == HULL:
        count, normal = _hull_face(w, i, d, column)
    elif kind == BOX:
        count, normal = 4, _box_face(w, half, d, column)
    elif kind == CYLINDER and d[2] * d[2] > 0.5:
        count, normal = RIM, (0.0, 0.0, 1.0 if d[2] > 0.0 else -1.0)
        for k in range(RIM):
            angle = 2.0 * pi * k / RIM
            put(faces[k], column, (half[0] * cos(angle), half[0] * sin(angle), half[2] * normal[2]))
    else:
        x, y = _outward(d)
        put(faces[0], column, (half[0] * x, half[0] * y, -half[2]))
        put(faces[1], column, (half[0] * x, half[0] * y, half[2]))
    centre = along(get(w.bodies.position[i], 0), shapes.radius[i], direction)
    for k in range(count):
        put(faces[k], column, add(centre, out_of(frame, get(faces[k], column))))
    return count, out_of(frame, normal)


@kernel
def _box_face(w: Workspace, half: Vector, d: Vector, column: int) -> Vector:
    axis = 0 if abs(d[0]) >= max(abs(d[1]), abs(d[2])) else 1 if abs(d[1]) >= abs(d[2]) else 2
    side, u, v = 1.0 if d[axis] > 0.0 else -1.0, (axis + 1) % 3, (axis + 2) % 3
    for k in range(4):
        corner = w.patch.faces[k]
        corner[column + axis] = side * half[axis]
        corner[column + u] = half[u] if k < 2 else -half[u]
        corner[column + v] = half[v] if 0 < k < 3 else -half[v]
    return scaled(unit(axis), side)


@kernel
def _hull_face(w: Workspace, i: int, d: Vector, column: int) -> tuple[int, Vector]:
    """The best aligned of those at the farthest vertex. One elsewhere may be better aligned."""
    shapes, hull = w.shapes, w.shapes.hull[i]
    best, nearest, vertex = shapes.first_face[hull], -inf, _farthest_vertex(w, hull, d)
    for face in range(shapes.first_face[hull], shapes.first_face[hull + 1]):
        normal = get(shapes.normals[face], 0)
        if dot(normal, d) > nearest:
            below = dot(sub(get(shapes.corners[shapes.first_corner[face]], 0), vertex), normal)
            if below < IN_FACE * shapes.outer[i]:
                best, nearest = face, dot(normal, d)
    first = shapes.first_corner[best]
    count = shapes.first_corner[best + 1] - first
    for k in range(count):
        put(w.patch.faces[k], column, get(shapes.corners[first + k], 0))
    return count, get(shapes.normals[best], 0)

"""How deep two cores overlap, by expanding a polytope within their Minkowski difference.

Distances to its faces are signed, so it needs no start that encloses the origin.
"""

from math import inf

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.narrow.closed_forms import Nearest
from cradle_sym.world.narrow.difference import add_vertex, nearest_on_triangle
from cradle_sym.world.vectors import (
    ZERO,
    Vector,
    along,
    copy,
    cross,
    dot,
    get,
    norm,
    perpendicular,
    put,
    scaled,
    sub,
)
from cradle_sym.world.workspace import CYLINDER, MOST_VERTICES, Patch, Workspace

CONVERGED, COPLANAR = 1e-11, 1e-13  # of the size


@kernel
def penetration(w: Workspace, a: int, b: int) -> Nearest:
    patch, size = w.patch, w.shapes.outer[a] + w.shapes.outer[b]
    _tetrahedron(w, a, b)
    faces, depth, normal = 4, inf, ZERO
    for vertex in range(4, MOST_VERTICES - 1):
        nearest = 0
        for face in range(faces):
            if patch.planes[face][3] < patch.planes[nearest][3]:
                nearest = face
        direction = get(patch.planes[nearest], 0)
        reach = dot(add_vertex(w, a, b, direction, vertex), direction)
        if reach < depth:
            depth, normal = reach, direction
        if depth - patch.planes[nearest][3] < CONVERGED * size or faces > 2 * MOST_VERTICES:
            break
        faces = _expand(patch, faces, vertex, COPLANAR * size)
    for i in (a, b):  # a polytope is slow to find a cylinder's side
        axis = get(w.bodies.frame[i], 6)
        across = along(normal, -dot(normal, axis), axis)
        if w.shapes.kind[i] == CYLINDER and norm(across) > 0.5:
            direction = scaled(across, 1.0 / norm(across))
            reach = dot(add_vertex(w, a, b, direction, MOST_VERTICES - 1), direction)
            if reach < depth:
                depth, normal = reach, direction
    point, least = ZERO, inf
    for face in range(faces):
        i, j, k = _corners(patch, face)
        way, on_a = nearest_on_triangle(patch.vertices, i, j, k, scaled(normal, depth))
        if dot(way, way) < least:
            point, least = on_a, dot(way, way)
    return -depth, normal, point


@kernel
def _tetrahedron(w: Workspace, a: int, b: int) -> None:
    patch, slant = w.patch, (0.48, 0.6, 0.64)
    first = add_vertex(w, a, b, slant, 0)
    edge = sub(add_vertex(w, a, b, scaled(slant, -1.0), 1), first)
    normal = cross(edge, _farther(w, a, b, perpendicular(edge), 2))
    if dot(_farther(w, a, b, normal, 3), normal) > 0.0:
        copy(patch.vertices[1], patch.vertices[4], 6)
        copy(patch.vertices[2], patch.vertices[1], 6)
        copy(patch.vertices[4], patch.vertices[2], 6)
    _set_face(patch, 0, 0, 1, 2)
    for k in range(3):
        _set_face(patch, k + 1, (k + 1) % 3, k, 3)


@kernel
def _farther(w: Workspace, a: int, b: int, direction: Vector, k: int) -> Vector:
    """Make vertex k the farthest from vertex 0, either way along a line. Returns its offset."""
    first = get(w.patch.vertices[0], 0)
    behind = sub(add_vertex(w, a, b, scaled(direction, -1.0), k), first)
    ahead = sub(add_vertex(w, a, b, direction, k), first)
    if dot(ahead, direction) >= -dot(behind, direction):
        return ahead
    add_vertex(w, a, b, scaled(direction, -1.0), k)
    return behind


@kernel
def _corners(patch: Patch, face: int) -> tuple[int, int, int]:
    return patch.triangles[3 * face], patch.triangles[3 * face + 1], patch.triangles[3 * face + 2]


@kernel
def _set_face(patch: Patch, face: int, i: int, j: int, k: int) -> None:
    at = 3 * face
    patch.triangles[at], patch.triangles[at + 1], patch.triangles[at + 2] = i, j, k
    p = get(patch.vertices[i], 0)
    normal = cross(sub(get(patch.vertices[j], 0), p), sub(get(patch.vertices[k], 0), p))
    area = norm(normal)
    normal = scaled(normal, 1.0 / area) if area > 0.0 else ZERO
    put(patch.planes[face], 0, normal)
    patch.planes[face][3] = dot(normal, p) if area > 0.0 else inf


@kernel
def _expand(patch: Patch, faces: int, vertex: int, slack: float) -> int:
    """Replace the faces that a new vertex sees by a fan from their horizon. Returns the count."""
    point, horizon, edges = get(patch.vertices[vertex], 0), patch.horizon, 0
    for face in range(faces - 1, -1, -1):
        if dot(get(patch.planes[face], 0), point) - patch.planes[face][3] <= slack:
            continue
        corners = _corners(patch, face)
        for k in range(3):
            start, end, twin = corners[k], corners[(k + 1) % 3], 0
            while twin < edges and horizon[twin] != end * MOST_VERTICES + start:
                twin += 1
            if twin < edges:
                edges -= 1
                horizon[twin] = horizon[edges]
            else:
                horizon[edges] = start * MOST_VERTICES + end
                edges += 1
        faces -= 1
        i, j, k = _corners(patch, faces)
        _set_face(patch, face, i, j, k)
    for edge in range(min(edges, 3 * MOST_VERTICES - faces)):
        _set_face(
            patch, faces, horizon[edge] // MOST_VERTICES, horizon[edge] % MOST_VERTICES, vertex
        )
        faces += 1
    return faces

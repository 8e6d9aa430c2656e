"""The gap between any two convex shapes, by the method of Gilbert, Johnson and Keerthi."""

from math import inf

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.narrow.closed_forms import Nearest
from cradle_sym.world.narrow.difference import add_vertex, nearest_on_triangle
from cradle_sym.world.narrow.epa import penetration
from cradle_sym.world.vectors import ZERO, add, along, copy, dot, get, norm, scaled, sub
from cradle_sym.world.workspace import Workspace

ITERATIONS = 64
CONVERGED = 1e-13  # of the size
TOUCHING = 1e-5  # of the size: the direction of a shorter gap is noise, so EPA takes over


@kernel
def convex_gap(w: Workspace, a: int, b: int, margin: float) -> Nearest:
    """A gap beyond the margin is only a lower bound."""
    skins = w.shapes.radius[a] + w.shapes.radius[b]
    gap, normal, point = _distance(w, a, b, margin + skins)
    if gap <= 0.0:
        gap, normal, point = penetration(w, a, b)
    point = along(add(get(w.bodies.position[a], 0), point), w.shapes.radius[a], normal)
    return gap - skins, normal, point


@kernel
def _distance(w: Workspace, a: int, b: int, margin: float) -> Nearest:
    """Zero unless a plane was found that parts the cores."""
    vertices, size = w.patch.vertices, min(w.shapes.outer[a], w.shapes.outer[b])
    way = add_vertex(w, a, b, sub(get(w.bodies.position[b], 0), get(w.bodies.position[a], 0)), 0)
    point, proven, normal = get(vertices[0], 3), -inf, ZERO
    copy(vertices[0], vertices[1], 6)
    copy(vertices[0], vertices[2], 6)
    for _ in range(ITERATIONS):
        distance = norm(way)
        if distance < TOUCHING * size:
            return 0.0, normal, point
        direction = scaled(way, -1.0 / distance)
        bound = -dot(add_vertex(w, a, b, direction, 3), direction)
        if bound > proven:
            proven, normal = bound, direction
        if bound > margin:
            return bound, normal, point
        if distance - proven < CONVERGED * size:
            break
        replaced = -1
        for k in range(3):
            other, on_a = nearest_on_triangle(vertices, (k + 1) % 3, (k + 2) % 3, 3, ZERO)
            if dot(other, other) < dot(way, way):
                replaced, way, point = k, other, on_a
        if replaced < 0:
            break
        copy(vertices[3], vertices[replaced], 6)
    return max(proven, 0.0), normal, point

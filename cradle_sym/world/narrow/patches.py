"""The points of contact of one pair, by the best method for its two shapes."""

from cradle_sym.runtime.linking import kernel
from cradle_sym.world.narrow.axes import (
    between_boxes,
    between_polytopes,
    glides_past,
    have_few_edges,
)
from cradle_sym.world.narrow.clipping import add_point, clip, deepest, reduce
from cradle_sym.world.narrow.closed_forms import (
    between_rounds,
    sphere_to_solid,
    to_plane,
)
from cradle_sym.world.narrow.gjk import convex_gap
from cradle_sym.world.vectors import ZERO, Vector, along, get, put, scaled
from cradle_sym.world.workspace import BOX, CAPSULE, CYLINDER, PLANE, SPHERE, Workspace

MISSED = 1e-8  # of the size: clipping has missed the nearest point if that is so much nearer


@kernel
def find_patch(w: Workspace, first: int, second: int, margin: float) -> None:
    """Fill `w.patch`. It has no points if the gap is wider than the margin."""
    patch = w.patch
    swapped = w.shapes.kind[first] > w.shapes.kind[second]
    normal = _ordered(w, second if swapped else first, first if swapped else second, margin)
    if swapped:
        for k in range(patch.count):
            put(patch.points[k], 0, along(get(patch.points[k], 0), patch.points[k][3], normal))
        normal = scaled(normal, -1.0)
    put(patch.normal, 0, normal)


@kernel
def _ordered(w: Workspace, a: int, b: int, margin: float) -> Vector:
    patch, kind_a, kind_b = w.patch, w.shapes.kind[a], w.shapes.kind[b]
    size = min(w.shapes.outer[a], w.shapes.outer[b])
    patch.count, patch.owner = 0, b
    if kind_a >= BOX and kind_b != PLANE and have_few_edges(w, a, b):
        normal, found = _by_axes(w, a, b, margin, size)
        if found:
            return normal
        patch.count, patch.owner = 0, b
    if kind_b == PLANE:
        gap, normal, point = to_plane(w, a, b)
    elif kind_b <= CAPSULE:
        gap, normal, point = between_rounds(w, a, b)
    elif kind_a == SPHERE and kind_b <= BOX:
        gap, normal, point = sphere_to_solid(w, a, b)
    else:
        gap, normal, point = convex_gap(w, a, b, margin)
        if gap <= margin and kind_a >= CYLINDER and glides_past(w, a, b, normal):
            return normal
    patch.gap = gap
    if gap > margin:
        return normal
    if kind_a != SPHERE:
        clip(w, a, b, normal, size)
    if not patch.count or patch.points[deepest(patch, 0.0)][3] > gap + MISSED * size:
        add_point(patch, point, gap)
    if patch.count > 1:
        reduce(patch, normal, size)
    return normal


@kernel
def _by_axes(w: Workspace, a: int, b: int, margin: float, size: float) -> tuple[Vector, bool]:
    """It fails where the best axis does not join the nearest points, as it need not if apart."""
    patch, point, crossed = w.patch, ZERO, False
    if w.shapes.kind[b] == BOX:
        gap, normal = between_boxes(w, a, b, margin)
    else:
        gap, normal, point, crossed = between_polytopes(w, a, b, margin)
    patch.gap = gap
    if gap > margin or glides_past(w, a, b, normal):
        return normal, True
    clip(w, a, b, normal, size)
    least = max(gap, 0.0) if w.shapes.kind[b] == BOX else gap
    if not patch.count or patch.points[deepest(patch, 0.0)][3] > least + 100 * MISSED * size:
        if not crossed:
            return normal, False
        add_point(patch, point, gap)
    reduce(patch, normal, size)
    return normal, True

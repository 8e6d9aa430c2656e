"""Shaded pictures of many convex solids, in parallel projection.

A ray is cast through each pixel that a solid may cover. Sorting faces by depth would be quicker,
and wrong wherever a small body lies on a large one.
"""

import numpy as np
from numpy.typing import NDArray

from cradle_sym.quantities import Array
from cradle_sym.shapes import Polyhedron

LIGHT = np.array([0.62, -0.35, 0.70])  # toward the viewer, to the right, and up
SHADOW, EDGE, STRIPE = 0.5, 0.55, 0.72  # shares of the full brightness
CREASE = 0.8  # the cosine between two normals beyond which a line is drawn


class Raster:
    """Lengths are in pixels, along the axes of `LIGHT`. Row 0 is the lowest."""

    def __init__(self, width: int, height: int) -> None:
        self.nearness = np.full((height, width), -np.inf, np.float32)
        self.solid = np.full((height, width), -1, np.int32)
        self.normals = np.zeros((height, width, 3), np.float32)
        self.striped = np.zeros((height, width), bool)
        self.used: list[tuple[int, int, int, int]] = []  # left, right, bottom and top of each

    def add(self, index: int, outline: Polyhedron | float, centre: Array, turn: Array) -> None:
        """`turn` takes the solid's own axes to pixels, and so scales too."""
        scale = np.hypot(np.hypot(*turn[0, :2]), turn[0, 2])
        if isinstance(outline, Polyhedron):
            corners = outline.corners @ turn.T
            low, high = corners.min(axis=0), corners.max(axis=0)
        else:
            low, high = -np.full(3, outline * scale), np.full(3, outline * scale)
        height, width = self.solid.shape
        left, right = max(0, int(centre[1] + low[1])), min(width, int(centre[1] + high[1]) + 2)
        bottom, top = max(0, int(centre[2] + low[2])), min(height, int(centre[2] + high[2]) + 2)
        if left >= right or bottom >= top:
            return
        x, y = np.arange(left, right) - centre[1], np.arange(bottom, top)[:, np.newaxis] - centre[2]
        if isinstance(outline, Polyhedron):
            near, normals = _on_polyhedron(corners, outline.normals @ turn.T / scale, x, y)
        else:
            near, normals = _on_sphere(high[0], x, y)
        window = np.s_[bottom:top, left:right]
        self.used.append((left, right, bottom, top))
        seen = near + centre[0] > self.nearness[window]
        self.nearness[window][seen], self.solid[window][seen] = near[seen] + centre[0], index
        self.normals[window][seen] = normals = normals[seen]
        round_ = not isinstance(outline, Polyhedron)  # whose quarters show its spin
        self.striped[window][seen] = round_ and (normals @ turn[:, ::2]).prod(axis=1) > 0

    def picture(self, colours: Array, window: tuple[slice, slice]) -> NDArray[np.float32]:
        """Red, green, blue and opacity, from a colour for each solid."""
        solid, normals, nearness = self.solid[window], self.normals[window], self.nearness[window]
        light = SHADOW + (1 - SHADOW) * np.clip(normals @ LIGHT.astype(np.float32), 0, 1)
        light[self.striped[window]] *= STRIPE
        edge = np.zeros(solid.shape, bool)
        for one, other in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
            bent = np.einsum("ijk,ijk->ij", normals[one], normals[other]) < CREASE
            line = bent | (solid[one] != solid[other])
            nearer = nearness[one] > nearness[other]
            edge[one] |= line & nearer
            edge[other] |= line & ~nearer
        light[edge] *= EDGE
        picture = np.empty((*solid.shape, 4), np.float32)
        picture[..., :3] = colours.astype(np.float32)[solid] * light[..., np.newaxis]
        picture[..., 3] = solid >= 0
        return picture


def _on_sphere(radius: float, x: Array, y: Array) -> tuple[Array, Array]:
    squared = radius**2 - x**2 - y**2
    normals = np.empty((*squared.shape, 3))
    normals[..., 0], normals[..., 1], normals[..., 2] = np.sqrt(abs(squared)), x, y
    return np.where(squared > 0, normals[..., 0], -np.inf), normals / radius


def _on_polyhedron(corners: Array, normals: Array, x: Array, y: Array) -> tuple[Array, Array]:
    """A ray is inside where it is behind all faces that look at the viewer, and before the rest."""
    levels = (corners @ normals.T).max(axis=0)
    facing = np.where(abs(normals[:, 0]) < 1e-9, 1e-9, normals[:, 0])
    level, across, up = (part[:, None, None] for part in (levels, *normals.T[1:]) / facing)
    depths, front = (level - up * y) - across * x, facing > 0
    near = depths[front].min(axis=0)
    inside = near >= depths[~front].max(axis=0)
    return np.where(inside, near, -np.inf), normals[front][depths[front].argmin(axis=0)]

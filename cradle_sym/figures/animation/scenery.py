"""A model's shapes and the view of them, described for the browser.

The framing is that of Matplotlib's scenes, so a film looks alike wherever it plays.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from scipy.spatial.transform import Rotation

from cradle_sym.figures.animation import crowd_scene, plane_scene, space_scene
from cradle_sym.figures.animation.columns import Columns
from cradle_sym.figures.animation.crowd_scene import CrowdScene
from cradle_sym.figures.animation.plane_scene import PlaneScene
from cradle_sym.figures.animation.scene import scene_for
from cradle_sym.figures.animation.space_scene import SpaceScene
from cradle_sym.quantities import Array
from cradle_sym.shapes import Balls, Crowd, Floor, Lines, Marker, Polyhedron, Shape, Solid, Wall

Json = dict[str, Any]
FINE = 1e-4  # the error allowed in a place, as a share of the view; and in a quaternion


def scenery(shapes: Sequence[Shape], columns: Columns) -> Json:
    """The `view` and the `shapes`, each with its place in the list as `id`."""
    scene = scene_for(shapes)
    writer: _Writer
    if isinstance(scene, PlaneScene):
        writer = _PlaneWriter(scene, columns)
    elif isinstance(scene, SpaceScene):
        writer = _SpaceWriter(scene, columns)
    else:
        assert isinstance(scene, CrowdScene)
        writer = _CrowdWriter(scene, columns)
    described = [(i, writer.shape(shape)) for i, shape in enumerate(shapes)]
    return {"view": writer.view, "shapes": [one | {"id": i} for i, one in described if one]}


class _Writer:
    def __init__(self, columns: Columns, middle: Array, half: Array, eye: Array | None) -> None:
        self.columns, self.fine = columns, FINE * half.max()
        self.view: Json = {
            "middle": _in_space(middle).tolist(),
            "half": half.tolist(),
            "eye": None if eye is None else eye.tolist(),
        }

    def shape(self, shape: Shape) -> Json | None:
        if isinstance(shape, Balls):
            sizes = {"radii": shape.radii.tolist(), "marked": shape.marked.tolist()}
            return {"kind": "balls", "centres": self.places(shape.centres), **sizes}
        if isinstance(shape, Lines):
            ends = {"starts": self.places(shape.starts), "ends": self.places(shape.ends)}
            return {"kind": "lines", "role": shape.role, **ends}
        return None

    def places(self, values: Array) -> Any:
        return self.columns.add(_in_space(values), self.fine)

    def turns(self, quaternions: Array) -> Any:
        """q and -q are one turn: keep to the nearer, or a straight line would pass through zero."""
        agreement = np.sum(quaternions[1:] * quaternions[:-1], axis=-1, keepdims=True)
        signs = np.cumprod(np.where(agreement < 0, -1, 1), axis=0)
        return self.columns.add(np.concatenate((quaternions[:1], signs * quaternions[1:])), FINE)


class _PlaneWriter(_Writer):
    def __init__(self, scene: PlaneScene, columns: Columns) -> None:
        super().__init__(columns, scene.middle, scene.half, None)
        self.scene = scene

    def shape(self, shape: Shape) -> Json | None:
        scene = self.scene
        if isinstance(shape, Marker):
            return {
                "kind": "marker",
                "name": shape.name,
                "named": len(scene.points) <= plane_scene.MOST_NAMED,
                "place": self.places(shape.path),
                "colour": scene.colours.get(shape.name),
                "trail": plane_scene.TRAIL,
                "leaps": scene.leaps(shape.path).tolist(),
            }
        if isinstance(shape, Wall) and any(shape is wall for wall in scene.walls):
            stretch = scene.stretch(shape)
            return {
                "kind": "wall",
                "normal": _in_space(shape.normal).tolist(),
                "level": self.columns.add(shape.level, self.fine),
                "stretch": stretch[[0, -1]].tolist(),
                "hatch": float(stretch[1] - stretch[0]),
            }
        return super().shape(shape)


class _SpaceWriter(_Writer):
    def __init__(self, scene: SpaceScene, columns: Columns) -> None:
        centre = (scene.centres - scene.origins).mean(axis=0)
        super().__init__(columns, *_framed(space_scene.VIEW, centre, *scene.extent()))
        self.scene = scene
        if scene.follows:
            self.view["follows"] = self.places(scene.centres)

    def shape(self, shape: Shape) -> Json | None:
        scene = self.scene
        if isinstance(shape, Solid):
            sticks = np.vstack((scene.tips[: 3 * shape.shows_axes], shape.pivot))
            return {
                "kind": "solid",
                "outline": _outline(shape.outline),
                "paints": list(map(to_hex, scene.paints)),
                "centre": self.places(shape.centres),
                "turn": self.turns(np.roll(Rotation.from_matrix(shape.turns).as_quat(), 1, -1)),
                "sticks": [[scene.root(end).tolist(), end.tolist()] for end in sticks],
                "dots": np.vstack((shape.pivot, shape.points)).tolist(),
                "traced": self.places(scene.traced) if shape.shows_axes else None,
                "trail": space_scene.TRAIL,
                "longestTrail": float(space_scene.LONGEST_TRAIL * scene.radius),
            }
        if isinstance(shape, Floor):
            middle = (scene.centres.min(axis=0) + scene.centres.max(axis=0)) / 2
            return _floor(shape, middle, scene.pitch, space_scene.GRID)
        return super().shape(shape)


class _CrowdWriter(_Writer):
    def __init__(self, scene: CrowdScene, columns: Columns) -> None:
        self.middle, self.size = (
            (scene.low + scene.high) / 2,
            np.linalg.norm(scene.high - scene.low),
        )
        super().__init__(columns, *_framed(crowd_scene.VIEW, self.middle, *scene.view))
        self.view["room"] = [scene.low.tolist(), scene.high.tolist()]

    def shape(self, shape: Shape) -> Json | None:
        if isinstance(shape, Crowd):
            unlike = {id(outline): outline for outline in shape.outlines}
            numbers = {key: number for number, key in enumerate(unlike)}
            return {
                "kind": "crowd",
                "outlines": [
                    _outline(one) if isinstance(one, Polyhedron) else float(one)
                    for one in unlike.values()
                ],
                "outlineOf": [numbers[id(outline)] for outline in shape.outlines],
                "paints": list(map(to_hex, crowd_scene.PAINTS)),
                "centres": self.places(shape.poses[..., :3]),
                "turns": self.turns(shape.poses[..., 3:]),
                "moving": int(shape.moving),
            }
        if isinstance(shape, Floor):
            return _floor(shape, self.middle, self.size / 2 / crowd_scene.GRID, crowd_scene.GRID)
        return super().shape(shape)


def _framed(view: Array, centre: Array, low: Array, high: Array) -> tuple[Array, Array, Array]:
    """The middle, at the depth of `centre`, the half sides and the eye of a picture's rectangle."""
    return np.array([view[0] @ centre, *(low + high) / 2]) @ view, 0.52 * (high - low), view[0]


def _floor(floor: Floor, middle: Array, pitch: float, lines: int) -> Json:
    normal = np.asarray(floor.normal, float)
    along = np.cross(normal, np.eye(3)[abs(normal).argmin()])
    sides = np.array([along, np.cross(normal, along)]) * pitch / np.linalg.norm(along)
    return {
        "kind": "floor",
        "normal": normal.tolist(),
        "middle": (middle - (middle @ normal - floor.offset) * normal).tolist(),
        "sides": sides.tolist(),
        "lines": lines,
    }


def _outline(solid: Polyhedron) -> Json:
    def number(corner: Array) -> int:
        return int(np.abs(solid.corners - corner).sum(axis=1).argmin())

    return {
        "corners": solid.corners.tolist(),
        "faces": [list(map(number, face)) for face in solid.faces],
        "normals": solid.normals.tolist(),
    }


def _in_space(places: Array) -> Array:
    return np.pad(places, [(0, 0)] * (places.ndim - 1) + [(0, 3 - places.shape[-1])])

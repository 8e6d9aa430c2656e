"""What the player asks of the picture of a model."""

from collections.abc import Sequence
from typing import Protocol

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from cradle_sym.figures.animation.crowd_scene import CrowdScene
from cradle_sym.figures.animation.plane_scene import PlaneScene
from cradle_sym.figures.animation.space_scene import SpaceScene
from cradle_sym.model import Model
from cradle_sym.quantities import Array
from cradle_sym.shapes import Crowd, Shape, Solid


class Scene(Protocol):
    """Made from a model's shapes in all frames.

    It makes its own axes, so they may as well be three-dimensional.
    """

    @property
    def aspect(self) -> float:
        """The height that it would like, over its width."""

    def draw(self, figure: Figure, box: tuple[float, float, float, float]) -> Sequence[Artist]:
        """Draw all into new axes at `box`. Return the artists that move, from back to front."""

    def move(self, frame: int) -> None:
        """Put those artists where they are in a frame."""


def scene_of(model: Model, t: Array, q: Array) -> Scene:
    return scene_for(model.shapes(t, q))


def scene_for(shapes: Sequence[Shape]) -> Scene:
    if any(isinstance(shape, Crowd) for shape in shapes):
        return CrowdScene(shapes)
    in_space = any(isinstance(shape, Solid) for shape in shapes)
    return SpaceScene(shapes) if in_space else PlaneScene(shapes)

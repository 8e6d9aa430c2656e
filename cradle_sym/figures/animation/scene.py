"""What the player asks of the picture of a model."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from cradle_sym.analysis.user_system import UserSystem
from cradle_sym.errors import InputError
from cradle_sym.figures.animation.cradle_scene import CradleScene
from cradle_sym.figures.animation.plane_scene import PointScene
from cradle_sym.figures.animation.space_scene import BodyScene
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.run import Array


class Scene(Protocol):
    """Made from a model and the times and coordinates of all frames.

    It makes its own axes, so they may as well be three-dimensional.
    """

    @property
    def aspect(self) -> float:
        """The height that it would like, over its width."""

    def draw(self, figure: Figure, box: tuple[float, float, float, float]) -> Sequence[Artist]:
        """Draw all into new axes at `box`. Return the artists that move, from back to front."""

    def move(self, frame: int) -> None:
        """Put those artists where they are in a frame."""


SCENES: dict[type, Callable[[Any, Array, Array], Scene]] = {
    Cradle: CradleScene,
    RigidBody: BodyScene,
    UserSystem: PointScene,
}


def scene_maker(model: Any) -> Callable[[Any, Array, Array], Scene]:
    for kind, make in SCENES.items():
        if isinstance(model, kind):
            return make
    raise InputError(
        f"cannot animate a {type(model).__name__}: it has no shape to draw. Use plot() instead."
    )

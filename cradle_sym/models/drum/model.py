"""The concentric drum: its parameters."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cradle_sym.checks import Faults, is_list, listed, near
from cradle_sym.errors import InputError
from cradle_sym.models.drum.parameters import BALL, PER_PLAYER, checked_parameters

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document
    from cradle_sym.models.cradle.model import Values

Array = NDArray[np.float64]


@dataclass(frozen=True, init=False)
class Drum:
    """A drum that a ring of players holds on ropes. Immutable; all values are in SI units.

    Its q is x, y, z and the quaternion w, x, y, z. Its v is the velocity in the world and the
    angular velocity in its own axes. A ball adds its position and its velocity to them.

    Args:
        players: 2 to 1,000. If left out it follows from a list given here, or else is 8.
        mass, radius, height: Of the drum, a thin cylindrical shell.
        rope, sag: A rope's length, and the drum's depth below the hands, both at rest.
        force, start, stop: A player pulls with `force` from `start` until `stop`, or for ever,
            and else holds `holding_tension`. Each is one value, or one per player.
        period: If given, the pulls repeat after this time.
        ball: Whether there is a ball. Giving any of its three values adds one.
        ball_mass, ball_height, restitution: By default 0.27 kg, 0.4 m above the head, and 0.8.
    """

    players: int
    mass: float
    radius: float
    height: float
    rope: float
    sag: float
    gravity: float
    force: float | tuple[float, ...]
    start: float | tuple[float, ...]
    stop: float | tuple[float, ...] | None
    period: float | None
    ball: bool
    ball_mass: float
    ball_height: float
    restitution: float

    def __init__(
        self,
        players: int | None = None,
        *,
        mass: float = 3.6,
        radius: float = 0.2,
        height: float = 0.22,
        rope: float = 1.7,
        sag: float = 0.11,
        gravity: float = 9.8,
        force: Values = 80.0,
        start: Values = 0.0,
        stop: Values | None = None,
        period: float | None = None,
        ball: bool | None = None,
        ball_mass: float | None = None,
        ball_height: float | None = None,
        restitution: float | None = None,
        **unknown: Any,
    ) -> None:
        arguments = locals()
        faults = Faults()
        for name in unknown:
            hint = near(name, KEYS) or f" Its parameters are {listed(KEYS)}."
            faults.add(f"a Drum has no parameter {name!r}.{hint}")
        values = checked_parameters({name: arguments[name] for name in KEYS}, faults)
        vars(self).update(values, _players_given=players is not None)

    def with_parameters(self, **changes: Any) -> Drum:
        """A copy with some parameters changed."""
        values = {name: getattr(self, name) for name in KEYS}
        counted = vars(self)["_players_given"] or "players" in changes
        if not counted and any(is_list(changes.get(name)) for name in PER_PLAYER):
            values["players"] = None
        if changes.keys() & BALL:
            values["ball"] = True
        changed = Drum(**values | changes)
        vars(changed)["_players_given"] = counted
        return changed

    @property
    def holding_tension(self) -> float:
        """The tension in each rope that carries the drum at rest, in N."""
        from cradle_sym.generated.drum import holding_tension

        return float(holding_tension(self.mass, self.gravity, self.players, self.rope, self.sag))

    def rest(self) -> Array:
        """The q of the level drum at rest, with the ball at its height above the head."""
        ball = [0.0, 0.0, self.height / 2 + self.ball_height] if self.ball else []
        return np.array([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, *ball])

    def tilt(self, q: ArrayLike) -> Any:
        """The angle of the axis from the vertical, in radians, for one q or for `run.q`."""
        from cradle_sym.generated.drum import tilt

        return tilt(*_axis(q))

    def tilt_direction(self, q: ArrayLike) -> Any:
        """Where the rim is lowest: from 0 to 2π anticlockwise from player 1, or NaN if level."""
        from cradle_sym.generated.drum import tilt_direction

        turn = np.round(tilt_direction(*_axis(q)[:2]), 10) % (2 * np.pi)  # so -1e-16 is not 2π
        return np.where(self.tilt(q) > LEVEL, turn, np.nan)[()]

    def derivation(self, lang: str = "en") -> Document:
        """The worked derivation of the equations that run, in English or Chinese ("zh")."""
        from cradle_sym.documents.export import Document
        from cradle_sym.symbolic.discovery import load_topic

        return Document([load_topic("drum")], lang=lang)

    def _each(self, name: str) -> Array:
        """`force`, `start` or `stop` for each player."""
        value = getattr(self, name)
        return np.full(self.players, np.inf if value is None else value)

    def _bearings(self) -> Array:
        return np.linspace(0, 2 * np.pi, self.players, endpoint=False)

    def _tensions(self, t: Array) -> Array:
        """Shape (len(t), players)."""
        since = t[:, None] - self._each("start")
        phase = since % self.period if self.period else since
        pulling = (since >= 0) & (phase < self._each("stop") - self._each("start"))
        return np.where(pulling, self._each("force"), self.holding_tension)

    def _problem(self, q0: ArrayLike, v0: ArrayLike | None, start_time: float = 0.0) -> Any:
        from cradle_sym.models.drum.problem import drum_problem

        return drum_problem(self, q0, v0, start_time)


KEYS = tuple(field.name for field in fields(Drum))
LEVEL = 1e-10  # rad: a smaller tilt is rounding, and has no direction


def _axis(q: ArrayLike) -> tuple[Any, Any, Any]:
    from cradle_sym.generated.rigid_motion import to_world

    states = np.asarray(q)
    if states.shape[-1:] not in ((7,), (10,)) or states.dtype.kind not in "fi":
        raise InputError("q must be a drum's coordinates, such as run.q or run.q[-1].")
    w, x, y, z = np.moveaxis(states[..., 3:7], -1, 0)
    return to_world(w, x, y, z, 0.0, 0.0, 1.0)

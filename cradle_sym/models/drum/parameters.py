"""A drum's parameters, and what makes them valid together."""

from typing import Any, Self

import numpy as np

from cradle_sym.checks import Faults, shown
from cradle_sym.model import DeclaredModel
from cradle_sym.models.damping import LEAST_RESTITUTION, damping_ratio
from cradle_sym.models.drum.formulas import LINKAGE, drum_contact, formulas
from cradle_sym.quantities import Array
from cradle_sym.schema import Each, Members, declare

PLAYER = Members("player", "players", 1_000)
OF_THE_BALL = ("ball_mass", "ball_height", "restitution", "stiffness")
SIZE = {"above": 0, "at_least": 1e-9, "at_most": 1e9}
TIME = {"per": PLAYER, "at_least": -1e6, "at_most": 1e6, "size": 0.1}


class Team(DeclaredModel):
    """A drum as its parameters describe it, for the modules that `Drum` is made of."""

    linkage = LINKAGE

    # fmt: off
    players: int = declare(
        ("Players", "人数"), None, shape="count", at_least=2, at_most=PLAYER.most, usual=8,
        positional=True, note="how many; if left out, as many as a list implies, or else 8",
    )
    mass: float = declare(("Mass of the drum", "鼓的质量"), 3.6, "kg", **SIZE, note="of the drum")
    radius: float = declare(("Radius", "鼓的半径"), 0.2, "m", **SIZE, note="of the drum")
    height: float = declare(
        ("Height", "鼓身高度"), 0.22, "m", **SIZE, note="of the drum, from head to head",
    )
    rope: float = declare(
        ("Length of a rope", "绳长"), 1.7, "m", **SIZE, note="from the rim to a hand, at rest",
    )
    sag: float = declare(
        ("Depth below the hands", "鼓低于手的距离"), 0.11, "m", **SIZE,
        note="depth of the resting drum below the hands",
    )
    gravity: float = declare(
        ("Gravity", "重力加速度"), 9.8, "m/s^2", **SIZE, note="acceleration of free fall",
    )
    force: Each = declare(
        ("Force", "拉力"), 80.0, "N", per=PLAYER, at_least=0, at_most=1e12,
        note="of the pull; one value, or one per player",
    )
    start: Each = declare(
        ("Start", "开始时刻"), 0.0, "s", **TIME,
        note="when the pull begins; one value, or one per player",
    )
    stop: Each | None = declare(
        ("Stop", "结束时刻"), None, "s", **TIME, example=0.1,
        note="when it ends, if ever; one value, or one per player",
    )
    period: float | None = declare(
        ("Period of the pulls", "发力周期"), None, "s", **SIZE, example=0.6,
        note="repeat the pulls after this time",
    )
    ball: bool = declare(("Ball", "球"), None, shape="flag")
    ball_mass: float = declare(
        ("Mass of the ball", "球的质量"), None, "kg", **SIZE, usual=0.27, note="of the ball",
        applies=lambda drum: drum["ball"],
    )
    ball_height: float = declare(
        ("Height of the ball", "球的初始高度"), None, "m", at_least=0, at_most=1e9, usual=0.4,
        applies=lambda drum: drum["ball"], note="of the ball above the head, when let go",
    )
    restitution: float = declare(
        ("Restitution", "恢复系数"), None, at_least=0, at_most=1, usual=0.8,
        applies=lambda drum: drum["ball"], note="of the ball on the head, 0 to 1",
    )
    stiffness: float | None = declare(
        ("Stiffness of the strike", "球与鼓面的接触刚度"), None, "N/m", **SIZE, example=25e3,
        applies=lambda drum: drum["ball"], note="of ball and head; left out, a strike is sudden",
    )
    # fmt: on

    def unknown(self, name: str) -> str:
        return no_friction(name) or super().unknown(name)

    def complete(self, values: dict[str, Any], given: dict[str, Any], faults: Faults) -> None:
        if given["ball"] is None:
            values["ball"] = any(given[name] is not None for name in OF_THE_BALL)
        values.update(
            {name: self.schema[name].usual for name in OF_THE_BALL if given[name] is None}
        )
        lists = {}
        for name in (name for name in self.schema if isinstance(values[name], tuple)):
            if not values[name]:
                faults.add(f"{name} is an empty list. Give one value for all, or one per player.")
            elif len(values[name]) == 1:
                values[name] = values[name][0]
            else:
                lists[name] = len(values[name])
        if given["players"] is None:
            values["players"] = max(lists.values(), default=self.schema["players"].usual)
        for name, length in lists.items():
            if values["players"] and length != values["players"]:
                faults.add(
                    f"{name} has {length} values, but there are {values['players']} players. "
                    "Give one value for all, or one per player."
                )
        if not faults:
            _check_together(values, faults)

    def with_parameters(self, **changes: Any) -> Self:
        """A copy with some parameters changed. Any of the ball's adds a ball."""
        added = {"ball": True} if changes.keys() & OF_THE_BALL else {}
        return super().with_parameters(**added | changes)

    def identity(self) -> dict[str, Any]:
        values = super().identity()
        return {name: x for name, x in values.items() if name != "stiffness" or self.soft}

    @property
    def soft(self) -> bool:
        """Whether a strike takes time."""
        return self.ball and self.stiffness is not None

    def strike_constants(self) -> tuple[float, float]:
        """The reduced mass and the damping ratio of a soft strike on the middle of the head."""
        zeta = damping_ratio(np.array([self.restitution]))[0] if self.restitution < 1 else 0.0
        return float(drum_contact.of(self).strike_mass()), float(zeta)

    def each(self, name: str) -> Array:
        """A pull that has no stop goes on for ever."""
        return np.full(self.players, np.inf) if getattr(self, name) is None else super().each(name)

    @property
    def holding_tension(self) -> float:
        """The tension in each rope that carries the drum at rest, in N."""
        return float(formulas.of(self).holding_tension())

    def rest(self) -> Array:
        """The q of the level drum at rest, with the ball at its height above the head."""
        ball = [0.0, 0.0, self.height / 2 + self.ball_height] if self.ball else []
        return np.array([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, *ball])

    def bearings(self) -> Array:
        """Where the players stand, anticlockwise from the x axis."""
        return np.linspace(0, 2 * np.pi, self.players, endpoint=False)

    def tensions(self, t: Array) -> Array:
        """Shape (len(t), players)."""
        since = t[:, None] - self.each("start")
        phase = since % self.period if self.period else since
        pulling = (since >= 0) & (phase < self.each("stop") - self.each("start"))
        return np.where(pulling, self.each("force"), self.holding_tension)


def _check_together(values: dict[str, Any], faults: Faults) -> None:
    sag, rope, start, stop, period = map(values.get, ("sag", "rope", "start", "stop", "period"))
    if values["sag"] >= values["rope"]:
        faults.add(f"sag is {shown(sag)} m, but must be less than the rope's {shown(rope)} m.")
    if values["stiffness"] is not None and values["restitution"] < LEAST_RESTITUTION:
        faults.add(
            f"restitution is {shown(values['restitution'])}, but a soft strike needs at least "
            f"{LEAST_RESTITUTION}. Raise it, or leave out the stiffness."
        )
    if stop is None:
        if period is not None:
            faults.add(f"period is {shown(period)} s, but the pull never ends. Give a stop too.")
        return
    lasting = np.subtract(stop, values["start"])
    if lasting.min() <= 0:
        faults.add(f"stop is {shown(stop)} s, but must be later than start, {shown(start)} s.")
    elif period is not None and lasting.max() >= period:
        faults.add(
            f"period is {shown(period)} s, but must be longer than a pull, {lasting.max():g} s."
        )


def no_friction(name: str) -> str | None:
    if "friction" not in name:
        return None
    return (
        f"{name} is given, but a drum has none: its ball is a point with no spin, and its ropes "
        "are tied on. Leave it out. For a ball that grips, write a System or a World."
    )

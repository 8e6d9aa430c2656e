"""A joint between two bodies, or between one and the ground."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from cradle_sym.checks import Faults, choice
from cradle_sym.models.rigid_checks import vector
from cradle_sym.models.world.bodies import checked_name, direction

# A bit for each condition that it locks, from the lowest: three offsets, of which the third is
# along the axis, two tilts of the axis, and the turn about it.
LOCKS = {"ball": 0b000111, "hinge": 0b011111, "slider": 0b111011, "fixed": 0b111111}
WITH_AXIS = ("hinge", "slider")


@dataclass(frozen=True)
class Joint:
    """Bodies that share a joint do not collide with each other.

    Args:
        kind: "ball", "hinge", "slider" or "fixed".
        first, second: The names of its bodies. Without a second, the first is joined to the ground.
        anchor, axis: In the world, with the bodies where their own keywords put them. A hinge turns
            about the axis, and a slider moves along it.
    """

    kind: str
    first: str
    second: str | None = None
    _: KW_ONLY
    anchor: Any
    axis: Any = None

    def __post_init__(self) -> None:
        faults = Faults()
        kind = faults.check(choice, "kind", self.kind, list(LOCKS))
        faults.check(checked_name, "first", self.first)
        if self.second is not None:
            faults.check(checked_name, "second", self.second)
            if self.first == self.second:
                faults.add(
                    f"first and second are both {self.first!r}. Name two bodies, or just one."
                )
        anchor = faults.check(vector, "anchor", self.anchor)
        axis = None if self.axis is None else faults.check(direction, "axis", self.axis)
        if kind in WITH_AXIS and self.axis is None:
            faults.add(f"axis is missing, and a {kind} needs one, such as [0, 1, 0].")
        faults.raise_any()
        vars(self).update(kind=kind, anchor=anchor, axis=axis)

"""What a figure calls a run's coordinates, and the units in which it shows them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Generic, Self

from cradle_sym.analysis.columns import coordinate_column, velocity_column
from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.checks import counted
from cradle_sym.figures.letters import as_text
from cradle_sym.language import choose
from cradle_sym.model import M_co
from cradle_sym.quantities import Label
from cradle_sym.run import Run

MOST_LINES = 7  # in one panel


@dataclass(frozen=True)
class Names(Generic[M_co]):
    """The model's own names, in one language. Angles are shown in degrees.

    An index counts through the columns of q and then those of v. `selected` are the user's choice.
    """

    run: Run[M_co]
    lang: str
    selected: tuple[int, ...] = ()

    unlike: ClassVar[bool] = False  # no two coordinates are known to have the same unit

    @cached_property
    def labels(self) -> list[Label]:
        return self.run.model.labels

    def say(self, english: str, chinese: str) -> str:
        return choose(self.lang, english, chinese)

    @property
    def count(self) -> int:
        return self.run.q.shape[1]

    @property
    def time(self) -> str:
        return self.say("Time (s)", "时间 (s)")

    def name(self, i: int) -> str:
        return as_text(self.labels[i].name)

    def full_name(self, i: int) -> str:
        """One that tells a velocity from its coordinate, with no axis to help."""
        return self.name(i)

    def unit(self, i: int) -> str:
        return self.labels[i].unit.replace("rad", "°")

    def scale(self, i: int) -> float:
        return math.degrees(1) if "rad" in self.labels[i].unit else 1.0

    def turns(self, i: int) -> bool:
        """Whether it is an angle that a whole turn leaves as it was."""
        return self.labels[i].unit == "rad"

    def amount(self, value: float, i: int) -> str:
        unit = self.unit(i)
        return f"{value * self.scale(i):.3g}{unit if unit in ('°', '') else ' ' + unit}"

    def axis(self, english: str, chinese: str, i: int) -> str:
        return str(Label(self.say(english, chinese), self.unit(i)))

    def quantity(self, i: int) -> str:
        """The label of an axis that this column may share."""
        turning = self.unit(i).startswith("°")
        if i < self.count:
            return self.axis(*(("Angle", "角度") if turning else ("Coordinate", "坐标")), i)
        return self.axis(*(("Angular velocity", "角速度") if turning else ("Velocity", "速度")), i)

    def own_quantity(self, i: int) -> str:
        """For an axis that shows this column alone."""
        return self.quantity(i)

    def as_coordinates(self) -> Self:
        """With each selected velocity standing for its coordinate."""
        return self._with(coordinate_column(self.run.model, i) for i in self.selected)

    def as_velocities(self) -> Self:
        """With each selected coordinate standing for its rate."""
        return self._with(velocity_column(self.run.model, i) for i in self.selected)

    def _with(self, columns: Iterable[int]) -> Self:
        return replace(self, selected=tuple(dict.fromkeys(columns)))

    def contact_axis(self, english: str, chinese: str, unit: str) -> str:
        return str(Label(self.say(english, chinese), unit))

    def known_friction_axis(self, english: str, chinese: str) -> str:
        """For friction under a known load, whose unit only the kind can tell."""
        return self.say(english, chinese)

    def panel_height(self, usual: float) -> float:
        """Lower where there are many."""
        return usual * max(0.55, len(self.groups()) ** -0.5)

    def groups(self, *, velocities: bool = False) -> list[list[int]]:
        """The columns that can share an axis: the selected, or else all of q or all of v."""
        if not self.selected:
            return self.grouped(
                range(self.count, len(self.labels)) if velocities else range(self.count)
            )
        groups = self.grouped(self.selected)
        return [one[i : i + MOST_LINES] for one in groups for i in range(0, len(one), MOST_LINES)]

    def grouped(self, columns: Sequence[int]) -> list[list[int]]:
        alike: dict[tuple[bool, str], list[int]] = {}
        for i in columns:
            alike.setdefault((i < self.count, self.unit(i)), []).append(i)
        return list(alike.values())

    def chosen_groups(self) -> list[list[int]]:
        """For panels that have room for only a few lines."""
        chosen = self.chosen()
        if self.selected or self.unlike:
            return [[i] for i in chosen]
        return [few for group in self.groups() if (few := [i for i in chosen if i in group])]

    def chosen(self) -> list[int]:
        return list(self.selected) or self.representatives()

    def representatives(self) -> list[int]:
        """The few coordinates that stand for them all: the ends, and the one that leads."""
        return sorted({0, leading_coordinate(self.run), self.count - 1})

    def analysed(self) -> list[int]:
        """Those that get a spectrum."""
        return list(self.selected) or [leading_coordinate(self.run)]

    def member(self) -> str:
        return self.say("Coordinate", "坐标")

    def span(self, first: int, last: int) -> str:
        return f"{self.name(first)} … {self.name(last)}"

    def subject(self) -> str:
        return self.say("Motion", "运动")

    def title(self) -> str:
        if self.run.min_gap is None:
            return self.subject()
        count = self.run.impact_count
        impacts = f", {counted(count, 'impact')}", f"，{count:,} 次碰撞"
        return self.subject() + self.say(*impacts)

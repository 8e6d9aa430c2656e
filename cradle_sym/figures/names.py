"""What a figure calls a run's coordinates, and the units in which it shows them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cradle_sym.analysis.motion import leading_coordinate
from cradle_sym.analysis.user_system import UserSystem
from cradle_sym.figures.letters import as_symbols
from cradle_sym.language import choose
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.run import Label, Run

MOST_PANELS = 6  # with more coordinates than this, those of a like size share one
ALIKE = 10


@dataclass(frozen=True)
class Names:
    """The model's own names, in one language. Angles are shown in degrees."""

    run: Run
    lang: str

    def say(self, english: str, chinese: str) -> str:
        return choose(self.lang, english, chinese)

    @property
    def count(self) -> int:
        return self.run.q.shape[1]

    @property
    def time(self) -> str:
        return self.say("Time (s)", "时间 (s)")

    def name(self, i: int) -> str:
        # To Matplotlib, dollars start mathematics and a leading underscore hides a legend's entry.
        return self.run._labels[i].name.replace("$", r"\$").lstrip("_")

    def unit(self, i: int) -> str:
        """Of column i of q and v side by side."""
        return self.run._labels[i].unit.replace("rad", "°")

    def scale(self, i: int) -> float:
        return math.degrees(1) if "rad" in self.run._labels[i].unit else 1.0

    def amount(self, value: float, i: int) -> str:
        unit = self.unit(i)
        return f"{value * self.scale(i):.3g}{unit if unit in ('°', '') else ' ' + unit}"

    def axis(self, english: str, chinese: str, i: int) -> str:
        return str(Label(self.say(english, chinese), self.unit(i)))

    def position(self, i: int) -> str:
        angle = self.unit(i) == "°"
        return self.axis(*(("Angle", "角度") if angle else ("Coordinate", "坐标")), i)

    def own_position(self, i: int) -> str:
        """For an axis that shows this coordinate alone."""
        return self.position(i)

    def velocity(self, i: int) -> str:
        words = ("Angular velocity", "角速度") if self.unit(i) == "°" else ("Velocity", "速度")
        return self.axis(*words, self.count + i)

    def contact_axis(self, english: str, chinese: str, unit: str) -> str:
        return str(Label(self.say(english, chinese), unit))

    def panel_height(self, usual: float) -> float:
        """Lower where there are many."""
        return usual * max(0.55, len(self.groups()) ** -0.5)

    def groups(self) -> list[list[int]]:
        """The coordinates that can share an axis."""
        by_unit: dict[str, list[int]] = {}
        for i in range(self.count):
            by_unit.setdefault(self.unit(i), []).append(i)
        return list(by_unit.values())

    def chosen(self) -> list[int]:
        """The few coordinates that stand for them all: the ends, and the one that leads."""
        return sorted({0, leading_coordinate(self.run), self.count - 1})

    def analysed(self) -> list[int]:
        """Those that get a spectrum."""
        return [leading_coordinate(self.run)]

    def member(self) -> str:
        return self.say("Coordinate", "坐标")

    def span(self, first: int, last: int) -> str:
        return f"{self.name(first)} … {self.name(last)}"

    def title(self) -> str:
        count = self.run.impact_count
        return self.say(f"{count:,} impact{'' if count == 1 else 's'}", f"{count:,} 次碰撞")


class BallNames(Names):
    def name(self, i: int) -> str:
        return self.say(f"Ball {i + 1:,}", f"球 {i + 1:,}")

    def member(self) -> str:
        return self.say("Ball", "球的编号")

    def span(self, first: int, last: int) -> str:
        return self.say(f"Balls {first + 1} to {last + 1:,}", f"球 {first + 1} 至 {last + 1:,}")

    def title(self) -> str:
        english = self.run.model.equations
        chinese = "线性方程" if english == "linear" else "非线性方程"
        if self.count == 1:
            return self.say(f"One pendulum, {english} equation", f"单摆，{chinese}")
        return self.say(
            f"{self.count:,} balls, {english} equations, {super().title()}",
            f"{self.count:,} 个球，{chinese}，{super().title()}",
        )


class SystemNames(Names):
    """Nothing is known of the units, so none is shown and no two are taken to be the same."""

    @cached_property
    def _symbols(self) -> list[str]:
        return as_symbols([label.name for label in self.run._labels[: self.count]])

    def name(self, i: int) -> str:
        return self._symbols[i]

    def position(self, i: int) -> str:
        return self.name(i) if [i] in self.groups() else self.member()

    def own_position(self, i: int) -> str:
        return self.name(i)

    def velocity(self, i: int) -> str:
        return self.say(f"Rate of {self.name(i)}", f"{self.name(i)} 的变化率")

    def contact_axis(self, english: str, chinese: str, unit: str) -> str:
        return self.say(english, chinese)

    def groups(self) -> list[list[int]]:
        if self.count <= MOST_PANELS:
            return [[i] for i in range(self.count)]
        groups: list[list[int]] = []
        for i in range(self.count):
            room = (g for g in groups if len(g) < MOST_PANELS and self._alike([*g, i]))
            if (group := next(room, None)) is None:
                groups.append(group := [])
            group.append(i)
        return groups

    def _alike(self, group: list[int]) -> bool:
        """Whether each would still be seen to move on an axis that holds them all."""
        q = self.run.q[:, group]
        return bool(np.ptp(q) <= ALIKE * np.ptp(q, axis=0).min())

    def chosen(self) -> list[int]:
        return list(range(self.count)) if self.count <= MOST_PANELS else super().chosen()

    def analysed(self) -> list[int]:
        return self.chosen()

    def title(self) -> str:
        motion = self.say("Motion", "运动")
        if self.run.min_gap is None:
            return motion
        return motion + self.say(", ", "，") + super().title()


class BodyNames(Names):
    def chosen(self) -> list[int]:
        return self.analysed()

    def title(self) -> str:
        body = self.say("Rigid body", "刚体")
        if self.run.min_gap is None:
            return body
        return body + self.say(", ", "，") + super().title()


def names_of(run: Run, lang: str) -> Names:
    if isinstance(run.model, RigidBody):
        return BodyNames(run, lang)
    if isinstance(run.model, UserSystem):
        return SystemNames(run, lang)
    return (BallNames if isinstance(run.model, Cradle) else Names)(run, lang)

"""Which figures a cradle has, and what they call its balls."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.catalogue import Figures
from cradle_sym.figures.forces import LINES
from cradle_sym.figures.names import MOST_LINES, Names
from cradle_sym.figures.runs import OF_A_RUN, stacked
from cradle_sym.models.cradle.analysis.collision import Collision
from cradle_sym.models.cradle.analysis.integrators import IntegratorComparison
from cradle_sym.models.cradle.figures.collision import collision_figure
from cradle_sym.models.cradle.figures.integrators import integrators_figure
from cradle_sym.models.cradle.figures.swing_fit import pendulum_figure
from cradle_sym.models.cradle.formulas import SWING
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.swing_fit.results import PendulumFit
from cradle_sym.run import Run


class BallNames(Names[Cradle]):
    def name(self, i: int) -> str:
        ball = i % self.count + 1
        return self.say(f"Ball {ball:,}", f"球 {ball:,}")

    def full_name(self, i: int) -> str:
        rate = self.say("'s rate", " 角速度")
        return self.name(i) + rate * (i >= self.count)

    def known_friction_axis(self, english: str, chinese: str) -> str:
        return self.contact_axis("Pivot's torque", "悬点摩擦力矩", "N m")

    def member(self) -> str:
        return self.say("Ball", "球的编号")

    def span(self, first: int, last: int) -> str:
        first, last = first % self.count + 1, last % self.count + 1
        return self.say(f"Balls {first} to {last:,}", f"球 {first} 至 {last:,}")

    def subject(self) -> str:
        english = self.run.model.equations
        chinese = "线性方程" if english == "linear" else "非线性方程"
        if self.count == 1:
            return self.say(f"One pendulum, {english} equation", f"单摆，{chinese}")
        return self.say(
            f"{self.count:,} balls, {english} equations", f"{self.count:,} 个球，{chinese}"
        )


def _momentum(run: Run[Cradle], names: BallNames) -> list[style.Panel]:
    """The total passes each impact unchanged; the strings change it in between."""
    cradle, names = run.model, names.as_coordinates()
    formulas = SWING[cradle.equations].of(cradle)
    each = cradle.each("mass") * formulas.centre_velocity(theta=run.q, omega=run.v)[0]

    def draw(axes: Axes) -> None:
        few = cradle.balls <= MOST_LINES and not names.selected
        shown = range(cradle.balls) if few else names.chosen()
        for i, (colour, dashes) in zip(shown, cycle(LINES)):
            axes.plot(run.t, each[:, i], dashes, color=colour, linewidth=1.2, label=names.name(i))
        if cradle.balls > 1:
            label = names.say("All balls", "全部小球")
            axes.plot(run.t, np.sum(each, axis=1), color="0.75", linewidth=4, label=label, zorder=1)
        style.finish(axes, names.say("Horizontal momentum (kg m/s)", "水平动量 (kg m/s)"))

    return [(draw, 3.2)]


def _collision(collision: Collision, lang: str) -> Figure:
    return collision_figure({collision.run.model.contact: collision}, lang)


def _integrators(study: IntegratorComparison, lang: str) -> Figure:
    return integrators_figure(study, BallNames(study.adaptive, lang))


class CradleFigures(Figures):
    names = BallNames
    of_run = OF_A_RUN | {"momentum": stacked(_momentum)}
    of_results = {
        Collision: _collision,
        IntegratorComparison: _integrators,
        PendulumFit: pendulum_figure,
    }

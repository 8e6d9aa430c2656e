"""Which pages a cradle's report has."""

import numpy as np

from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Words
from cradle_sym.models.cradle.analysis.periods import DEFAULT_AMPLITUDES, WIDEST_AMPLITUDE
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.report.balances import balances_page
from cradle_sym.models.cradle.report.collisions import colliding_pages
from cradle_sym.models.cradle.report.setting import setting_page
from cradle_sym.models.cradle.report.swing_fit import pendulum_contents
from cradle_sym.models.cradle.report.swings import swinging_pages
from cradle_sym.models.cradle.swing_fit.results import PendulumFit
from cradle_sym.reporting.comparison import comparison_page
from cradle_sym.reporting.contents import Report
from cradle_sym.reporting.wording import Wording


class BallWording(Wording):
    coordinates = ("angles", "摆角")
    phase = ("Phase portrait: rate against angle.", "相图：角速度与摆角的关系。")
    contact = ("Balls", "球")

    def name(self, i: int) -> Words:
        return f"ball {i + 1}", f"第 {i + 1} 个球"

    def contact_name(self, k: int) -> str:
        return f"{k + 1}, {k + 2}"


class CradleReport(Report[Cradle]):
    of_results = {PendulumFit: pendulum_contents}
    wording = BallWording

    def title(self) -> Words:
        balls = self.model.balls
        title = (f"Newton's cradle with {balls:,} balls", f"{balls} 个球的牛顿摆")
        return title if balls > 1 else ("A pendulum", "单摆")

    def setting(self) -> Derivation:
        return setting_page(self.run)

    def derivations(self) -> list[Derivation]:
        return [*swinging_pages(self.run), *colliding_pages(self.run)]

    def balances(self) -> Derivation:
        return balances_page(self.run)

    def comparison(self) -> list[Derivation]:
        """The table of periods has the scenario's own amplitude too."""
        own = np.abs(self.run.q[0]).max()
        usual = not 0 < own <= WIDEST_AMPLITUDE or np.isclose(own, DEFAULT_AMPLITUDES).any()
        amplitudes = None if usual or not self.model.gravity else sorted([own, *DEFAULT_AMPLITUDES])
        return [comparison_page(self.scenario, self.run, self.words, amplitudes, self.compared)]

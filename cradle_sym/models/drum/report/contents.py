"""The pages of a drum's report: what was simulated, its derivation with numbers, its motion."""

from math import degrees, isnan

import sympy as sp

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Words
from cradle_sym.models.drum.correction import Correction
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.drum.report.answers import correction_contents, steady_contents
from cradle_sym.models.drum.report.working import HEADER, drum_working, pull_table, soft_strike
from cradle_sym.models.drum.steady_play import SteadyPlay
from cradle_sym.reporting import setting
from cradle_sym.reporting.contents import Report
from cradle_sym.reporting.motion import drawing
from cradle_sym.reporting.warnings import add_warnings
from cradle_sym.reporting.worked_example import with_numbers
from cradle_sym.run import Run


class DrumReport(Report[Drum]):
    of_results = {SteadyPlay: steady_contents, Correction: correction_contents}

    def title(self) -> Words:
        players = self.model.players
        return f"The concentric drum with {players:,} players", f"{players} 人的同心鼓"

    def pages(self) -> list[Derivation]:
        run, worked = self.run, with_numbers("drum", lambda: drum_working(self.model).page)
        return [_setting(run), worked, *soft_strike(run), _results(run)]


def _setting(run: Run[Drum]) -> Derivation:
    drum, page = run.model, Derivation(*setting.TITLE)
    page.say(
        f"{drum.players:,} players hold a drum on ropes, from {{first}} to {{last}}.",
        f"{drum.players} 名队员用绳拉住一面鼓，模拟从 {{first}} 到 {{last}}。",
        first=with_unit(float(run.t[0]), "s"),
        last=with_unit(float(run.t[-1]), "s"),
    )
    _say_tilt(page, run)
    add_warnings(page, run.warnings)
    setting.add_start_figure(page, run)
    page.table(HEADER, setting.parameter_rows(drum) + setting.run_rows(run), *setting.CAPTION)
    pull_table(page, drum)
    return page


def _say_tilt(page: Derivation, run: Run[Drum]) -> None:
    tilt, direction = run.model.tilt(run.q[-1]), run.model.tilt_direction(run.q[-1])
    if isnan(direction):
        page.say("At the end the drum is level.", "结束时鼓面保持水平。")
        return
    size, bearing = f"{degrees(tilt):.5f}°", f"{round(degrees(direction), 1) % 360:.1f}°"
    page.say(
        f"At the end the drum is tilted by {size}, and is lowest at {bearing} anticlockwise from "
        "player 1.",
        f"结束时鼓面倾斜 {size}，最低处位于从队员 1 起逆时针 {bearing} 的方向。",
    )


def _results(run: Run[Drum]) -> Derivation:
    page, energy = Derivation("The motion", "运动过程"), run.summary()["energy"]
    _say_tilt(page, run)
    page.figure(
        drawing(run, "overview"),
        "The tilt, the heights and the ropes' tensions. The grey line is the holding tension.",
        "倾角、高度与绳的张力。灰线为托鼓张力。",
    )
    rows = [
        [("Greatest tilt", "最大倾角"), round(degrees(run.model.tilt(run.q).max()), 8), "°"],
        [("Impacts", "碰撞次数"), sp.Integer(run.impact_count), ""],
        [("Energy at the start", "初始机械能"), energy["initial"], "J"],
        [("Work of the ropes", "绳所做的功"), energy["work"], "J"],
        [("Lost in impacts", "碰撞损失"), energy["lost_in_impacts"], "J"],
        [("Energy at the end", "最终机械能"), energy["final"], "J"],
        [("Numerical error", "数值误差"), float(f"{abs(energy['residual']):.1e}"), "J"],
    ]
    page.table(HEADER, rows, "The run and its energy ledger.", "模拟结果与能量收支。")
    page.figure(
        drawing(run, "energy"),
        "The energy, where it came from and went, and what the ledger fails to account for.",
        "能量的来源与去向，以及收支的残差。",
    )
    return page

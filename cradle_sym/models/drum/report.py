"""The pages of a drum's report: what was simulated, its derivation with numbers, its motion."""

from math import degrees, isnan

import sympy as sp

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Words
from cradle_sym.models.drum.model import Drum
from cradle_sym.reporting import setting
from cradle_sym.reporting.contents import Report
from cradle_sym.reporting.motion import drawing
from cradle_sym.reporting.tables import numbered_rows
from cradle_sym.reporting.warnings import add_warnings
from cradle_sym.reporting.worked_example import Worked
from cradle_sym.run import Run

HEADER = [("Quantity", "物理量"), ("Value", "取值"), ("Unit", "单位")]


class DrumReport(Report[Drum]):
    def title(self) -> Words:
        players = self.model.players
        return f"The concentric drum with {players:,} players", f"{players} 人的同心鼓"

    def pages(self) -> list[Derivation]:
        return [_setting(self.run), _worked(self.model), _results(self.run)]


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
    columns = {"force": ("Force (N)", "拉力 (N)"), "start": ("Start (s)", "开始时刻 (s)")}
    if drum.stop is not None:
        columns["stop"] = ("Stop (s)", "结束时刻 (s)")
    rows = numbered_rows([drum.each(name) for name in columns])
    page.table([("Player", "队员"), *columns.values()], rows, "The pulls.", "各队员的发力。")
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


def _worked(drum: Drum) -> Derivation:
    shell = {"M": drum.mass, "r": drum.radius, "h": drum.height, "g": drum.gravity}
    ball = {"m": drum.ball_mass, "H": drum.ball_height, "e": drum.restitution}
    worked = Worked("drum", **shell, **ball, n=drum.players, L=drum.rope, s=drum.sag)
    page = worked.page
    page.say("The moments of inertia are", "转动惯量为")
    worked.evaluate("inertia_across", "kg m²")
    worked.evaluate("inertia_along", "kg m²")
    page.say(
        "The players' circle, spacing and holding tension are", "队员的圆半径、间距和托鼓张力为"
    )
    worked.values["R"] = worked.evaluate("R", "m")
    worked.evaluate("spacing", "m")
    worked.evaluate("holding_tension", "N")
    if drum.ball:
        page.say("Steady play at the ball's height would take", "若按此高度稳定颠球，则需要")
        worked.values["u"] = worked.evaluate("ball_speed", "m/s")
        for name, unit in (("flight_time", "s"), ("drum_speed", "m/s"), ("work_per_player", "J")):
            worked.evaluate(name, unit)
    return page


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

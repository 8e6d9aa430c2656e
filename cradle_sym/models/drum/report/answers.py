"""The documents of steady play and of a correction: the question, its working and its answer."""

from collections.abc import Iterator
from math import atan2, degrees, hypot
from typing import Any

import numpy as np

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Message
from cradle_sym.models.drum import design
from cradle_sym.models.drum.correction import Correction
from cradle_sym.models.drum.report.working import HEADER, drum_working, pull_table, soft_strike
from cradle_sym.models.drum.steady_play import SteadyPlay
from cradle_sym.reporting import setting
from cradle_sym.reporting.contents import Contents
from cradle_sym.reporting.motion import drawing
from cradle_sym.reporting.warnings import add_warnings
from cradle_sym.reporting.worked_example import Worked
from cradle_sym.run import Run

OVERVIEW = (
    "The check: the drum's tilt, the heights and the ropes' tensions.",
    "验证模拟：鼓的倾角、高度与绳的张力。",
)


def steady_contents(play: SteadyPlay) -> Contents:
    drum = play.run.model
    question = _question(
        play.run,
        "How hard and when must they pull, so that the ball rises {height} after every strike?",
        "他们应当何时、用多大的力拉绳，才能使球每次都弹起 {height}？",
    )
    worked = drum_working(drum)
    worked.page.say("The strike leaves the drum at", "碰后鼓的速度为")
    worked.evaluate("drum_speed_after", "m/s")
    pages = [question, worked.page, *soft_strike(play.run), _steady_answer(play)]
    return Contents(("Steady play on the concentric drum", "同心鼓的稳定颠球"), pages)


def correction_contents(plan: Correction) -> Contents:
    across, along, upward = plan.run.v[0, -3:]
    question = _question(
        plan.run,
        "The ball leaves the middle of the resting drum at {angle} from the vertical, toward the "
        "bearing {bearing} from player 1. How must they pull to send it straight up by {height}?",
        "球从静止鼓面的中心弹起，偏离竖直方向 {angle}，偏向从队员 1 起 {bearing} 的方位。"
        "他们应当怎样拉绳，才能使球竖直弹起 {height}？",
        angle=with_unit(degrees(atan2(hypot(across, along), upward)), "°"),
        bearing=with_unit(degrees(atan2(along, across)) % 360, "°"),
    )
    worked = drum_working(plan.run.model)
    _needed_tilt(worked, plan.run)
    pages = [question, worked.page, *_rocking(plan, worked.values), *soft_strike(plan.run)]
    title = ("Correcting a stray ball on the concentric drum", "同心鼓：纠正偏斜的球")
    return Contents(title, [*pages, _correction_answer(plan)])


def _question(run: Run[Any], english: str, chinese: str, **values: Any) -> Derivation:
    drum, page = run.model, Derivation("The question", "问题")
    page.say(
        f"{drum.players:,} players hold a drum on ropes. {english}",
        f"{drum.players} 名队员用绳拉住一面鼓。{chinese}",
        height=with_unit(drum.ball_height, "m"),
        **values,
    )
    setting.add_start_figure(page, run)
    rows = setting.parameter_rows(drum.with_parameters(period=None))
    page.table(setting.HEADER, rows, "The drum and the ball.", "鼓与球的参数。")
    return page


def _answer_page(warnings: list[Message]) -> Derivation:
    page = Derivation("The answer", "解答")
    add_warnings(page, warnings)
    return page


def _steady_answer(play: SteadyPlay) -> Derivation:
    page, drum = _answer_page(play.warnings), play.run.model
    page.say(
        "The drum must meet each strike at the same level and speed. The ropes' force changes as "
        "it moves, so the pull that does this is found by shooting: one cycle is integrated, and "
        "the pull is adjusted until the cycle closes.",
        "每次碰撞时，鼓的位置和速度都必须相同。绳的合力随鼓的运动而变，因此用打靶法求发力方案："
        "对一个周期作数值积分，并调整发力，直到运动首尾相接。",
    )
    page.say(
        "With the first touch at time zero, all pull with {force} from {start} to {stop}, and "
        "again every {period}. Between pulls they hold {holding}.",
        "以球触及鼓面的时刻为零点，全体队员从 {start} 到 {stop} 以 {force} 发力，"
        "每隔 {period} 重复一次；其余时间保持张力 {holding}。",
        force=with_unit(play.force, "N"),
        holding=with_unit(drum.holding_tension, "N"),
        **{name: with_unit(getattr(play, name), "s") for name in ("start", "stop", "period")},
    )
    rows = [
        [("Speed of the ball", "球到达鼓面的速率"), play.ball_speed, "m/s"],
        [("Drum's upward speed before", "碰前鼓向上的速度"), play.drum_speed, "m/s"],
        [("Drum's upward speed after", "碰后鼓向上的速度"), play.drum_speed_after, "m/s"],
        [("Drum's level above its rest", "鼓高出静止位置"), play.strike_level, "m"],
        [("Net work of one player", "每人所做的净功"), play.work_per_player, "J"],
    ]
    page.table(HEADER, rows, "Each strike.", "每次碰撞的各量。")
    page.section("The check", "验证")
    page.say(
        f"Over {len(play.heights)} simulated strikes, the ball misses its height by at most "
        "{error}, and each player does {work} in a cycle.",
        f"模拟连续 {len(play.heights)} 次碰撞，球的弹起高度最多偏差 {{error}}，"
        "每人每个周期做功 {work}。",
        error=with_unit(
            max((abs(x - drum.ball_height) for x in play.heights), default=0.0), "m", 2
        ),
        work=with_unit(round(play.simulated_work, 9), "J"),
    )
    page.figure(drawing(play.run, "overview"), *OVERVIEW)
    return page


def _needed_tilt(worked: Worked, run: Run[Any]) -> None:
    *drift, down = run.impact_states["v_before"][0, -3:]
    leaving = design.rebounds(run)[0][0, 2]
    worked.values |= {"u": -down, "u_after": leaving, "alpha": atan2(hypot(*drift), -down)}
    worked.page.say(
        "The drum rises to meet the stray ball, which then has {given_u} and {given_alpha}. It is "
        "to leave at {given_u_after}, so the drum must lean by",
        "鼓上升迎球，相遇时 {given_u}，{given_alpha}。要使球以 {given_u_after} 弹起，鼓的倾角应为",
        **worked.given("u", "alpha", "u_after"),
    )
    worked.evaluate("correcting_tilt", "rad")


def _rocking(plan: Correction, values: dict[str, float]) -> Iterator[Derivation]:
    """Nothing for a level drum, or for two players, to whom the page does not apply."""
    drum, by_force = plan.run.model, plan.by == "force"
    if plan.tilt_direction is None or drum.players < 3:
        return
    rising = -np.cos(drum.bearings() - plan.tilt_direction)
    name, each = ("extra", drum.each("force")) if by_force else ("lead", -drum.each("start"))
    pull = {"T": np.mean(plan.force), "t_p": plan.run.impacts["t"][0] - plan.start}
    worked = Worked(
        "drum_rocking", drum, **values, **pull, **{name: each @ rising / (rising @ rising)}
    )
    given = worked.given("T", "t_p", name)
    worked.page.say(
        "The answer below has {given_T}, {given_t_p} and {uneven}. The estimate for these is",
        "下文的解答中 {given_T}，{given_t_p}，{uneven}。由此估计",
        uneven=given.pop(f"given_{name}"),
        **given,
    )
    worked.values["b"] = worked.evaluate("lever", "m")
    worked.values["Omega"] = worked.evaluate("rocking_frequency", "rad/s")
    worked.evaluate(f"tilt_by_{plan.by}", "rad")
    worked.page.say(
        "The simulation, in which the centre moves too, gives {tilt}.",
        "计入鼓心的运动后，模拟给出 {tilt}。",
        tilt=with_unit(plan.tilt, "rad"),
    )
    yield worked.page


def _correction_answer(plan: Correction) -> Derivation:
    page = _answer_page(plan.warnings)
    english, chinese = {
        "force": ("All start together, and their forces vary", "全体同时发力，拉力"),
        "timing": ("All pull equally hard, and their starts vary", "全体拉力相同，发力时刻"),
    }[plan.by]
    page.say(
        f"{english} round the ring as a cosine. The pull is found by shooting: the whole motion "
        "is integrated, and the pull is adjusted until the ball goes straight up to its height. "
        "Times count from the ball's leaving the drum.",
        f"{chinese}沿圆周按余弦分布。用打靶法求发力方案：对整个运动作数值积分，并调整发力，"
        "直到球竖直弹起到规定的高度。时间从球离开鼓面时算起。",
    )
    pull_table(page, plan.run.model)
    page.section("The check", "验证")
    rows = [
        [("Tilt at the strike", "碰撞时鼓的倾角"), round(degrees(plan.tilt), 6), "°"],
        [("The same in closed form", "解析式给出的倾角"), round(degrees(plan.needed_tilt), 6), "°"],
        [("Rebound, off the vertical", "反弹方向的偏角"), round(degrees(plan.angle_after), 5), "°"],
        [("Height of the rebound", "反弹高度"), plan.height, "m"],
    ]
    page.table(HEADER, rows, "The simulated strike.", "模拟得到的碰撞。")
    page.figure(drawing(plan.run, "overview"), *OVERVIEW)
    page.section("The effect of errors", "误差的影响")
    page.say(
        "The run is repeated with one error at a time, of either sign. The worst are these.",
        "每次引入一项误差（正负都试）并重新模拟，最不利的结果如下。",
    )
    header = [("Error in", "误差来源"), ("Size", "大小"), ("Player", "队员")]
    header += [("Off the vertical (°)", "偏角 (°)"), ("Height (m)", "高度 (m)")]
    page.table(
        header, list(map(_error_row, plan.sensitivity)), "One error at a time.", "各项误差的影响。"
    )
    return page


def _error_row(row: dict[str, Any]) -> list[Any]:
    kind, unit = (("force", "拉力"), "N") if row["error"] == "force" else (("timing", "时机"), "s")
    who = ("all", "全体") if row["player"] is None else str(row["player"] + 1)
    angle = round(degrees(row["angle_after"]), 4)
    return [kind, with_unit(row["size"], unit), who, angle, round(row["height"], 4)]

"""The page of momentum and energy: across the first collision, and over the whole run."""

import numpy as np

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.models.cradle.analysis.first_collision import (
    FirstCollision,
    collision_states,
    first_collision,
)
from cradle_sym.models.cradle.analysis.pulse import first_blow
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS
from cradle_sym.models.cradle.report.setting import BALL
from cradle_sym.reporting.ledger import add_ledger
from cradle_sym.reporting.tables import numbered_rows, without_noise
from cradle_sym.run import Run

BEFORE, AFTER = ("Before", "碰前"), ("After", "碰后")
NOISE = 100  # tolerances
SLIGHT = 1e-4  # of the most momentum that the kinetic energy allows


def balances_page(run: Run[Cradle]) -> Derivation:
    if run.model.balls == 1:
        page = Derivation("Energy", "能量")
    else:
        page = Derivation("Momentum and energy", "动量与能量")
        page.section("The first collision", "第一次碰撞")
        _first_collision(page, run)
        page.section("The whole run", "整个过程")
    add_ledger(page, run)
    return page


def _first_collision(page: Derivation, run: Run[Cradle]) -> None:
    first = first_collision(run)
    if first_blow(run) is None:
        page.say("No balls collide in this run.", "本次模拟中没有发生碰撞。")
    elif first is None:
        page.say(
            "It has no clear end, and so no state after it: the run stops during it, or its balls "
            "stay pressed together.",
            "这次碰撞没有明确的终点，因而没有碰后的状态：模拟在碰撞过程中结束，或者各球一直挤压在一起。",
        )
    else:
        _speeds(page, run, first)
        _totals(page, run, first)


def _speeds(page: Derivation, run: Run[Cradle], first: FirstCollision) -> None:
    lasted = first.after.t - first.before.t if run.model.contact in ELASTIC_LAWS else 0.0
    page.say(
        "It begins at {start} and lasts {lasted}."
        if lasted
        else "It comes at {start}, and includes every impulse of that instant.",
        "碰撞开始于 {start}，持续 {lasted}。"
        if lasted
        else "碰撞发生在 {start}，包括该瞬间的全部冲量。",
        start=with_unit(first.before.t, "s"),
        lasted=with_unit(lasted, "s"),
    )
    speeds = np.array([state.v * run.model.each("length") for state in collision_states(run) or ()])
    speeds = without_noise(speeds, NOISE * run.tolerance * np.abs(speeds).max())
    page.table(
        [BALL, *((f"{en} (m/s)", f"{zh} (m/s)") for en, zh in (BEFORE, AFTER))],
        numbered_rows(list(speeds)),
        "The velocity of each ball along its arc.",
        "各球沿圆弧的速度。",
    )


def _totals(page: Derivation, run: Run[Cradle], first: FirstCollision) -> None:
    before, after = first.before, first.after
    most_momentum = np.sqrt(2 * run.model.each("mass").sum() * before.kinetic_energy)
    momentum = _change(before.momentum, after.momentum, NOISE * run.tolerance * most_momentum)
    noise = NOISE * run.tolerance * before.kinetic_energy
    energy = _change(before.kinetic_energy, after.kinetic_energy, noise)
    page.table(
        [("All balls", "全部小球"), BEFORE, AFTER, ("Change", "变化")],
        [
            [("Horizontal momentum (kg m/s)", "水平动量 (kg m/s)"), *momentum],
            [("Kinetic energy (J)", "动能 (J)"), *energy],
        ],
        "Momentum and energy before and after the first collision.",
        "第一次碰撞前后的动量和能量。",
    )
    english, chinese = "Momentum is conserved.", "动量守恒。"
    if 0 < abs(momentum[2]) <= SLIGHT * most_momentum:
        english = "Momentum is conserved, but for the slight pull of outside forces."
        chinese = "除外力的微小作用之外，动量守恒。"
    elif momentum[2]:
        english = (
            "The balls cannot change their total momentum by pushing each other: its change "
            "comes from outside, through the strings, the damping or the pivots' friction."
        )
        chinese = "球与球之间的作用不改变总动量，其变化来自外力，即摆线、阻尼或悬点摩擦的作用。"
    page.say(
        english + " The kinetic energy changes by {share}.",
        chinese + "动能变化了 {share}。",
        share=with_unit(100 * energy[2] / energy[0], "%", 3)
        if energy[0]
        else with_unit(energy[2], "J"),
    )


def _change(before: float, after: float, noise: float) -> list[float]:
    return list(without_noise([before, after, after - before], noise).tolist())

"""The first page of a cradle's report: what was simulated."""

import numpy as np

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.models.cradle.formulas import pivot_friction
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.reporting import setting
from cradle_sym.reporting.tables import numbered_rows
from cradle_sym.reporting.warnings import add_warnings
from cradle_sym.run import Run

BALL = ("Ball", "球")


def setting_page(run: Run[Cradle]) -> Derivation:
    cradle, page = run.model, Derivation(*setting.TITLE)
    _introduce(page, run)
    add_warnings(page, run.warnings)
    setting.add_start_figure(page, run)
    rows = setting.parameter_rows(cradle) + setting.run_rows(run)
    page.table(setting.HEADER, rows, *setting.CAPTION)
    header = [
        BALL,
        ("Mass (kg)", "质量 (kg)"),
        ("Radius (m)", "半径 (m)"),
        ("Length (m)", "摆长 (m)"),
        ("Angle (°)", "摆角 (°)"),
        ("Rate (°/s)", "角速度 (°/s)"),
    ]
    sizes = [cradle.each(name) for name in ("mass", "radius", "length")]
    rows = numbered_rows([*sizes, np.degrees(run.q[0]), np.degrees(run.v[0])])
    page.table(header, rows, "The balls and their start.", "各球的参数与初始状态。")
    if cradle.has_friction:
        page.table(
            [
                BALL,
                ("Friction (rad/s²)", "干摩擦系数 (rad/s²)"),
                ("Torque (N m)", "摩擦力矩 (N m)"),
            ],
            numbered_rows(
                [cradle.each("pivot_friction"), pivot_friction.of(cradle).friction_torque()]
            ),
            "Dry friction at the pivots.",
            "各悬点处的干摩擦。",
        )
    if cradle.balls > 1:
        page.table(
            [("Contact", "接触"), ("Gap (m)", "间隙 (m)"), ("Restitution", "恢复系数")],
            numbered_rows([cradle.each("gap"), cradle.each("restitution")]),
            "The contacts. Each has the number of the ball on its left.",
            "各接触处的参数，编号与其左侧的球相同。",
        )
    if cradle.balls > 1 and cradle.contact == "hertz":
        page.table(
            [BALL, ("Young's modulus (GPa)", "杨氏模量 (GPa)"), ("Poisson's ratio", "泊松比")],
            numbered_rows([cradle.each("youngs_modulus") / 1e9, cradle.each("poisson")]),
            "The balls' materials.",
            "各球的材料。",
        )
    return page


def _introduce(page: Derivation, run: Run[Cradle]) -> None:
    balls, impacts = run.model.balls, run.impact_count
    facts = {"time": with_unit(float(run.t[-1] - run.t[0]), "s"), **setting.energies(run)}
    english, chinese = "One pendulum swings for {time}.", "一个单摆摆动 {time}。"
    if balls > 1:
        english = (
            f"A cradle of {balls:,} balls swings for {{time}}, with {impacts:,} "
            f"impact{'s' * (impacts != 1)}. Balls are numbered from the left."
        )
        chinese = (
            f"由 {balls} 个球组成的牛顿摆摆动 {{time}}，共发生 {impacts} 次碰撞。各球从左起编号。"
        )
    page.say(
        f"{english} Angles are positive to the right. {setting.ENERGIES[0]}",
        f"{chinese}角度以向右为正。{setting.ENERGIES[1]}",
        **facts,
    )

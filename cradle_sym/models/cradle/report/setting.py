"""The first page of a cradle's report: what was simulated."""

from typing import Any

import numpy as np

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.figures.animation.still import start_figure
from cradle_sym.reporting.tables import numbered_rows
from cradle_sym.reporting.warnings import add_warnings
from cradle_sym.reporting.worked_example import readable
from cradle_sym.run import Run

WORDS = {
    "point": ("point mass", "质点"),
    "sphere": ("uniform sphere", "均匀球体"),
    "nonlinear": ("nonlinear", "非线性"),
    "linear": ("linear", "线性"),
    "sequential": ("rigid, one pair at a time", "刚性，逐对碰撞"),
    "simultaneous": ("rigid, all pairs at once", "刚性，同时碰撞"),
    "hertz": ("elastic, after Hertz", "弹性，赫兹接触"),
    "spring": ("elastic, a linear spring", "弹性，线性弹簧"),
}
BALL = ("Ball", "球")


def setting_page(run: Run) -> Derivation:
    cradle, page = run.model, Derivation("The scenario", "算例")
    _introduce(page, run)
    add_warnings(page, run.warnings)
    page.figure(lambda lang: start_figure(run), "The start, to scale.", "初始状态，按比例绘制。")
    header = [("Parameter", "参数"), ("Value", "取值"), ("Unit", "单位")]
    page.table(header, _parameters(run), "The model and the run.", "模型与模拟的参数。")
    header = [
        BALL,
        ("Mass (kg)", "质量 (kg)"),
        ("Radius (m)", "半径 (m)"),
        ("Length (m)", "摆长 (m)"),
        ("Angle (°)", "摆角 (°)"),
        ("Rate (°/s)", "角速度 (°/s)"),
    ]
    sizes = [cradle._each(name) for name in ("mass", "radius", "length")]
    rows = numbered_rows([*sizes, np.degrees(run.q[0]), np.degrees(run.v[0])])
    page.table(header, rows, "The balls and their start.", "各球的参数与初始状态。")
    if cradle.balls > 1:
        page.table(
            [("Contact", "接触"), ("Gap (m)", "间隙 (m)"), ("Restitution", "恢复系数")],
            numbered_rows([cradle._each("gap"), cradle._each("restitution")]),
            "The contacts. Each has the number of the ball on its left.",
            "各接触处的参数，编号与其左侧的球相同。",
        )
    return page


def _introduce(page: Derivation, run: Run) -> None:
    balls, impacts = run.model.balls, run.impact_count
    facts = {
        "time": with_unit(float(run.t[-1] - run.t[0]), "s"),
        "start": with_unit(float(run.energy.total[0]), "J"),
        "end": with_unit(float(run.energy.total[-1]), "J"),
    }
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
        english + " Angles are positive to the right. The energy is {start} at the start and "
        "{end} at the end.",
        chinese + "角度以向右为正。机械能起初为 {start}，最后为 {end}。",
        **facts,
    )


def _parameters(run: Run) -> list[list[Any]]:
    cradle = run.model
    rows = [
        [("Gravity", "重力加速度"), cradle.gravity, "m/s²"],
        [("Linear damping", "线性阻尼系数"), cradle.damping, "1/s"],
        [("Quadratic drag", "二次阻力系数"), cradle.drag, "1/rad"],
        [("Bob", "摆球"), WORDS[cradle.bob], ""],
        [("Equations", "运动方程"), WORDS[cradle.equations], ""],
    ]
    if cradle.balls > 1:
        rows.append([("Law of contact", "接触模型"), WORDS[cradle.contact], ""])
        if cradle.contact == "hertz":
            rows.append([("Young's modulus", "杨氏模量"), readable(cradle.youngs_modulus), "Pa"])
            rows.append([("Poisson's ratio", "泊松比"), cradle.poisson, ""])
        if cradle.contact == "spring":
            rows.append([("Stiffness", "刚度"), readable(cradle.stiffness), "N/m"])
    rows.append([("Duration", "模拟时长"), float(run.t[-1] - run.t[0]), "s"])
    return [*rows, [("Tolerance of a step", "每步的误差容限"), run.tolerance, ""]]

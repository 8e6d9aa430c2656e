"""Which pages a rigid body's report has."""

import sympy as sp

from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Words
from cradle_sym.models.body.model import RigidBody
from cradle_sym.reporting.contents import Report
from cradle_sym.reporting.ledger import add_ledger
from cradle_sym.reporting.motion import ENERGY_CAPTION, drawing
from cradle_sym.reporting.setting import parameter_rows, setting_page

STATE = sp.symbols("x y z q_w q_x q_y q_z v_x v_y v_z omega_x omega_y omega_z")


class BodyReport(Report[RigidBody]):
    def title(self) -> Words:
        return "A rigid body", "一个刚体"

    def pages(self) -> list[Derivation]:
        setting = setting_page(self.run, parameter_rows(self.model), list(STATE))
        return [setting, *self.derivations(), self._motion(), self._balances()]

    def _motion(self) -> Derivation:
        page, run = Derivation("The motion", "运动过程"), self.run
        page.figure(
            drawing(run, "angles"),
            "Where the body is, how it is turned, and how it spins.",
            "刚体的位置、姿态与角速度。",
        )
        page.figure(
            drawing(run, "phase"),
            "The path of the angular velocity through the body, seen along each of its axes.",
            "角速度矢量在刚体中的轨迹，沿三个体轴观察。",
        )
        if run.impact_count or run.forces.any() or self.model.pivot is not None:
            page.figure(drawing(run, "forces"), "What holds the body.", "刚体所受的约束力与冲量。")
        return page

    def _balances(self) -> Derivation:
        page, run = Derivation("Momentum and energy", "动量与能量"), self.run
        page.figure(
            drawing(run, "momentum"),
            "Momentum and angular momentum, in the world's axes.",
            "世界坐标系中的动量与角动量。",
        )
        add_ledger(page, run)
        page.figure(drawing(run, "energy"), *ENERGY_CAPTION)
        return page

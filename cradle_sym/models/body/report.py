"""Which pages a rigid body's report has."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Words
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.pose import rigid
from cradle_sym.models.rigid_checks import ROUNDED
from cradle_sym.reporting.contents import Report
from cradle_sym.reporting.ledger import add_ledger
from cradle_sym.reporting.motion import ENERGY_CAPTION, drawing
from cradle_sym.reporting.setting import parameter_rows, setting_page
from cradle_sym.reporting.worked_example import Worked, with_numbers
from cradle_sym.symbolic.discovery import load_topic

STATE = sp.symbols("x y z q_w q_x q_y q_z v_x v_y v_z omega_x omega_y omega_z")


class BodyReport(Report[RigidBody]):
    def title(self) -> Words:
        return "A rigid body", "一个刚体"

    def pages(self) -> list[Derivation]:
        setting = setting_page(self.run, parameter_rows(self.model), list(STATE))
        return [setting, *self.derivations(), self._motion(), self._balances()]

    def derivations(self) -> list[Derivation]:
        return [load_topic("newton_euler"), *super().derivations(), *self._free_rotation()]

    def _free_rotation(self) -> Iterator[Derivation]:
        """For a body with three different moments that turns without a torque."""
        body, run = self.model, self.run
        moments = body.principal[0]
        held = body.pivot is not None or run.impact_count or run.forces.any()
        loaded = body.world_torque is not None or body.body_torque is not None
        alike = np.diff(np.sort(moments)).min() <= ROUNDED * max(moments)
        if held or loaded or alike or not run.v[0, 3:].any():
            return
        yield with_numbers("free_rotation", self._spinning)

    def _spinning(self) -> Derivation:
        body, run = self.model, self.run
        moments, turn = body.principal
        spin = rigid.to_body(q=turn, c=run.v[0, 3:])
        least, middle, most = np.sort(moments)
        worked = Worked(
            "free_rotation",
            body,
            I_1=least,
            I_2=middle,
            I_3=most,
            Omega=float(np.linalg.norm(spin)),
            T=rigid.of(body).kinetic_energy(v=(0.0, 0.0, 0.0), w=spin, moments=moments),
            size=float(np.linalg.norm(body.angular_momentum(run)[0])),
        )
        worked.page.say(
            "This body keeps {given_T} and {given_size}, so Poinsot's plane is at",
            "该刚体保持 {given_T}，{given_size}，故不变平面到中心的距离为",
            **worked.given("T", "size"),
        )
        worked.evaluate("plane_distance", "kg^(-1/2) m^(-1)")
        worked.page.say(
            "If it spun about one principal axis at its first rate, {given_Omega}, then",
            "若它以初始的角速率 {given_Omega} 绕某一根主轴转动，则",
            **worked.given("Omega"),
        )
        for axis in "123":
            worked.evaluate(f"squared_growth_{axis}", "s^(-2)")
        return worked.page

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

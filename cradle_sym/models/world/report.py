"""Which pages a world's report has."""

from typing import Any

from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Words
from cradle_sym.models.world.model import World
from cradle_sym.reporting.contents import Report
from cradle_sym.reporting.ledger import add_ledger
from cradle_sym.reporting.motion import ENERGY_CAPTION, drawing
from cradle_sym.reporting.tables import shortened
from cradle_sym.world.results import SteppedRun

CHINESE = {
    "plane": "平面", "sphere": "球", "box": "长方体", "cylinder": "圆柱", "capsule": "胶囊体",
    "hull": "凸包", "ball": "球铰", "hinge": "转动副", "slider": "移动副", "fixed": "固定",
}  # fmt: skip


class WorldReport(Report[World]):
    def title(self) -> Words:
        return "A world of rigid bodies", "多刚体系统"

    def pages(self) -> list[Derivation]:
        setting = self.setting()
        self._add_parts(setting)
        return [setting, *self.derivations(), self._motion(), self._balances()]

    def _add_parts(self, page: Derivation) -> None:
        world = self.model
        header = [("Body", "物体"), ("Shape", "形状"), ("Mass (kg)", "质量 (kg)")]
        header += [("Friction", "摩擦系数"), ("Restitution", "恢复系数")]
        rows: list[list[Any]] = [
            [
                name,
                (body.shape, CHINESE[body.shape]),
                ("fixed", "固定") if body.fixed else float(body.mass),
                world.friction if body.friction is None else body.friction,
                world.restitution if body.restitution is None else body.restitution,
            ]
            for name, body in zip(world.names, world.bodies, strict=True)
        ]
        page.table(header, shortened(rows), "The bodies.", "各物体。")
        if world.joints:
            header = [
                ("Joint", "关节"),
                ("First body", "第一个物体"),
                ("Second body", "第二个物体"),
            ]
            rows = [
                [(one.kind, CHINESE[one.kind]), one.first, one.second or ("the ground", "地面")]
                for one in world.joints
            ]
            page.table(header, shortened(rows), "The joints.", "各关节。")

    def _motion(self) -> Derivation:
        page, run = Derivation("The motion", "运动过程"), self.run
        page.figure(drawing(run, "angles"), "Where the bodies are.", "各物体的位置。")
        page.figure(
            drawing(run, "velocities"), "How fast they move and spin.", "各物体的速率与角速度。"
        )
        return page

    def _balances(self) -> Derivation:
        page, run = Derivation("Energy and accuracy", "能量与精度"), self.run
        assert isinstance(run, SteppedRun)
        add_ledger(page, run)
        page.figure(drawing(run, "energy"), *ENERGY_CAPTION)
        page.say(
            "The error of the time steps is the ledger's line for the solver. The worst overlap "
            "was {overlap}, and the solver's worst residual {residual}.",
            "时间步进的误差已计入求解器一项。最大重叠为 {overlap}，求解器的最大残差为 {residual}。",
            overlap=with_unit(run.accuracy.worst_overlap, "m", 2),
            residual=with_unit(run.accuracy.worst_residual, "m/s", 2),
        )
        return page

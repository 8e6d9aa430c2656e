"""A world in the lab."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cradle_sym.lab.dragging import clear_of_floors
from cradle_sym.lab.equations import COLLISION, IMPULSE, Card, card
from cradle_sym.lab.exhibit import Exhibit
from cradle_sym.lab.request import Blow, Grip
from cradle_sym.models.rigid_cards import newton_euler
from cradle_sym.models.world.form import bodies_by_entry
from cradle_sym.models.world.model import World
from cradle_sym.quantities import Array
from cradle_sym.reporting.worked_example import Worked
from cradle_sym.scenario.settings import Settings, Trail


class WorldExhibit(Exhibit[World]):
    def dragged(self, grip: Grip, near: Array) -> tuple[Array, Array]:
        """The body starts there, and keeps its turn and its velocity."""
        poses = self.q0.reshape(-1, 7).copy()
        poses[grip.item, :3] = clear_of_floors(self.shapes(self.q0), grip)
        return poses.ravel(), self.v0

    def entries(self, q: Array, v: Array, settings: Settings) -> dict[Trail, Any]:
        """The copies that one [[body]] stands for move together, but none into a floor."""
        world, moves = self.model, (q - self.q0).reshape(-1, 7)[:, :3]
        moved = int(np.argmax(np.abs(moves).max(axis=1)))
        groups = bodies_by_entry(settings[world.kind, "bodies"])
        entry = next(i for i, group in enumerate(groups) if world.moving[moved] in group)
        first = world.moving.index(groups[entry][0])
        wanted = self.q0.reshape(-1, 7)[first, :3] + moves[moved]
        position = clear_of_floors(self.shapes(self.q0), Grip(0, first, "", wanted, self.t0))
        return {("body", entry, "position"): [float(f"{x:.12g}") for x in position]}

    def equations(self, blow: Blow | None) -> Iterator[Card]:
        world = self.model
        speeds = np.linalg.norm(self.v0.reshape(-1, 6)[:, :3], axis=1)
        first, *others = (world.moving[i] for i in np.argsort(-speeds, kind="stable")[:2])
        body, name = world.bodies[first], world.names[first]
        remark = (f"Of {name}, about its principal axes.", f"{name}，取其惯量主轴。")
        yield from newton_euler(body.mass, np.linalg.eigvalsh(body.inertia).tolist(), remark)
        pair = [world.bodies[i] for i in (first, *others)]
        e = min(world.restitution if x.restitution is None else x.restitution for x in pair)
        names = [world.names[i] for i in (first, *others)]
        remark = (
            f"M is the effective mass at a contact, and e is that of {' with '.join(names)}.",
            f"M 为接触处的有效质量，e 为 {' 与 '.join(names)} 的恢复系数。",
        )
        yield from card(Worked("contact_problem", e=e), IMPULSE, "normal_impulse", remark=remark)
        for second in others:
            worked = Worked("collision", m1=body.mass, m2=pair[1].mass, e=e)
            other = world.names[second]
            remark = (f"If {name} met {other} head on.", f"{name} 与 {other} 对心正碰时。")
            yield from card(worked, COLLISION, "collision_matrix", remark=remark)

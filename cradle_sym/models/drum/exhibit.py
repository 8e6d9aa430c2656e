"""A drum in the lab."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.lab.dragging import gripped
from cradle_sym.lab.equations import COLLISION, MOTION, Card, card
from cradle_sym.lab.exhibit import Exhibit
from cradle_sym.lab.request import Blow, Grip
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.drum.report.working import drum_working
from cradle_sym.quantities import Array
from cradle_sym.scenario.settings import Settings, Trail
from cradle_sym.shapes import Balls


class DrumExhibit(Exhibit[Drum]):
    def dragged(self, grip: Grip, near: Array) -> tuple[Array, Array]:
        """The ball goes up and down."""
        if not isinstance(gripped(self.shapes(self.q0), grip), Balls):
            raise InputError(
                "a drum starts from rest. Drag its ball, or change the players' pulls."
            )
        q = self.q0.copy()
        q[-1] = max(q[-1] + (grip.point - self.place(grip, q))[2], self.model.height / 2)
        return q, self.v0

    def entries(self, q: Array, v: Array, settings: Settings) -> dict[Trail, Any]:
        return {("ball", "height"): float(np.round(q[-1] - self.model.height / 2, 3))}

    def equations(self, blow: Blow | None) -> Iterator[Card]:
        drum = self.model
        worked = drum_working(drum)
        worked.values["I_3"] = float(worked.page["inertia_along_value"].args[0])
        names = ("acceleration", "rocking_x", "rocking_y", "rocking_z")
        remark = ("F and τ are those of all the ropes.", "F 与 τ 为各绳的合力与合力矩。")
        yield from card(worked, MOTION, *names, remark=remark)
        yield from card(worked, ("Holding tension", "托鼓张力"), "holding_tension")
        if drum.ball:
            del worked.values["u"]  # that of steady play, and not of this run
            remark = ("Ball and drum, in a sudden central strike.", "球与鼓的瞬时对心碰撞。")
            yield from card(worked, COLLISION, "strike_map", remark=remark)

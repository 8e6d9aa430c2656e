"""A cradle in the lab."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cradle_sym.lab.equations import COLLISION, MOTION, Card, card
from cradle_sym.lab.exhibit import Exhibit
from cradle_sym.lab.request import Blow, Grip
from cradle_sym.model import leading_index
from cradle_sym.models.cradle.elastic import ElasticContacts
from cradle_sym.models.cradle.geometry import pivots
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.parameters import ELASTIC_LAWS
from cradle_sym.models.cradle.rest import Row, held_angle, resting_angles
from cradle_sym.models.damping import damping_ratio
from cradle_sym.quantities import Array
from cradle_sym.reporting.worked_example import Worked
from cradle_sym.scenario.settings import Settings, Trail


class CradleExhibit(Exhibit[Cradle]):
    def dragged(self, grip: Grip, near: Array) -> tuple[Array, Array]:
        """The ball carries along those in its way, and the others hang."""
        cradle, ball = self.model, grip.item
        self.place(grip, self.q0)  # which checks the grip
        across, up = grip.point - pivots(cradle)[ball]
        still = np.zeros(cradle.balls)
        # Where the balls cannot follow so far, the drag stops short of that.
        for degrees in np.round(np.degrees(np.arctan2(across, -up)) * np.linspace(1, 0, 40), 1):
            q = self._lifted(ball, np.radians(degrees))
            if q is not None and self.accepts(q, still):
                return q, still
        return resting_angles(cradle, slice(None)), still

    def _lifted(self, ball: int, angle: float) -> Array | None:
        cradle, row = self.model, Row(self.model)
        q, leftward = np.full(cradle.balls, angle), angle < 0
        others = slice(ball + 1, None) if leftward else slice(ball)
        if len(q[others]):
            q[others] = resting_angles(cradle, others)
        for pair in reversed(range(ball)) if leftward else range(ball, cradle.balls - 1):
            inner, outer = (pair + 1, pair) if leftward else (pair, pair + 1)
            if (held := held_angle(row, pair, q[inner], "right" if leftward else "left")) is None:
                return None
            q[outer] = held
        return q

    def entries(self, q: Array, v: Array, settings: Settings) -> dict[Trail, Any]:
        angles = [float(f"{x:.13g}") for x in np.degrees(q)]
        while len(angles) > 1 and not angles[-1] and np.min(self.model.gap, initial=0) >= 0:
            angles.pop()
        return {("start", "angles"): angles, ("start", "lift"): None, ("start", "rates"): None}

    def equations(self, blow: Blow | None) -> Iterator[Card]:
        cradle = self.model
        ball = leading_index(self.q0, self.v0)
        sizes = {"m": cradle.each("mass"), "L": cradle.each("length"), "I": cradle.inertia()}
        values = {name: float(each[ball]) for name, each in sizes.items()}
        values |= {"g": cradle.gravity, "c": cradle.damping, "k": cradle.drag}
        topic = "linear_pendulum" if cradle.equations == "linear" else "pendulum"
        remark = (f"Ball {ball + 1}, between impacts.", f"球 {ball + 1}，两次碰撞之间。")
        worked = Worked(topic, cradle, **values)
        yield from card(worked, MOTION, "angular_acceleration", remark=remark)
        if f := cradle.each("pivot_friction")[ball]:
            remark = (
                "It adds to that acceleration while the ball moves.",
                "球运动时，加速度还须加上此项。",
            )
            worked = Worked("pivot_friction", cradle, f=float(f))
            yield from card(
                worked, ("Friction at the pivot", "悬点处的摩擦"), "braking", remark=remark
            )
        if cradle.balls > 1:
            yield from self._collision(min(blow.contact, cradle.balls - 2) if blow else 0)

    def _collision(self, pair: int) -> Iterator[Card]:
        cradle, masses = self.model, self.model.effective_mass()
        values = {"m1": masses[pair], "m2": masses[pair + 1], "e": cradle.each("restitution")[pair]}
        worked = Worked("collision", cradle, **values)
        remark = (
            f"Balls {pair + 1} and {pair + 2} by themselves: it takes their velocities before an "
            "impact to those after.",
            f"球 {pair + 1}、{pair + 2} 单独相碰时，它把碰前速度变为碰后速度。",
        )
        yield from card(worked, COLLISION, "collision_matrix", remark=remark)
        if cradle.contact in ELASTIC_LAWS:
            contacts = ElasticContacts(cradle)
            zeta = float(damping_ratio(contacts.restitution)[pair]) if values["e"] < 1 else 0.0
            mu = worked.evaluate("reduced_mass")
            law = Worked(cradle.contact, cradle, k=contacts.stiffness[pair], zeta=zeta, mu=mu)
            law.values["c"] = law.evaluate("damping_constant")
            yield from card(law, ("Force of a contact", "接触力"), "force")

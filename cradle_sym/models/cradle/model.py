"""Newton's cradle as a model."""

from dataclasses import replace
from typing import Any

from cradle_sym.language import Message
from cradle_sym.model import ModelPair
from cradle_sym.models.cradle import geometry, start
from cradle_sym.models.cradle.linear_start import model_pair
from cradle_sym.models.cradle.parameters import Pendulums
from cradle_sym.models.cradle.problem import cradle_problem
from cradle_sym.problem import Problem
from cradle_sym.quantities import Array
from cradle_sym.shapes import Shape


class Cradle(Pendulums):
    """A row of pendulums that strike each other. Immutable; all values are in SI units.

    Args:
        balls: 1 to 10,000. If left out it follows from a list given here, or else is 5.
        mass, radius, length: One value, or one per ball. The length is from pivot to centre.
        gap: Between hanging neighbours: one value, or one per pair. Below 0 they lean.
        restitution: 0 to 1: one value, or one per pair.
        gravity: In m/s².
        damping, drag: c in 1/s and k in 1/rad, of the terms -cω and -kω|ω| in θ̈.
        pivot_friction: A dry torque over the inertia, in rad/s²: one value, or one per ball.
        bob: "point", or "sphere" to count each ball's own moment of inertia.
        equations: "nonlinear" or "linear".
        contact: The law of impact: "sequential", "simultaneous", "hertz" or "spring".
        youngs_modulus, poisson: For "hertz". Each is one value, or one per ball.
        stiffness: In N/m, for "spring".
    """

    kind = noun = "cradle"
    rests_at_zero = True

    def lift(self, degrees: float, balls: int = 1, side: str = "left") -> Array:
        """The starting angles, in radians, with `balls` balls drawn aside together.

        The outermost is lifted by `degrees`, a size without sign. The others hang at rest.
        """
        return start.lift(self, degrees, balls, side)

    def problem(self, q0: Any, v0: Any, start_time: float = 0.0) -> Problem:
        notes: list[Message] = []
        problem = cradle_problem(self, *start.checked_start(self, q0, v0, notes))
        return replace(problem, notes=[*notes, *problem.notes]) if notes else problem

    def linearised(self, q0: Any, v0: Any, start_time: float, at: Any) -> ModelPair:
        return model_pair(self, q0, v0, at)

    def shapes(self, t: Array, q: Array) -> list[Shape]:
        return geometry.shapes(self, q)

    def topics(self) -> list[str]:
        pair = self.balls > 1
        applies = {
            "pendulum": True,
            "linear_pendulum": True,
            "pivot_friction": self.has_friction,
            "period": True,
            "collision": pair,
            "row": self.balls > 2 and self.contact == "sequential",
            "spring": pair and self.contact in ("spring", "hertz"),
            "hertz": pair and self.contact == "hertz",
            "gap": pair,
            "linear_gap": pair and self.equations == "linear",
        }
        return [name for name, wanted in applies.items() if wanted]

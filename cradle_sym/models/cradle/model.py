"""Newton's cradle: its parameters."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cradle_sym.checks import Faults, is_list, listed, near
from cradle_sym.models.cradle.parameters import PER_BALL, PER_PAIR, checked_parameters

if TYPE_CHECKING:
    from collections.abc import Sequence

    from cradle_sym.documents.export import Document

    Values = float | Sequence[float] | NDArray[Any]


@dataclass(frozen=True, init=False)
class Cradle:
    """A row of pendulums that strike each other. Immutable; all values are in SI units.

    Args:
        balls: 1 to 10,000. If left out it follows from a list given here, or else is 5.
        mass, radius, length: One value, or one per ball. The length is from pivot to centre.
        gap: Between hanging neighbours: one value, or one per pair. Below 0 they lean.
        restitution: 0 to 1: one value, or one per pair.
        gravity: In m/s².
        damping, drag: c in 1/s and k in 1/rad, of the terms -cω and -kω|ω| in θ̈.
        bob: "point", or "sphere" to count each ball's own moment of inertia.
        equations: "nonlinear" or "linear".
        contact: The law of impact: "sequential", "simultaneous", "hertz" or "spring".
        youngs_modulus, poisson: The balls' material, for "hertz".
        stiffness: In N/m, for "spring".
    """

    balls: int
    mass: float | tuple[float, ...]
    radius: float | tuple[float, ...]
    length: float | tuple[float, ...]
    gap: float | tuple[float, ...]
    restitution: float | tuple[float, ...]
    gravity: float
    damping: float
    drag: float
    bob: str
    equations: str
    contact: str
    youngs_modulus: float
    poisson: float
    stiffness: float

    def __init__(
        self,
        balls: int | None = None,
        *,
        mass: Values = 0.1,
        radius: Values = 0.02,
        length: Values = 0.3,
        gap: Values = 0.0,
        restitution: Values = 0.98,
        gravity: float = 9.81,
        damping: float = 0.0,
        drag: float = 0.0,
        bob: str = "point",
        equations: str = "nonlinear",
        contact: str = "sequential",
        youngs_modulus: float = 200e9,
        poisson: float = 0.3,
        stiffness: float = 1e7,
        **unknown: Any,
    ) -> None:
        arguments = locals()
        faults = Faults()
        for name in unknown:
            hint = near(name, KEYS) or f" Its parameters are {listed(KEYS)}."
            faults.add(f"a Cradle has no parameter {name!r}.{hint}")
        values = checked_parameters({name: arguments[name] for name in KEYS}, faults)
        faults.raise_any()
        vars(self).update(values, _balls_given=balls is not None)

    def with_parameters(self, **changes: Any) -> Cradle:
        """A copy with some parameters changed."""
        values = {name: getattr(self, name) for name in KEYS} | changes
        counted = vars(self)["_balls_given"] or "balls" in changes
        if not counted and any(is_list(values[name]) for name in PER_BALL + PER_PAIR):
            values["balls"] = None
        changed = Cradle(**values)
        vars(changed)["_balls_given"] = counted
        return changed

    def lift(self, degrees: float, balls: int = 1, side: str = "left") -> NDArray[np.float64]:
        """The starting angles, in radians, with `balls` balls drawn aside together.

        The outermost is lifted by `degrees`, a size without sign. The others hang at rest.
        """
        from cradle_sym.models.cradle.start import lift

        return lift(self, degrees, balls, side)

    def derivation(self, lang: str = "en") -> Document:
        """The worked derivations that apply to this cradle, in English or Chinese ("zh").

        A notebook shows it. It has `latex()`, `markdown()`, `formula(name)` and `save(path)`.
        """
        from cradle_sym.models.cradle.topics import derivation

        return derivation(self, lang)

    def _rewound(self) -> Cradle:
        """With time running backward, so that damping and drag feed the swing. Not for impacts."""
        rewound = copy(self)
        vars(rewound).update(damping=-self.damping, drag=-self.drag)
        return rewound

    def _each(self, name: str) -> NDArray[np.float64]:
        """A parameter as a new array: per pair for gap and restitution, else per ball."""
        values = np.empty(self.balls - (name in PER_PAIR))
        values[:] = getattr(self, name)
        return values

    def _inertia(self) -> NDArray[np.float64]:
        """Each ball's moment of inertia about its pivot."""
        from cradle_sym.generated import pendulum

        mass, length = self._each("mass"), self._each("length")
        if self.bob == "sphere":
            return np.asarray(pendulum.inertia_sphere(mass, length, self._each("radius")))
        return np.asarray(pendulum.inertia_point(mass, length))

    def _problem(self, q0: ArrayLike, v0: ArrayLike | None, start_time: float = 0.0) -> Any:
        """What the engine runs. The start is checked first, so a refusal never waits for Numba."""
        from cradle_sym.models.cradle.start import checked_start

        q, v = checked_start(self, q0, v0)

        from cradle_sym.models.cradle.problem import cradle_problem

        return cradle_problem(self, q, v)


KEYS = tuple(field.name for field in fields(Cradle))

"""A user's own mechanical system: its energies, forces, contacts and constraints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import sympy as sp

from cradle_sym.models.system.arguments import checked_definition
from cradle_sym.models.system.base import SymbolicSystem
from cradle_sym.models.system.definition import Definition
from cradle_sym.models.system.limits import deep_recursion
from cradle_sym.models.system.model import CompiledSystem, compile_system
from cradle_sym.models.system.nonsmooth import Contact, Event, Friction
from cradle_sym.models.system.small_motions import SmallMotions, small_motions

__all__ = ["Contact", "Event", "Friction", "System"]


@dataclass(frozen=True, init=False, eq=False, repr=False)
class System(SymbolicSystem):
    """A mechanical system. Immutable; every symbol in it but the time is a parameter.

    Args:
        coords: Functions of time, as `dynamicsymbols` makes them, or of a symbol of your own.
        kinetic, potential: The energies. Any expression here may hold the coordinates' time.
        dissipation: Rayleigh's function, such as c ẋ²/2.
        forces: The generalised force on each coordinate that has one.
        point_forces: Pairs of a point and the force on it, each a tuple of components. The point
            may also be a name from `points`. Virtual work turns them into generalised forces.
        contacts: `Contact`s, which push but never pull, and may have friction.
        frictions: `Friction`s, for dry friction under a known load.
        events: `Event`s, which record the state, reset it or stop the run.
        constraints: Expressions that are held at zero: in the coordinates, or, as for rolling,
            linear in the rates.
        points: Named places (x, y) or (x, y, z), to animate. The last axis points up.
        links: Pairs of those names, drawn joined.
        masses, gravity: The mass at each of some points, and the acceleration of gravity. Their
            energies are added to `kinetic` and `potential`.
        title: Of the worked derivation.
        meanings: For its table of symbols: {m: "mass"}, or with a unit {m: ("mass", "kg")}.
            A meaning in both languages is {"en": "mass", "zh": "质量"}.
    """

    definition: Definition

    def __init__(
        self,
        coords: Any,
        *,
        kinetic: Any = None,
        potential: Any = 0,
        dissipation: Any = 0,
        forces: Mapping[Any, Any] | None = None,
        point_forces: Sequence[tuple[Any, Any]] = (),
        contacts: Sequence[Contact] = (),
        frictions: Sequence[Friction] = (),
        events: Sequence[Event] = (),
        constraints: Sequence[Any] = (),
        points: Mapping[str, Any] | None = None,
        links: Sequence[tuple[str, str]] = (),
        masses: Mapping[str, Any] | None = None,
        gravity: Any = 0,
        title: str = "",
        meanings: Mapping[Any, Any] | None = None,
    ) -> None:
        self._define({name: value for name, value in locals().items() if name != "self"})

    @deep_recursion()
    def _define(self, given: dict[str, Any]) -> Self:
        vars(self)["definition"] = checked_definition(given)
        self.algebra.check()
        return self

    @staticmethod
    def from_mechanics(
        source: Any,
        /,
        bodies: Any = None,
        frame: Any = None,
        *,
        loads: Sequence[Any] = (),
        origin: Any = None,
        **parts: Any,
    ) -> System:
        """A system from the objects of sympy.physics.mechanics.

        Args:
            source: A `KanesMethod`, a `LagrangesMethod` or a `mechanics.System`; or else the
                coordinates of `bodies` in the inertial `frame`.
            loads: Pairs of a `Point` and a force, or of a `ReferenceFrame` and a torque.
            origin: A fixed `Point`. With it, `points` may hold `Point`s.
            parts: Arguments of `System`. Energies, forces and constraints add to the source's.
        """
        from cradle_sym.models.system.mechanics.arguments import system_arguments

        given = system_arguments(source, bodies, frame, loads, origin, parts)
        defaults = System.__init__.__kwdefaults__ or {}
        return System._define(object.__new__(System), defaults | given)

    @deep_recursion()
    def linearize(
        self,
        at: Mapping[Any, Any] | None = None,
        *,
        near: Mapping[Any, Any] | None = None,
        parameters: Mapping[Any, Any] | None = None,
    ) -> LinearSystem:
        """The linear system about an equilibrium or a steady motion, in the same coordinates.

        Args:
            at: The equilibrium. Coordinates that it leaves out are solved for. With the rate of a
                cyclic coordinate, as in {r: r0, phi.diff(): w}, it is a steady motion. New symbols
                become parameters, and the balance of forces gives a new rate its value.
            near: Where to look for those, by default 0.
            parameters: Values for all the parameters. The equilibrium is then found, or checked,
                in numbers.
        """
        motions = small_motions(self.algebra, at, near, parameters, self.small_motions)
        return LinearSystem(self, motions)

    def compile(
        self, parameters: Mapping[Any, Any] | None = None, *, contact: str = "sequential"
    ) -> CompiledSystem:
        """A model for `simulate`, from a value for each parameter, by symbol or by name.

        `contact` is the law for several contacts at once: "sequential" or "simultaneous".
        """
        return compile_system(self, parameters, contact)


class LinearSystem(System):
    """M q̈ + C q̇ + K (q − equilibrium) = driving forces, in the coordinates of its source.

    It takes the same parameters and the same start as the system that it came from.
    """

    small_motions: SmallMotions

    def __init__(self, origin: System, motions: SmallMotions) -> None:
        vars(self).update(origin=origin, small_motions=motions)
        vars(self).update(algebra=motions.equations, definition=motions.equations.definition)

    @property
    def equilibrium(self) -> dict[sp.Expr, sp.Expr]:
        return self.small_motions.equilibrium

    @property
    def rates(self) -> dict[sp.Expr, sp.Expr]:
        """Those of a steady motion, by coordinate. About an equilibrium it is empty."""
        motions = self.small_motions
        return {q: rate.xreplace(motions.tied) for q, rate in motions.rates.items()}

    @property
    def M(self) -> sp.Matrix:
        return self.algebra.thaw(self.small_motions.matrices.mass)

    @property
    def C(self) -> sp.Matrix:
        """Friction is its symmetric part, and gyroscopic forces are the rest."""
        return self.algebra.thaw(self.small_motions.matrices.damping)

    @property
    def K(self) -> sp.Matrix:
        return self.algebra.thaw(self.small_motions.matrices.stiffness)

    def natural_frequencies(self, parameters: Mapping[Any, Any] | None = None) -> Any:
        """In rad/s, without friction, ascending. That of an unstable mode is imaginary.

        With `parameters` they are an array, and without them a list of expressions. A warning says
        when the friction that they leave out decides whether the motion is stable.
        """
        return self.small_motions.frequencies(parameters)

    def mode_shapes(self, parameters: Mapping[Any, Any] | None = None) -> Any:
        """A column for each frequency, scaled so that its first entry that moves is 1."""
        return self.small_motions.shapes(parameters)

    def eigenvalues(self, parameters: Mapping[Any, Any] | None = None) -> Any:
        """The roots s of det(s² M + s C + K) = 0, with friction and every other force.

        The motion grows if one has a positive real part; the imaginary parts are the damped
        frequencies. With `parameters` they are a sorted array, and otherwise expressions.
        """
        return self.small_motions.roots(parameters)

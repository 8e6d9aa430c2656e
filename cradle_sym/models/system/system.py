"""A user's own mechanical system: its energies, forces, contacts and constraints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import sympy as sp

from cradle_sym.checks import whole_number
from cradle_sym.errors import InputError
from cradle_sym.models.system.code import SystemCode
from cradle_sym.models.system.definition import Contact, Definition, checked_definition
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.model import CompiledSystem, compile_system
from cradle_sym.models.system.values import checked_values
from cradle_sym.symbolic.calculus import rate
from cradle_sym.symbolic.impact import impact_map

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document
    from cradle_sym.models.system.small_motions import LinearSystem

__all__ = ["Contact", "System"]


class ContactImpact(NamedTuple):
    """An impact at one contact, in terms of the state just before it.

    The rates afterwards are `matrix * rates + offset`. The offset comes from moving walls.
    """

    matrix: sp.Matrix
    offset: sp.Matrix
    impulse: sp.Expr
    energy_lost: sp.Expr
    effective_mass: sp.Expr


@dataclass(frozen=True, init=False, eq=False, repr=False)
class System:
    """A Lagrangian system. Immutable; every symbol in it but the time is a parameter.

    Args:
        coords: Functions of time, as `dynamicsymbols` makes them.
        kinetic, potential: The energies. Any expression here may hold the time `dynamicsymbols._t`.
        dissipation: Rayleigh's function, such as c ẋ²/2.
        forces: The generalised force on each coordinate that has one.
        point_forces: Pairs of a point and the force on it, each a tuple of components. The point
            may also be a name from `points`. Virtual work turns them into generalised forces.
        contacts: `Contact`s, which push but never pull.
        constraints: Expressions in the coordinates that are held at zero.
        points: Named places (x, y), to animate.
        links: Pairs of those names, drawn joined.
        title: Of the worked derivation.
        meanings: For its table of symbols: {m: "mass"}, or with a unit {m: ("mass", "kg")}.
            A meaning in both languages is {"en": "mass", "zh": "质量"}.
    """

    _definition: Definition

    def __init__(
        self,
        coords: Any,
        *,
        kinetic: Any,
        potential: Any = 0,
        dissipation: Any = 0,
        forces: Mapping[Any, Any] | None = None,
        point_forces: Sequence[tuple[Any, Any]] = (),
        contacts: Sequence[Contact] = (),
        constraints: Sequence[Any] = (),
        points: Mapping[str, Any] | None = None,
        links: Sequence[tuple[str, str]] = (),
        title: str = "",
        meanings: Mapping[Any, Any] | None = None,
    ) -> None:
        given = {name: value for name, value in locals().items() if name in Definition._fields}
        vars(self)["_definition"] = checked_definition(given)
        self._equations.check()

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
            source: A `LagrangesMethod`, or the coordinates of `bodies` in the inertial `frame`.
            loads: Pairs of a `Point` and a force, or of a `ReferenceFrame` and a torque.
            origin: A fixed `Point`. With it, `points` may hold `Point`s.
            parts: Arguments of `System`. Energies, forces and constraints add to the source's.
        """
        from cradle_sym.models.system.mechanics import system_arguments

        return System(**system_arguments(source, bodies, frame, loads, origin, parts))

    @cached_property
    def _equations(self) -> Equations:
        return Equations(self._definition)

    @property
    def coords(self) -> tuple[sp.Expr, ...]:
        return self._definition.coords

    @property
    def kinetic(self) -> sp.Expr:
        return self._definition.kinetic

    @property
    def potential(self) -> sp.Expr:
        return self._definition.potential

    @property
    def dissipation(self) -> sp.Expr:
        return self._definition.dissipation

    @property
    def contacts(self) -> tuple[Contact, ...]:
        return self._definition.contacts

    @property
    def constraints(self) -> tuple[sp.Expr, ...]:
        return self._definition.constraints

    @property
    def parameters(self) -> tuple[sp.Symbol, ...]:
        """The symbols that need a value, by name."""
        return self._equations.parameters

    @property
    def lagrangian(self) -> sp.Expr:
        return self.kinetic - self.potential

    @property
    def forces(self) -> dict[sp.Expr, sp.Expr]:
        """The generalised force on each coordinate, with that of the point forces."""
        return dict(zip(self.coords, self._equations.thaw(self._equations.applied), strict=True))

    @property
    def mass_matrix(self) -> sp.Matrix:
        """The M of M q̈ = forcing + the forces of contacts and constraints. Not simplified."""
        return self._equations.thaw(self._equations.mass)

    @property
    def forcing(self) -> sp.Matrix:
        return self._equations.thaw(self._equations.forcing)

    @property
    def multipliers(self) -> tuple[sp.Expr, ...]:
        """One for each constraint. Times its gradient, it is the force on the system."""
        return self._equations.multipliers

    @property
    def equations(self) -> sp.Matrix:
        """One expression for each coordinate, which is zero along a motion between contacts."""
        frozen = self._equations
        held = frozen.thaw(frozen.constraint_jacobian).T * sp.Matrix(
            len(self.constraints), 1, self.multipliers
        )
        return self.mass_matrix * rate(sp.Matrix(self.coords), 2) - self.forcing - held

    @property
    def cyclic_coordinates(self) -> tuple[sp.Expr, ...]:
        """Those that the Lagrangian does not contain."""
        return tuple(self.coords[i] for i in self._equations.cyclic)

    @property
    def conserved_momenta(self) -> dict[sp.Expr, sp.Expr]:
        """Of each cyclic coordinate on which no force, friction, contact or constraint acts."""
        frozen = self._equations
        return {self.coords[i]: frozen.thaw(frozen.momenta[i]) for i in frozen.conserved}

    def impact(self, contact: int = 0) -> ContactImpact:
        """The impact at `contacts[contact]` while no other touches, within the constraints."""
        if not self.contacts:
            raise InputError("this system has no contacts. Give it contacts=[Contact(gap, e)].")
        k = whole_number("contact", contact, at_least=0, at_most=len(self.contacts) - 1)
        frozen, e = self._equations, self.contacts[k].restitution
        row = frozen.rows[k]
        impact = impact_map(frozen.mass, row.gradient, e, frozen.constraint_jacobian)
        impulse = -(1 + e) * impact.effective_mass * row.rate
        offset = -(1 + e) * impact.effective_mass * row.wall_rate * impact.response
        loss = -impulse * (row.rate - e * row.rate) / 2
        parts = (impact.matrix, offset, impulse, loss, impact.effective_mass)
        return ContactImpact(*(frozen.thaw(frozen.tidy(part)) for part in parts))

    def linearize(
        self,
        at: Mapping[Any, Any] | None = None,
        *,
        near: Mapping[Any, Any] | None = None,
        parameters: Mapping[Any, Any] | None = None,
    ) -> LinearSystem:
        """The linear system about an equilibrium, in the same coordinates.

        Args:
            at: The equilibrium. Coordinates that it leaves out are solved for.
            near: Where to look for those, by default 0.
            parameters: Values for all the parameters. The equilibrium is then found, or checked,
                in numbers.
        """
        from cradle_sym.models.system.small_motions import linearized

        return linearized(self, at, near, parameters)

    def compile(
        self, parameters: Mapping[Any, Any] | None = None, *, contact: str = "sequential"
    ) -> CompiledSystem:
        """A model for `simulate`, from a value for each parameter, by symbol or by name.

        `contact` is the law for several contacts at once: "sequential" or "simultaneous".
        """
        return compile_system(self, parameters, contact)

    def derivation(self, lang: str = "en") -> Document:
        """The worked derivation, in English or Chinese ("zh").

        A notebook shows it. It has `latex()`, `markdown()`, `formula(name)` and `save(path)`.
        """
        from cradle_sym.models.system.pages.page import system_document

        return system_document(self, lang)

    def _checked_values(self, given: Any, known: Any = None) -> dict[str, float]:
        return checked_values(self.parameters, given, known)

    @cached_property
    def _code(self) -> SystemCode:
        return SystemCode(self._equations)

    def __repr__(self) -> str:
        coords = ", ".join(q.name for q in self.coords)
        parameters = ", ".join(p.name for p in self.parameters) or "none"
        return f"<{type(self).__name__} of {coords}; parameters: {parameters}>"

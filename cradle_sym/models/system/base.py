"""A system in symbols: its equations, and what follows from them without any numbers."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import sympy as sp

from cradle_sym.checks import whole_number
from cradle_sym.errors import InputError
from cradle_sym.language import checked_language
from cradle_sym.models.system.answers.attributes import Answers
from cradle_sym.models.system.code import SystemCode
from cradle_sym.models.system.definition import Definition, check_specified
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.nonsmooth import Contact, Event, Friction
from cradle_sym.models.system.parameters import name_of
from cradle_sym.models.system.small_motions import SmallMotions
from cradle_sym.models.system.values import checked_values
from cradle_sym.symbolic.impact import impact_map

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document
    from cradle_sym.symbolic.topic import Topic


class ContactImpact(NamedTuple):
    """An impact at one contact, in terms of the state just before it.

    The rates afterwards are `matrix * rates + offset`. The offset comes from moving walls.
    """

    matrix: sp.Matrix
    offset: sp.Matrix
    impulse: sp.Expr
    energy_lost: sp.Expr
    effective_mass: sp.Expr


class SymbolicSystem(Answers):
    """The part of `System` that its compiled model builds on."""

    definition: Definition
    origin: SymbolicSystem | None = None  # what it was linearised from
    small_motions: SmallMotions | None = None  # and how

    @abstractmethod
    def linearize(
        self,
        at: Mapping[Any, Any] | None = None,
        *,
        near: Mapping[Any, Any] | None = None,
        parameters: Mapping[Any, Any] | None = None,
    ) -> SymbolicSystem: ...

    @cached_property
    def algebra(self) -> Equations:
        return Equations(self.definition)

    @cached_property
    def code(self) -> SystemCode:
        check_specified(self.definition)
        return SystemCode(self.algebra)

    @property
    def coords(self) -> tuple[sp.Expr, ...]:
        return self.definition.coords

    @property
    def kinetic(self) -> sp.Expr:
        return self.definition.kinetic

    @property
    def potential(self) -> sp.Expr:
        return self.definition.potential

    @property
    def dissipation(self) -> sp.Expr:
        return self.definition.dissipation

    @property
    def contacts(self) -> tuple[Contact, ...]:
        return self.definition.contacts

    @property
    def frictions(self) -> tuple[Friction, ...]:
        return self.definition.frictions

    @property
    def events(self) -> tuple[Event, ...]:
        return self.definition.events

    @property
    def constraints(self) -> tuple[sp.Expr, ...]:
        return self.definition.constraints

    @property
    def parameters(self) -> tuple[sp.Symbol, ...]:
        """The symbols that need a value, by name."""
        return self.algebra.parameters

    @property
    def lagrangian(self) -> sp.Expr:
        return self.kinetic - self.potential

    @property
    def forces(self) -> dict[sp.Expr, sp.Expr]:
        """The generalised force on each coordinate, with that of the point forces."""
        return dict(zip(self.coords, self.algebra.thaw(self.algebra.applied), strict=True))

    @property
    def mass_matrix(self) -> sp.Matrix:
        """The M of M q̈ = forcing + the forces of contacts, constraints and dry friction."""
        return self.algebra.thaw(self.algebra.mass)

    @property
    def forcing(self) -> sp.Matrix:
        return self.algebra.thaw(self.algebra.forcing)

    @property
    def multipliers(self) -> tuple[sp.Expr, ...]:
        """One for each constraint. Times its gradient, it is the force on the system."""
        return self.algebra.multipliers

    @property
    def equations(self) -> sp.Matrix:
        """One expression for each coordinate, which is zero along a motion between contacts.

        Each `Friction` is taken to slide.
        """
        frozen = self.algebra
        held = frozen.thaw(frozen.constraint_jacobian).T * sp.Matrix(
            len(self.constraints), 1, self.multipliers
        )
        accelerations = sp.Matrix(self.coords).diff(self.definition.time, 2)
        sliding = frozen.thaw(frozen.sliding_forces)
        return self.mass_matrix * accelerations - self.forcing - held - sliding

    @property
    def cyclic_coordinates(self) -> tuple[sp.Expr, ...]:
        """Those that the Lagrangian does not contain."""
        return tuple(self.coords[i] for i in self.algebra.cyclic)

    @property
    def conserved_momenta(self) -> dict[sp.Expr, sp.Expr]:
        """Of each cyclic coordinate on which no force, friction, contact, constraint or reset acts.

        Where d'Alembert's principle applies, its equation must also be the same as Lagrange's.
        """
        frozen = self.algebra
        return {self.coords[i]: frozen.thaw(frozen.momenta[i]) for i in frozen.conserved}

    def impact(self, contact: int = 0) -> ContactImpact:
        """The impact at `contacts[contact]` while no other touches, within the constraints."""
        if not self.contacts:
            raise InputError("this system has no contacts. Give it contacts=[Contact(gap, e)].")
        k = whole_number("contact", contact, at_least=0, at_most=len(self.contacts) - 1)
        if any(x.contact == k and x.static != 0 for x in self.algebra.dry_frictions):
            raise InputError(
                f"contacts[{k}] has friction, so its impact is no linear map: it sticks or slides, "
                "as the state decides. Simulate it, or leave out the friction."
            )
        frozen, e = self.algebra, self.contacts[k].restitution
        row = frozen.rows[k]
        impact = impact_map(frozen.regular[0], row.gradient, e, frozen.constraint_jacobian)
        impulse = -(1 + e) * impact.effective_mass * row.rate
        offset = -(1 + e) * impact.effective_mass * row.wall_rate * impact.response
        loss = -impulse * (row.rate - e * row.rate) / 2
        parts = (impact.matrix, offset, impulse, loss, impact.effective_mass)
        return ContactImpact(*(frozen.thaw(frozen.tidy(part)) for part in parts))

    def derivation(self, lang: str = "en") -> Document:
        """The worked derivation, in English or Chinese ("zh").

        A notebook shows it. It has `latex()`, `markdown()`, `formula(name)` and `save(path)`.
        """
        return self.document(None, lang)

    def document(self, values: dict[str, float] | None, lang: str) -> Document:
        from cradle_sym.documents.export import Document

        lang = checked_language(lang)
        return Document([self.page(values)], lang=lang)

    def page(self, values: dict[str, float] | None = None) -> Topic:
        """`values` are those of a compiled system. The formulas stay symbolic."""
        from cradle_sym.models.system.pages.page import system_page

        return system_page(self.algebra, self.small_motions, values)

    def as_topic(self, values: dict[str, float] | None = None) -> Topic:
        """Its page, with the functions that `compile` would run."""
        page = self.page(values)
        page.routines = {} if self.definition.functions else dict(self.code.routines)
        return page

    def checked_values(self, given: Any, known: Any = None) -> dict[str, float]:
        check_specified(self.definition)
        if self.small_motions:
            return self.small_motions.checked_values(given, known)
        return checked_values(self.parameters, given, known)

    def __repr__(self) -> str:
        coords = ", ".join(q.name for q in self.coords)
        parameters = ", ".join(map(name_of, self.parameters)) or "none"
        return f"<{type(self).__name__} of {coords}; parameters: {parameters}>"

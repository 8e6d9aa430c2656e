"""The answers as attributes of a system, in the user's own symbols."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.algebra.determinants import TooLarge
from cradle_sym.models.system.answers.accelerations import Solved, solved
from cradle_sym.models.system.answers.equilibria import Equilibrium, equilibria
from cradle_sym.models.system.answers.hamiltonian import (
    Reduction,
    energy,
    momentum_rates,
    reduction,
)
from cradle_sym.models.system.answers.terms import Terms
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.limits import deep_recursion


class Answers(ABC):
    """They hold between contacts and events, and while every `Friction` slides.

    One that a system cannot have raises an InputError.
    """

    @cached_property
    @abstractmethod
    def algebra(self) -> Equations: ...

    @abstractmethod
    def checked_values(self, given: Any, known: Any = None) -> dict[str, float]: ...

    @cached_property
    def _terms(self) -> Terms:
        return Terms(self.algebra)

    @cached_property
    def _solved(self) -> Solved:
        with self._bounded("accelerations and constraint forces"):
            return solved(self._terms, self.algebra.sliding_forces)

    @cached_property
    def _legendre(self) -> Reduction:
        self._require_lagrange("Hamiltonian")
        if self.algebra.multipliers:
            raise InputError(
                "this system has no Hamiltonian in these coordinates: its constraints tie them, so "
                "their momenta are not independent. Use one coordinate for each degree of freedom."
            )
        with self._bounded("Hamiltonian and its equations"):
            return reduction(self._terms, range(len(self.algebra.q)))

    @property
    def accelerations(self) -> dict[sp.Expr, sp.Expr]:
        """By coordinate, in the coordinates and their rates, where the constraints hold."""
        e = self.algebra
        return dict(zip(e.definition.coords, map(e.thaw, self._solved.accelerations), strict=True))

    @property
    def constraint_forces(self) -> list[sp.Expr]:
        """Each multiplier, solved. Times its constraint's gradient, it is the force."""
        if not self.algebra.multipliers:
            return []
        return list(map(self.algebra.thaw, self._solved.multipliers))

    @property
    def energy(self) -> sp.Expr:
        """Σ q̇ ∂L/∂q̇ − L. In a moving frame it differs from T + V."""
        with deep_recursion():
            return self.algebra.thaw(energy(self._terms))

    @property
    def momenta(self) -> dict[sp.Expr, sp.Symbol]:
        """The symbol of each coordinate's momentum."""
        return dict(zip(self.algebra.definition.coords, self._terms.p, strict=True))

    @property
    def hamiltonian(self) -> sp.Expr:
        """In the coordinates and the symbols of `momenta`."""
        return self.algebra.thaw(self._legendre.potential)

    @property
    def hamilton_equations(self) -> dict[sp.Expr, sp.Expr]:
        """The rate of each coordinate and of each momentum, with friction and applied forces."""
        e, whole = self.algebra, self._legendre
        rates = [*whole.rates.values(), *momentum_rates(self._terms, whole, e.sliding_forces)]
        return dict(zip((*e.definition.coords, *self._terms.p), map(e.thaw, rates), strict=True))

    @property
    def effective_potential(self) -> sp.Expr:
        """The energy with the conserved momenta held, and all other coordinates at rest."""
        self._require_lagrange("effective potential")
        with self._bounded("effective potential"):
            return self.algebra.thaw(reduction(self._terms, self.algebra.conserved).potential)

    def equilibria(self, parameters: Mapping[Any, Any] | None = None) -> list[Equilibrium]:
        """Every place of rest, each with `at`, `exists` and `stable`. Angles are within one turn.

        With `parameters` they are numbers, and those that do not exist are left out.
        """
        values = None if parameters is None else self.checked_values(parameters)
        with deep_recursion():
            return equilibria(self._terms, values)

    def _require_lagrange(self, what: str) -> None:
        if rolling := self.algebra.definition.rolling:
            raise InputError(
                f"this system has no {what}: constraint {rolling[0] + 1} ties its rates, so its "
                "equations follow from d'Alembert's principle and not from its Lagrangian alone. "
                "Use accelerations, constraint_forces and energy."
            )
        if self.algebra.motions:
            raise InputError(
                f"this system has no {what}: some velocity is not the rate of a position, as in "
                "rolling, so its equations follow from d'Alembert's principle and not from its "
                "Lagrangian. Use accelerations and energy."
            )

    @contextmanager
    def _bounded(self, what: str) -> Iterator[None]:
        try:
            with deep_recursion():
                if self._terms.too_long:
                    raise TooLarge
                yield
        except TooLarge:
            raise InputError(
                f"the {what} of this system would be too long to write out. Use mass_matrix and "
                "forcing, or compile it to get numbers."
            ) from None

"""The energy, the Hamiltonian, and the motion that is left when cyclic momenta are held."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp

from cradle_sym.models.system.algebra.determinants import TooLarge
from cradle_sym.models.system.algebra.forms import length, shortest
from cradle_sym.models.system.algebra.forms import terms as terms_of
from cradle_sym.models.system.algebra.tidier import Tidier
from cradle_sym.models.system.answers.terms import Terms
from cradle_sym.symbolic.calculus import absorb_signs, derivative

LONGEST_ENTRY = 1500  # operations
_LONGEST_SLOPE = 300  # operations in a derivative that is tidied


class Reduction(NamedTuple):
    """The energy with some rates replaced by their momenta: v·mass·v/2 + potential.

    `rates` are the replaced ones, by index; `kept` are the indices of the others.
    """

    kept: list[int]
    mass: sp.Matrix
    potential: sp.Expr
    rates: dict[int, sp.Expr]


def energy(terms: Terms) -> sp.Expr:
    """Σ q̇ ∂L/∂q̇ − L. The terms of L that are linear in the rates drop out."""
    e = terms.e
    offsets = terms.momenta.xreplace(e.at_rest)
    if offsets.is_zero_matrix:
        moving = terms.lagrangian + terms.resting_potential
        return shortest(moving, terms.tidier()(moving)) + terms.resting_potential
    quadratic = (sp.Matrix(e.v).T * terms.mass).dot(e.v) / 2
    return terms.tidier()(quadratic) + terms.resting_potential


def reduction(terms: Terms, replaced: Sequence[int], longest: int = LONGEST_ENTRY) -> Reduction:
    """Completes the square in one rate after another, which gives a sum of squares."""
    e, tidy = terms.e, terms.tidier()
    mass, left = sp.Matrix(terms.mass), list(range(len(e.q)))
    excess = sp.Matrix(terms.p) - terms.momenta.xreplace(e.at_rest)
    potential, rates = terms.resting_potential, {}
    coupled = [i for i in replaced if sum(x != 0 for x in mass.row(i)) > 1]
    if sum(length(x)[0] for i in coupled for x in mass.row(i)) > longest:
        raise TooLarge
    for _ in replaced:
        i = min((i for i in reversed(left) if i in replaced), key=lambda i: length(mass[i, i]))
        left.remove(i)
        pivot, coupled = mass[i, i], [j for j in left if mass[i, j] != 0]
        if pivot == 0 or max(length(x)[0] for x in (excess[i], *mass.row(i))) > longest:
            raise TooLarge
        potential += excess[i] ** 2 * tidy.ratio(sp.S.Half, pivot)
        rates[i] = (excess[i] - sp.Add(*(mass[i, j] * e.v[j] for j in coupled))) / pivot
        for j in coupled:
            excess[j] = tidy.ratio(excess[j] - mass[i, j] * excess[i] / pivot)
            for k in coupled:
                change = mass[i, j] * mass[i, k] / pivot
                mass[j, k] = mass[k, j] if k < j else tidy.ratio(mass[j, k] - change)
    known: dict[sp.Expr, sp.Expr] = {}
    for i in reversed(rates):
        rate = rates[i].xreplace(known)
        if length(rate)[0] > longest:
            raise TooLarge
        known[e.v[i]] = shortest(tidy.quotient(rate), by_terms(tidy, rate, expand=True))
    rates = {i: known[e.v[i]] for i in sorted(rates)}
    return Reduction(left, mass.extract(left, left), potential, rates)


def by_terms(tidy: Tidier, expr: sp.Expr, *, expand: bool = False) -> sp.Expr:
    """Each term as a fraction of its own. With `expand`, a denominator is shared out first."""
    above, below = sp.fraction(expr) if expand else (expr, sp.S.One)
    return sp.Add(*(shortest(tidy.ratio(x, below), x / below) for x in terms_of(above)))


def slope(tidy: Tidier, expr: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """The derivative of a sum of fractions, in the shortest of its usual forms."""
    parts = [absorb_signs(derivative(term, x)) for term in terms_of(expr)]
    if sum(length(one)[0] for one in parts) > _LONGEST_SLOPE:
        return sp.Add(*parts)
    forms = sp.Add(*(shortest(tidy.ratio(one), by_terms(tidy, one)) for one in parts))
    return shortest(forms, tidy(sp.Add(*parts)))


def momentum_rates(terms: Terms, whole: Reduction, dry: sp.Matrix) -> list[sp.Expr]:
    """−∂H/∂q with the forces that have no potential, in the coordinates and momenta.

    `dry` are those of dry friction.
    """
    e, tidy = terms.e, terms.tidier()
    velocities = {e.v[i]: rate for i, rate in whole.rates.items()}
    others = (terms.applied - e.friction + dry).xreplace(velocities)
    return [
        -slope(tidy, whole.potential, q) + by_terms(tidy, force)
        for q, force in zip(e.q, others, strict=True)
    ]

"""Dry friction under known loads, at rest or in a steady motion: it slides on, or it may stick."""

from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.equations import DryFriction, Equations


class SteadySliding(NamedTuple):
    """Where the slip stays away from zero, as on a belt, friction is a smooth force.

    Attributes:
        forces: The generalised forces of those places, near the state.
        slips: By the name of each of those, its slip in the state.
        stuck: The places of `Definition.frictions` whose slip is zero, or varies with time.
    """

    forces: sp.Matrix
    slips: dict[str, sp.Matrix]
    stuck: dict[int, DryFriction]


def steady_sliding(e: Equations, rates: dict[Any, Any], numbers: dict[Any, Any]) -> SteadySliding:
    """`rates` are those that are not zero. `numbers` may be values that stop a belt."""
    forces, slips, stuck = sp.zeros(len(e.q), 1), {}, {}
    for n, place in enumerate(one for one in e.dry_frictions if one.contact is None):
        slip = sp.Matrix([row.rate for row in place.slips])
        steady = slip.xreplace(e.at_rest | rates)
        if steady.has(e.t) or all(map(is_zero, steady.xreplace(numbers))):
            stuck[n] = place
            continue
        slips[place.name] = steady
        way = steady.applyfunc(sp.sign) if len(slip) == 1 else slip / sp.sqrt(slip.dot(slip))
        size = place.sliding.xreplace({abs(slip[0]): way[0] * slip[0]} if len(slip) == 1 else {})
        forces -= size * sp.Matrix([row.gradient for row in place.slips]).T * way
    return SteadySliding(forces, slips, stuck)

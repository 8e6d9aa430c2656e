"""Arbitrary vectors, turns and bodies, on which a page's general statements are checked."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import At, Entry, OrderedSum, Product, Rate, Transposed
from cradle_sym.symbolic.calculus import coordinate


def any_vector(name: str, size: int = 3, *, moving: bool = False) -> Any:
    names = [f"any_{name}{n}" for n in range(size)]
    return sp.ImmutableMatrix([coordinate(x) if moving else sp.Symbol(x, real=True) for x in names])


def of_each(name: str, index: Any, *arguments: Any) -> Any:
    """A vector that is another smooth function of the arguments for each value of the index."""
    return sp.Tuple(*(sp.Function(f"any_{name}{axis}")(index, *arguments) for axis in "xyz"))


def any_turn(name: str, *, moving: bool = False) -> Any:
    """Cayley's form of a rotation matrix, which shares nothing with those of the pages."""
    a = any_vector(name, moving=moving)
    skew = sp.Matrix(3, 3, lambda i, j: sum(sp.LeviCivita(i, k, j) * a[k] for k in range(3)))
    return sp.eye(3) + 2 * (skew + skew * skew) / (1 + a.dot(a))


def spin_of(turn: Any) -> Any:
    """The angular velocity of a moving rotation matrix, in the body's axes."""
    change = Product(Transposed(turn), Rate(turn))
    return sp.Tuple(*(Entry(change, *place) for place in ((3, 2), (1, 3), (2, 1))))


def over_body(expr: Any, mass: Any, place: Any, *, principal: bool = False) -> Any:
    """The sum of `expr` over a body of six particles, each with its `mass` and its `place`.

    The centre of mass is at the origin. With `principal`, the axes are its principal ones.
    """
    terms = []
    for n in range(3):
        arm, weight = any_vector(f"arm{n}", len(place)), sp.Symbol(f"any_mass{n}", positive=True)
        arm = sp.eye(3)[:, n] * arm[0] if principal else arm
        for side, share in ((1, 2), (-2, 1)):  # unequal, so that no odd power cancels by luck
            values = dict(zip(place, side * arm, strict=True))
            terms.append(At(expr, values | {mass: share * weight}))
    return OrderedSum(*terms)

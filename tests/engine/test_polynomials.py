"""The arithmetic of a Taylor step's polynomials, against NumPy's."""

import numpy as np
import pytest
from numba import njit
from numpy.polynomial import Polynomial

from cradle_sym.engine.polynomials import LAST, derivative_at, floor_of, polynomial_at, reach_of
from cradle_sym.engine.workspace import TERMS, Sizes, Workspace
from cradle_sym.runtime.intrinsics import caster
from cradle_sym.runtime.linking import OPTIONS

workspace_at = caster(Workspace)


@njit(**OPTIONS)
def measures_at(address, x):
    c = workspace_at(address).taylor.powers
    return polynomial_at(c, x), derivative_at(c, x), floor_of(c, x)


def measures(c, x):
    w = Workspace.allocate(Sizes(1, 1, 1, 0, 1, 0, watches=0))
    w.taylor.powers = c
    return measures_at(w.address, x)


def test_values_slopes_and_the_lower_bound():
    rng = np.random.default_rng(0)
    for _ in range(200):
        c, x = rng.normal(size=TERMS) * (rng.random(TERMS) < 0.6), rng.random()
        exact, (value, slope, floor) = Polynomial(c), measures(c, x)
        assert (value, slope) == pytest.approx((exact(x), exact.deriv()(x)), abs=1e-13)
        assert floor <= exact(np.linspace(0, x, 200)).min() + 1e-15


def test_the_reach_is_the_root_to_a_hundredth():
    excess = 10 ** np.random.default_rng(0).uniform(-300, 300, 2000)
    reach = np.vectorize(njit(**OPTIONS)(lambda x: reach_of(x)))(excess)
    np.testing.assert_allclose(reach, excess ** (-1 / (LAST - 1)), rtol=0.01)

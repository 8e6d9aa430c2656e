"""The complementarity solver alone, against enumeration, SciPy and closed forms.

For A = J Jᵀ and b = J v, the solution takes v to v + Jᵀ x: the nearest velocity that closes no
contact. That velocity is unique even where x is not.
"""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from numba import njit
from pytest import approx
from scipy.optimize import isotonic_regression, lsq_linear, nnls

from cradle_sym.engine.contact.complementarity import is_contradictory, solve
from cradle_sym.engine.workspace import Complementarity, Sizes
from cradle_sym.runtime.intrinsics import caster
from cradle_sym.runtime.linking import OPTIONS

problem_at = caster(Complementarity)


@njit(**OPTIONS)
def solve_at(address):
    lcp = problem_at(address)
    return solve(lcp), is_contradictory(lcp)


def solved_band(band, b, bilateral=False, tolerance=1e-12):
    """band[i, d] is A[i, i - d]."""
    n, bandwidth = len(b), band.shape[1] - 1
    sizes = Sizes(bodies=1, nq=1, nv=1, contacts=n, reach=1, bandwidth=bandwidth, watches=0)
    lcp = Complementarity.allocate(sizes)
    lcp.count, lcp.bandwidth, lcp.matrix, lcp.b = n, bandwidth, band, b
    lcp.bilateral, lcp.tolerance = np.broadcast_to(bilateral, n), np.full(n, tolerance)
    lcp.x, lcp.active = np.full(n, np.nan), np.zeros(n)
    feasible, contradictory = solve_at(lcp.address)
    ok = feasible and not contradictory
    return SimpleNamespace(ok=ok, x=lcp.x, active=lcp.active, pivots=lcp.pivots)


def solved(matrix, b, bilateral=False, *, bandwidth=None, **options):
    matrix = np.array(matrix, float)
    band = np.zeros((len(b), len(b) if bandwidth is None else bandwidth + 1))
    for d in range(band.shape[1]):
        band[d:, d] = np.diagonal(matrix, -d)
    return solved_band(band, b, bilateral, **options)


def enumerated(matrix, b, bilateral):
    """The x of the one active set that is feasible."""
    found = []
    for choice in product(*([True] if both else [False, True] for both in bilateral)):
        active, x = np.array(choice), np.zeros(len(b))
        x[active] = np.linalg.solve(matrix[np.ix_(active, active)], -b[active])
        if (x[~bilateral] >= 0).all() and ((matrix @ x + b)[~active] >= 0).all():
            found.append(x)
    (x,) = found
    return x


@pytest.mark.parametrize("share_bilateral", [0.0, 0.3, 1.0])
def test_small_problems_against_every_active_set(share_bilateral):
    rng = np.random.default_rng(0)
    for n in list(range(1, 8)) * 15:
        jacobian, b = rng.normal(size=(n, n + 1)), rng.normal(size=n)
        matrix, bilateral = jacobian @ jacobian.T, rng.random(n) < share_bilateral
        result, expected = solved(matrix, b, bilateral), enumerated(matrix, b, bilateral)
        assert result.ok
        assert result.x == approx(expected, rel=1e-9, abs=1e-12)
        assert np.array_equal(result.active, expected != 0)


@pytest.mark.parametrize("n", [10, 30, 100])
def test_dense_problems_against_nonnegative_least_squares(n):
    rng = np.random.default_rng(n)
    for _ in range(10):
        jacobian, v = rng.normal(size=(n, n + 3)), rng.normal(size=n + 3)
        result = solved(jacobian @ jacobian.T, jacobian @ v)
        assert result.ok
        assert result.x == approx(nnls(jacobian.T, -v)[0], abs=1e-10)


@pytest.mark.parametrize(("per_pair", "nv"), [(1, 1), (2, 3), (3, 6)])
def test_banded_rows_of_both_kinds_against_bounded_least_squares(per_pair, nv):
    rng, pairs = np.random.default_rng(nv), 40
    n = pairs * per_pair
    for _ in range(3):
        jacobian = np.zeros((n, (pairs + 1) * nv))
        for i in range(n):
            jacobian[i, i // per_pair * nv :][: 2 * nv] = rng.uniform(0.5, 1.5, 2 * nv)
        jacobian *= rng.choice([-1, 1], jacobian.shape)
        v, bilateral = rng.normal(size=jacobian.shape[1]), rng.random(n) < 0.2
        bounds = np.where(bilateral, -np.inf, 0), np.inf
        expected = lsq_linear(jacobian.T, -v, bounds, method="bvls", tol=1e-14).x
        result = solved(jacobian @ jacobian.T, jacobian @ v, bilateral, bandwidth=2 * per_pair - 1)
        assert result.ok
        assert result.x == approx(expected, abs=1e-9)


@pytest.mark.parametrize("balls", [2, 50, 20_000])
def test_a_row_of_clay_leaves_with_the_isotonic_regression_of_its_velocities(balls):
    rng = np.random.default_rng(balls)
    mass, v = 10 ** rng.uniform(-1, 1, balls), rng.normal(size=balls) + np.linspace(0, 5, balls)
    band = np.c_[1 / mass[:-1] + 1 / mass[1:], -1 / mass[:-1]]
    result = solved_band(band, np.diff(v))
    assert result.ok
    after = v - np.diff(result.x, prepend=0, append=0) / mass
    assert after == approx(isotonic_regression(v, weights=mass).x, abs=1e-9)


def test_a_problem_on_which_block_pivots_alone_would_cycle():
    matrix, b = np.array([[8.0, -8, -8], [-8, 14, 16], [-8, 16, 19]]), np.array([-4.0, 3, 1])
    result = solved(matrix, b)
    assert result.ok
    assert result.x == approx(enumerated(matrix, b, np.zeros(len(b), bool)))
    assert result.pivots > 2 ** len(b)  # so it did come back to an active set


def test_redundant_bilateral_rows_get_the_least_norm():
    rng = np.random.default_rng(1)
    for n, rank in [(2, 1), (4, 3), (6, 2), (12, 6), (30, 6)] * 4:
        jacobian, v = rng.normal(size=(n, rank)), rng.normal(size=rank)
        result = solved(jacobian @ jacobian.T, jacobian @ v, True)
        assert result.ok
        assert result.x == approx(np.linalg.pinv(jacobian.T) @ -v, abs=1e-8)


def test_a_table_on_four_legs_shares_its_load_as_on_equal_springs():
    x, y = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    jacobian, load = np.c_[np.ones(4), x, y], np.array([1, 0.2, -0.3])
    result = solved(jacobian @ jacobian.T, jacobian @ -load)
    assert result.ok
    assert result.x == approx((1 + 0.2 * x - 0.3 * y) / 4)


def test_redundant_unilateral_rows_give_the_nearest_velocity():
    rng = np.random.default_rng(2)
    for n, rank in [(2, 1), (4, 2), (4, 3), (6, 3), (8, 6)] * 20:
        jacobian, v = rng.normal(size=(n, rank)), rng.normal(size=rank)
        result = solved(jacobian @ jacobian.T, jacobian @ v, tolerance=1e-10)
        assert result.ok
        assert result.x.min() > -1e-9
        assert jacobian.T @ result.x == approx(jacobian.T @ nnls(jacobian.T, -v)[0], abs=1e-8)


@pytest.mark.parametrize(("b", "x"), [([-1, -2], [0, 2]), ([-2, -1], [2, 0]), ([1, 2], [0, 0])])
def test_of_two_like_rows_the_one_that_asks_more_takes_all(b, x):
    result = solved([[1, 1], [1, 1]], b)
    assert result.ok
    assert result.x == approx(x)


@pytest.mark.parametrize(
    ("matrix", "b", "bilateral"),
    [
        ([[1, -1], [-1, 1]], [-1, 0.5], False),  # crushed between two walls
        ([[1, 1], [1, 1]], [-1, -2], True),  # held at two speeds
        ([[1, 1], [1, 1]], [-1, -2], [True, False]),  # held at one speed, and pushed faster
        ([[2, -1, -1], [-1, 2, -1], [-1, -1, 2]], [-1, 0, 0], False),  # in a shrinking triangle
    ],
)
def test_contradictory_rows_are_not_passed_off_as_solved(matrix, b, bilateral):
    assert not solved(matrix, b, bilateral).ok


def test_a_row_stays_active_if_it_needs_no_force_or_pulls_within_its_tolerance():
    result = solved(np.diag([2, 2, 2, 2]), [0, 0.9e-6, 1.1e-6, -1], tolerance=1e-6)
    assert result.active.tolist() == [1, 1, 0, 1]
    assert result.x == approx([0, -0.45e-6, 0, 0.5], abs=1e-20)


@pytest.mark.parametrize(("mass", "speed"), [(2.0**-90, 1), (2.0**90, 2.0**-60), (1, 2.0**60)])
def test_the_units_do_not_matter(mass, speed):
    rng = np.random.default_rng(3)
    jacobian, v = rng.normal(size=(6, 4)), rng.normal(size=4)
    matrix, b = jacobian @ jacobian.T, jacobian @ v
    scaled = solved(matrix / mass, b * speed, tolerance=1e-12 * speed)
    assert scaled.x.any()
    assert np.array_equal(scaled.x / (mass * speed), solved(matrix, b).x)


def test_no_rows_at_all():
    assert solved_band(np.zeros((0, 1)), np.zeros(0)).ok

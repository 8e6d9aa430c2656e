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
from cradle_sym.engine.workspace import Sizes, Workspace
from cradle_sym.runtime.intrinsics import caster
from cradle_sym.runtime.linking import OPTIONS, outermost_options

workspace_at = caster(Workspace)


@njit(**OPTIONS)
def solve_at(address):
    w = workspace_at(address)
    w.effort.allowed = 10**6
    return solve(w.lcp, w.effort), is_contradictory(w.lcp, 10.0)


def solved(rows, b, bilateral=False, *, weights=1.0, tolerance=1e-12, per_pair=0):
    """With `per_pair`, each so many rows join the next two bodies of a row. Else there is one."""
    rows = np.array(rows, float)
    (n, width), reach = rows.shape, 2 if per_pair else 1
    nv, bandwidth = width // reach, 2 * per_pair - 1 if per_pair else n - 1
    first = np.arange(n) // per_pair if per_pair else np.zeros(n, int)
    sizes = Sizes(first[-1] + reach, nv, nv, n, reach, bandwidth, watches=0)
    w = Workspace.allocate(sizes)
    lcp = w.lcp
    lcp.count, lcp.columns, lcp.width, lcp.bandwidth = n, sizes.velocities, width, bandwidth
    lcp.may_be_redundant = sizes.redundant > 0
    lcp.rows, lcp.first, lcp.b = rows, first * nv, np.array(b, float)
    lcp.weights = np.full(sizes.velocities, weights, float)
    lcp.bilateral, lcp.tolerance = np.full(n, bilateral, int), np.full(n, tolerance, float)
    lcp.x, lcp.y, lcp.active = np.full(n, np.nan), np.zeros(sizes.velocities), np.zeros(n, int)
    feasible, contradictory = solve_at(w.address)
    ok = feasible and not contradictory
    return SimpleNamespace(ok=ok, x=lcp.x, change=lcp.y * lcp.weights, active=lcp.active)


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
        result, expected = solved(jacobian, b, bilateral), enumerated(matrix, b, bilateral)
        assert result.ok
        assert result.x == approx(expected, rel=1e-9, abs=1e-12)
        assert np.array_equal(result.active, expected != 0)


@pytest.mark.parametrize("n", [10, 30, 100])
def test_dense_problems_against_nonnegative_least_squares(n):
    rng = np.random.default_rng(n)
    for _ in range(10):
        jacobian, v = rng.normal(size=(n, n + 3)), rng.normal(size=n + 3)
        result = solved(jacobian, jacobian @ v)
        assert result.ok
        assert result.x == approx(nnls(jacobian.T, -v)[0], abs=1e-10)


@pytest.mark.parametrize(("per_pair", "nv"), [(1, 1), (2, 3), (3, 6)])
def test_banded_rows_of_both_kinds_against_bounded_least_squares(per_pair, nv):
    rng, pairs = np.random.default_rng(nv), 40
    n = pairs * per_pair
    for _ in range(3):
        jacobian = np.zeros((n, (pairs + 1) * nv))
        rows = rng.uniform(0.5, 1.5, (n, 2 * nv)) * rng.choice([-1, 1], (n, 2 * nv))
        for i in range(n):
            jacobian[i, i // per_pair * nv :][: 2 * nv] = rows[i]
        v, bilateral = rng.normal(size=jacobian.shape[1]), rng.random(n) < 0.2
        bounds = np.where(bilateral, -np.inf, 0), np.inf
        expected = lsq_linear(jacobian.T, -v, bounds, method="bvls", tol=1e-14).x
        result = solved(rows, jacobian @ v, bilateral, per_pair=per_pair)
        assert result.ok
        assert result.x == approx(expected, abs=1e-9)


@pytest.mark.parametrize("balls", [2, 50, 20_000])
def test_a_row_of_clay_leaves_with_the_isotonic_regression_of_its_velocities(balls):
    rng = np.random.default_rng(balls)
    mass, v = 10 ** rng.uniform(-1, 1, balls), rng.normal(size=balls) + np.linspace(0, 5, balls)
    result = solved([[-1, 1]] * (balls - 1), np.diff(v), weights=1 / mass, per_pair=1)
    assert result.ok
    after = v - np.diff(result.x, prepend=0, append=0) / mass
    assert after == approx(isotonic_regression(v, weights=mass).x, abs=1e-9)


def test_a_problem_on_which_block_pivots_alone_would_cycle():
    matrix, b = np.array([[8.0, -8, -8], [-8, 14, 16], [-8, 16, 19]]), np.array([-4.0, 3, 1])
    result = solved(np.linalg.cholesky(matrix), b)
    assert result.ok
    assert result.x == approx(enumerated(matrix, b, np.zeros(len(b), bool)))


def test_redundant_bilateral_rows_get_the_least_norm():
    rng = np.random.default_rng(1)
    for n, rank in [(2, 1), (4, 3), (6, 2), (12, 6), (30, 6)] * 4:
        jacobian, v = rng.normal(size=(n, rank)), rng.normal(size=rank)
        result = solved(jacobian, jacobian @ v, True)
        assert result.ok
        assert result.x == approx(np.linalg.pinv(jacobian.T) @ -v, abs=1e-8)


def test_a_table_on_four_legs_shares_its_load_as_on_equal_springs():
    x, y = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    jacobian, load = np.c_[np.ones(4), x, y], np.array([1, 0.2, -0.3])
    result = solved(jacobian, jacobian @ -load)
    assert result.ok
    assert result.x == approx((1 + 0.2 * x - 0.3 * y) / 4)


def test_redundant_unilateral_rows_give_the_nearest_velocity():
    rng = np.random.default_rng(2)
    for n, rank in [(2, 1), (4, 2), (4, 3), (6, 3), (8, 6)] * 20:
        jacobian, v = rng.normal(size=(n, rank)), rng.normal(size=rank)
        result = solved(jacobian, jacobian @ v, tolerance=1e-10)
        assert result.ok
        assert result.x.min() > -1e-9
        assert jacobian.T @ result.x == approx(jacobian.T @ nnls(jacobian.T, -v)[0], abs=1e-8)


@pytest.mark.parametrize(("b", "x"), [([-1, -2], [0, 2]), ([-2, -1], [2, 0]), ([1, 2], [0, 0])])
def test_of_two_like_rows_the_one_that_asks_more_takes_all(b, x):
    result = solved([[1], [1]], b)
    assert result.ok
    assert result.x == approx(x)


@pytest.mark.parametrize(
    ("rows", "b", "bilateral"),
    [
        ([[1], [-1]], [-1, 0.5], False),  # crushed between two walls
        ([[1], [-1]], [-1, 1 - 1e-9], False),  # ever so slowly
        ([[1], [1]], [-1, -2], True),  # held at two speeds
        ([[1], [1]], [-1, -1 - 1e-9], True),
        ([[1], [1]], [-1, -2], [True, False]),  # held at one speed, and pushed faster
        ([[1, -1, 0], [0, 1, -1], [-1, 0, 1]], [-1, 0, 0], False),  # in a shrinking triangle
    ],
)
def test_contradictory_rows_are_not_passed_off_as_solved(rows, b, bilateral):
    assert not solved(rows, b, bilateral).ok


def test_a_row_stays_active_if_it_needs_no_force_or_pulls_within_its_tolerance():
    result = solved(np.eye(4), [0, 0.9e-6, 1.1e-6, -1], weights=2, tolerance=1e-6)
    assert result.active.tolist() == [1, 1, 0, 1]
    assert result.x == approx([0, -0.45e-6, 0, 0.5], abs=1e-20)


@pytest.mark.parametrize(("mass", "speed"), [(2.0**-90, 1), (2.0**90, 2.0**-60), (1, 2.0**60)])
def test_the_units_do_not_matter(mass, speed):
    rng = np.random.default_rng(3)
    jacobian, v = rng.normal(size=(6, 4)), rng.normal(size=4)
    b = jacobian @ v
    scaled = solved(jacobian, b * speed, weights=1 / mass, tolerance=1e-12 * speed)
    assert scaled.x.any()
    assert np.array_equal(scaled.x / (mass * speed), solved(jacobian, b).x)


def redundant_rows(kind, rng):
    n, rank = [(5, 2), (12, 6), (40, 20), (30, 6), (200, 3), (20, 19)][rng.integers(6)]
    if kind == "ties":
        rows = rng.integers(-1, 2, (n, rank)).astype(float)
        rows[~rows.any(axis=1), 0] = 1
        return rows, rng.integers(-2, 3, rank).astype(float)
    if kind == "ring":
        turn = np.linspace(0, 2 * np.pi, n, endpoint=False)
        tilting = rng.normal(size=2) * 10 ** rng.uniform(-16, 1)
        return np.c_[np.ones(n), np.sin(turn), np.cos(turn)], np.r_[-1, tilting]
    rows = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, rank + 2))
    return rows, rng.normal(size=rank + 2)


@pytest.mark.parametrize("mass_ratio", [1, 1e12])
@pytest.mark.parametrize("kind", ["random", "ties", "ring"])
def test_degenerate_problems_meet_the_conditions_of_a_minimum(kind, mass_ratio):
    rng = np.random.default_rng(4)
    for _ in range(150):
        rows, v = redundant_rows(kind, rng)
        mass = rng.choice([1, mass_ratio], len(v))
        result = solved(rows, rows @ v, weights=1 / mass)
        assert result.ok
        rates, sizes = rows @ (v + result.change), abs(rows).T @ abs(result.x)
        assert rates.min() > -1e-9
        assert abs(rates[result.x != 0]).max(initial=0) < 1e-9
        assert (result.x * (rows**2 @ (1 / mass))).min() > -1e-9
        assert rows.T @ result.x == approx(mass * result.change, abs=1e-9 * sizes.max())


def test_a_ring_of_supports_shares_an_uneven_load_as_springs_that_cannot_pull():
    turn = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    rows = np.c_[np.ones(200), np.sin(turn), np.cos(turn)]
    forces = np.maximum(0, rows @ [0.3, 0.5, 1])
    assert solved(rows, -rows @ (rows.T @ forces)).x == approx(forces, abs=1e-9)


@pytest.mark.slow
def test_a_units_own_copy_of_a_kernel_is_not_lent_to_later_code(monkeypatch):
    """LLVM is free to change how that copy is called."""
    for options in (outermost_options(), OPTIONS):
        monkeypatch.setitem(globals(), "solve_at", njit(**options)(solve_at.py_func))
        assert solved(np.eye(2), [-1, 1]).x == approx([1, 0])

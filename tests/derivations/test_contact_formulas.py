"""The generated gaps and collisions, against geometry and conservation laws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cradle_sym.generated import collision, gap, linear_gap, row

SHAPE = L1, L2, R1, R2, S = 0.3, 0.37, 0.02, 0.031, 0.004
THETA1, THETA2, OMEGA1, OMEGA2 = np.random.default_rng(2).uniform(-1.5, 1.5, (4, 50))
M1, M2, E = 0.1, 0.35, 0.8


def test_gap_is_the_distance_of_the_surfaces():
    left = 1j * L1 - 1j * L1 * np.exp(1j * THETA1)
    right = R1 + R2 + S + 1j * L2 - 1j * L2 * np.exp(1j * THETA2)
    assert_allclose(gap.gap(THETA1, THETA2, *SHAPE), abs(right - left) - R1 - R2, atol=1e-15)
    across = gap.horizontal_distance(THETA1, THETA2, *SHAPE)
    assert_allclose(across, (right - left).real, atol=1e-15)


@pytest.mark.parametrize("model", [gap, linear_gap])
def test_gap_keeps_its_digits_near_touching(model):
    assert model.gap(0.0, 0.0, L1, L2, R1, R2, 0.0) == 0
    assert model.gap(0.4, 0.4, L1, L1, R1, R2, 0.0) == 0
    assert_allclose(model.gap(0.0, 0.0, L1, L2, R1, R2, 1e-13), 1e-13, rtol=1e-15)
    assert_allclose(model.gap(-1e-16, 0.0, L1, L2, R1, R2, 0.0), L1 * 1e-16, rtol=1e-14)


@pytest.mark.parametrize("model", [gap, linear_gap])
def test_gradient_rate_and_bias_are_derivatives(model):
    h = 1e-30  # a complex step differentiates to rounding
    by_first = model.gap(THETA1 + 1j * h, THETA2, *SHAPE).imag / h
    by_second = model.gap(THETA1, THETA2 + 1j * h, *SHAPE).imag / h
    assert_allclose(model.gap_gradient(THETA1, THETA2, *SHAPE), (by_first, by_second), atol=1e-14)
    state = THETA1, THETA2, OMEGA1, OMEGA2, *SHAPE
    assert_allclose(model.gap_rate(*state), by_first * OMEGA1 + by_second * OMEGA2, atol=1e-14)
    later = model.gap_rate(THETA1 + 1j * h * OMEGA1, THETA2 + 1j * h * OMEGA2, *state[2:])
    assert_allclose(model.gap_bias(*state), later.imag / h, atol=1e-12)


def test_linear_gap():
    expected = S + L2 * THETA2 - L1 * THETA1
    assert_allclose(linear_gap.gap(THETA1, THETA2, *SHAPE), expected, atol=1e-15)
    across = linear_gap.horizontal_distance(THETA1, THETA2, *SHAPE)
    assert_allclose(across, expected + R1 + R2, atol=1e-15)


def test_collision_keeps_momentum_and_obeys_restitution():
    masses, before = np.array([M1, M2]), np.array([1.3, -0.4])
    after = collision.collision_matrix(M1, M2, E) @ before
    assert_allclose(masses @ after, masses @ before, rtol=1e-13)
    assert_allclose(after[1] - after[0], E * 1.7)
    assert_allclose(collision.energy_loss(M1, M2, E, 1.7), masses @ (before**2 - after**2) / 2)
    assert_allclose(collision.reduced_mass(M1, M2), 1 / (1 / M1 + 1 / M2))


def test_transfer_ratio_and_its_maximum():
    struck = collision.collision_matrix(M1, M2, E)[1, 0]
    assert_allclose(collision.transfer_ratio(M1, M2, E), M2 * struck**2 / M1)
    ratios = np.geomspace(0.01, 100, 201)
    shares = collision.transfer_ratio(1, ratios, E)
    assert_allclose(collision.best_mass_ratio(E), ratios[shares.argmax()])
    assert_allclose([collision.max_transfer_ratio(E), shares.max()], 0.81)


def pair_in_row(balls, k, m1, m2, e):
    return row.pair_matrix_entry(*np.indices((balls, balls)) + 1, k, m1, m2, e)


def test_a_pair_leaves_the_rest_of_its_row_alone():
    expected = np.eye(7)
    expected[2:4, 2:4] = collision.collision_matrix(M1, M2, E)
    assert_allclose(pair_in_row(7, 3, M1, M2, E), expected)
    assert_allclose(row.pair_matrix(M1, M2, E), expected[1:5, 1:5])


def test_first_pass_is_the_product_of_the_pair_matrices():
    speeds = np.array([2.0, 0, 0, 0, 0])
    for k in range(1, 5):
        speeds = pair_in_row(5, k, M1, M1, 0.98) @ speeds
    assert_allclose(row.last_speed(5, 0.98, 2.0), speeds[-1])
    assert_allclose(row.last_share(5, 0.98), 0.9227, atol=5e-5)
    assert row.last_share(1, 0.3) == 1

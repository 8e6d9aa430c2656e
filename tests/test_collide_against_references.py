"""Rows of touching balls, against known values and a cascade in plain Python."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from references.rows import cascade

import cradle_sym as cs

COLLAPSE_OF_THREE = 7 - 4 * np.sqrt(3)


def struck(balls, restitution, law="sequential"):
    return cs.collide([1] + [0] * (balls - 1), restitution=restitution, contact=law)


def impulses(balls, restitution):
    cradle = cs.Cradle(balls, restitution=restitution, gravity=0, equations="linear")
    return cs.simulate(cradle, [0], [1], duration=1e-3).impact_count


@pytest.mark.parametrize(
    ("law", "restitution", "after"),
    [
        ("sequential", 1, [0, 0, 0, 0, 1]),
        ("simultaneous", 1, [-0.6, 0.4, 0.4, 0.4, 0.4]),
        ("hertz", 1, [-0.071085, -0.030274, -0.014464, 0.127045, 0.988777]),
        ("spring", 1, [-0.132279, -0.075329, -0.031011, 0.296218, 0.942402]),
        ("sequential", 0.98, [0.009709, 0.009803, 0.009898, 0.009994, 0.960596]),
        ("sequential", 0.8, [0.077495, 0.082939, 0.088695, 0.094770, 0.656100]),
        ("sequential", 0.1, [0.2] * 5),
        ("sequential", 0.5, [0.203125, 0.234375, 0.5625]),
        ("sequential", 0.05, [1 / 3] * 3),
    ],
)
def test_known_rows(law, restitution, after):
    assert_allclose(struck(len(after), restitution, law).velocities, after, rtol=0, atol=6e-7)


@pytest.mark.parametrize(("balls", "count"), [(5, 10), (200, 26_083)])
def test_finite_cascades_count_every_impulse(balls, count):
    assert impulses(balls, 0.98) == count


def test_three_balls_collapse_only_below_the_threshold():
    assert_allclose(struck(3, COLLAPSE_OF_THREE - 1e-3).velocities, 1 / 3, rtol=1e-12)
    assert np.ptp(struck(3, COLLAPSE_OF_THREE + 0.02).velocities) > 1e-6


def test_part_of_a_long_row_collapses():
    after = struck(1000, 0.99).velocities
    assert after[0] == pytest.approx(0.0009943, abs=5e-8)
    assert after[-1] == pytest.approx(0.006687, abs=5e-7)


@pytest.mark.parametrize(("ratio", "e"), [(1, 1), (3, 0.8), (0.01, 0.3), (1000, 0)])
def test_two_balls_follow_the_closed_forms(ratio, e):
    after = cs.collide([2, 0], mass=[1, ratio], restitution=e)
    assert after.transfer_ratio == pytest.approx((1 + e) ** 2 * ratio / (1 + ratio) ** 2)
    assert after.energy_lost == pytest.approx((1 - e**2) * ratio / (1 + ratio) * 2)


def test_unequal_restitution_never_gains_energy():
    mass, before = np.array([1, 0.1, 1]), np.array([1, 0, 0.9])
    after = cs.collide(before, mass=mass, restitution=[1, 0], contact="simultaneous")
    assert mass @ after.velocities**2 <= mass @ before**2 * (1 + 1e-12)
    assert after.warnings


@pytest.mark.parametrize("seed", range(60))
def test_random_rows_match_the_plain_cascade(seed):
    random = np.random.default_rng(seed)
    balls = random.integers(2, 9)
    mass, before = 10 ** random.uniform(-1, 1, balls), random.uniform(-1, 1, balls)
    restitution = random.uniform(*[(0, 0.3), (0, 1), (0.8, 1)][seed % 3], balls - 1)
    truth, _ = cascade(before, mass.tolist(), restitution.tolist())
    after = cs.collide(before, mass=mass, restitution=restitution)
    assert_allclose(after.velocities, truth, rtol=0, atol=1e-8)
    assert after.energy_lost == pytest.approx(mass @ (before**2 - np.square(truth)) / 2, abs=1e-8)


@pytest.mark.parametrize("law", ["sequential", "simultaneous", "hertz", "spring"])
def test_the_least_speed_is_right_and_less_is_refused(law):
    slowest = cs.collide([1e-30, 0], restitution=0.5, contact=law)
    assert slowest.transfer_ratio == pytest.approx(0.75**2, rel=1e-6)
    with pytest.raises(cs.InputError, match=r"velocities .* 1e-200 .* at least 1e-30"):
        cs.collide([1e-200, 0], contact=law)

"""Cascades within one instant, ties, and long rows."""

import numpy as np
import pytest
from pytest import approx

import cradle_sym as cs
from cradle_sym.engine import driver as simulation


def struck(balls):
    return np.eye(1, balls)[0]


def test_a_long_finite_cascade_is_followed_to_its_end():
    assert cs.collide(struck(200), restitution=0.98).run.impact_count == 26_083


def test_all_but_the_last_of_a_thousand_balls_collapse():
    result = cs.collide(struck(1000), restitution=0.99)
    last = 0.995**999
    assert result.velocities == approx([(1 - last) / 999] * 999 + [last], rel=1e-9)
    assert result.energy_lost == approx(0.05 * (1 - np.sum(result.velocities**2)), rel=1e-11)


@pytest.mark.parametrize("law", ["sequential", "simultaneous"])
def test_a_long_row_of_clay_moves_as_one(law):
    result = cs.collide(struck(10_000), restitution=0, contact=law)
    assert result.velocities == approx(np.full(10_000, 1e-4), rel=1e-9)


@pytest.mark.parametrize(("e", "collapses"), [(0.0717, True), (0.1, False)])
def test_three_balls_collapse_below_seven_less_four_root_three(e, collapses):
    assert (np.ptp(cs.collide(struck(3), restitution=e).velocities) < 1e-12) == collapses


@pytest.mark.parametrize("balls", [3, 4, 5, 8, 51])
@pytest.mark.parametrize("e", [0.3, 0.9, 1.0])
def test_a_symmetric_collision_stays_symmetric(balls, e):
    before = struck(balls) - struck(balls)[::-1]
    after = cs.collide(before, restitution=e).velocities
    assert after == approx(-after[::-1], abs=1e-12)
    assert np.all(np.diff(after) > -1e-11)


def test_simultaneous_impacts_that_would_gain_energy_take_the_least_restitution():
    result = cs.collide(
        [1, -100, -90], mass=[1e3, 1, 1], restitution=[1, 0], contact="simultaneous"
    )
    assert "smallest" in result.warnings[0]
    assert result.energy_lost > 0
    assert np.ptp(result.velocities) < 1e-10


def test_a_shortened_log_says_so_and_changes_nothing_else(monkeypatch):
    cradle = cs.Cradle(restitution=0.1)
    whole = cs.simulate(cradle, cradle.lift(30), duration=1)
    monkeypatch.setattr(simulation, "LOG_LIMIT", 7)
    cut = cs.simulate(cradle, cradle.lift(30), duration=1)
    assert cut.impacts.tobytes() == whole.impacts[:7].tobytes()
    assert cut.impact_count == len(whole.impacts) > 7
    assert cut.summary()["energy"] == whole.summary()["energy"]
    assert "shortened" in cut.warnings[0]
    assert not whole.warnings


@pytest.mark.parametrize("law", ["sequential", "simultaneous", "hertz"])
def test_pausing_for_python_changes_nothing(monkeypatch, law):
    cradle = cs.Cradle(12, restitution=0.4, contact=law, youngs_modulus=1e8)
    whole = cs.simulate(cradle, cradle.lift(30), duration=0.3)
    monkeypatch.setattr(simulation, "EFFORT_PER_CALL", 50)
    assert cs.simulate(cradle, cradle.lift(30), duration=0.3).summary() == whole.summary()


def test_a_pulse_crosses_ten_thousand_balls_with_gaps():
    cradle = cs.Cradle(10_000, gap=1e-5, restitution=1, equations="linear")
    run = cs.simulate(cradle, cradle.lift(30), duration=0.45, sample=0.45)
    assert run.impacts["contact"].tolist() == list(range(9_999))
    assert run.energy.total[-1] == approx(run.energy.total[0], rel=1e-9)
    # Equal linear pendulums that swap velocities only hand one harmonic motion down the row.
    assert run.q[-1].sum() == approx(-np.radians(30) * np.cos(0.45 * np.sqrt(9.81 / 0.3)), abs=1e-8)


@pytest.mark.parametrize("e", [0.98, 0.9, [0.99, 1.0, 0.7, 0.95]])
def test_linear_balls_all_return_in_one_instant_every_time(e):
    cradle, omega = cs.Cradle(5, restitution=e, equations="linear"), np.sqrt(9.81 / 0.3)
    run = cs.simulate(cradle, cradle.lift(30), duration=20 * np.pi / omega)
    rates = np.radians(30) * omega * struck(5)
    for _ in range(20):
        rates = -cs.collide(rates, restitution=e).velocities
    assert run.q[-1] == approx(-rates / omega, abs=1e-8)


def followed(velocities, mass, restitution, impulses):
    """The sequential law, impulse by impulse."""
    v = [float(speed) for speed in velocities]
    for _ in range(impulses):
        rate, k = min((v[k + 1] - v[k], k) for k in range(len(v) - 1))
        if rate > -1e-13:
            break
        impulse = -(1 + restitution[k]) * rate / (1 / mass[k] + 1 / mass[k + 1])
        v[k], v[k + 1] = v[k] - impulse / mass[k], v[k + 1] + impulse / mass[k + 1]
    return v


@pytest.mark.parametrize("e", [1 - 1e-12, [1, 1 - 1e-12], 1 - 1e-7, 1 - 1e-6, 1 - 4e-6])
def test_a_light_ball_between_heavy_ones_acts_as_a_damped_spring(e):
    """For each pair of impulses the rates turn by √(8m/M), and shrink by e."""
    zeta = (1 - np.mean(e)) / np.sqrt(8e-11)
    rebound = np.exp(-np.pi * zeta / np.sqrt(1 - zeta**2))
    after = cs.collide([1, 0, 0], mass=[1e11, 1, 1e11], restitution=e).velocities
    assert after[[0, 2]] == approx([(1 - rebound) / 2, (1 + rebound) / 2], abs=1e-5)


@pytest.mark.parametrize(
    ("heavy", "e"), [(1e11, 0), (1e11, [1, 0.5]), (1e11, 1 - 1e-5), (1e24, 1 - 1e-9)]
)
def test_an_overdamped_light_ball_joins_the_heavy_ones(heavy, e):
    result = cs.collide([1, 0, 0], mass=[heavy, 1, heavy], restitution=e)
    assert result.velocities == approx(0.5, abs=1e-9)
    assert result.energy_lost == approx(heavy / 4, rel=1e-9)


def test_a_ball_that_is_struck_in_the_middle_of_a_collapse_escapes():
    """The light ball closes at twice the heavy ones' rate, so the third strikes when it has 0.4."""
    result = cs.collide(struck(4), mass=[1e11, 1, 1e11, 1e11], restitution=[0.5, 0.5, 1])
    assert result.velocities == approx([0.3, 0.3, 0.3, 0.4], abs=1e-9)


def test_a_collapse_leaves_an_elastic_cascade_beside_it_alone():
    mass = [1e11, 1, 1e11, 1, 1e11]
    after = cs.collide(struck(5), mass=mass, restitution=[1, 1, 0.5, 0.5]).velocities
    assert after[[0, 2, 3, 4]] == approx([0, 0.5, 0.5, 0.5], abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mass", "e"),
    [([2e5, 1, 2e5, 2e5], [0.5, 0.5, 0.5]), ([1e5, 1, 1e5, 3, 1e5], [0.7, 0.3, 0.5, 0.8])],
)
def test_skipping_the_creep_agrees_with_following_it(mass, e):
    result = cs.collide(struck(len(mass)), mass=mass, restitution=e)
    assert result.velocities == approx(followed(struck(len(mass)), mass, e, 3_000_000), abs=1e-9)


@pytest.mark.slow
def test_a_cascade_too_long_to_follow_is_never_cut_short_in_silence():
    with pytest.raises(cs.SimulationError, match="hundred million"):
        cs.collide(struck(3), mass=[1e20, 1, 1e20], restitution=1 - 1e-12)
    result = cs.collide(struck(4), mass=[1e16, 1, 1, 1e16], restitution=1 - 1e-7)
    assert result.velocities == approx(0.5, abs=1e-9)
    assert "collapse-assumed" in [warning.code for warning in result.run.warnings]

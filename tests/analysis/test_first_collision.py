import pytest

import cradle_sym as cs


@pytest.mark.parametrize("equations", ["linear", "nonlinear"])
@pytest.mark.parametrize("law", ["sequential", "simultaneous", "hertz", "spring"])
def test_two_balls_at_the_bottom(law, equations):
    cradle = cs.Cradle(mass=[1, 3], restitution=0.8, contact=law, equations=equations)
    first = cs.first_collision(cs.simulate(cradle, [0], [1 / 0.3], duration=0.01))
    assert (first.before.momentum, first.after.momentum) == pytest.approx((1, 1), rel=1e-4)
    energies = first.before.kinetic_energy, first.after.kinetic_energy
    assert energies == pytest.approx((0.5, 0.5 - 0.36 * 0.75 / 2), rel=1e-4)


@pytest.mark.parametrize("balls", [5, 20])
@pytest.mark.parametrize("restitution", [1, 0.9])
@pytest.mark.parametrize("law", ["hertz", "spring"])
def test_a_pulse_through_leaning_balls_ends_as_in_a_touching_row(law, restitution, balls):
    cradle = cs.Cradle(balls, contact=law, gap=-1e-5, restitution=restitution)
    first = cs.first_collision(cs.simulate(cradle, cradle.lift(30), duration=0.3))
    row = cs.collide(
        [first.before.momentum / 0.1] + [0] * (balls - 1), contact=law, restitution=restitution
    )
    left = first.before.kinetic_energy - row.energy_lost
    assert first.after.kinetic_energy == pytest.approx(left, rel=1e-3)
    assert first.after.momentum == pytest.approx(first.before.momentum, rel=1e-3)


def test_a_run_that_stops_while_the_pulse_passes_has_no_state_after():
    cradle = cs.Cradle(20, contact="hertz", gap=-1e-5)
    first = cs.first_collision(cs.simulate(cradle, cradle.lift(30), duration=0.3))
    halfway = (first.before.t + first.after.t) / 2
    assert cs.first_collision(cs.simulate(cradle, cradle.lift(30), duration=halfway)) is None


def test_it_needs_a_run():
    with pytest.raises(cs.InputError, match="simulate"):
        cs.first_collision(cs.Cradle())


def test_hard_balls_that_settle_against_each_other_are_no_collision():
    cradle = cs.Cradle(mass=[0.1, 0.5, 0.07], gap=-1e-6, restitution=1, contact="spring")
    first = cs.first_collision(cs.simulate(cradle, cradle.lift(60), duration=0.4))
    drop = 0.1 * 9.81 * 0.15
    energies = first.before.kinetic_energy, first.after.kinetic_energy
    assert energies == pytest.approx((drop, drop), rel=1e-4)
    assert first.after.t - first.before.t < 1e-3
    assert cs.first_collision(cs.simulate(cradle, cradle.lift(60), duration=0.2)) is None

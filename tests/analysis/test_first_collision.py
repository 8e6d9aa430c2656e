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


def test_energy_in_a_passing_pulse_is_never_shown_as_lost():
    cradle = cs.Cradle(contact="hertz", gap=-0.001, restitution=1)
    first = cs.first_collision(cs.simulate(cradle, cradle.lift(30), duration=0.3))
    assert first is None or first.after.kinetic_energy > 0.99 * first.before.kinetic_energy


def test_it_needs_a_run():
    with pytest.raises(cs.InputError, match="simulate"):
        cs.first_collision(cs.Cradle())

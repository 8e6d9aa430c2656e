"""The generated Hertz and spring contacts, against textbook forms, quadrature and solve_ivp."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from references.rows import damping_ratio, hertz_stiffness
from scipy.integrate import quad, solve_ivp

from cradle_sym.generated import hertz, spring

K, MU, SPEED = 3.0, 0.7, 1.3
both_laws = pytest.mark.parametrize("law", [hertz, spring], ids=["hertz", "spring"])


def bounce(law, zeta):
    """Until the overlap ends. Returns that time, the speed then, and the greatest overlap."""
    c = law.damping_constant(zeta, MU, K)

    def rates(_t, y):
        return y[1], -law.force(max(y[0], 0), y[1], K, c) / MU

    def parted(_t, y):
        return y[0]

    parted.terminal, parted.direction = True, -1
    events = [parted, lambda _t, y: y[1]]
    leg = solve_ivp(rates, (0, 100), [0, SPEED], "DOP853", events=events, rtol=1e-11, atol=1e-13)
    return leg.t[-1], -leg.y[1, -1], leg.y_events[1][0, 0]


def test_stiffness_from_the_material():
    assert_allclose(
        hertz.stiffness(7e10, 0.22, 0.01, 0.04), hertz_stiffness(0.01, 0.04, 7e10, 0.22)
    )


def test_two_materials_act_as_springs_in_series():
    steel, glass = (200e9, 0.3), (70e9, 0.22)
    alone = [hertz_stiffness(0.01, 0.04, *material) for material in (steel, glass)]
    assert_allclose(hertz.two_materials(*steel, 0.01, *glass, 0.04), 2 / sum(1 / k for k in alone))


def test_a_flat_is_a_very_large_ball():
    on_flat = hertz.stiffness_on_flat(200e9, 0.3, 0.01, 200e9, 0.3)
    assert_allclose(on_flat, hertz_stiffness(0.01, 1e9))
    # By symmetry, a rigid flat takes the place of the plane between two equal balls.
    on_rigid = hertz.stiffness_on_flat(200e9, 0.3, 0.01, 1e30, 0.3)
    assert_allclose(on_rigid * 1e-6**1.5, hertz_stiffness(0.01, 0.01) * 2e-6**1.5)


def test_forces_have_their_textbook_form():
    assert_allclose(hertz.force(16.0, 0.5, K, 0.1), K * 64 + 0.1 * 2 * 0.5)
    assert_allclose(spring.force(16.0, 0.5, K, 0.1), K * 16 + 0.1 * 0.5)
    assert_allclose(hertz.damping_constant(0.3, MU, K), np.sqrt(5) * 0.3 * np.sqrt(MU * K))
    assert_allclose(spring.damping_constant(0.3, MU, K), 2 * 0.3 * np.sqrt(MU * K))


@both_laws
def test_force_never_pulls(law):
    assert law.force(0.01, -100.0, K, 1.0) == 0


@both_laws
def test_energy_force_and_stiffness_belong_together(law):
    assert_allclose(law.stored_energy(0.4, K), quad(law.elastic_force, 0, 0.4, args=(K,))[0])
    assert_allclose(law.elastic_force(0.4, K), quad(law.tangent_stiffness, 0, 0.4, args=(K,))[0])


@both_laws
def test_overlap_and_time_without_damping(law):
    time, speed, depth = bounce(law, 0.0)
    expected = law.contact_time(SPEED, MU, K), SPEED, law.greatest_overlap(SPEED, MU, K)
    assert_allclose([time, speed, depth], expected, rtol=1e-7)


@both_laws
@pytest.mark.parametrize("zeta", [0.01, 0.5, 0.999, 1.001, 4.0])
def test_restitution_is_that_of_the_motion(law, zeta):
    formula = spring.underdamped_restitution if zeta < 1 else spring.overdamped_restitution
    assert_allclose(formula(zeta), bounce(law, zeta)[1] / SPEED, rtol=1e-7)
    assert_allclose(damping_ratio(formula(zeta)), zeta)

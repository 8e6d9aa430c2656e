"""The generated pendulum and period, against closed forms and independent tools."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import DOP853, solve_ivp
from sympy.physics import mechanics

from cradle_sym.generated import dop853, linear_pendulum, measured_swing, pendulum, period

M, G, L, R, C, K = 0.1, 9.81, 0.3, 0.02, 0.07, 0.03
SPHERE = M * (L**2 + 2 * R**2 / 5)
THETA, OMEGA = np.random.default_rng(1).uniform(-3, 3, (2, 40))


def close(actual, expected, rel=1e-13, atol=1e-15):
    np.testing.assert_allclose(actual, expected, rtol=rel, atol=atol)


def test_inertias():
    close(pendulum.inertia_point(M, L), 0.009)
    close(pendulum.inertia_sphere(M, L, R), 0.009016)


def test_acceleration_agrees_with_sympy_mechanics_for_a_damped_sphere():
    theta = mechanics.dynamicsymbols("theta")
    omega = theta.diff()
    world, pivot = mechanics.ReferenceFrame("N"), mechanics.Point("O")
    frame = world.orientnew("B", "Axis", (theta, world.z))
    pivot.set_vel(world, 0)
    centre = pivot.locatenew("P", -L * frame.y)
    centre.v2pt_theory(pivot, world, frame)
    spin = mechanics.inertia(frame, *[2 * M * R**2 / 5] * 3)
    bob = mechanics.RigidBody("bob", centre, frame, M, (spin, centre))
    torque = -SPHERE * (C * omega + K * omega * abs(omega)) * world.z
    loads = [(centre, -M * G * world.y), (frame, torque)]
    lagrangian = mechanics.Lagrangian(world, bob)
    method = mechanics.LagrangesMethod(lagrangian, [theta], forcelist=loads, frame=world)
    method.form_lagranges_equations()
    reference = sp.lambdify([theta, omega], method.rhs()[1])
    actual = pendulum.angular_acceleration(THETA, OMEGA, M, G, L, SPHERE, C, K)
    close(actual, reference(THETA, OMEGA), rel=1e-12)


def test_linear_equation_has_no_drag():
    actual = linear_pendulum.angular_acceleration(THETA, OMEGA, M, G, L, M * L**2, C, K)
    close(actual, -G / L * THETA - C * OMEGA)


@pytest.mark.parametrize("model", [pendulum, linear_pendulum])
def test_energy_falls_at_the_dissipated_power(model):
    alpha = model.angular_acceleration(THETA, OMEGA, M, G, L, SPHERE, C, K)
    step = 1e-30j  # a complex step differentiates to rounding
    energy = model.kinetic_energy(OMEGA + step * alpha, SPHERE)
    energy += model.potential_energy(THETA + step * OMEGA, M, G, L)
    power = model.dissipated_power(OMEGA, SPHERE, C, K)
    close(-energy.imag / step.imag, power, rel=1e-10)
    assert (power > 0).all()


@pytest.mark.parametrize("model", [pendulum, linear_pendulum])
def test_height_keeps_its_digits_at_tiny_angles(model):
    close(model.potential_energy(1e-8, M, G, L), M * G * L * 0.5e-16, atol=0)
    close(model.centre(1e-8, L), (L * 1e-8, L * 0.5e-16), atol=0)


@pytest.mark.parametrize("model", [pendulum, linear_pendulum])
def test_centre_velocity_is_the_rate_of_the_centre(model):
    moved = np.array(model.centre(THETA + 1e-30j * OMEGA, L))
    close(model.centre_velocity(THETA, OMEGA, L), moved.imag / 1e-30)


def test_centre_and_tension():
    close(pendulum.centre(np.pi / 2, L), (L, L))
    close(pendulum.tension(0, np.sqrt(2 * G / L), M, G, L), 3 * M * G)  # released level
    close(pendulum.tension(np.pi, 0, M, G, L), -M * G)


def test_period_ratios():
    amplitudes = np.radians([5, 15, 30, 60, 90, 120])
    expected = [1.000476172, 1.004300579, 1.017408798, 1.073182007, 1.180340599, 1.372880501]
    small = period.small_angle_period(M, G, L, M * L**2)
    close(small, 2 * np.pi * np.sqrt(L / G))
    close(period.exact_period(amplitudes, M, G, L, M * L**2) / small, expected, rel=1e-9)


def test_exact_period_is_that_of_the_equation_of_motion():
    def motion(t, y):
        return y[1], pendulum.angular_acceleration(*y, M, G, L, SPHERE, 0, 0)

    swing = solve_ivp(motion, (0, 1), [2.5, 0], events=lambda t, y: y[0], rtol=1e-11, atol=1e-13)
    close(period.exact_period(2.5, M, G, L, SPHERE), 4 * swing.t_events[0][0], rel=1e-9)


def test_series_period_errs_at_tenth_order():
    angles = np.array([0.3, 0.6])
    error = period.exact_period(angles, M, G, L, SPHERE)
    error -= period.series_period(angles, M, G, L, SPHERE)
    assert np.log2(error[1] / error[0]) == pytest.approx(10, abs=0.1)


def test_tableau_is_scipys():
    pairs = [(dop853.A[:12, :12], DOP853.A), (dop853.A[13:], DOP853.A_EXTRA)]
    pairs += [(dop853.C[:12], DOP853.C), (dop853.C[13:], DOP853.C_EXTRA)]
    pairs += [(getattr(dop853, name), getattr(DOP853, name)) for name in ("B", "E3", "E5", "D")]
    for ours, theirs in pairs:
        np.testing.assert_array_equal(ours, theirs)


def test_what_a_measured_swing_tells_against_the_textbook():
    assert measured_swing.gravity(2.0, 1.0) == pytest.approx(np.pi**2)
    assert measured_swing.effective_length(2.0, np.pi**2) == pytest.approx(1.0)
    assert measured_swing.decay_time(0.04) == pytest.approx(50.0)
    assert measured_swing.mean_decay_time(np.e**4, 1.0, 10.0) == pytest.approx(5.0)
    assert measured_swing.quality_factor(50.0, 2.0) == pytest.approx(np.pi / 0.04)

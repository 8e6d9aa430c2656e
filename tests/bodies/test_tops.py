"""The free and the heavy top, against closed forms and a System in Euler angles."""

import numpy as np
import pytest
import sympy as sp
from scipy.spatial.transform import Rotation
from scipy.special import ellipj, ellipk
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.generated import precession

M, G, ARM, ACROSS, AXIAL = 0.2, 9.81, 0.05, 1.3e-4, 2.5e-4
ABOUT_PIVOT = ACROSS + M * ARM**2
TOP = cs.RigidBody(M, [ACROSS, ACROSS, AXIAL], pivot=[0, 0, -ARM])


def launch(theta, phi_rate, spin, duration):
    start = TOP.state(
        orientation=Rotation.from_euler("ZXZ", [0, theta, 0]),
        angular_velocity=[0, phi_rate * np.sin(theta), spin],
    )
    return cs.simulate(TOP, *start, duration=duration)


@pytest.mark.parametrize("axes", [Rotation.identity(), Rotation.from_rotvec([0.4, -1.1, 2.0])])
def test_the_free_top_follows_its_elliptic_solution_in_any_axes(axes):
    turn = axes.as_matrix()
    top = cs.RigidBody(1, turn @ np.diag([1, 2, 3]) @ turn.T, gravity=0)
    start = top.state(orientation=axes.inv(), angular_velocity=turn @ [1, 0, 1])
    run = cs.simulate(top, *start, duration=10 * 4 * ellipk(1 / 3))
    sn, cn, dn, _ = ellipj(run.t, 1 / 3)
    assert abs(run.v[:, 3:] @ turn - np.column_stack((cn, sn, dn))).max() < 1e-7
    assert abs(run.energy.total - 2).max() < 1e-8
    assert abs(top.angular_momentum(run) - [1, 0, 3]).max() < 1e-8


def test_the_quaternion_stays_unit_however_long_and_loose_the_run():
    top = cs.RigidBody(1, [1, 2, 3], gravity=0)
    q0, v0 = [0, 0, 0, 0.707, 0.707, 0, 0], [0, 0, 0, 1, 0, 1]
    run = cs.simulate(top, q0, v0, duration=1e4, sample=1, tolerance=1e-4)
    assert abs(np.linalg.norm(run.q[:, 3:], axis=1) - 1).max() < 2e-15


def test_a_thrown_body_keeps_its_spin_and_gains_the_moment_of_its_weight():
    body = cs.RigidBody(2, [1, 2, 3])
    start = body.state(position=[1, 0, 0], velocity=[0, 3, 0], angular_velocity=[1, 0, 1])
    run = cs.simulate(body, *start, duration=2)
    t, one = run.t, np.ones_like(run.t)
    linear = 2 * np.column_stack((0 * t, 3 * one, -G * t))
    place = np.column_stack((one, 3 * t, -G * t**2 / 2))
    np.testing.assert_allclose(body.linear_momentum(run), linear, atol=1e-9)
    about_origin = body.angular_momentum(run, about=[0, 0, 0])
    np.testing.assert_allclose(about_origin, np.cross(place, linear) + [1, 0, 3], atol=1e-8)


@pytest.mark.parametrize("derived", [precession.slow_precession, precession.fast_precession])
def test_the_heavy_top_precesses_at_the_derived_rate(derived):
    theta, spin = 0.6, 100.0
    rate = derived(theta, spin, M, G, ARM, ABOUT_PIVOT, AXIAL)
    assert ABOUT_PIVOT * rate**2 * np.cos(theta) + M * G * ARM == pytest.approx(AXIAL * spin * rate)
    run = launch(theta, rate, spin, duration=3)
    phi, nutation, _ = np.unwrap(TOP.orientation(run).as_euler("ZXZ"), axis=0).T
    assert abs(phi - rate * run.t).max() < 1e-7
    assert abs(nutation - theta).max() < 1e-8
    reaction = np.array([0, 0, M * G]) - M * rate**2 * run.q[:, :3] * [1, 1, 0]
    np.testing.assert_allclose(run.constraint_forces, reaction, atol=1e-6)


def test_the_nodding_top_agrees_with_a_system_in_euler_angles():
    phi, theta, psi = dynamicsymbols("phi theta psi")
    across = theta.diff() ** 2 + (phi.diff() * sp.sin(theta)) ** 2
    along = (psi.diff() + phi.diff() * sp.cos(theta)) ** 2
    system = cs.System(
        [phi, theta, psi],
        kinetic=ABOUT_PIVOT * across / 2 + AXIAL * along / 2,
        potential=M * G * ARM * sp.cos(theta),
    )
    angles = cs.simulate(system.compile({}), [0, 0.5, 0], [0, 0, 100], duration=2)
    run = launch(0.5, 0, 100, duration=2)
    assert np.ptp(angles.q[:, 1]) > 0.1
    apart = TOP.orientation(run) * Rotation.from_euler("ZXZ", angles.q).inv()
    assert apart.magnitude().max() < 1e-7
    np.testing.assert_allclose(run.energy.total, angles.energy.total, rtol=1e-9)
    assert np.ptp(TOP.angular_momentum(run, about="pivot")[:, 2]) < 1e-10
    assert abs(TOP.path(run, TOP.pivot)).max() < 1e-10


def test_a_pivot_stays_where_it_starts_and_a_pendulum_on_it_rebounds_from_a_wall():
    body = cs.RigidBody(
        1, [0.1, 0.1, 0.01], pivot=[0, 0, 1], contact_points=[[0, 0, -0.5]],
        plane_normal=[0, 2, 0], plane_point=[0, 5, 0], restitution=0.5,
    )  # fmt: skip
    q0, v0 = body.state(orientation=Rotation.from_euler("x", 1.0))
    q0[:3] += [4, 5, 6]
    run = cs.simulate(body, q0, v0, duration=1)
    (hit,) = run.impact_states
    speed = np.sqrt(2 * G * (1 - np.cos(1.0)) / 1.1)
    assert (hit["v_before"][3], hit["v_after"][3]) == pytest.approx((-speed, speed / 2), rel=1e-8)
    assert abs(body.path(run, body.pivot) - [4, 5, 6]).max() < 1e-9


@pytest.mark.parametrize("heading", [0, 1, np.pi / 2, np.pi])
def test_a_pendulum_has_its_period_in_any_plane(heading):
    body = cs.RigidBody(1, [1, 2, 3], pivot=[0, 0, 1])
    q0, v0 = body.state(orientation=Rotation.from_euler("ZX", [heading, 1]))
    run = cs.simulate(body, q0, v0, duration=4 * np.sqrt(2 / G) * ellipk(np.sin(0.5) ** 2))
    np.testing.assert_allclose([*run.q[-1], *run.v[-1]], [*q0, *v0], atol=1e-8)

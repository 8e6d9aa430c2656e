"""Inertia, planar motion, precession and impact, against textbooks and conservation laws."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from cradle_sym.generated import (
    body_impact,
    dalembert,
    inertia,
    planar_motion,
    precession,
    principal_axes,
)
from cradle_sym.symbolic.discovery import load_topic

TOP = M, G, ARM, ACROSS, ALONG = 0.5, 9.8, 0.04, 2e-3, 1.2e-3


@pytest.mark.parametrize(
    ("tensor", "moments"),
    [
        (inertia.rod(2, 3), [1.5, 1.5, 0]),
        (inertia.box(12, 1, 2, 3), [13, 10, 5]),
        (inertia.cylinder(12, 2, 3), [21, 21, 24]),
        (inertia.cylindrical_shell(12, 2, 3), [33, 33, 48]),
        (inertia.sphere(5, 3), [18] * 3),
        (inertia.spherical_shell(5, 3), [30] * 3),
    ],
)
def test_textbook_tensors(tensor, moments):
    assert_allclose(tensor, np.diag(moments))


def test_a_shifted_box_against_quadrature():
    nodes, edges, shift = np.array([-1, 1]) / np.sqrt(12), [1, 2, 3], [0.3, -0.7, 1.1]
    points = np.reshape(np.meshgrid(nodes, nodes, nodes), (3, -1)).T * edges + shift
    summed = np.sum(points**2) * np.eye(3) - points.T @ points
    assert_allclose(inertia.box(8, *edges) + principal_axes.parallel_axis_term(8, *shift), summed)


@pytest.mark.parametrize("entries", [(3, 1, 0.4), (1, 3, -0.4), (2, 2, 0.5), (1, 2, 0), (2, 2, 0)])
def test_principal_axes_are_eigenvectors(entries):
    tensor = np.take(entries, [[0, 2], [2, 1]])
    moments, angle = (
        principal_axes.principal_moments(*entries),
        principal_axes.principal_angle(*entries),
    )
    axis = np.array([np.cos(angle), np.sin(angle)])
    assert_allclose(moments, np.linalg.eigvalsh(tensor)[::-1])
    assert_allclose(tensor @ axis, moments[0] * axis, atol=1e-14)


def test_planar_motion_is_a_turn_about_the_instantaneous_centre():
    centre, velocity, angle, spin, point = np.array([1, 2]), (0.3, -0.8), 0.7, 1.9, (0.4, -0.2)
    place = centre + Rotation.from_rotvec([0, 0, angle]).apply([*point, 0])[:2]
    x, y = place - planar_motion.instant_centre(*centre, *velocity, spin)
    moving = planar_motion.point_velocity(angle, *velocity, spin, *point)
    assert_allclose(moving.ravel(), [-spin * y, spin * x])
    ends = [planar_motion.point_velocity(angle, *velocity, spin, a, 0) for a in (-2, 2)]
    assert_allclose(
        planar_motion.kinetic_energy(*velocity, spin, 2, 8), np.sum(np.square(ends)) / 2
    )


def test_a_rolling_ball():
    moment = inertia.sphere(2, 0.3)[0, 0]
    assert_allclose(
        planar_motion.rolling_acceleration(0.4, 2, G, 0.3, moment), 5 / 7 * G * np.sin(0.4)
    )
    assert_allclose(planar_motion.least_friction(0.4, 2, 0.3, moment), 2 / 7 * np.tan(0.4))


@pytest.mark.parametrize("steady", [precession.slow_precession, precession.fast_precession])
@pytest.mark.parametrize(("tilt", "spin"), [(0.5, 60), (0.5, -60), (2.2, 5)])
def test_a_top_precesses_steadily(steady, tilt, spin):
    def motion(_, state):
        axis, momentum = state[:3], state[3:]
        return [*np.cross(momentum, axis) / ACROSS, *np.cross(ARM * axis, [0, 0, -M * G])]

    rate, axis = steady(tilt, spin, *TOP), np.array([np.sin(tilt), 0, np.cos(tilt)])
    momentum = ACROSS * rate * ([0, 0, 1] - axis[2] * axis) + ALONG * spin * axis
    end = solve_ivp(motion, (0, 0.2), [*axis, *momentum], "DOP853", rtol=1e-11, atol=1e-13).y[
        :3, -1
    ]
    assert_allclose(end, Rotation.from_rotvec([0, 0, 0.2 * rate]).apply(axis), atol=1e-8)


def test_the_rates_meet_at_the_least_spin():
    spin = precession.least_spin(0.5, *TOP) * (1 + 1e-14)
    slow, fast = (
        precession.slow_precession(0.5, spin, *TOP),
        precession.fast_precession(0.5, spin, *TOP),
    )
    assert slow < fast == pytest.approx(slow, rel=1e-6)
    assert precession.least_spin(2.2, *TOP) == 0
    assert_allclose(precession.slow_precession(np.pi / 2, 60, *TOP), M * G * ARM / ALONG / 60)


def test_dalembert_and_lagrange_agree():
    page = load_topic("dalembert")
    principle, lagrange = (page.equations[x].sides[0] for x in ("bead_principle", "theta_equation"))
    assert sp.expand(principle - lagrange) == 0 != principle
    assert page["acceleration"] in page["inertial_term"].args
    assert dalembert.bead_acceleration(np.arccos(G / 32), G, 0.5, 8) == pytest.approx(0, abs=1e-13)


@pytest.mark.parametrize("e", [0, 0.6, 1])
def test_an_impact_conserves_momenta_and_loses_the_stated_energy(e):
    random = np.random.default_rng(8)
    masses, moments = random.uniform(1, 2, 2), random.uniform(1, 2, (2, 3))
    arms, v, spins = random.normal(size=(3, 2, 3))
    turns, normal = Rotation.from_rotvec(random.normal(size=(2, 3))), np.array([2, -1, 2]) / 3
    v[0] += 9 * normal

    def totals():
        momenta = masses[:, None] * v
        about_contact = turns.apply(moments * spins) - np.cross(turns.apply(arms), momenta)
        points = v + turns.apply(np.cross(spins, arms))
        energy = (np.sum(momenta * v) + np.sum(moments * spins**2)) / 2
        return [momenta.sum(0), about_contact.sum(0)], (points[0] - points[1]) @ normal, energy

    momenta, approach, energy = totals()
    normals = turns.inv().apply(normal)
    yielding = body_impact.inverse_mass(*arms.T, *normals.T, masses, *moments.T)
    impulses = body_impact.impulse(approach, e, *yielding) * np.array([-1, 1])
    v += np.transpose(body_impact.velocity_jump(impulses, *normal, masses))
    spins += body_impact.spin_jump(impulses, *arms.T, *normals.T, *moments.T)[:, 0].T
    after = totals()
    assert_allclose(after[0], momenta, atol=1e-12)
    assert_allclose(after[1], -e * approach, atol=1e-12)
    assert_allclose(energy - after[2], body_impact.energy_lost(approach, e, *yielding), atol=1e-12)

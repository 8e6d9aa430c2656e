"""Torque-free rotation, against SciPy's integration of Euler's equations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

from cradle_sym.generated import free_rotation

MOMENTS = np.array([1.0, 2.2, 3.0])


def euler(_t, omega):
    return np.cross(MOMENTS * omega, omega) / MOMENTS


@pytest.mark.parametrize("axis", range(3))
def test_growth_rates_are_the_eigenvalues_of_eulers_equations(axis):
    spin, steps = 1.7 * np.eye(3)[axis], 1e-6 * np.eye(3)
    jacobian = np.transpose([euler(0, spin + h) - euler(0, spin - h) for h in steps]) / 2e-6
    greatest = max(np.linalg.eigvals(jacobian), key=abs)
    squared = getattr(free_rotation, f"squared_growth_{axis + 1}")(1.7, *MOMENTS)
    assert_allclose(squared, (greatest**2).real)
    assert (squared > 0) == (axis == 1)


def test_the_tangent_plane_of_the_ellipsoid_keeps_its_distance():
    omega = solve_ivp(euler, (0, 9), [0.3, 1.0, -0.4], "DOP853", rtol=1e-11, atol=1e-13).y.T
    points = omega / np.sqrt((MOMENTS * omega**2).sum(axis=1, keepdims=True))
    distances = 1 / np.linalg.norm(MOMENTS * points, axis=1)
    start = MOMENTS @ omega[0] ** 2 / 2, np.linalg.norm(MOMENTS * omega[0])
    assert_allclose(distances, free_rotation.plane_distance(*start))

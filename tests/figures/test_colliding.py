import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import trapezoid

import cradle_sym as cs


def test_the_pulse_carries_the_momentum_down_the_row():
    collision = cs.collide([1, 0, 0, 0, 0], contact="hertz", restitution=1)
    pulse, _ = cs.plot(collision).axes
    assert pulse.get_xlabel() == "Time (µs)"
    impulses = [1e-6 * trapezoid(line.get_ydata(), line.get_xdata()) for line in pulse.lines]
    assert_allclose(impulses, 0.1 * (1 - np.cumsum(collision.velocities)[:-1]), rtol=1e-3)


def test_a_long_row_gets_a_map():
    pulse = cs.plot(cs.collide([1] + [0] * 11, contact="spring")).axes[0]
    assert pulse.images[0].get_array().shape[0] == 11


@pytest.mark.parametrize(("before", "law"), [([1, 0], "sequential"), ([0, 1], "hertz")])
def test_without_a_force_only_velocities_show(before, law):
    (axes,) = cs.plot(cs.collide(before, contact=law, restitution=1)).axes
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([*before, 0, 1])

"""A row of balls of several materials."""

import numpy as np
import pytest

import cradle_sym as cs

STEEL_ON_RUBBER = {"youngs_modulus": [200e9, 5e6], "poisson": [0.3, 0.49]}


def test_two_materials_touch_for_hertzs_time():
    mass, radius = 0.05, 0.01
    hit = cs.collide(
        [1, 0], mass=mass, radius=radius, restitution=1, contact="hertz", **STEEL_ON_RUBBER
    )
    modulus = 1 / ((1 - 0.3**2) / 200e9 + (1 - 0.49**2) / 5e6)
    lasting = 2.8683 * ((mass / 2) ** 2 / (radius / 2 * modulus**2)) ** 0.2  # at 1 m/s
    touch = hit.run.contacts[0]
    assert touch["opened"] - touch["closed"] == pytest.approx(lasting, rel=1e-4)
    np.testing.assert_allclose(hit.velocities, [0, 1], atol=1e-7)


def test_a_list_of_materials_must_suit_the_row():
    assert cs.Cradle(contact="hertz", **STEEL_ON_RUBBER).balls == 2
    with pytest.raises(cs.InputError, match="youngs_modulus is a list of 2"):
        cs.Cradle(3, contact="hertz", **STEEL_ON_RUBBER)

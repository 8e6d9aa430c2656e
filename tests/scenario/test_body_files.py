"""[rigid_body] in a scenario file."""

from pathlib import Path

import numpy as np
import pytest
from scipy.special import ellipj

import cradle_sym as cs

FREE = "[rigid_body]\nmass = '2 kg'\ninertia = [1, 2, 3]\ngravity = 0\n[start]\n"
TURNED = [np.cos(np.pi / 12), 0, np.sin(np.pi / 12), 0]  # by 30° about y


@pytest.fixture
def load(tmp_path):
    def from_text(text):
        (path := Path(tmp_path, "b.toml")).write_text(text, "utf-8")
        return cs.load(path)

    return from_text


def test_a_free_body_follows_jacobis_functions(load):
    run = load(FREE + "angular_velocity = [1, 0, 1]").run()
    sn, cn, dn, _ = ellipj(run.t, 1 / 3)
    np.testing.assert_allclose(run.v[:, 3:], np.column_stack((cn, sn, dn)), atol=1e-8)


@pytest.mark.parametrize(
    "line",
    [
        f"orientation = {np.array(TURNED).tolist()}",
        'orientation = {axis = [0, 2, 0], angle = "30 deg"}',
        f"orientation = [[0, 1, 0], {np.pi / 6}]",
        'axis = [0, 1, 0]\nangle = "30°"',
        '[start.orientation]\naxis = [0, 1, 0]\nangle = "30 deg"',
    ],
)
def test_an_orientation(load, line):
    assert load(FREE + line).q0[3:] == pytest.approx(TURNED)


def test_every_kind_of_value(load):
    scenario = load("""
        [rigid_body]
        mass = "200 g"
        inertia = [["2e4 g cm^2", 0, 0], [0, 0.002, 0], [0, 0, 0.003]]
        pivot = [0, 0, "-5 cm"]
        body_torque = [0, 0, "1 N mm"]
        contact_points = [[0, 0, 0.1], ["1 cm", 0, 0]]
        restitution = [0.1, 0.2]
        [start]
        angular_velocity = ["60 rpm", 0, 0]
    """)
    assert scenario.model == cs.RigidBody(
        0.2, [0.002, 0.002, 0.003], pivot=[0, 0, -0.05], body_torque=[0, 0, 0.001],
        contact_points=[[0, 0, 0.1], [0.01, 0, 0]], restitution=[0.1, 0.2],
    )  # fmt: skip
    assert scenario.v0 == pytest.approx([0, -0.1 * np.pi, 0, 2 * np.pi, 0, 0])
    matrix = scenario.with_keys({"inertia": "[2,1,0],[1,2,0],[0,0,3]"}).model.inertia
    assert matrix == ((2, 1, 0), (1, 2, 0), (0, 0, 3))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[rigid_body]\nmass = 1", "inertia is missing"),
        ("[rigid_body]\nsize = [1, 1, 1]", "mass is missing"),
        ("[rigid_body]\nmass = 1\nsize = [1, 1, 1]", "position puts contact point 1 behind"),
        ("[rigid_body]\nmass = 1\ninertia = [1, 1, 3]", "line 3: inertia .* triangle"),
        ("[rigid_body]\nmass = '1 m'\ninertia = [1, 1, 1]", "line 2: mass .* wrong kind"),
        ("[rigid_body]\ntorque = [0, 0, 1]", "world_torque or body_torque"),
        (FREE + "orientation = [1, 0, 0, 30]", "line 6: orientation .* norm of 1"),
        (FREE + "orientation = {axis = [1, 0, 0]}", "line 6: orientation is"),
        (FREE + "angle = 1", "line 6: angle is given without an axis"),
        (FREE + "axis = [0, 0, 0]\nangle = 1", "must have a direction"),
        (FREE + "orientation = [1, 0, 0, 0]\nangle = 1", "Keep one"),
        (FREE + "position = [0, 1]", "line 6: position .* three numbers"),
    ],
)
def test_a_mistake_names_its_key(load, text, words):
    with pytest.raises(cs.InputError, match=words):
        load(text)

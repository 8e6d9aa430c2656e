"""The examples show what they say."""

import runpy
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.slow
FOLDER = Path(__file__).parents[2] / "examples" / "world"


def example(name):
    return runpy.run_path(FOLDER / f"{name}.py")


def test_every_domino_falls_after_the_one_before():
    names = example("dominoes")
    run, world = names["run"], names["world"]
    tilts = np.array([world.orientation(run, tile).magnitude() for tile in names["tiles"]])
    assert tilts[:, -1].min() > 1
    assert np.diff((tilts > 0.3).argmax(axis=1)).min() > 0


def test_the_break_moves_every_ball_and_keeps_it_on_the_table():
    run = example("billiards")["run"]
    centres = run.q.reshape(len(run.t), -1, 7)[..., :3]
    assert np.linalg.norm(centres[-1] - centres[0], axis=1).min() > 1e-3
    assert (abs(centres[..., :2]) < (1.27, 0.635)).all()


def test_the_chain_keeps_its_energy():
    energy = example("chain")["run"].energy
    assert np.ptp(energy.total) < 0.02 * energy.kinetic.max()


def test_the_ball_goes_through_the_pyramid_without_a_warning():
    names = example("pyramid")
    assert names["world"].path(names["run"], "ball")[-1, 1] > 0.3
    assert names["run"].warnings == []

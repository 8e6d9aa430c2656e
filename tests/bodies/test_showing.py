"""The examples of rigid bodies, with their plots and animations."""

import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image

import cradle_sym as cs
from cradle_sym.analysis.motion import motion_of
from cradle_sym.models.body.figures import BodyFigures
from cradle_sym.models.body.solid import outline_of

EXAMPLES = Path(__file__).parents[2] / "examples/bodies"
each_example = pytest.mark.parametrize("name", sorted(p.stem for p in EXAMPLES.glob("*.py")))


@cache
def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["run"]


def test_the_book_turns_over():
    run = example("middle_axis")
    middle_axis = run.model.orientation(run).apply([0, 1, 0])
    assert middle_axis[:, 1].min() < -0.999


@each_example
def test_every_kind_of_plot_is_labelled(name):
    assert example(name).warnings == []
    for kind in BodyFigures.of_run:
        figure = cs.plot(example(name), kind)
        assert all(axes.get_ylabel() for axes in figure.axes)
        pyplot.close(figure)


@each_example
def test_the_body_moves_in_its_animation(name, tmp_path):
    cs.animate(example(name), fps=5, slow=1 / example(name).t[-1]).save(tmp_path / "body.gif")
    with Image.open(tmp_path / "body.gif") as film:
        first = np.asarray(film.convert("RGB"))[50:370]
        film.seek(2)
        assert (np.asarray(film.convert("RGB"))[50:370] != first).any(axis=2).sum() > 1000


def test_a_box_is_drawn_as_itself_from_its_corners_or_its_inertia():
    box = example("dropped_box").model
    for body in (box, box.with_parameters(contact_points=[])):
        solid = outline_of(body)
        assert [len(face) for face in solid.faces] == [4] * 6
        np.testing.assert_allclose(np.ptp(solid.corners, axis=0), [0.3, 0.2, 0.1])


def test_a_quaternion_is_interpolated_by_its_own_rate():
    body = cs.RigidBody(1, [1, 2, 3], gravity=0)
    run = cs.simulate(body, *body.state(angular_velocity=[0, 0, 4]), duration=20, sample=0.05)
    between = run.t[:-1] + 0.02
    np.testing.assert_allclose(motion_of(run, 6).at(between), np.sin(2 * between), atol=1e-6)
    assert cs.swings(run, "qz").period == pytest.approx(np.pi, rel=1e-4)
    assert cs.spectrum(run).peak == pytest.approx(1 / np.pi, rel=1e-2)


def test_a_body_gives_its_derivation():
    assert "欧拉方程" in example("heavy_top").model.derivation("zh").markdown()


def test_a_small_wobble_of_a_fast_top_fills_its_panel():
    body = cs.RigidBody(1, [1, 1, 2], gravity=0)
    run = cs.simulate(body, *body.state(angular_velocity=[1, 0, 100]), duration=0.2)
    side = cs.plot(run, "phase").axes[1]
    assert (*side.get_xlim(), *side.get_ylim()) == pytest.approx((-1.1, 1.1, 98.9, 101.1), abs=0.01)

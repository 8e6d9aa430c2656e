import math
import os
import subprocess
import sys

import numpy as np
import pytest
from matplotlib import pyplot

import cradle_sym as cs
from cradle_sym.figures.traces import extremes

START = [-math.radians(30), 0, 0, 0, 0]


def lines(figure, ylabel):
    axes = next(axes for axes in figure.axes if axes.get_ylabel() == ylabel)
    return {line.get_label(): line.get_xydata() for line in axes.lines}


@pytest.fixture(scope="module")
def coarse_run():
    return cs.simulate(cs.Cradle(gap=1e-3, restitution=0.9), START, duration=0.6, sample=0.2)


def test_angles_are_in_degrees_and_balls_count_from_one(coarse_run):
    angles = lines(cs.plot(coarse_run), "Angle (°)")
    assert list(angles) == ["Ball 1", "Ball 2", "Ball 3", "Ball 4", "Ball 5"]
    assert angles["Ball 1"][0] == pytest.approx([0, -30])


def test_a_line_turns_at_the_impact_and_not_at_the_next_sample(coarse_run):
    t, angle = lines(cs.plot(coarse_run), "Angle (°)")["Ball 1"].T
    at_impact = np.interp(coarse_run.impacts["t"][0], t, angle)
    assert at_impact == pytest.approx(math.degrees(1e-3 / 0.3), abs=1e-4)


def test_the_energy_drops_at_the_instant_of_an_impact(coarse_run):
    t, total = lines(cs.plot(coarse_run), "Energy (J)")["Total"].T
    before, after = total[t == coarse_run.impacts["t"][0]]
    assert before == pytest.approx(0.1 * 9.81 * 0.3 * (1 - math.sqrt(3) / 2))
    assert after / before == pytest.approx((1 + 0.9**2) / 2, abs=1e-4)


def test_the_ledger_shows_only_the_losses_that_occur():
    run = cs.simulate(cs.Cradle(1, damping=0.5), [0.3], duration=1)
    ledger = lines(cs.plot(run), "Energy (J)")
    assert list(ledger) == ["Total", "Kinetic", "Potential", "Lost to damping"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("degrees", [0, 30])
def test_a_long_row_shows_its_ends_and_a_map(degrees):
    cradle = cs.Cradle(120, gap=1e-4, restitution=1)
    figure = cs.plot(cs.simulate(cradle, cradle.lift(degrees), duration=0.6))
    figure.canvas.draw()
    assert list(lines(figure, "Angle (°)")) == ["Ball 1", "Ball 120"]
    (image,) = (image for axes in figure.axes for image in axes.images)
    assert image.get_array().min() == pytest.approx(-degrees)


def test_shrinking_a_map_keeps_a_single_moving_ball():
    angles = np.zeros((1, 10_000))
    angles[0, [0, 1, -1]] = -0.5, 0.1, 0.25
    assert extremes(angles, 50, axis=1).tolist() == [[-0.5, *[0] * 48, 0.25]]


def test_a_comparison_overlays_both_models_and_gives_the_periods():
    result = cs.compare(cs.Cradle(1), [1.0], duration=1, amplitudes=[math.pi / 2, 0.0])
    figure = cs.plot(result)
    angles = lines(figure, "Angle (°)")
    t, linear = angles["Ball 1, linear"].T
    assert np.radians(linear) == pytest.approx(np.cos(math.sqrt(9.81 / 0.3) * t), abs=1e-7)
    assert np.radians(angles["Ball 1, nonlinear"][:, 1]) == pytest.approx(result.nonlinear.q[:, 0])
    periods = lines(cs.plot(result, "period"), "Period (s)")["Exact"]
    assert periods.ravel() == pytest.approx([0, 1.098767973, 90, 1.296920447])


def test_a_comparison_without_periods_has_no_empty_panel():
    figure = cs.plot(cs.compare(cs.Cradle(1, gravity=0), [0.0], [1.0], duration=1))
    assert [bool(axes.lines) for axes in figure.axes] == [True] * 3


def test_pyplot_can_show_the_figure(coarse_run):
    assert cs.plot(coarse_run) is pyplot.gcf()


def test_a_window_toolkit_without_a_screen_still_saves(tmp_path):
    code = "from cradle_sym.figures.style import new_figure; new_figure(2, 2).savefig('a.png')"
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    environment["MPLBACKEND"] = "tkagg"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_only_a_result_is_plotted():
    with pytest.raises(cs.InputError, match="cannot plot a Cradle.*simulate"):
        cs.plot(cs.Cradle())

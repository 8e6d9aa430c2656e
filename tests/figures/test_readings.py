"""Friction and events in an animation, against a block whose motion is known."""

import numpy as np
import pytest
from references.kicked_block import REST, RETURN, kicked_block

import cradle_sym as cs
from cradle_sym.figures.animation.knots import knots
from cradle_sym.figures.animation.readings import changes, status

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run():
    return kicked_block()


def test_a_frame_tells_the_mode_and_counts_the_events(run):
    stage = cs.animate(run, fps=10)._stage()
    shown = []
    for frame in (0, 4, 19, 21):
        stage.move(frame)
        shown.append((stage.counter.get_text(), stage.lamps[0][1].get_text()))
    assert shown == [
        ("Events: 0", "Friction 1: sliding"),
        ("Events: 0", "Friction 1: sliding"),
        ("Events: 1", "Friction 1: sliding"),
        ("Events: 1", "Friction 1: sticking"),
    ]


def test_at_the_instant_of_a_change_the_new_mode_holds(run):
    assert changes(run) == pytest.approx([RETURN, REST])
    rows, lit = status(run, changes(run))
    assert [rows[i][0].label[1] for i in lit] == ["摩擦 1：滑动", "摩擦 1：黏着"]


def test_a_reset_is_a_leap_that_leaves_no_trail(run):
    states = knots(run, 0.02, 1e6)
    assert states.q[np.isclose(states.t, RETURN, rtol=0, atol=1e-6), 0] == pytest.approx([1.2, 0])
    stage = cs.animate(run, fps=10)._stage()
    stage.move(9)
    trail = stage.moving[1].get_segments()
    assert 0 < np.ptp(np.array(trail)[..., 0]) < 0.3

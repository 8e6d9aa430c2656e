"""A strike that takes time, against SciPy and the closed forms of a spring."""

import numpy as np
import pytest
from references.scipy_drum import play

import cradle_sym as cs
from cradle_sym.models.drum.pulse import first_pulse

REDUCED = 3.6 * 0.27 / 3.87


def dropped(duration=0.35, **parameters):
    drum = cs.Drum(**{"force": cs.Drum().holding_tension, "stiffness": 25e3} | parameters)
    return cs.simulate(drum, drum.rest(), duration=duration)


def test_an_off_centre_strike_under_an_uneven_pull_in_scipy():
    drum = cs.Drum(force=[120, *[100] * 7], start=0.02, stiffness=8e3, restitution=0.7)
    ball = [0.08, -0.05, 0.25, 0.1, 0.0, -2.0]
    run = cs.simulate(drum, [*drum.rest()[:7], *ball[:3]], [*[0] * 6, *ball[3:]], duration=0.1)
    axis, ((_, velocity),) = play(drum, ball, 0.1)
    assert run.impact_states["v_after"][1, -3:] == pytest.approx(velocity, abs=1e-7)
    assert drum.tilt(run.q[-1]) == pytest.approx(np.arccos(axis[2]), rel=1e-6)
    assert abs(run.energy.residual).max() < 1e-8


def test_the_pulse_is_half_a_sine_wave_where_the_ropes_are_too_weak_to_matter():
    pulse = first_pulse(dropped(stiffness=1e9, restitution=1)).summary()
    assert pulse["speed"] == pytest.approx(2.8)
    assert pulse["peak_force"] == pytest.approx(2.8 * np.sqrt(1e9 * REDUCED), rel=1e-4)
    assert pulse["duration"] == pytest.approx(np.pi * np.sqrt(REDUCED / 1e9), rel=1e-4)
    assert pulse["impulse"] == pytest.approx(2 * REDUCED * 2.8, rel=2e-4)


@pytest.mark.parametrize("e", [0.05, 0.8])
def test_a_stiff_strike_has_the_restitution_of_a_sudden_one(e):
    soft, sudden = (dropped(0.29, stiffness=k, restitution=e) for k in (1e9, None))
    assert soft.v[-1] == pytest.approx(sudden.v[-1], abs=1e-3)
    assert first_pulse(soft).impulse == pytest.approx(sudden.impacts["impulse"][0], rel=1e-3)
    assert first_pulse(sudden) is None


def test_a_ball_that_stays_on_the_head_has_no_duration():
    pulse = first_pulse(dropped(0.05, ball_height=1e-6, restitution=0.3))
    assert (pulse.duration, pulse.impulse) == (None, None)


def test_a_head_too_soft_to_stop_the_ball_gets_a_warning():
    assert "ball-sinks-through" in [one.code for one in dropped(0.45, stiffness=5).warnings]


def test_a_soft_strike_needs_some_restitution():
    with pytest.raises(cs.InputError, match="restitution is 0.*leave out the stiffness"):
        cs.Drum(stiffness=1e4, restitution=0)


def test_steady_play_keeps_its_height_in_scipy():
    answer = cs.drum_steady(cs.Drum(stiffness=5e3))
    ball = [0, 0, 0.11 + answer.strike_level + 1e-12, 0, 0, -2.8]
    moving = (answer.strike_level, answer.drum_speed)
    _, strikes = play(answer.run.model, ball, 1.2 * answer.period, *moving)
    peaks = [x[2] - ball[2] + v[2] ** 2 / (2 * 9.8) for x, v in strikes]
    assert peaks == pytest.approx([0.4, 0.4], abs=1e-6)
    assert answer.simulated_work == pytest.approx(answer.work_per_player, rel=1e-4)
    assert answer.warnings == []

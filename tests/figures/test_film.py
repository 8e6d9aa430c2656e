"""What the browser's player is given."""

import base64
import dataclasses
import json

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.figures.animation.columns import Columns
from cradle_sym.figures.animation.film import film_of
from cradle_sym.figures.animation.knots import knots


def column(track, number):
    t, short, long = (
        np.frombuffer(base64.b64decode(track[key]), kind)
        for key, kind in (("t", "<f8"), ("short", "<u2"), ("long", "<f8"))
    )
    match track["columns"][number]:
        case [place, low, unit]:
            return t, low + unit * short.reshape(-1, len(t))[place]
        case [place]:
            return t, long.reshape(-1, len(t))[place]
        case constant:
            return t, np.full(len(t), constant)


def swing(duration=1.0, sample=None):
    cradle = cs.Cradle(balls=2, restitution=1)
    return cs.simulate(cradle, cradle.lift(30), duration=duration, sample=sample)


def test_columns_keep_the_precision_asked_for_and_share_what_repeats():
    t = np.linspace(0, 1, 50)
    values = np.column_stack((np.sin(t), 1e9 * t**2, 0 * t + 0.3, np.sin(t)))
    columns = Columns(t)
    numbers = columns.add(values, 1e-4)
    assert numbers == [0, 1, 2, 0]
    found = np.column_stack([column(columns.packed(), number)[1] for number in numbers])
    assert abs(found - values).max() < 1e-4


@pytest.mark.parametrize("logged", [True, False], ids=["from the log", "from the tangents"])
def test_the_instant_of_an_impact_is_a_knot_with_both_balls_at_the_bottom(logged):
    run = swing(sample=0.02)
    if not logged:
        run = dataclasses.replace(run, impact_states=run.impact_states[:0])
    states = knots(run, 0.02, 1e6)
    rows = np.searchsorted(states.t, run.impacts["t"])
    assert states.t[rows].tolist() == run.impacts["t"].tolist()
    # A tangent misses by up to (g / L) v h³ / 3, and a line between the two rows by 0.004 rad.
    assert abs(states.q[rows]).max() < (1e-9 if logged else 9.81 / 0.3 * 2.96 * 0.02**3 / 3)


def test_a_long_run_is_thinned_but_keeps_its_ends_and_the_peaks_of_its_energy():
    run = swing(60)
    film = json.loads(json.dumps(film_of(run, most_values=1000), allow_nan=False))
    t, _ = column(film["track"], 0)
    assert (t[0], t[-1]) == (0, 60)
    assert len(t) < 700
    t, kinetic = column(film["energy"]["kinetic"], 0)
    assert len(t) < 1700
    assert kinetic.max() == pytest.approx(run.energy.kinetic.max())

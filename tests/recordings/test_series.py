"""Several coordinates, and data that is already in Python."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import cradle_sym as cs
from cradle_sym.errors import InputError
from cradle_sym.recordings.series import read_series
from cradle_sym.recordings.swing import read_swing

FORMS = {
    "columns": lambda t, x: (t, x),
    "lists": lambda t, x: [list(t), list(x)],
    "rows": lambda t, x: np.c_[t, x],
    "pairs": lambda t, x: zip(t, x, strict=True),
    "mapping": lambda t, x: {"angle": x, "time": t},
    "records": lambda t, x: np.rec.fromarrays([t, x], names="t,theta"),
    "frame": lambda t, x: pd.DataFrame({"t": t, "theta": x}),
    "indexed": lambda t, x: pd.Series(x, index=t),
    "dates": lambda t, x: pd.DataFrame(
        {"θ": x}, pd.Timestamp(2024, 1, 1) + pd.to_timedelta(t, "s")
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_data_in_memory(form, true):
    swing = read_swing(FORMS[form](true.t, true.deg))
    assert_allclose([swing.t, swing.values], [true.t, true.theta], atol=1e-8)


def test_masked_and_missing_values_are_lost_frames(true):
    masked = np.ma.masked_greater(true.theta, 0.6)
    for values in (masked, masked.tolist()):
        assert_allclose(read_swing((true.t, values)).values, masked.compressed())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "must be a file's name"),
        (np.arange(9.0), "no numbers beside its times"),
        ((range(9), range(8)), "9 and 8 values"),
        ({"t": range(9), "θ": 1.0}, "flat list"),
        ({"t": [], "θ": []}, "is empty"),
    ],
)
def test_bad_data(data, message):
    with pytest.raises(InputError, match=message):
        read_swing(data)


def test_balls_share_one_unit_and_keep_their_lost_cells(write, true):
    first = ["" if i == 4 else x for i, x in enumerate(true.deg)]
    path = write("t,left,middle,right\n", "{},{},0,{}", true.t, first, true.deg / 100)
    series = read_series(path, angles=True)
    expected = np.c_[true.theta, 0 * true.t, true.theta / 100]
    expected[4, 0] = np.nan
    assert series.names == ("left", "middle", "right")
    assert_allclose(series.values, expected)


def test_units_become_si(true):
    data = {
        "t/ms": 1e3 * true.t,
        "x (cm)": true.x,
        "φ [°]": true.deg,
        "F (kN)": true.y,
        "q": true.deg,
    }
    series = read_series(data, angles=False)
    assert_allclose(series.t, true.t)
    assert_allclose(series.values, np.c_[true.x / 100, true.theta, 1e3 * true.y, true.deg])


def test_a_saved_run(tmp_path):
    cradle = cs.Cradle(balls=3, gap=1e-4, restitution=0.98)
    run = cs.simulate(cradle, cradle.lift(degrees=30), duration=1)
    run.to_csv(tmp_path / "run.csv")
    series = read_series(tmp_path / "run.csv", columns=["t", "angle_3", "Angle 1"], angles=True)
    assert series.names == ("angle_3", "angle_1")
    assert_allclose(series.t, run.t)
    assert_allclose(series.values, run.q[:, [2, 0]])
    assert not series.warnings

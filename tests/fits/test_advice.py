"""A misread recording draws advice that mends it, and no flag is named that would do nothing."""

import re

import numpy as np
import pytest
from pytest import approx
from references.swings import swing

import cradle_sym as cs

T = np.arange(400) / 25
ANGLES, RATES = swing(T, period=1.5, damping=0.1, drag=0.0, angle=0.15)
WIDE = swing(T, period=1.5, damping=0.1, drag=0.0, angle=1.0)
SMALL = np.degrees(swing(T, period=1.5, damping=0.1, drag=0.0, angle=0.03)[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "options", "advice", "remedy"),
    [
        (
            (T, 600 * np.sin(ANGLES)),
            {},
            "--measured position",
            {"measured": "position", "length": 600},
        ),
        ((T, WIDE[1]), {}, "--measured rate", {"measured": "rate"}),
        (np.round(ANGLES * 4000 / 2 / np.pi), {"fps": 25}, "--counts", {"counts": 4000}),
        ({"t": T, "angle": SMALL}, {}, "--angle-unit deg", {"angle_unit": "deg"}),
        ((T / 60, ANGLES), {}, "--time-unit", {"time_unit": "min"}),
        (ANGLES, {"fps": 2500}, "Check --fps", {"fps": 25}),
    ],
    ids=["pixels", "rate", "counts", "degrees", "minutes", "fps"],
)
def test_the_advice_mends_the_fit(data, options, advice, remedy):
    misread = cs.fit(data, **options)
    assert misread.period.value != approx(1.5, abs=1e-3)
    assert advice in " ".join(misread.warnings)
    mended = cs.fit(data, **options | remedy)
    assert mended.period.value == approx(1.5, abs=1e-3)
    assert not re.search("poor|misread|unusual|Earth", " ".join(mended.warnings))
    assert mended.gravity is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "options", "idle"),
    [
        ((T, 600 * np.sin(ANGLES)), {}, "--angle-unit deg|--pivot|--counts"),
        ({"t": T, "angle": 600 * ANGLES}, {}, "--measured|--angle-unit deg|--pivot"),
        ((T, 600 * ANGLES), {"measured": "angle"}, "--measured|--pivot"),
        ((T / 60, ANGLES), {}, "--fps"),
        (ANGLES, {"fps": 2500}, "--time-unit"),
    ],
)
def test_no_flag_is_advised_in_vain(data, options, idle):
    said = " ".join(cs.fit(data, **options).warnings)
    assert re.search("poor|unusual", said)
    assert not re.search(idle, said)


def test_positions_in_metres_still_give_g():
    length = 9.81 * (1.5 / 2 / np.pi) ** 2
    fit = cs.fit((T, length * np.sin(ANGLES)), measured="position", length=length)
    assert fit.gravity.value == approx(9.81, abs=0.01)

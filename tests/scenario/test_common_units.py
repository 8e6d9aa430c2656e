"""The units that are read without Pint are read as Pint reads them."""

import subprocess
import sys
from pathlib import Path

import pytest

from cradle_sym.text.common_units import UNITS, common_root
from cradle_sym.text.units import pints_root

FORMS = ["{}", "1/{}", "{}/s^2", "{} * m ** -2", "kg {}^3 / s / {}", "{}/{}"]


@pytest.mark.parametrize("name", UNITS)
def test_they_agree_with_pint(name):
    for form in FORMS:
        unit = form.replace("{}", name)
        (factor, powers), (pints_factor, pints_powers) = common_root(unit), pints_root(unit)
        assert (factor, powers) == (pytest.approx(pints_factor, rel=1e-15), pints_powers), unit


@pytest.mark.parametrize("unit", ["", "1", "inch", "N/m s", "m/", "m^0", "m^12", "2/s", "M"])
def test_anything_else_is_left_to_pint(unit):
    assert common_root(unit) is None


def test_the_desk_is_read_without_pint():
    desk = Path(__file__).parents[2] / "examples" / "desk.toml"
    script = f"""
import sys
from cradle_sym.scenario.loader import load
load({str(desk)!r})
print("pint" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"

import math

import pytest

import cradle_sym as cs
from cradle_sym.scenario.form import form_of
from cradle_sym.text.values import converted

KEY = {name: key for keys in form_of("cradle").tables.values() for name, key in keys.items()}


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("length", "35cm", 0.35),
        ("length", "35 CM", 0.35),
        ("length", "12 in", 0.3048),
        ("length", "+.5", 0.5),
        ("gap", "−100 µm", -1e-4),
        ("gap", "0, 1mm", (0, 0.001)),
        ("mass", "2 Kg", 2),
        ("mass", "50克", 0.05),
        ("mass", "[1,2]", (1, 2)),
        ("gravity", "981 cm/s²", 9.81),
        ("gravity", "9.8 m/s2", 9.8),
        ("gravity", "9.8 m·s⁻²", 9.8),
        ("gravity", "9.8 N/kg", 9.8),
        ("damping", "0.1 /s", 0.1),
        ("damping", "6 1/min", 0.1),
        ("restitution", "98%", 0.98),
        ("youngs_modulus", "200 GPa", 200e9),
        ("stiffness", "10 kN/mm", 1e7),
        ("angles", "-30°,-20 degrees", (-30, -20)),
        ("angles", "-30º", (-30,)),
        ("angles", "", ()),
        ("rates", "1 rpm", (6,)),
        ("duration", "2000 ms", 2),
    ],
)
def test_units_convert_exactly(name, text, value):
    assert converted(KEY[name], text) == value


def test_radians():
    assert converted(KEY["angles"], "-0.5 rad") == pytest.approx([math.degrees(-0.5)], rel=1e-15)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("length", "25 kg", "wrong kind"),
        ("length", "25 blorps", "not known"),
        ("length", "cm", "must be a number"),
        ("length", "", "must be a number"),
        ("length", "1/3", "must be a number"),
        ("length", "1 000", "must be a number"),
        ("length", "3×10⁻¹", "must be a number"),
        ("length", "1 m**9**9**9", "must be a number"),
        ("length", "1e999", "finite"),
        ("length", "1,,2", "value 2"),
        ("length", "30,25 cm", "each value its unit"),
        ("gap", "0,001", "point"),
        ("duration", "2,5", "point"),
        ("angles", "30 %", "wrong kind"),
        ("rates", "1 Hz", "wrong kind"),
        ("restitution", "1 rad", "no unit"),
        ("restitution", "0 dB", "no unit"),
    ],
)
def test_what_is_not_a_value_is_refused(name, text, message):
    with pytest.raises(cs.InputError, match=f"{name}.*{message}"):
        converted(KEY[name], text)

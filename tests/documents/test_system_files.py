"""A file that defines a System, through `derive` and into TeX."""

import json
import re
import runpy

import pytest

DOUBLE = """
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols
import cradle_sym as cs

a, b = dynamicsymbols("theta1 theta2")
m1, m2, l1, l2, g, e = sp.symbols("m1 m2 l1 l2 g e", positive=True)
upper = l1 * sp.Matrix([sp.sin(a), -sp.cos(a)])
lower = upper + l2 * sp.Matrix([sp.sin(b), -sp.cos(b)])
v1, v2 = upper.diff(dynamicsymbols._t), lower.diff(dynamicsymbols._t)
double = cs.System(
    [a, b],
    kinetic=m1 * v1.dot(v1) / 2 + m2 * v2.dot(v2) / 2,
    potential=g * (m1 * upper[1] + m2 * lower[1]),
    points={"upper": upper, "lower bob & 50%": lower},
    point_forces=[(lower, (g * m1, 0))],
    contacts=[cs.Contact(lower[0] + l1, e)],
)
free = cs.System([a, b], kinetic=double.kinetic, potential=double.potential)
"""
ALONE = DOUBLE + "del free\n"


@pytest.fixture
def script(tmp_path):
    def write(text):
        (path := tmp_path / "my system.py").write_text(text, encoding="utf-8")
        return path

    return write


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_double_pendulum_has_no_overfull_line(lang, script, derive, typeset, tmp_path):
    path = script(DOUBLE + "page = [double, free.linearize()]")
    assert derive(path, "--lang", lang, "-o", tmp_path / "out.tex")[0] == 0
    typeset(tmp_path / "out.tex")


@pytest.mark.slow
def test_katex_accepts_a_systems_maths(script, katex):
    variables = runpy.run_path(str(script(DOUBLE)))
    for system in (variables["double"], variables["free"].linearize()):
        derivation = system.derivation()
        assert katex([(derivation.formula(name), True) for name in derivation.formulas]) == []


@pytest.mark.slow
def test_the_only_system_is_taken_and_the_script_is_not_run(script, derive):
    status, out, _ = derive(script(ALONE + "if __name__ == '__main__':\n    raise SystemExit(9)"))
    assert status == 0
    assert re.search(r"\\boxed\{.*\\ddot\{\\theta\}_\{2\}", out, re.DOTALL)


def test_what_is_made_from_a_system_is_no_second_one(script, derive):
    _, out, _ = derive(script(DOUBLE + "del double\nsmall = free.linearize()"), "--list", "--json")
    assert "theta1_equation" in json.loads(out)["formulas"]
    assert "stiffness_matrix" not in json.loads(out)["formulas"]


def test_of_several_systems_one_must_be_named(script, derive):
    status, _, error = derive(script(DOUBLE))
    assert status == 2
    assert "double, free" in " ".join(error.split())
    status, out, _ = derive(script(DOUBLE + "system = free"))
    assert status == 0
    assert "Impact" not in out


def test_a_file_without_a_system_says_what_to_add(script, derive):
    status, _, error = derive(script("x = 1"))
    assert status == 2
    assert "cs.System" in error

"""Formulas with branches: a jump that would give a wrong motion is refused, and a corner is not."""

import pytest
import sympy as sp
from sympy.physics.mechanics import ReferenceFrame, dynamicsymbols

import cradle_sym as cs

t, x = dynamicsymbols._t, dynamicsymbols("x")
v, (k, a) = x.diff(), sp.symbols("k a", positive=True)


def either(value, condition, otherwise=0):
    return sp.Piecewise((value, condition), (otherwise, True))


def system(**parts):
    return cs.System([x], **{"kinetic": v**2 / 2} | parts)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"forces": {x: sp.Piecewise((-k, x > 0))}}, r"End the Piecewise with \(value, True"),
        ({"potential": sp.Piecewise((k * x**2, x > 0))}, "no value where none of its conditions"),
        ({"forces": {x: either(-k, v > 0, k)}}, "Piecewise.*dry friction"),
        ({"forces": {x: either(-k, (v > 0) & (x < 0))}}, "Piecewise.*dry friction"),
        ({"potential": either(k, x > 1)}, r"energy jumps where x\(t\) - 1 .*Contact"),
        ({"potential": either(k * x**2, abs(x) < a)}, "energy jumps"),
        ({"potential": either(1e-20, x > 1e-9)}, "energy jumps"),
        ({"potential": either(k * x, t > 1)}, "where t - 1 .*as a force"),
        ({"kinetic": either(1, t < 1, 2) * v**2}, "energy jumps"),
        ({"contacts": [cs.Contact(x - either(1, t > a))]}, "gap or constraint .* jumps"),
        ({"contacts": [cs.Contact(x - sp.Heaviside(t - 1))]}, "gap or constraint .* jumps"),
        ({"forces": {x: sp.DiracDelta(t - 1)}}, "DiracDelta.*pulse"),
        ({"potential": sp.floor(x)}, r"holds floor\(x\(t\)\), which jumps"),
        ({"dissipation": k * x**2}, "holds no velocity"),
        ({"points": {"bob": x * ReferenceFrame("N").x}}, "Take components"),
    ],
)
def test_it_is_refused(parts, message):
    with pytest.raises(cs.InputError, match=message):
        made = system(**parts)
        made.compile(dict.fromkeys(made.parameters, 1))


@pytest.mark.parametrize(
    "parts",
    [
        {"potential": either(k * x**2, abs(x) < a, k * a * (2 * abs(x) - a))},
        {"potential": either(k * (x - 0.1) ** 1.5, x > 0.1)},
        {"potential": either(0.1 * x, x < 0.3, 0.03)},
        {"potential": either(1 - sp.cos(x), sp.sin(x / 2) > 0)},
        {"forces": {x: either(-k * v, v > 0, -a * v)}},
        {"forces": {x: either(-k * v, x < 0) + either(k, t < 1)}},
        {"contacts": [cs.Contact(x - either((t - 1) ** 2, t > 1))]},
    ],
)
def test_a_corner_or_a_switched_force_is_taken(parts):
    assert "where(" in system(**parts).code.source


def test_an_inequality_is_answered_with_its_gap():
    with pytest.raises(cs.InputError, match=r"write a - x\(t\), which is positive"):
        cs.Contact(x <= a)


def test_integrals_and_sums_are_worked_out():
    s = sp.Symbol("s")
    made = system(potential=sp.Integral(k * s, (s, 0, x)) + sp.Sum(x**s, (s, 3, 4)))
    assert made.potential == k * x**2 / 2 + x**3 + x**4

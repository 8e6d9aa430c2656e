"""Narrow pulses and bumps, however they are spelled, against their impulses and energies."""

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.integrate import quad
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

t, (x, y) = dynamicsymbols._t, dynamicsymbols("x y")
v, z = x.diff(), sp.Symbol("z", real=True)
c, w, a = sp.symbols("c w a", positive=True)
KINETIC, RADIUS = v**2 / 2, sp.sqrt(x**2 + y**2)
SHAPES = {
    "power of two": 2 ** -(z**2),
    "rational": 1 / (1 + z**8),
    "root": (1 + z**2) ** sp.Rational(-9, 2),
    "odd": z * sp.exp(-(z**2)) + sp.exp(-(z**2)) * z**2,
    "two steps": sp.tanh(z + 1) - sp.tanh(z - 1),
    "logistic": sp.exp(z) / (1 + sp.exp(z)) ** 2,
    "parabola": sp.Max(0, 1 - z**2),
    "box": sp.Piecewise((1, z**2 < 1), (0, True)),
}


def area(shape):
    function = sp.lambdify(z, shape)
    return quad(function, -100, 100, points=[-9, -1, 0, 1, 9], epsabs=1e-12, limit=200)[0]


def is_suspect(**parts):
    system = cs.System([x, y], kinetic=KINETIC + y.diff() ** 2 / 2, **parts)
    return bool(system.code.features.suspect)


@pytest.mark.parametrize(
    "force",
    [
        *(shape.subs(z, (u - c) / w) for shape in SHAPES.values() for u in (t, x)),
        1 / (w**2 + (t - c) ** 2),
        sp.sin(t) ** 1000,
        sp.sin(t) ** a,
        sp.atan((x - c) / w) - sp.atan((x - c) / w - 1),
        sp.log(1 + ((t - c) / w) ** -8),
        sp.exp(-(((v - c) / w) ** 2)),
        x**-13,
        sum(sp.cos(k * t) for k in range(20)),
    ],
    ids=str,
)
def test_a_formula_that_is_not_known_to_be_wide_is_suspect(force):
    assert is_suspect(forces={x: force})


@pytest.mark.parametrize(
    "parts",
    [
        {"potential": x**4 - a * sp.cos(y - c * t), "forces": {x: sp.exp(a) * sp.cos(w * t)}},
        {"potential": -a / RADIUS + (RADIUS - c) ** 2},
        {"contacts": [cs.Contact(RADIUS - c)]},
        {"forces": {x: -v * abs(v) - sp.tanh(v / w) - v * sp.sqrt(v**2 + y.diff() ** 2)}},
    ],
)
def test_ordinary_mechanics_keeps_its_long_steps(parts):
    assert not is_suspect(**parts)


def quick_or_slow(names, quick):
    return [pytest.param(name, marks=[pytest.mark.slow] * (name != quick)) for name in names]


@pytest.mark.parametrize("name", quick_or_slow(SHAPES, "power of two"))
def test_a_pulse_gives_its_impulse_at_any_time_and_width(name):
    force = SHAPES[name].subs(z, (t - c) / w) / w
    model = cs.System([x], kinetic=KINETIC, potential=9.81 * x, forces={x: force}).compile(
        {c: 1, w: 1}
    )
    for when, width in zip([2, 3.14, 5.3, 7.7, 9.01], 10.0 ** np.arange(-3, -8, -1), strict=True):
        run = cs.simulate(model.with_parameters(c=when, w=width), [0], duration=10)
        assert run.v[-1, 0] + 98.1 == approx(area(SHAPES[name]), abs=1e-6), width
        assert not run.warnings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("force", "impulse"),
    [
        (sp.exp(-((sp.sin(sp.pi * t) / 1e-4) ** 2)), 1e-4 / np.sqrt(np.pi)),
        (sp.cos(sp.pi * t) ** 1_000_000, np.sqrt(2e-6 / np.pi)),
        (sp.Piecewise((1, sp.Mod(t, 1) < 1e-4), (0, True)), 1e-4),
    ],
    ids=["bell", "power", "saw"],
)
@pytest.mark.parametrize("method", ["auto", "taylor"])
def test_no_kick_of_a_long_train_is_lost(force, impulse, method):
    model = cs.System([x], kinetic=KINETIC, forces={x: force / impulse}).compile()
    run = cs.simulate(model, [0], duration=3000, start_time=0.5, sample=3000, method=method)
    assert run.v[-1, 0] == approx(3000, abs=0.01)


@pytest.mark.slow
def test_a_train_too_long_to_search_is_not_lost_in_silence():
    force = sp.exp(-((sp.sin(sp.pi * t) / 1e-4) ** 2)) * np.sqrt(np.pi) / 1e-4
    model = cs.System([x], kinetic=KINETIC, forces={x: force}).compile()
    run = cs.simulate(model, [0], duration=1e6, start_time=0.5, sample=1e3)
    assert "pulse-too-brief" in [warning.code for warning in run.warnings]


@pytest.mark.slow
def test_pulses_are_found_at_the_start_and_where_sympy_has_multiplied_out_their_time():
    s = (t - 3.3) / 1e-6
    steps = 1 / (1 + sp.exp(-s)) - 1 / (1 + sp.exp(10 - s))
    force = steps / 1e-5 + 2 * t * sp.exp(-t / 1e-6) / 1e-12
    run = cs.simulate(
        cs.System([x], kinetic=KINETIC, forces={x: force}).compile(), [0], duration=10
    )
    assert run.v[-1, 0] == approx(3, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["power of two", "rational"])
def test_a_thin_barrier_turns_a_body_back_or_the_run_says_that_it_may_not(name):
    potential = SHAPES[name].subs(z, (x - c) / w)
    model = cs.System([x], kinetic=KINETIC, potential=potential).compile({c: 3.3337, w: 1})
    for width in (1e-3, 1e-4, 1e-5):
        run = cs.simulate(model.with_parameters(w=width), [0], [1], duration=10)
        assert run.v[-1, 0] == approx(-1, abs=1e-6), width
        assert not run.warnings
    run = cs.simulate(model.with_parameters(w=1e-9), [0], [1], duration=10)
    assert [warning.code for warning in run.warnings] == ["pulse-too-brief"]
    assert "t = 3.3337 s" in run.warnings[0]


@pytest.mark.slow
@pytest.mark.parametrize("passing", [t, x], ids=["time", "place"])
def test_a_thin_spike_in_a_gap_is_hit(passing):
    """The spike is twice as high as the body flies."""
    spike = 2 * w / (1 + ((passing - c) / w) ** 8)
    system = cs.System([x, y], kinetic=KINETIC + y.diff() ** 2 / 2, contacts=cs.Contact(y - spike))
    run = cs.simulate(system.compile({c: 3.3337, w: 1e-5}), [0, 1e-5], [1, 0], duration=10)
    assert run.impacts["t"] == approx([3.3337 - 1e-5], abs=1e-9)

"""Mistakes are caught before a run, and awkward names and functions give the right numbers."""

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

t = dynamicsymbols._t
x, y = dynamicsymbols("x y")
m, k = sp.symbols("m k", positive=True)
FREE = x.diff() ** 2 / 2
PLANE = (x.diff() ** 2 + y.diff() ** 2) / 2
SPRING = cs.System([x], kinetic=m * FREE, potential=k * x**2 / 2)


@pytest.mark.parametrize(
    ("coords", "parts", "message"),
    [
        ([sp.Symbol("x")], {}, "x is a plain Symbol.*dynamicsymbols"),
        ([x, x], {}, "x twice"),
        ([], {}, "coords is empty"),
        ([x], {"potential": sp.Function("x", real=True)(t)}, "x.*not among the coordinates"),
        ([x], {"potential": "x**2"}, "potential is 'x\\*\\*2'"),
        ([x], {"potential": sp.I * x}, "imaginary unit"),
        ([x], {"potential": m * sp.Symbol("m") * x}, "two different symbols are named m"),
        ([x], {"potential": sp.Symbol("x") ** 2}, "both a coordinate and a plain Symbol"),
        ([x], {"potential": x * x.diff(t, 2)}, "acceleration of x"),
        ([x], {"kinetic": x.diff() ** 4}, "not quadratic"),
        ([x, y], {}, "singular: kinetic gives y no inertia"),
        ([x], {"forces": {y: 1}}, "forces names y"),
        ([x], {"contacts": [cs.Contact(x + x.diff())]}, "gap of contact 1 depends on the velocity"),
        ([x], {"contacts": [x]}, "Write Contact"),
        ([x], {"constraints": [x.diff() ** 2 - 1]}, "constraint 1 is .* not linear in the rates"),
        ([x], {"points": {"bob": (x, 0)}, "links": [("bob", "bop")]}, "Did you mean bob"),
        ([x], {"point_forces": [((x, 0), (1, 0, 0))]}, "3 components"),
    ],
)
def test_a_bad_system_is_refused(coords, parts, message):
    with pytest.raises(cs.InputError, match=message):
        cs.System(coords, **{"kinetic": FREE} | parts)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({m: 1}, "no value for k"),
        ({m: 1, k: 1, "kk": 2}, "no parameter kk. Did you mean k"),
        ({m: 1, k: 1, t: 2}, "t is the time"),
        ({m: 1, k: 1, sp.E: 2}, "E is no Symbol"),
        ({m: 1, "m": 2, k: 1}, "m is given twice"),
        ({m: 1, k: -1}, "k is -1.*declared positive"),
        ({m: 1, k: float("nan")}, "k is nan"),
        ({m: 0, k: 1}, "singular.*motion of x"),
    ],
)
def test_bad_values_are_refused(values, message):
    with pytest.raises(cs.InputError, match=message):
        SPRING.compile(values)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"kinetic": (x.diff() + y.diff()) ** 2}, "singular.*x and y"),
        ({"potential": sp.elliptic_k(x / 2)}, "elliptic_[ek].*cannot be compiled"),
        ({"forces": {x: sp.besselj(0, x)}}, "besselj.*cannot be compiled"),
        ({"forces": {x: -sp.sign(x.diff())}}, "sign of .*dry friction"),
        ({"dissipation": abs(x.diff())}, "dry friction"),
        ({"potential": sp.Heaviside(x)}, "energy jumps where x"),
        ({"contacts": [cs.Contact(x, sp.Symbol("e"))]}, "restitution of contact 1, e, is 2"),
    ],
)
def test_what_cannot_run_is_refused_when_compiling(parts, message):
    system = cs.System([x, y], **{"kinetic": PLANE} | parts)
    with pytest.raises(cs.InputError, match=message):
        system.compile(dict.fromkeys(system.parameters, 2))


@pytest.mark.parametrize(
    ("q", "v", "message"),
    [
        ([0.7, -0.7], None, "breaks constraint 1: .* is -0.02"),
        ([0, -1], [0, 1], "velocities break constraint 1"),
        ([-1, 0], None, "overlaps at contact 1"),
        ([0], None, "q0 has 1 values, but needs 2: for x and y"),
        ({x: 0}, None, "no value for y"),
    ],
)
def test_an_impossible_start_is_refused(q, v, message):
    ring = cs.System([x, y], kinetic=PLANE, constraints=[x**2 + y**2 - 1], contacts=cs.Contact(x))
    with pytest.raises(cs.InputError, match=message):
        cs.simulate(ring.compile(), q, v, duration=1)


def test_a_start_where_the_coordinates_fail_is_refused():
    polar = cs.System([x, y], kinetic=FREE + x**2 * y.diff() ** 2 / 2, potential=sp.sqrt(1 - x))
    with pytest.raises(cs.InputError, match="at the start: a motion of y"):
        cs.simulate(polar.compile(), [0, 0], duration=1)
    with pytest.raises(cs.InputError, match="no finite value or slope at the start, x = 2"):
        cs.simulate(polar.compile(), [2, 0], duration=1)


def test_a_system_must_be_compiled_first():
    with pytest.raises(cs.InputError, match=r"compile\("):
        cs.simulate(SPRING, [1], duration=1)


def test_awkward_names_keep_their_values():
    names = [
        "e",
        "E",
        "I",
        "N",
        "S",
        "gamma",
        "lambda",
        "pi",
        "sin",
        "q",
        "p",
        "ones",
        "质量",
        "x_dot",
    ]
    symbols = sp.symbols(names)
    force = sp.E * symbols[0] + sum((n + 1) * s for n, s in enumerate(symbols))
    values = {s: 0.9 + n for n, s in enumerate(symbols)}
    model = cs.System([x], kinetic=FREE, forces={x: force}).compile(values)
    expected = np.e * 0.9 + sum((n + 1) * (0.9 + n) for n in range(len(names)))
    assert cs.simulate(model, [0], duration=1).v[-1, 0] == approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("parts", "period"),
    [
        ({"potential": abs(x)}, 4 * np.sqrt(2)),
        ({"forces": {x: -sp.sign(x)}}, 4 * np.sqrt(2)),
        ({"potential": (sp.Max(x, 0) ** 2 + 4 * sp.Min(x, 0) ** 2) / 2}, 1.5 * np.pi),
        ({"potential": sp.Piecewise((x**2 / 2, x > 0), (2 * x**2, True))}, 1.5 * np.pi),
        ({"potential": x**2 * (4 - 3 * sp.Heaviside(x)) / 2}, 1.5 * np.pi),
    ],
)
def test_functions_with_corners_work(parts, period):
    run = cs.simulate(cs.System([x], kinetic=FREE, **parts).compile(), [1], duration=3 * period)
    assert [run.q[-1, 0], run.v[-1, 0]] == approx([1, 0], abs=1e-7)


def test_a_run_that_leaves_its_formulas_stops_with_the_time():
    model = cs.System([x], kinetic=FREE, forces={x: 1e-30 * sp.sqrt(1 - x)}).compile()
    with pytest.raises(cs.SimulationError, match="t = 2 s.*no finite value") as failure:
        cs.simulate(model, [0], [0.5], duration=5)
    assert failure.value.run.q[:, 0] == approx(failure.value.run.t / 2)

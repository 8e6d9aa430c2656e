"""Models as people type them: their own time, arrays of parameters, units and NumPy's numbers."""

import json

import cloudpickle as pickle
import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics import units
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

TIMES = [sp.Symbol("t", real=True), sp.Symbol("t", positive=True), sp.Symbol("tau"), sp.Dummy("s")]
k, w = sp.symbols("k w", positive=True)
x, t = dynamicsymbols("x"), dynamicsymbols._t
FREE = x.diff() ** 2 / 2


def with_everything(time):
    a, b = sp.Function("a")(time), sp.Function("b")(time)
    return cs.System(
        [a, b],
        kinetic=(a.diff(time) ** 2 + b.diff(time) ** 2) / 2,
        potential=k * a**2 / 2 + a * sp.sin(time),
        dissipation=a.diff(time) ** 2 / 10,
        forces={a: sp.cos(w * time)},
        point_forces=[((b, a), (time, 0))],
        contacts=[cs.Contact(1 + sp.sin(time) / 2 - a, 0.5)],
        constraints=[a - 2 * b],
        points={"P": (a, time)},
        meanings={a: "place"},
    )


@pytest.mark.parametrize("time", TIMES, ids=["real", "positive", "tau", "dummy"])
def test_any_time_symbol_gives_the_same_code_and_results_in_its_own_terms(time):
    usual, own = with_everything(t), with_everything(time)
    assert own.parameters == (k, w)
    assert own.code.source == usual.code.source
    assert own.equations == usual.equations.xreplace({t: time})
    assert own.impact().impulse == usual.impact().impulse.xreplace({t: time})
    assert list(own.linearize().equilibrium) == list(own.coords)


def test_the_page_names_the_time_as_the_user_does_and_keeps_its_dots():
    usual = with_everything(t).derivation().latex()
    assert with_everything(TIMES[0]).derivation().latex() == usual
    page = with_everything(TIMES[2]).derivation()
    assert page.formula("a_operator").startswith(r"\frac{d}{d\tau}")
    assert r"\ddot{a}" in page.formula("a_equation")
    assert r"\sin \tau" in page.formula("a_equation")
    assert r"\partial \tau" in page.formula("contact_1_rate")


def test_a_pendulum_in_its_own_time_runs_and_is_linearised():
    time = TIMES[1]
    angle = sp.Function("theta")(time)
    system = cs.System([angle], kinetic=angle.diff(time) ** 2 / 2, potential=-k * sp.cos(angle))
    model = system.compile({k: 9.81})
    run = cs.simulate(model, {angle: 1}, {angle.diff(time): 0}, duration=2)
    assert run.q[-1, 0] == approx(0.9207938272, abs=1e-8)
    assert system.linearize({angle: sp.pi}).natural_frequencies() == [sp.sqrt(-k)]
    with pytest.raises(cs.InputError, match="start_time is -1, but the time t was declared pos"):
        cs.simulate(model, [1], duration=2, start_time=-1)


def test_a_second_symbol_named_t_is_the_time_and_the_run_says_so():
    system = cs.System([x], kinetic=FREE, forces={x: sp.cos(TIMES[0])})
    run = cs.simulate(system.compile(), [0], duration=1)
    assert run.v[-1] == approx([np.sin(1)])
    assert [note.code for note in run.warnings] == ["two-times"]


m, c = sp.IndexedBase("m", positive=True), sp.IndexedBase("c")
q = dynamicsymbols("q:2")
PAIR = cs.System(
    q,
    kinetic=sum(m[i] * q[i].diff() ** 2 / 2 for i in range(2)),
    potential=c[0, 1] * (q[0] - q[1]) ** 2 / 2,
    meanings={m: ("mass", "kg")},
)
VALUES = {"c[0, 1]": 3.0, "m[0]": 1.0, "m[1]": 3.0}


def frequency(c=3, m0=1, m1=3):
    return np.sqrt(c * (1 / m0 + 1 / m1))


@pytest.mark.parametrize(
    "given",
    [
        {m[0]: 1, m[1]: 3, c[0, 1]: 3},
        {"m[0]": 1, "m[ 1 ]": 3, "c[0,1]": 3},
        {m: [1, 3], c: np.array([[0, 3], [3, 0]])},
        {"m": sp.Matrix([1, 3]), "c": sp.Matrix([[0, 3], [3, 0]])},
        {m[0]: np.float32(1), m: 3, c: np.int64(3)},
        {m: [1000 * units.gram, 3 * units.kg], c: 3 * units.newton / units.meter},
    ],
)
def test_elements_take_their_values_singly_or_from_the_whole_array(given):
    assert PAIR.compile(given).parameters == VALUES


def test_elements_are_parameters_like_any_other():
    assert PAIR.parameters == (c[0, 1], m[0], m[1])
    assert PAIR.mass_matrix == sp.Matrix([[m[0], 0], [0, m[1]]])
    fast = PAIR.linearize().natural_frequencies()[1]
    assert sp.simplify(fast**2 - c[0, 1] * (1 / m[0] + 1 / m[1])) == 0
    model = pickle.loads(pickle.dumps(PAIR.compile(VALUES))).with_parameters(m=[2, 2])
    run = cs.simulate(model, [1, -1], duration=1)
    assert run.q[:, 0] == approx(np.cos(frequency(3, 2, 2) * run.t), abs=1e-8)
    emitted = {}
    exec(model.source, emitted)
    assert emitted["rates"](0, [1, 0, 0, 0], {"m[1]": 6}) == approx([0, 0, -1.5, 0.5])
    page = model.derivation()
    assert page.formula("q0_equation").startswith(r"m_{0} \ddot{q}_{0} + c_{01}")
    assert "| $m_{1}$ | mass |" in page.markdown()


@pytest.mark.slow
def test_elements_are_swept_fitted_and_set(cli, tmp_path):
    model, start = PAIR.compile(VALUES), {"q0": [1, 0], "duration": 1, "outcomes": ["final"]}

    def apart(vary):
        table = cs.sweep(model, vary, workers=1, **start)
        return table["final_q0"] - table["final_q1"]

    assert apart({c[0, 1]: [1, 2]}) == approx(np.cos(frequency(np.array([1, 2]))))
    assert apart({m: [[1, 1], [2, 5]]}) == approx(np.cos([frequency(3, 1, 1), frequency(3, 2, 5)]))

    run = cs.simulate(model.with_parameters(m=[1.1, 2.8]), [1, 0], duration=5, sample=0.05)
    for free in ([m[0], m[1]], m, "m[0], m[1]"):
        fitted = cs.fit((run.t, *run.q.T), model, free=free).model.parameters
        assert fitted == approx(VALUES | {"m[0]": 1.1, "m[1]": 2.8}, rel=1e-5)

    (tmp_path / "pair.py").write_text(
        "import pickle, cradle_sym as cs\n"
        f"run = cs.simulate(pickle.loads({pickle.dumps(model)!r}), [1, 0], duration=1)\n"
    )
    end = json.loads(cli("run pair.py --set c[0,1]=2 --set m=4,5 --json").out)["final"]["q"]
    assert end[0] - end[1] == approx(np.cos(frequency(2, 4, 5)))
    assert cli("report pair.py --set m[1]=7 -o pair.md").status == 0
    assert "| mass $m_{1}$ | $7$ | kg |" in (tmp_path / "pair.md").read_text(encoding="utf-8")


def test_a_matrix_of_symbols_gives_its_elements():
    K, place = sp.MatrixSymbol("K", 2, 2), sp.Matrix(q)
    kinetic = np.sum(np.array([x.diff() for x in q]) ** 2, keepdims=True) / 2
    system = cs.System(np.array([q]).T, kinetic=kinetic, potential=place.T * K * place / 2)
    frequencies = system.linearize().natural_frequencies({K: [[2, -1], [-1, 2]]})
    assert frequencies == approx([1, np.sqrt(3)])
    assert system.linearize().K[0, 0] == K[0, 0]


def test_dummies_units_and_numpy_numbers_stand_in_formulas():
    d, length = sp.Dummy("d"), 50 * units.cm
    weight = 200 * units.gram * units.acceleration_due_to_gravity
    potential = weight * length * (x - 30 * units.degree) ** 2 * np.float32(0.5)
    linear = cs.System([x], kinetic=d * np.array(2) * FREE, potential=potential).linearize()
    assert float(linear.equilibrium[x]) == approx(np.pi / 6)
    assert linear.natural_frequencies({d: 0.5}) == approx([np.sqrt(0.980665)])


TAU = TIMES[2]
y = sp.Function("y")(TAU)


@pytest.mark.parametrize(
    ("coords", "parts", "message"),
    [
        ([x, y], {}, r"x\(t\) and y\(tau\) depend on different symbols"),
        ([sp.Function("z")(t, k)], {}, "function of the time alone"),
        ([y], {"kinetic": y.diff() ** 2, "potential": t * y}, "named t, but the time .* is tau"),
        ([y], {"kinetic": y.diff() ** 2, "contacts": cs.Contact(y, TAU)}, "restitution .* is tau"),
        ([x], {"potential": m[sp.Symbol("i")] * x}, r"m\[i\], but an index must be a whole"),
        ([x], {"potential": sp.det(sp.MatrixSymbol("A", 2, 2)) * x}, "the whole array A"),
        ([x], {"potential": np.array([1, 2]) * x}, "Sum its items"),
        ([x], {"potential": units.Quantity("smoot") * x}, "the unit smoot"),
    ],
)
def test_what_has_no_meaning_is_refused(coords, parts, message):
    with pytest.raises(cs.InputError, match=message):
        cs.System(coords, **{"kinetic": FREE} | parts)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({m: [1], c: 1}, r"m is \[1\], which has no item for m\[1\]"),
        ({m: 1, c: [1, 2]}, r"no item for c\[0, 1\]"),
        ({m: [1, -1], c: 1}, r"m\[1\] is -1, but its symbol was declared positive"),
        ({m: 1, c: 1, m[2]: 1}, r"no parameter m\[2\]"),
        ({m[0]: 1, c: 1}, r"no value for m\[1\]"),
    ],
)
def test_bad_values_of_an_array_are_refused(values, message):
    with pytest.raises(cs.InputError, match=message):
        PAIR.compile(values)

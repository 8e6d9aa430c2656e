"""`interpolate`, against SciPy and closed forms."""

import pickle

import numpy as np
import pytest
import sympy as sp
from scipy import signal
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs

x, y = dynamicsymbols("x y")
t, k = sp.Symbol("t"), sp.Symbol("k", positive=True)
FREE = x.diff() ** 2 / 2
slow = pytest.mark.slow


def particle(**parts):
    return cs.System([x], **{"kinetic": FREE} | parts)


def record(count, seed=0):
    """Unevenly spaced, since an even grid would hide a search that is off by one."""
    random = np.random.default_rng(seed)
    steps = np.cumsum(random.integers(1, 3, count))
    return 0.01 * (steps - steps[0]), random.normal(size=count)


def shaken(times, values):
    ground = cs.interpolate(t, times, values)
    losses = {"dissipation": 0.3 * x.diff() ** 2, "forces": {x: -ground}}
    return particle(potential=k * x**2 / 2, **losses).compile({k: 40})


@pytest.mark.parametrize("count", [300, pytest.param(100_000, marks=slow)])
def test_an_earthquake_on_an_oscillator_agrees_with_scipy(count):
    times, values = record(count)
    run = cs.simulate(shaken(times, values), [0], duration=times[-1], sample=0.01)
    exact = signal.lsim(([-1], [1, 0.6, 40]), np.interp(run.t, times, values), run.t)[1]
    assert np.abs(run.q[:, 0] - exact).max() < 1e-9 * np.abs(exact).max()
    assert not run.warnings


def test_any_table_runs_on_the_same_machine_code_but_is_another_model():
    short, long = shaken(*record(5)), shaken(*record(5000))
    assert short.system.code.mechanism is long.system.code.mechanism
    times, values = record(5000)
    assert shaken(times, values).identity() == long.identity()
    values[2500] += 1e-9
    assert shaken(times, values).identity() != long.identity()


@pytest.mark.parametrize("count", [5, 5000])
def test_it_pickles_and_its_source_stands_alone(count):
    times, values = record(count)
    model = pickle.loads(pickle.dumps(shaken(times, values)))
    exec(model.source, module := {})
    for time in (-1, 0.013, times[-2], 1e9):
        assert module["rates"](time, [0, 0])[1] == pytest.approx(-np.interp(time, times, values))


def test_a_formula_knows_its_values_and_slopes():
    table = cs.interpolate(t, [0, 1, 3], [2, 4, 3], name="u")
    assert [table.subs(t, at) for at in (-5, 0.5, 2, 9)] == [2.0, 3.0, 3.5, 3.0]
    assert [table.diff(t).subs(t, at) for at in (-5, 0.5, 2, 9)] == [0, 2.0, -0.5, 0]
    assert sp.lambdify(t, table)(np.array([0.5, 2])).tolist() == [3, 3.5]
    assert str(table + table.diff(t)) in ("u(t) + u'(t)", "u'(t) + u(t)")


@slow
@pytest.mark.parametrize(
    ("argument", "count"), [(t, 1), (2000 - 2 * t, 0.5), (sp.Mod(t + 450, 600), 2)], ids=str
)
def test_a_pulse_of_one_sample_in_time_is_met(argument, count):
    pulse = cs.interpolate(argument, [0, 500, 500 + 2**-14, 500 + 2**-13], [0, 0, 2**14, 0])
    run = cs.simulate(particle(forces={x: pulse}).compile({}), [0], [1], duration=1000)
    assert run.v[-1, 0] == pytest.approx(1 + count, rel=1e-8)


@slow
@pytest.mark.parametrize("as_potential", [False, True])
def test_one_sample_among_100_000_moves_a_body_at_rest(as_potential):
    pulse = cs.interpolate(t, np.arange(100_000) / 1000, 1000.0 * (np.arange(100_000) == 73_219))
    parts = {"potential": -x * pulse} if as_potential else {"forces": {x: pulse}}
    run = cs.simulate(particle(**parts).compile({}), [0], duration=100)
    assert [run.q[-1, 0], run.v[-1, 0]] == pytest.approx([100 - 73.219, 1], rel=1e-9)
    assert not run.warnings


@slow
def test_a_bump_of_one_sample_in_space_is_met_or_else_named():
    def passed(width):
        bump = cs.interpolate(x, 50 + width * np.arange(3), [0, 1.5 / width, 0])
        return cs.simulate(particle(forces={x: bump}).compile({}), [0], [1], duration=97, sample=50)

    assert passed(1e-4).v[-1, 0] == pytest.approx(2, rel=1e-7)
    assert "pulse-too-brief" in [warning.code for warning in passed(1e-9).warnings]


@slow
def test_a_kinked_potential_has_the_period_of_a_bouncing_ball():
    valley = particle(potential=cs.interpolate(x, [-5, 0, 5], [20, 0, 5]))
    run = cs.simulate(valley.compile({}), [1], duration=2.5 * np.sqrt(2))
    assert [run.q[-1, 0], run.v[-1, 0]] == pytest.approx([1, 0], abs=1e-8)


@slow
def test_the_ledger_closes_when_a_table_moves_a_spring():
    times, values = record(1000)
    base = particle(potential=(x - cs.interpolate(t, times, values)) ** 2 / 2)
    run = cs.simulate(base.compile({}), [0], duration=times[-1], sample=0.01)
    exact = signal.lsim(([1], [1, 0, 1]), np.interp(run.t, times, values), run.t)[1]
    assert run.q[:, 0] == pytest.approx(exact, abs=1e-9)
    assert np.abs(run.energy.residual).max() < 1e-7 * run.energy.total.max()


@slow
def test_a_floor_throws_a_body_at_one_corner_and_leaves_it_at_the_next():
    floor = cs.Contact(x - cs.interpolate(t, [1, 2], [0, 1]), restitution=0)
    run = cs.simulate(particle(potential=10 * x, contacts=[floor]).compile({}), [0], duration=3)
    assert run.impacts["t"] == pytest.approx([1, 2.2])
    assert run.q[:, 0].max() == pytest.approx(1.05)


@slow
def test_a_body_flies_off_the_edge_of_a_tabulated_hill():
    hill = cs.Contact(y - cs.interpolate(x, [1, 5], [0, -4]), restitution=0)
    slider = cs.System([x, y], kinetic=FREE + y.diff() ** 2 / 2, potential=10 * y, contacts=[hill])
    run = cs.simulate(slider.compile({}), [0, 0], [2, 0], duration=1)
    assert run.impacts["t"] == pytest.approx([0.5 + 2 * 2 / 10])


@slow
def test_a_belt_of_tabulated_speed_carries_a_block_until_it_speeds_up_too_fast():
    belt = cs.Friction(x.diff() - cs.interpolate(t, [0, 2, 3], [0, 1, 4]), 1)
    run = cs.simulate(particle(frictions=[belt]).compile({}), [0], duration=6)
    assert run.sticking["stuck"] == pytest.approx([0, 5])
    assert run.sticking["slipped"][0] == pytest.approx(2)


def test_a_spring_is_linearised_on_a_line_but_not_at_a_corner():
    spring = cs.interpolate(x, [-1, 0, 1, 2], [-1, 0, 4, 5])
    linear = particle(forces={x: 1 - spring}).linearize({x: 0.25})
    assert linear.natural_frequencies({}) == pytest.approx([2])
    with pytest.raises(cs.InputError, match="corner"):
        particle(forces={x: -spring}).linearize({x: 0})


RAMP = cs.interpolate(t, [1, 2], [0, 1], name="s")


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"kinetic": (x.diff() + RAMP.diff(t)) ** 2}, "an energy holds .* table s"),
        ({"forces": {x: RAMP.diff(t, 2)}}, "Tabulate that second derivative"),
        ({"contacts": [cs.Contact(x - RAMP.diff(t))]}, "a gap or a constraint holds"),
        ({"frictions": [cs.Friction(x.diff() - RAMP.diff(t), 1)]}, "a slip holds"),
        ({"constraints": [x - RAMP]}, "a constraint's rate holds"),
        ({"dissipation": RAMP.subs(t, x.diff())}, "jumps with a velocity"),
    ],
)
def test_what_would_take_an_infinite_force_is_refused(parts, words):
    with pytest.raises(cs.InputError, match=words):
        particle(**parts).compile({})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((t, range(100_001), range(100_001)), "times has 100,001 points.*100,000"),
        ((t, iter(int, 1), [0, 1]), "times has too many points"),
        ((t, [0, 1, 2], [0, 1]), "values has 2 numbers, but times has 3"),
        ((t, [0, 2, 1], [0, 1, 2]), "value 3, 1, follows 2"),
        ((t, [0, 1, 1], [0, 1, 2]), "For a jump"),
        ((t, [0], [1]), "two points or more"),
        ((t, [0, 1], [0, np.nan]), r"values \(value 2\) is nan"),
        ((t, [0, 1], [0, k]), r"values \(value 2\) is k"),
        ((t, [0, 1], np.ones((2, 2))), r"values has the shape \(2, 2\)"),
        ((t, [0, 1e-320], [0, 1]), "no finite slope"),
        (("t", [0, 1], [0, 1]), "t is 't'"),
        (([0, 1], [0, 1], t), "what the table is read at"),
    ],
)
def test_a_bad_table_is_refused_by_name(arguments, words):
    with pytest.raises(cs.InputError, match=words):
        cs.interpolate(*arguments)


@slow
def test_a_page_names_each_table_and_prints_none():
    road = cs.interpolate(x, *record(5000), name="h")
    page = particle(potential=road, forces={x: cs.interpolate(t, *record(7))}).derivation()
    assert "$h$ is a table of 5,000 points" in page.markdown()
    assert "h'(x)" in page.markdown() and "u(t)" in page.markdown()
    assert len(page.markdown()) < 10_000


def from_file(folder, table, force="push(t)"):
    text = f'[system]\ncoords = ["x"]\nkinetic = "x\'^2/2"\nforces = {{x = "{force}"}}\n'
    (folder / "a.toml").write_text(text + f"[system.tables]\npush = {table}\n" * bool(table))
    return cs.load(folder / "a.toml")


@pytest.mark.parametrize(
    ("table", "force", "text"),
    [
        ("{times = [0, 0.5, 2], values = [0, -3, 1]}", "push(t)", ""),
        ("", "interpolate(t, [0, 1/2, 2], [0, -3, 1])", ""),
        ('"push.csv"', "push(t)", "F (N),time\n0,0\n-3,0.5\n1,2\n"),
        ('"push.csv"', "push(t)", "0,0\n0.5,-3\n2,1\n"),
        ('"push.csv"', "push(t)", "t (ms);a (cm/s^2)\r\n0;0\r\n500;-300,0\r\n2000;100\r\n"),
        (
            '{file = "push.csv", columns = ["t", 3], scale = 2}',
            "push(t)",
            "t,other,a (g)\n0,7,0\n0.5,7,-1.5\n2,7,0.5\n",
        ),
    ],
)
def test_a_file_gives_a_table_in_many_ways(tmp_path, table, force, text):
    (tmp_path / "push.csv").write_text(text)
    (push,) = from_file(tmp_path, table, force).model.system.forces.values()
    assert push.table.knots == pytest.approx([0, 0.5, 2])
    assert push.table.values == pytest.approx([0, -3, 1])


@pytest.mark.parametrize(
    ("table", "text", "words"),
    [
        ("{times = [0, 1]}", "", "line 6: the table push: it needs times and values"),
        ("{times = [0, 1], value = [0, 1]}", "", "Did you mean values"),
        ('"../push.csv"', "", "in the scenario's folder"),
        ('"other.csv"', "", "other.csv"),
        ('"push.csv"', "t,a (g)\n0,0\n1,1\n", "scale = 9.81"),
        ('"push.csv"', "t,a\nca. 0,0\n1,1\n2,1\n3,1\n", "line 2, has a cell that is no number"),
        ('"push.csv"', "t,a,b\n0,0,0\n1,1,1\n", "Choose two"),
        ('"push.csv"', "t,a\n0,0\n1,\n2,1\n3,1\n", "line 3, has no number"),
        ('"push.csv"', "t,a\n0,0\n2,1\n1,1\n3,1\n", "line 4: .* must rise"),
    ],
)
def test_a_bad_table_in_a_file_is_refused_at_its_line(tmp_path, table, text, words):
    (tmp_path / "push.csv").write_text(text)
    with pytest.raises(cs.InputError, match=words):
        from_file(tmp_path, table)


def test_a_stored_sweep_knows_the_numbers_in_the_file(tmp_path):
    def identity(text):
        (tmp_path / "push.csv").write_text(text)
        return from_file(tmp_path, '"push.csv"').identity(set())

    assert identity("t,F\n0,0\n1,1\n") == identity("0;0\n1;1\n") != identity("0;0\n1;2\n")

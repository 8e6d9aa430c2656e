"""Outcomes that the user defines: functions of the run, and values at each impact."""

import csv
import json
from functools import partial

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.sweeps import workers
from cradle_sym.sweeps.fingerprint import fingerprint

E = [0.5, 0.7, 0.9]
PAIR = cs.Cradle(2, equations="linear")
START = {"q0": [-0.2, 0], "workers": 1}
HALF_SWING = np.pi * np.sqrt(PAIR.length / PAIR.gravity)
DURATIONS = [0.1, HALF_SWING, 3 * HALF_SWING]  # with 0, 1 and 3 impacts


def times(run):
    return run.impacts["t"]


def swept(outcomes, **options):
    options = START | options
    return cs.sweep(PAIR, {"duration": DURATIONS}, outcomes=outcomes, duration=1, **options)


def test_a_function_gives_lists_of_unequal_length():
    sweep = swept(["impacts", times, lambda run: run.t[-1]])
    assert sweep.columns == ["duration", "impacts", "times", "outcome", "warnings", "error"]
    assert sweep["outcome"] == pytest.approx(DURATIONS)
    assert [len(x) for x in sweep["times"]] == [0, 1, 3]
    points = sweep.points("times")
    assert points["times"] == pytest.approx(HALF_SWING * np.array([0.5, 0.5, 1.5, 2.5]))
    assert points["duration"].tolist() == [DURATIONS[1], *[DURATIONS[2]] * 3]
    (dots,) = cs.plot(sweep, "times").axes[0].lines
    assert dots.get_xydata().T.tolist() == [x.tolist() for x in points.values()]


def test_a_function_gets_the_rows_that_simulate_would_give():
    rows = {"rows": lambda run: len(run.t)}
    run = cs.simulate(PAIR, [-0.2, 0], duration=2, sample=0.1)
    assert cs.sweep(run, {"restitution": E}, outcomes=[rows, "period"])["rows"].tolist() == [21] * 3
    assert swept(rows, sample=0.05)["rows"][0] == 3


def test_values_at_impacts_are_the_closed_form():
    names = ["angle_1'@impact", "speed@impact1", "t@impact"]
    sweep = cs.sweep(PAIR, {"restitution": E}, outcomes=names, duration=3 * HALF_SWING, **START)
    first = 0.2 * np.pi / HALF_SWING
    for e, rates, speeds in zip(E, sweep[names[0]], sweep[names[1]], strict=True):
        assert rates == pytest.approx(first * np.array([1, -(1 - e) / 2, (1 + e**2) / 2]))
        assert speeds == pytest.approx(first * PAIR.length * e ** np.arange(3))
    assert [sweep.units[name] for name in names] == ["rad/s", "m/s", "s"]
    assert [len(x) for x in swept("t@impact", after=HALF_SWING)["t@impact"]] == [0, 0, 2]


@pytest.mark.slow
def test_lists_resume_from_any_end_of_a_file(tmp_path):
    outcomes = {"a|b|c|d|e|f|g|h": times, "odd": lambda run: [np.nan, np.inf, -0.0]}
    whole = swept(outcomes, path=(path := tmp_path / "sweep.csv"))
    data = path.read_bytes()
    for end in range(data.index(b"\n"), len(data), 11):
        path.write_bytes(data[:end])
        resumed = swept(outcomes, path=path)
        assert resumed.record.resumed >= data[:end].count(b"\n") - 1
        assert path.read_bytes() == data
    assert list(map(list, resumed["a|b|c|d|e|f|g|h"])) == list(map(list, whole["a|b|c|d|e|f|g|h"]))


@pytest.mark.slow
def test_a_list_longer_than_a_csv_field_resumes(tmp_path):
    outcomes = {"many": lambda run: np.arange(20_000) / 7}
    swept(outcomes, path=tmp_path / "sweep.csv")
    sweep = swept(outcomes, path=tmp_path / "sweep.csv")
    assert sweep.record.resumed == 3
    assert sweep["many"][2].tolist() == (np.arange(20_000) / 7).tolist()


def test_a_changed_function_does_not_resume_even_where_it_gives_the_same(tmp_path):
    def below(limit):
        return {"t": lambda run: times(run)[times(run) < limit]}

    swept(below(100), path=(path := tmp_path / "sweep.csv"))
    data = path.read_bytes()
    assert swept(below(100), path=path).record.resumed == 3
    with pytest.raises(cs.InputError, match="different sweep.*a function"):
        swept(below(200), path=path)
    assert path.read_bytes() == data


def test_a_list_that_a_data_file_changes_is_found_out(tmp_path):
    factor = tmp_path / "factor.txt"
    outcomes = {"t": lambda run: float(factor.read_text()) * times(run)}
    factor.write_text("1")
    swept(outcomes, path=tmp_path / "sweep.csv")
    factor.write_text("1.01")
    with pytest.raises(cs.InputError, match=r"out of date: run \d has \w+\(t\) = "):
        swept(outcomes, path=tmp_path / "sweep.csv")


def defined(source, file="one.py"):
    scope = {"__name__": "__main__"}
    exec(compile(source, file, "exec"), scope)
    return fingerprint(scope["f"])


def test_a_function_is_known_by_what_it_computes_and_not_by_its_place():
    source = "import numpy\nK = numpy.ones(5000)\ndef g(x): return x + 1\ndef f(r): return g(r) * K"
    assert defined(source) == defined("\n\n" + source.replace("(r)", "(run)"), "two.py")
    edits = [("+ 1", "+ 2"), ("+ 1", "- 1"), ("* K", "/ K"), ("5000)", "5000); K[2500] = 2")]
    assert len({defined(source), *(defined(source.replace(*edit)) for edit in edits)}) == 5
    assert fingerprint(partial(max, 1)) != fingerprint(partial(max, 2))


def test_a_function_that_raises_fails_its_run_alone():
    with pytest.warns(UserWarning, match="1 of 3 runs.*'first' raised IndexError .test_own_out"):
        sweep = swept({"first": lambda run: times(run)[0]})
    assert sweep["first"] == pytest.approx([np.nan, HALF_SWING / 2, HALF_SWING / 2], nan_ok=True)
    assert list(map(bool, sweep["error"])) == [True, False, False]


def test_one_that_always_raises_is_an_error_and_leaves_the_file_free(tmp_path):
    with pytest.raises(cs.InputError, match="every run failed.*'t' raised AttributeError"):
        swept({"t": lambda run: run.impact}, path=tmp_path / "sweep.csv")
    assert not any(swept({"t": times}, path=tmp_path / "sweep.csv")["error"])


def test_one_that_never_returns_anything_is_pointed_out():
    with pytest.warns(UserWarning, match="'t' has no value in any run"):
        swept({"t": lambda run: None})


@pytest.mark.parametrize(
    "value", ["1.5", ["1"], {"a": 1}, 1j, np.ones((2, 2)), [[1], [2, 3]], PAIR]
)
def test_what_is_no_number_is_refused(value):
    with pytest.raises(cs.InputError, match="in run 1, the outcome 'x' returned .* real number"):
        swept({"x": lambda run: value})


@pytest.mark.parametrize(
    ("outcomes", "words"),
    [
        ({"x": 3}, "must be a function"),
        ({"x": lambda: 1}, "one argument"),
        ({"error": times}, "another column 'error'"),
        ({"a\nb": times}, "one line"),
        ([times, times], "twice"),
        (["impacts", {"impacts": times}], "twice"),
        ({}, "one or more"),
        ("angle_3@impact", "angle_3"),
        ("angle_1@impact2", "has 1 contact"),
        ("angle_1@impact0", "count from 1"),
        ("angle_1@event", "has 0 events"),
        ("angle_1@peak", "such as x@event"),
    ],
)
def test_a_bad_outcome_is_refused_before_any_run(outcomes, words):
    with pytest.raises(cs.InputError, match=words):
        swept(outcomes)


def test_after_needs_an_outcome_that_it_applies_to():
    with pytest.raises(cs.InputError, match="after is 1, but"):
        swept([times], after=1)


def test_two_parameters_show_how_many_values_differ():
    outcomes = {"speed": lambda run: run.impacts["speed"]}
    vary = {"restitution": [0.5, 1], "duration": DURATIONS[1:]}
    figure = cs.plot(cs.sweep(PAIR, vary, outcomes=outcomes, duration=1, **START))
    assert figure.axes[0].collections[0].get_array().T.tolist() == [[1, 3], [1, 1]]


@pytest.mark.slow
def test_a_closure_reaches_other_processes(monkeypatch):
    import os

    monkeypatch.setattr(workers, "FEWEST_FOR_PROCESSES", 1)
    factor = 2.0
    sweep = swept({"t": lambda run: factor * times(run), "pid": lambda _: os.getpid()}, workers=2)
    assert os.getpid() not in sweep["pid"]
    assert sweep["t"][2] == pytest.approx(HALF_SWING * np.array([1, 3, 5]))


@pytest.mark.slow
def test_the_command_writes_a_line_for_each_value(cli, tmp_path):
    flags = "--balls 2 --equations linear --duration 2 --vary restitution=0.9,1,2 --after 500ms"
    result = cli(f"sweep {flags} --outcomes t@impact --json --out .")
    runs = json.loads(result.out)["runs"]
    expected = [t for t in HALF_SWING * np.arange(0.5, 9) if 0.5 < t < 2]
    assert runs[1]["outcomes"]["t@impact"] == pytest.approx(expected)
    assert runs[2]["outcomes"]["t@impact"] is None
    header, *rows = csv.reader((tmp_path / "sweep-t-at-impact.csv").read_text().splitlines())
    assert header == ["run", "restitution", "t@impact (s)"]
    assert [float(row[2]) for row in rows] == pytest.approx(expected * 2)
    assert (tmp_path / "sweep.png").exists()

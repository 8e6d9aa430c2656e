"""A new kind of model gets a row in CASES, and is then held to all that the others do."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image
from scipy.special import ellipk

import cradle_sym as cs
from conformance import knocker  # noqa: F401 (it registers its kind)
from cradle_sym import kinds
from cradle_sym.figures.catalogue import figures_of

G = 9.81
QUARTER = np.pi / 2  # of a turn of the phase


class Case(NamedTuple):
    """In each, something falls or swings onto a contact. `first_impact` is a closed form in g."""

    text: str
    gravity: str  # the parameter's name
    first_impact: object
    recorded: str  # the coordinate that a fit sees
    no_comparison: str = ""  # why there is none


CASES = {
    "cradle": Case(
        "[cradle]\nballs = 2\nlength = '25 cm'\nequations = 'linear'\n[start]\nangles = [-5]\n",
        "gravity",
        lambda g: QUARTER * np.sqrt(0.25 / g),
        "angle_1",
    ),
    "drum": Case(
        "[drum]\nstart = 10\n[ball]\nheight = '30 cm'\n",
        "gravity",
        lambda g: np.sqrt(0.6 / g),
        "ball_z",
        "no linear model",
    ),
    "rigid_body": Case(
        "[rigid_body]\nmass = 1\nsize = [0.3, 0.2, 0.1]\n[start]\nposition = [0, 0, '35 cm']\n",
        "gravity",
        lambda g: np.sqrt(0.6 / g),
        "z",
        "free rigid body has no equilibrium",
    ),
    "system": Case(
        "[system]\ncoords = ['x']\nkinetic = \"x'^2/2\"\npotential = 'g*x^2/(2*l)'\n"
        "points = {bob = ['x', 0]}\n[[system.contacts]]\ngap = 'x + 0.05'\nrestitution = 0.8\n"
        "[parameters]\ng = 9.81\nl = '25 cm'\n[start]\nq = {x = 0.1}\n",
        "g",
        lambda g: np.arccos(-0.5) * np.sqrt(0.25 / g),
        "x",
    ),
    "world": Case(
        "[world]\nrestitution = 0.5\n[[body]]\nshape = 'plane'\n[[body]]\nshape = 'sphere'\n"
        "name = 'ball'\nradius = '5 cm'\nposition = [0, 0, '35 cm']\n",
        "gravity",
        lambda g: np.sqrt(0.6 / g),
        "ball_z",
        "no linear model",
    ),
    "knocker": Case(
        "[knocker]\nlength = '25 cm'\nstop = 0\n[start]\nq = ['30 deg']\n",
        "gravity",
        lambda g: ellipk(np.sin(np.radians(15)) ** 2) * np.sqrt(0.25 / g),
        "angle",
        "no linear model",
    ),
}
# A world compiles an engine of its own.
KINDS = [pytest.param(kind, marks=[pytest.mark.slow] * (kind == "world")) for kind in CASES]
SCRIPT = """
import cradle_sym as cs

if __name__ == "__main__":
    print("a line of its own")
    s = cs.load("case.toml")
    run = cs.simulate(s.model, s.q0, s.v0, duration=s.duration)
"""
each_file = pytest.mark.parametrize("file", ["case.toml", "case.py"])


@pytest.fixture(params=KINDS)
def case(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("case.toml").write_text(CASES[request.param].text + "[run]\nduration = 0.5\n")
    Path("case.py").write_text(SCRIPT)
    assert cs.load("case.toml").model.kind == request.param
    return CASES[request.param]


@pytest.fixture
def scenario(case):
    return cs.load("case.toml")


def test_every_kind_has_a_case():
    assert CASES.keys() == kinds.KINDS.keys()


def test_simulate(case, scenario):
    model = scenario.model.with_parameters(**{case.gravity: 12.0})
    run = cs.simulate(model, scenario.q0, scenario.v0, duration=0.5)
    assert run.impacts["t"][0] == pytest.approx(case.first_impact(12), rel=1e-8)
    assert abs(run.energy.residual).max() < 1e-7 * abs(run.energy.total).max()
    assert model.parameters == scenario.model.parameters | {case.gravity: 12.0}
    assert list(model.parameters) == list(model.schema)
    assert (run.q.shape[1], run.v.shape[1]) == (len(model.coordinates), len(model.velocities))


def test_plot(case, scenario):
    run = scenario.run()
    for kind in figures_of(run.model.kind).of_run:
        assert any(axes.lines for axes in cs.plot(run, kind).axes), kind
    column = [one.name for one in run.model.coordinates].index(case.recorded)
    rate = run.model.coordinates[column].rate
    scale = np.degrees(1) if rate.unit == "rad/s" else 1
    wanted = {"angles": run.q[:, column], "velocities": run.v[:, run.model.velocities.index(rate)]}
    for kind, values in wanted.items():
        (axes,) = cs.plot(run, kind, coordinates=[case.recorded]).axes
        (line,) = axes.lines
        np.testing.assert_allclose(np.interp(run.t, *line.get_data()), scale * values, atol=1e-9)
    (axes,) = cs.plot(run, "spectrum", coordinates=[rate.name]).axes
    assert axes.lines[0].get_ydata()[1] == pytest.approx(
        scale * cs.spectrum(run, rate.name).amplitude[1]
    )


@each_file
def test_run_with_set(cli, case, file):
    answer = cli(f"run {file} --set {case.gravity}=1200cm/s^2 --set duration=0.4 --json")
    found = json.loads(answer.out)
    assert found["impacts"]["first"] == pytest.approx(case.first_impact(12), rel=1e-8)
    assert found["final"]["t"] == 0.4
    assert ("a line of its own" in answer.err) == (file == "case.py")
    assert "Energy" in cli(f"run {file}").out
    refusal = cli(f"run {file} --set {case.gravity}g=1")
    assert refusal.status == 2
    assert f"Did you mean {case.gravity}?" in refusal.err


@each_file
def test_compare(cli, case, file):
    answer = cli(f"compare {file} --set {case.gravity}=12 --json")
    if case.no_comparison:
        assert answer.status == 2
        assert case.no_comparison in answer.err
    else:
        first = json.loads(answer.out)["linear"]["impacts"]["first"]
        assert first == pytest.approx(case.first_impact(12), rel=1e-8)


@each_file
def test_sweep(cli, case, file):
    line = (
        f"sweep {file} --vary {case.gravity}=10,12 --set duration=0.4 --outcomes first_impact,final"
    )
    runs = json.loads(cli(f"{line} --workers 1 --json").out)["runs"]
    times = [run["outcomes"]["first_impact"] for run in runs]
    assert times == pytest.approx([case.first_impact(g) for g in (10, 12)], rel=1e-8)
    assert [run["final"]["t"] for run in runs] == [0.4, 0.4]
    assert f"final_{case.recorded}" in runs[0]["outcomes"]


def test_a_sweep_keeps_many_values_of_each_run(case, scenario):
    outcomes = ["t@impact", {"all": lambda run: run.impacts["t"]}]
    table = cs.sweep(scenario, {case.gravity: [10], "duration": [0.4]}, outcomes=outcomes)
    firsts = [table[name][0][0] for name in ("t@impact", "all")]
    assert firsts == pytest.approx([case.first_impact(10)] * 2, rel=1e-8)


def test_a_sweep_with_the_usual_outcomes_is_drawn(case, scenario):
    table = cs.sweep(scenario, {case.gravity: [10, 12]}, workers=1)
    assert not any(table["error"])
    assert cs.plot(table, lang="en").axes


@each_file
def test_animate(cli, case, file):
    assert cli(f"animate {file} --set {case.gravity}=12 --fps 10 -o film.gif").status == 0
    with Image.open("film.gif") as film:
        scene = np.s_[50 : film.height - 190]
        first = np.asarray(film.convert("RGB"))[scene]
        film.seek(2)
        assert film.n_frames == 6
        assert (np.asarray(film.convert("RGB"))[scene] != first).any(axis=2).sum() > 20


def test_fit(case, scenario):
    truth = scenario.model.with_parameters(**{case.gravity: 10.5})
    run = cs.simulate(truth, scenario.q0, scenario.v0, duration=0.5)
    column = [one.name for one in truth.coordinates].index(case.recorded)
    start = {"q0": scenario.q0, "coordinates": [case.recorded]}
    units = {"angle_unit": "rad"} if truth.coordinates[column].unit == "rad" else {}
    fit = cs.fit((run.t, run.q[:, column]), scenario.model, free=[case.gravity], **start, **units)
    assert fit.parameters[case.gravity].value == pytest.approx(10.5, rel=1e-5)
    assert len(cs.plot(fit).axes) == 2


@each_file
def test_report(cli, case, file, monkeypatch):
    if file == "case.py":  # the scenario's report draws the same figures
        monkeypatch.setattr("cradle_sym.documents.export.render", lambda *_: b"")
    assert cli(f"report {file} --set {case.gravity}=12.25 -o report.md").status == 0
    text = Path("report.md").read_text("utf-8")
    assert "$12.25$" in text
    assert "Numerical error" in text or "The energy ledger." in text
    assert r"\boxed" in text


@each_file
def test_derive(cli, case, file):
    answer = cli(f"derive {file} --set {case.gravity}=12.25")
    assert answer.status == 0
    assert r"\boxed" in answer.out
    assert "a line of its own" not in answer.out
    assert cli(f"derive {file} --list").status == 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_file_runs(cli, kind):
    assert cli(f"new new.toml --kind {kind} --set duration=0.25").status == 0
    scenario = cs.load("new.toml")
    assert scenario.model.kind == kind
    assert scenario.run().t[-1] == 0.25

"""[system] in a scenario file."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ellipk

import cradle_sym as cs

PENDULUM = """
[system]
coords = ["theta"]
kinetic = "m*l^2*theta'^2/2"
potential = "-m*g*l*cos(theta)"
points = {bob = ["l*sin(theta)", "-l*cos(theta)"]}
[[system.contacts]]
gap = "theta"
restitution = 0.8

[parameters]
m = "200 g"
l = 0.3
g = 9.81

[start]
q = {theta = "30 deg"}
v = {theta = 0}
"""


def quarter_period(length=0.3, degrees=30):
    return np.sqrt(length / 9.81) * ellipk(np.sin(np.radians(degrees) / 2) ** 2)


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def from_text(text, encoding="utf-8"):
        Path("s.toml").write_text(text, encoding)
        return cs.load("s.toml")

    return from_text


def test_a_typed_pendulum_strikes_after_a_quarter_period(load):
    scenario = load(PENDULUM)
    assert scenario.model.parameters == {"g": 9.81, "l": 0.3, "m": 0.2}
    first = scenario.run().impacts[0]
    assert first["t"] == pytest.approx(quarter_period(), rel=1e-9)
    assert first["energy_lost"] == pytest.approx(0.36 * 0.2 * 9.81 * 0.3 * (1 - 3**0.5 / 2))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"m*l^2*theta\'^2/2"', "m*l^2*theta'^2/2"),
        ('"m*l^2*theta\'^2/2"', '"""m*l^2\n  * theta\'^2/2"""'),
        ('"m*l^2*theta\'^2/2"', "“m·l²·theta’²/2”"),
        ("theta", "θ"),
        ("theta", "角度"),
        ('["theta"]', "theta"),
        ('"30 deg"', '"pi/6"'),
        ('"30 deg"', '"30°"'),
        ('{theta = "30 deg"}', '["30 deg"]'),
        ('q = {theta = "30 deg"}', "q.theta = 30 deg"),
        ("v = {theta = 0}", ""),
        ("v = {theta = 0}", 'v = {"theta\'" = 0}'),
        ('"200 g"', "200 G"),
        ("l = 0.3", 'l = "30 厘米"'),
        ("[system]", "[System]"),
        (
            '[[system.contacts]]\ngap = "theta"\nrestitution',
            'contacts.gap = "theta"\ncontacts.restitution',
        ),
    ],
)
def test_as_people_type_it(load, old, new):
    scenario, clean = load(PENDULUM.replace(old, new)), load(PENDULUM)
    assert scenario.model.parameters == clean.model.parameters
    assert scenario.q0 == pytest.approx(clean.q0, rel=1e-15)
    rename = {scenario.model.system.coords[0]: clean.model.system.coords[0]}
    assert scenario.model.system.kinetic.xreplace(rename) == clean.model.system.kinetic
    assert scenario.model.system.contacts[0].restitution == 0.8


def test_every_keyword_reaches_the_system(load):
    scenario = load("""
        [system]
        title = "“悬”摆，50% & $x$"
        coords = ["x", "y"]
        kinetic = "M*(x'^2 + y'^2)/2"
        dissipation = "m*x'^2/2"
        forces = {y = "-M*g"}
        point_forces = [["bob", ["F", 0]]]
        constraints = ["x^2 + y^2 = 1"]
        points = {top = [0, 0], bob = ["x", "y"]}
        links = [["top", "bob"]]
        meanings = {M = ["mass", "kg"], m = {en = "drag", zh = "阻力"}}
        contact = "simultaneous"
        [parameters]
        M = 2
        m = 4
        g = 10
        F = "15 N"
        [start]
        q = {y = -1}
        [run]
        duration = 60
    """)
    run = scenario.run()
    assert run.q[-1] == pytest.approx([0.6, -0.8], abs=1e-8)  # along the net force, (15, -20)
    assert run.model.contact == "simultaneous"
    assert run.model.system.definition.title == "“悬”摆，50% & $x$"
    assert "阻力" in run.model.derivation("zh").markdown()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("m*l^2*theta'", "ml^2*theta'", r"line 4: kinetic, at character 1: ml .* m\*l\?"),
        ("theta'^2", "theta_dot^2", "line 4: .*write theta'"),
        ("theta'^2", "theta^2", "singular.*theta'\\^2"),
        ('gap = "theta"', 'gap = "theta +"', r"line 8: gap, at character 8"),
        ('gap = "theta"', 'gap = "theta\'"', "depends on the velocity"),
        ("restitution =", "restitusion =", "line 9: .*Did you mean restitution"),
        ("0.8", "1.8", "line 9: restitution is 1.8"),
        ("g = 9.81", "g = 9.81\nG = 1", "line 15: no formula has a parameter 'G'"),
        ("g = 9.81", "g = 9.81\ntheta = 1", "theta is a coordinate"),
        ("g = 9.81", "", "g is no coordinate, and has no value"),
        ("l = 0.3", "l = 0,3", "line 13: l.*decimals with a point"),
        ("l = 0.3", 'l = "3 K"', "line 13: l is '3 K'"),
        ("l = 0.3", 'l = "2*m"', "line 13: l, at character 3"),
        ("l = 0.3", "l = [1, 2]", "line 13: l is the list"),
        ("q = {theta", "q = {tehta", "line 17: .*Did you mean theta"),
        ('{theta = "30 deg"}', "[1, 2]", "q has 2 values"),
        ('{theta = "30 deg"}', "{theta = 30 deg}", "line 17: .*in quotes"),
        ('"30 deg"', '"-30 deg"', "overlaps"),
        ('["theta"]', '["t"]', "line 3: coords holds 't'"),
        ('["theta"]', str([f"q{i}" for i in range(51)]), "limit is 50"),
        ('coords = ["theta"]', "", "needs coords"),
        ("kinetic", "lagrangian", "no key 'lagrangian'"),
        ("points =", f"constraints = {['theta'] * 201}\npoints =", "limit is 200"),
        ("points =", f"constraints = {['theta' + ' ' * 9000] * 6}\npoints =", "50,000 characters"),
        ("[system]", "[cradle]\n[system]", r"\[cradle\] belongs to a cradle"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_its_place(load, old, new, words):
    with pytest.raises(cs.InputError, match=words):
        load(PENDULUM.replace(old, new))


def test_a_formula_is_never_executed(load):
    with pytest.raises(cs.InputError, match="no function"):
        load(PENDULUM.replace("-m*g*l*cos(theta)", "open('made', 'w')"))
    assert not Path("made").exists()


def test_set_reaches_parameters_and_the_start(load, cli):
    load(PENDULUM)
    answer = cli("run s.toml --set l=50cm --set theta=60deg --set duration=1 --json")
    assert json.loads(answer.out)["impacts"]["first"] == pytest.approx(quarter_period(0.5, 60))
    assert "Change it in the file" in cli("run s.toml --set kinetic=1").err
    assert "given twice" in cli("run s.toml --set l=1 --set l=2").err
    assert "its own flag" in cli("run s.toml --set duration=1 --duration 2").err


def test_a_parameter_wins_over_a_key_of_its_name(load, cli):
    load(re.sub(r"\bl\b", "duration", PENDULUM))
    answer = json.loads(cli("run s.toml --set duration=0.5 --set run.duration=2 --json").out)
    assert answer["impacts"]["first"] == pytest.approx(quarter_period(0.5))
    assert answer["final"]["t"] == 2


def test_a_sweep_resumes_until_a_formula_changes(load):
    options = {"vary": {"theta": "10deg,20deg"}, "outcomes": ["first_impact"], "path": "t.csv"}
    times = cs.sweep(load(PENDULUM), **options)["first_impact"]
    assert times == pytest.approx([quarter_period(degrees=10), quarter_period(degrees=20)])
    assert cs.sweep(load(PENDULUM), **options).record.resumed == 2
    for old, new in (("-m*g*l", "-2*m*g*l"), ("0.8", "0.7"), ("0.3", "0.4")):
        with pytest.raises(cs.InputError, match="different sweep"):
            cs.sweep(load(PENDULUM.replace(old, new)), **options)


def test_a_derivation_needs_no_values(cli):
    Path("s.toml").write_text(PENDULUM.partition("[parameters]")[0])
    assert r"g \sin" in cli("derive s.toml --formula theta_equation").out
    assert "no value for g, l and m" in cli("run s.toml").err

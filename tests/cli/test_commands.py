import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.scenario.form import form_of
from cradle_sym.scenario.scenario import Scenario


def test_version_and_help(cli):
    assert cli("--version").out == f"cradle-sym {version('cradle-sym')}\n"
    assert "collide" in cli("").out
    assert cli("run --help").status == 0


def test_summary_of_the_default_run(cli):
    status, out, _ = cli("run")
    assert status == 0
    assert "the first at 0.2795 s" in out
    assert "0.039429 J" in out  # mgL(1 - cos 30°)
    assert out.isascii()
    assert len(out.splitlines()) < 24


def test_summary_stays_short_and_needs_no_energy(cli):
    status, out, _ = cli("run --balls 300 --gap 0.01 --angles 0 --duration 0.1")
    assert (status, "No impacts" in out, "nan" in out) == (0, True, False)
    assert len(out.splitlines()) < 26


def test_json_stands_alone_beside_files(cli):
    status, out, err = cli("run --angles -30,-30 --duration 0.5 --json --out a/b")
    assert status == 0
    assert json.loads(out)["impacts"]["first"] == pytest.approx(0.2794740505324, abs=1e-9)
    assert "trajectory.csv" in err
    rows = np.loadtxt("a/b/trajectory.csv", delimiter=",", skiprows=1)
    assert rows[-1, 1:6].tolist() == json.loads(out)["final"]["q"]
    assert Path("a/b/impacts.csv").read_text().startswith("t (s),contact")
    assert Path("a/b/run.png").read_bytes().startswith(b"\x89PNG")


def test_compare(cli):
    status, out, _ = cli("compare --duration 0.5 --amplitudes 30,60° --json --out c")
    answer = json.loads(out)
    ratios = [row["nonlinear"] / row["linear"] for row in answer["period"]]
    assert (status, ratios) == (0, pytest.approx([1.017408798, 1.073182007]))
    assert answer["linear"]["impacts"]["first"] == pytest.approx(np.pi / 2 * np.sqrt(0.3 / 9.81))
    assert {"linear.csv", "nonlinear.csv", "period.csv", "compare.png"} <= {
        path.name for path in Path("c").iterdir()
    }
    assert "1.741%" in cli("compare --duration 0.5").out


def test_collide(cli):
    line = "collide --velocities 100cm/s,0 --mass 1,3 --restitution 0.8"
    answer = json.loads(cli(f"{line} --json").out)
    assert answer["velocities"] == pytest.approx([-0.35, 0.45])
    assert answer["transfer_ratio"] == pytest.approx(0.6075)
    assert "60.75%" in cli(line).out


def test_new_writes_the_defaults_and_never_overwrites_unasked(cli):
    assert cli("new").status == 0
    path = Path("scenario.toml")
    assert cs.load(path).model == cs.Cradle()
    assert all(f"{name} = " in path.read_text() for name in form_of("cradle").addresses)
    path.write_text("mine")
    assert (cli("new").status, path.read_text()) == (2, "mine")
    assert cli("new --force --mass 1kg,2kg,50g --lift 2 --youngs-modulus 1.23456789e9").status == 0
    scenario = cs.load(path)
    assert scenario.model == cs.Cradle(mass=[1, 2, 0.05], youngs_modulus=1.23456789e9)
    assert np.degrees(scenario.q0) == pytest.approx([-30, -30, 0])


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("run --mass -0.1", "mass"),
        ("run --mass [red]x", "[red]x"),
        ("run --lenght 1", "length"),
        ("run --angles 3", "negative"),
        ("run --angles 30 --lift 2", "ball 1 with a negative"),
        ("run --angles -30, -20", "-30,-20"),
        ("run --duration 1000 --sample 1e-9", "sample"),
        ("run --tolerance 1", "tolerance"),
        ("run missing.toml", "missing.toml"),
        ("run --out taken/inside", "taken"),
        ("compare --amplitudes 200", "amplitudes"),
        ("compare --equations lineer", "linear"),
        ("collide", "velocities"),
        ("collide --velocities 1,x", "velocities"),
        ("collide --velocities 1,0 --mass 1,2,3", "mass"),
        ("collide --velocities 1,0 --contact herz", "hertz"),
    ],
)
def test_bad_input_exits_with_2(cli, line, word):
    Path("taken").touch()
    status, out, err = cli(f"{line} --json")
    assert (status, out) == (2, "")
    assert word in err


@pytest.mark.parametrize(
    ("error", "status"), [(cs.SimulationError("stuck"), 1), (KeyboardInterrupt(), 130)]
)
def test_failure_and_interruption(cli, monkeypatch, error, status):
    def fail(_):
        raise error

    monkeypatch.setattr(Scenario, "run", fail)
    assert cli("run --json --out results")[:2] == (status, "")
    assert not Path("results").exists()

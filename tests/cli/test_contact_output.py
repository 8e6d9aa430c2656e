"""What `run` and `collide` say about collisions and lasting contact."""

import json
from pathlib import Path

import numpy as np
import pytest


def test_first_collision_of_the_default_run(cli):
    speed = np.sqrt(2 * 9.81 * 0.3 * (1 - np.cos(np.radians(30))))
    after = np.array([0.009709, 0.009803, 0.009898, 0.009994, 0.960596]) * speed
    first = json.loads(cli("run --json").out)["first_collision"]
    both = {"t": 0.2794740505, "momentum": 0.1 * speed}
    assert first["before"] == pytest.approx(both | {"kinetic_energy": 0.05 * speed**2})
    assert first["after"] == pytest.approx(both | {"kinetic_energy": 0.05 * after @ after}, 2e-6)
    out = cli("run").out
    assert out.count(f"{0.1 * speed:.5g}") == 2
    assert f"{0.05 * after @ after:.5g}" in out
    assert "Lasting" not in out  # hanging balls touch, but carry no force


def test_no_collision(cli):
    assert json.loads(cli("run --duration 0.1 --json").out)["first_collision"] is None
    assert "First collision" not in cli("run --balls 1").out


def test_compare_gives_each_run_in_full(cli):
    both = json.loads(cli("compare --duration 0.4 --json").out)
    assert both["nonlinear"] == json.loads(cli("run --duration 0.4 --json").out)


def test_lasting_contacts(cli):
    pushed = "run --length 0.4,0.2 --restitution 0 --angles -20 --duration 1.035"
    assert "balls 1 and 2, from 0.3196 s to 0.8388 s" in cli(pushed).out
    leaning = "run --gap -0.006 --equations linear --angles -10 --damping 10 --duration 10"
    assert "balls 1 and 2 push with 0.00981 N" in cli(f"{leaning} --balls 2").out  # mg gap / 2L
    assert "7 pairs push" in cli(f"{leaning} --balls 8").out


def test_collide_under_every_law(cli):
    line = "collide --velocities 1,0,0,0,0 --restitution 1 --contact all"
    laws = json.loads(cli(f"{line} --json").out)["laws"]
    assert {law: answer["velocities"][-1] for law, answer in laws.items()} == pytest.approx(
        {"sequential": 1, "simultaneous": 0.4, "hertz": 0.988777, "spring": 0.942402}, abs=1e-6
    )
    out = cli(line).out
    assert all(law in out for law in laws)
    assert "e-" not in out  # no rounding error poses as a loss


def test_a_law_that_refuses_leaves_the_others(cli):
    line = "collide --velocities 1,0 --restitution 0 --json"
    status, out, err = cli(f"{line} --contact all")
    answer = json.loads(out)
    assert (status, list(answer["laws"])) == (0, ["sequential", "simultaneous"])
    assert list(answer["refused"]) == ["hertz", "spring"]
    assert "hertz is left out" in err
    assert cli(f"{line} --contact hertz")[:2] == (2, "")
    assert cli(f"{line} --contact all --mass -1")[:2] == (2, "")


def test_collide_writes_a_table_and_a_figure(cli):
    status, out, _ = cli("collide --velocities 1,0,0 --contact all --json --out c")
    rows = np.loadtxt("c/velocities.csv", delimiter=",", skiprows=1)
    after = [law["velocities"] for law in json.loads(out)["laws"].values()]
    assert (status, rows.T.tolist()) == (0, [[1, 2, 3], [1, 0, 0], *after])
    assert Path("c/collide.png").read_bytes().startswith(b"\x89PNG")

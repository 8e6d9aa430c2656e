import json
from pathlib import Path

import numpy as np


def test_each_run_is_as_run_gives_it_also_when_resumed(cli):
    line = "sweep --duration 1 --vary angles=-10:-20:2 --vary length=25cm,-1m --json"
    first = cli(f"{line} --outcomes impacts --out here")
    runs = json.loads(first.out)["runs"]
    assert runs[2]["parameters"] == {"angles": np.radians(-20), "length": 0.25}
    single = json.loads(cli("run --duration 1 --angles -20 --length 25cm --json").out)
    assert {key: runs[2][key] for key in single} == single
    assert runs[1]["final"] is None and "length is -1" in runs[1]["error"]
    assert first.status == 0 and "2 of 4 runs failed" in first.err
    assert Path("here/sweep.png").exists()
    assert cli(f"{line} --outcomes impacts --out here").out == first.out


def test_a_key_of_a_drum_makes_it_a_drum(cli):
    assert "tilt (deg)" in cli("sweep --vary players=4:5 --duration 0.1").out


def test_mistakes_and_failures_have_their_status(cli):
    assert cli("sweep").status == cli("sweep --vary bals=2:3").status == 2
    assert cli("sweep --vary restitution=2,3").status == 1


def test_a_row_does_not_depend_on_the_values_before_it(cli):
    runs = json.loads(cli("sweep --duration 1 --vary restitution=[0.9,0.8],0.5 --json").out)["runs"]
    assert [len(run["final"]["q"]) for run in runs] == [3, 5]

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/recordings/swing.csv"


@pytest.fixture(autouse=True)
def recording(tmp_path):
    shutil.copy(EXAMPLE, tmp_path)


def test_json_has_the_values_that_made_the_recording(cli):
    status, out, _ = cli("fit swing.csv --length 60cm --length-error 1mm --json")
    answer = json.loads(out)
    truth = {"period": 2 * np.pi * np.sqrt(0.6 / 9.81), "damping": 0.015, "drag": 0.025}
    for name, value in (truth | {"gravity": 9.81}).items():
        assert abs(answer[name]["value"] - value) < 4 * answer[name]["error"], name
    assert answer["gravity"]["error"] == pytest.approx(9.81 / 600, rel=1e-3)
    assert answer["rms"]["nonlinear"] == pytest.approx(0.001 / 0.6, rel=0.1)
    assert (status, answer["warnings"], answer["effective_length"]) == (0, [], None)


def test_it_says_how_it_read_the_file_and_writes_each_output(cli, tmp_path):
    status, out, _ = cli("fit swing.csv --end 12 -o a.svg -o b.csv -o c.md")
    assert status == 0 and "pivot at (0.500" in out and "effective length (m, for g = 9.81)" in out
    assert "Linear model: rms" in (tmp_path / "a.svg").read_text("utf-8")
    t, measured, nonlinear, linear = np.loadtxt(tmp_path / "b.csv", delimiter=",", skiprows=1).T
    assert t[-1] == 12 and np.std(measured - linear) > 3 * np.std(measured - nonlinear)
    period = out.split("period at small amplitude (s)")[1].split()
    assert rf"{period[0]} \pm {period[2]}" in (tmp_path / "c.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-o swing.csv", "the input itself"),
        ("-o fit.jpg", "End the name in"),
        ("--length 3kg", "--length is '3kg'"),
        ("--columns t,z", "--columns"),
    ],
)
def test_refusals_lose_nothing(cli, tmp_path, flags, words):
    status, out, err = cli(f"fit swing.csv {flags}")
    assert (status, out) == (2, "") and words in err
    assert (tmp_path / "swing.csv").read_bytes() == EXAMPLE.read_bytes()

import json
from pathlib import Path

import pytest

from cradle_sym import language


def names(folder):
    return {path.name for path in Path(folder).iterdir() if path.suffix != ".csv"}


def test_the_chosen_plots_are_written_in_each_format(cli):
    assert cli("run --duration 1 -o a --plots Phase,energy --format svg,.pdf").status == 0
    assert names("a") == {"run-phase.svg", "run-phase.pdf", "run-energy.svg", "run-energy.pdf"}
    assert Path("a/run-phase.pdf").read_bytes().startswith(b"%PDF")


def test_one_pendulum_gets_no_figure_of_impacts(cli):
    out = cli("compare --balls 1 --duration 1 --apart 0.5 -o a --format svg").out
    assert names("a") == {"compare.svg", "compare-phase.svg", "compare-period.svg"}
    assert "They part by 0.5 deg at" in out
    assert (
        Path("a/period.csv").read_text().splitlines()[0].endswith("measured (s),error_percent (%)")
    )


def test_a_loose_tolerance_is_not_passed_off_as_a_difference_of_models(cli):
    line = "compare --balls 1 --angles 0.01 --duration 50"
    assert "the models' own" in cli(line).out
    assert "too much to tell" in cli(f"{line} --tolerance 1e-3").out


def test_integrators(cli):
    answer = json.loads(cli("compare --integrators --step 20ms --duration 1 --json -o a").out)
    assert (answer["step"], answer["methods"]["rk4"]["order"]) == pytest.approx((0.02, 4), rel=0.01)
    assert names("a") == {"integrators.png"}
    assert "Velocity Verlet" in cli("compare --integrators --duration 1").out


@pytest.mark.parametrize("command", ["run", "compare", "collide --velocities 1,0"])
def test_a_missing_font_stops_the_command_before_any_work(cli, monkeypatch, command):
    monkeypatch.setattr(language, "CHINESE_FONTS", ())
    status, out, err = cli(f"{command} --lang zh -o a")
    assert (status, out, Path("a").exists()) == (1, "", False)
    assert "fonts-noto-cjk" in err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run -o a --plots spectra", "spectrum"),
        ("run -o a --format jpg", "png"),
        ("run --format svg", "--out"),
        ("run --lang fr", "zh"),
        ("compare --apart -2", "-2 deg"),
        ("compare --step 0.1", "--integrators"),
        ("compare --integrators --amplitudes 5", "--amplitudes"),
    ],
)
def test_bad_flags(cli, line, words):
    status, out, err = cli(line)
    assert (status, out) == (2, "")
    assert words in err

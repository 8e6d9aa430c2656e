"""Where commands write, and what they print on a poor console."""

import io
import shutil
import sys
from pathlib import Path

import pytest

import cradle_sym as cs
from cradle_sym.cli.console import spell_out_missing_signs

SCENARIO = "[cradle]\nballs = 2\n[run]\nduration = 0.1\n"
RECORDING = Path(__file__).parents[2] / "examples/recordings/swing.csv"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("d.md", "report d.md -o d.md"),
        ("d.md", "report d.md -o sub/../d.md"),
        ("d.md", "report d.md -o link.md"),
        ("d.tex", "derive d.tex -o d.tex"),
        ("d.html", "animate d.html -o d.html"),
        ("trajectory.csv", "run trajectory.csv -o ."),
        ("linear.csv", "compare linear.csv -o ."),
    ],
)
def test_an_output_never_replaces_the_input(cli, tmp_path, name, line):
    (tmp_path / name).write_text(SCENARIO)
    (tmp_path / "sub").mkdir()
    (tmp_path / "link.md").symlink_to(name)
    status, _, error = cli(line)
    assert status == 2 and "the input itself" in error
    assert (tmp_path / name).read_text() == SCENARIO


def test_one_command_may_replace_what_an_earlier_one_read(cli):
    assert cli("new a.toml").status == cli("run a.toml --duration 0.1").status == 0
    assert cli("new a.toml --force").status == 0


def test_a_fit_keeps_its_recording_in_python_too(tmp_path):
    path = Path(shutil.copy(RECORDING, tmp_path))
    result = cs.fit(path, end=6)
    with pytest.raises(cs.InputError, match="the input itself"):
        result.to_csv(str(path))
    assert path.read_bytes() == RECORDING.read_bytes()


@pytest.mark.parametrize(
    "line", ["run -o st.pdf", "compare -o st.PNG", "sweep --vary balls=2,3 -o st.csv"]
)
def test_the_name_of_a_file_makes_no_folder(cli, tmp_path, line):
    status, _, error = cli(line)
    assert status == 2 and "looks like a file" in error and "such as `st`" in error
    assert not list(tmp_path.iterdir())


def test_a_folder_may_have_a_dot_in_its_name(cli, tmp_path):
    assert cli("run --duration 0.1 -o e0.98").status == 0
    assert (tmp_path / "e0.98/run.png").is_file()


@pytest.mark.parametrize("line", ["", "run", "derive", "drum", "drum steady"])
def test_help_gives_a_plain_flag_no_value(cli, line):
    out = cli(f"{line} --help").out
    assert "--help" in out and "bool" not in out.lower()


@pytest.mark.parametrize(
    ("encoding", "printed"),
    [
        ("cp1252", "2pi, Omega, theta_0 = 30°, 9.8 m/s², 10^-9, ± \\u6446"),
        ("ascii", "2pi, Omega, theta_0 = 30 deg, 9.8 m/s^2, 10^-9, +/- \\u6446"),
        ("utf-8", "2π, Ω, θ_0 = 30°, 9.8 m/s², 10⁻⁹, ± 摆"),
    ],
)
def test_signs_that_a_console_lacks_are_spelled_out(monkeypatch, encoding, printed):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    spell_out_missing_signs()
    print("2π, Ω, θ_0 = 30°, 9.8 m/s², 10⁻⁹, ± 摆", end="")
    assert stream.buffer.getvalue().decode(encoding) == printed

import json

import pytest

from cradle_sym import InputError
from cradle_sym.cli import main
from cradle_sym.symbolic import drift, regeneration
from cradle_sym.symbolic.generation import MARK, VERSION_FILE


@pytest.fixture(scope="module")
def fresh():
    return regeneration.build()


def edited(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new)}


def from_other_sympy(files):
    return files | {VERSION_FILE: f"# {MARK}\n0.7\n"}


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["regenerate", *map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


def test_committed_files_are_current(fresh):
    stored = regeneration.read_generated(regeneration.generated_folder())
    assert drift.compare(stored, fresh).diff == ""


def test_under_one_sympy_any_change_of_text_is_drift(fresh):
    stored = edited(fresh, "pendulum.py", "I * omega**2 / 2", "0.5 * omega**2 * I")
    assert drift.compare(stored, fresh).drifted == ["pendulum.py"]


def test_another_sympy_may_write_the_same_numbers_differently(fresh):
    stored = edited(fresh, "pendulum.py", "I * omega**2 / 2", "0.5 * omega**2 * I")
    stored = edited(stored, "pendulum.tex", r"\frac{1}{2}", "0.5")
    result = drift.compare(from_other_sympy(stored), fresh)
    assert result.drifted == []
    assert "SymPy 0.7" in result.warnings[0]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pendulum.py", "I * omega**2 / 2", "I * omega**2 / 2.000001"),
        ("pendulum.py", "abs(omega)", "omega"),
        ("pendulum.py", "def tension(theta, omega, m, g, L)", "def tension(theta, omega, g, m, L)"),
        ("pendulum.py", "def tension", "def pull"),
        ("pendulum.py", "return", "retur"),
        ("row.py", "i == j", "i > 99"),
        ("dop853.py", "0.25,", "0.26,"),
        ("period.tex", "% exact_period", "% other"),
    ],
)
def test_another_sympy_does_not_hide_real_drift(fresh, name, old, new):
    stored = from_other_sympy(edited(fresh, name, old, new))
    assert drift.compare(stored, fresh).drifted == [name]


def test_orphans_go_and_other_files_stay(fresh, tmp_path):
    regeneration.write(fresh | {"old.py": fresh["row.py"], "old.tex": fresh["row.tex"]}, tmp_path)
    own = {
        "mine.py": "x = 1\n",
        "notes.txt": f"Those are '{MARK}'.\n",
        "row.py.bak": fresh["row.py"],
    }
    for name, text in own.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert regeneration.write(fresh, tmp_path) == ([], ["old.py", "old.tex"])
    assert {path.name for path in tmp_path.iterdir()} == {*fresh, *own}


def test_a_users_file_of_the_same_name_is_not_overwritten(fresh, tmp_path):
    (tmp_path / "pendulum.py").write_text("mine")
    with pytest.raises(InputError, match="pendulum.py"):
        regeneration.write(fresh, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.slow
def test_check_prints_a_diff_exits_1_and_writes_nothing(capsys, tmp_path):
    assert run(capsys, "--out", tmp_path)[0] == 0
    assert run(capsys, "--out", tmp_path, "--check")[0] == 0
    path = tmp_path / "pendulum.py"
    path.write_bytes(changed := path.read_bytes().replace(b"omega**2 / 2", b"omega**2 / 3"))
    (tmp_path / "row.tex").unlink()
    status, out, err = run(capsys, "--out", tmp_path, "--check")
    assert status == 1
    assert "-    return I * omega**2 / 3\n+    return I * omega**2 / 2\n" in out
    assert "cradle-sym regenerate" in err
    status, out, _ = run(capsys, "--out", tmp_path, "--check", "--json")
    assert (status, json.loads(out)["drifted"]) == (1, ["pendulum.py", "row.tex"])
    assert path.read_bytes() == changed


def test_out_must_be_a_folder(capsys, tmp_path):
    (tmp_path / "file").touch()
    status, _, err = run(capsys, "--out", tmp_path / "file")
    assert status == 2
    assert "is a file" in err

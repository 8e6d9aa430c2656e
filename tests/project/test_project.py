"""`init`, `--project`, and mistakes in an edit."""

import json
import os

import pytest

from cradle_sym import InputError
from cradle_sym import project as projects
from cradle_sym.cli import main
from cradle_sym.symbolic.topic import Topic

POTENTIAL = "potential = m * g * position[1]"


def command(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, words)))
    return stop.value.code, *capsys.readouterr()


@pytest.fixture
def project(new_project, tmp_path):
    return new_project(tmp_path / "mine", {"pendulum", "gap"})


def test_init_copies_both_folders_and_never_overwrites(tmp_path, capsys):
    assert command(capsys, "init", tmp_path / "a")[0] == 0
    for part in projects.FOLDERS:
        assert projects.digests(tmp_path / "a" / part) == projects.digests(projects.BUILT_IN / part)
    mine, lost = (tmp_path / "a" / "derivations" / name for name in ("pendulum.py", "gap.py"))
    mine.write_text("mine")
    lost.unlink()
    status, out, err = command(capsys, "init", tmp_path / "a", "--json")
    assert (status, json.loads(out)["written"]) == (0, ["derivations/gap.py"])
    assert mine.read_text() == "mine"
    assert "stayed as before" in err
    assert command(capsys, "init", mine)[0] == 2


@pytest.mark.parametrize("words", [["--project", "nowhere"], ["--project="], ["--project"]])
def test_a_folder_that_is_no_project_is_refused(capsys, words):
    status, _, err = command(capsys, "run", *words)
    assert status == 2
    assert "cradle-sym init" in err
    assert projects.VARIABLE not in os.environ


def test_derivations_in_the_working_directory_are_named_and_not_run(tmp_path, capsys, monkeypatch):
    for part in projects.FOLDERS:
        (tmp_path / part).mkdir()
        (tmp_path / part / "pendulum.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    status, _, err = command(capsys, "new", "desk.toml")
    assert status == 0
    assert "--project ." in err
    assert not (tmp_path / "ran").exists()


def test_a_project_that_is_chosen_too_late_is_refused(tmp_path, capsys, monkeypatch):
    from cradle_sym import Cradle

    command(capsys, "init", tmp_path)
    monkeypatch.setenv(projects.VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match="Restart Python"):
        Cradle()


@pytest.mark.parametrize(
    ("symbol", "default", "complaint"),
    [
        ("m", 1.0, "m is the mass already"),
        ("lambda", 1.0, "name="),
        ("k'", 1.0, "name="),
        ("b", "much", "default of b"),
        ("b", float("nan"), "default of b"),
    ],
)
def test_a_symbol_that_cannot_be_a_parameter_is_refused(symbol, default, complaint):
    page = Topic("A page")
    page.symbol("m", "mass")
    with pytest.raises(InputError, match=complaint):
        page.symbol(symbol, "new", default=default)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "listed", "complaint"),
    [
        ('b = page.symbol("b", "new")', False, "default="),
        ('b = page.symbol("b", "new")', True, "takes b, for which the model has no value"),
        ('b = page.symbol("Length", "new", default=0.0)', False, "gives Length a default"),
        ('b = page.symbol("duration", "new", default=0.0)', False, "gives duration a default"),
        ('b = page.symbol("lift", "new", default=0.0)', False, "gives lift a default"),
        ('b = sp.Symbol("t")', True, "write a System"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(project, line, listed, complaint):
    (project.folder / "derivations" / "gap.py").unlink()
    project.add("pendulum", line, POTENTIAL, f"{POTENTIAL} + b * theta**2")
    if listed:
        project.edit(
            "pendulum", "I, c, k],", "I, c, k, b],", "[theta, m, g, L]", "[theta, m, g, L, b]"
        )
    before = project.generated()
    assert complaint in project.command("regenerate", status=2).stderr
    assert project.generated() == before


@pytest.mark.slow
def test_symbols_may_be_removed_reordered_and_newly_used(project):
    run = ("run", "--balls", 2, "--duration", 0.3, "--damping", 0.1, "--json")
    usual = json.loads(project.command(*run).stdout)["impacts"]["first"]
    project.edit(
        "pendulum",
        *(" + I * k * abs(omega) ** 3 / 3", ""),
        *("[theta, omega, m, g, L, I, c, k]", "[c, I, L, g, m, omega, theta]"),
        *("[omega, I, c, k]", "[c, omega, I]"),
        *(POTENTIAL, "potential = m * g * position[1] * R * 50"),
    )
    project.add("pendulum", 'page.symbol("idle", "not used yet", default=1)')
    assert "derivations/pendulum.py changed after" in project.command(*run).stderr
    assert "idle has a default, but is no parameter" in project.command("regenerate").stderr
    result = project.command(*run)
    assert "Warning" not in result.stderr
    assert json.loads(result.stdout)["impacts"]["first"] == pytest.approx(usual, rel=1e-10)
    assert (
        json.loads(project.command(*run, "--radius", 0.08).stdout)["impacts"]["first"] < 0.6 * usual
    )
    assert "no longer has its symbol k" in project.command(*run, "--drag", 0.1, status=2).stderr
    assert "hertz.py" in project.command(*run, "--contact", "hertz", status=2).stderr


@pytest.mark.slow
def test_a_topic_that_an_edit_breaks_is_left_out_until_it_is_mended(new_project, tmp_path):
    project = new_project(tmp_path / "mine", {"pendulum", "linear_pendulum", "gap", "linear_gap"})
    project.edit("pendulum", "\nideal = {", "\nperfect = {")
    source = project.folder / "derivations" / "pendulum.py"
    text = source.read_text(encoding="utf-8")
    edited = text.replace("(ideal)", "(perfect)").replace("ideal[I]", "perfect[I]")
    source.write_text(edited.replace(POTENTIAL, f"{POTENTIAL} * 4"), encoding="utf-8")
    assert "linear_pendulum.py is untrue" in project.command("regenerate").stderr
    project.command("regenerate", "--check")
    assert "ImportError" in project.command("compare", "--balls", 1, status=2).stderr
    assert "no longer holds" in project.command("derive", "linear_pendulum").stdout
    project.add("pendulum", "", "\nsimple = {", "\nideal = perfect\nsimple = {")
    assert project.command("regenerate").stderr == ""
    assert "manifest.toml" not in project.generated()

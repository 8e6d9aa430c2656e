"""The examples, and the snippets on every page of the manual, run as they stand."""

import ast
import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "examples/README.md"]
NOT_INSTALLED = re.compile(r"needs .*was not found|need a Chinese font")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    words = [shlex.split(line, comments=True) for line in lines if line.startswith("cradle-sym ")]
    # Plain `regenerate` would write into the checkout, and `lab` runs until it is stopped.
    return [line[1:] for line in words if line[1:] != ["regenerate"] and line[1] != "lab"]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: p.relative_to(ROOT).as_posix())


def skip_if_a_program_is_missing(message):
    if NOT_INSTALLED.search(message):
        pytest.skip(message)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@each(sorted(ROOT.glob("examples/**/*.toml")))
def test_an_example_runs_and_balances_its_ledger(path):
    run = cs.load(path).run()
    assert run.warnings == []
    assert abs(run.energy.residual).max() < 1e-7 * abs(run.energy.total[0])
    assert f"{path.name})" in (ROOT / "examples/README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "directions"),
    [
        ("desk", [0, 0, 0, 0, 1]),
        ("two-lifted", [0, 0, 0, 1, 1]),
        ("three-lifted", [0, 0, 1, 1, 1]),
        ("both-ends", [-1, 0, 0, 0, 1]),
        ("heavy-striker", [1, 1, 1, 1, 1]),
        ("light-striker", [-1, 0, 0, 0, 1]),
        ("steel-hertz", [-1, 0, 0, 1, 1]),
    ],
)
def test_an_example_shows_what_it_says(name, directions):
    run = cs.load(ROOT / f"examples/{name}.toml").run()
    rates = run.v[np.searchsorted(run.t, run.impacts["t"][0] + 0.03)]
    assert (np.sign(rates) * (abs(rates) > 0.05 * abs(rates).max())).tolist() == directions


@each(sorted(ROOT.glob("examples/*.ipynb")))
def test_a_notebook_runs_and_its_values_show(path, checkout):
    cells = json.loads(path.read_text("utf-8"))["cells"]
    names, shown = {}, []
    for source in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"):
        tree = ast.parse(source)
        last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.Constant(None)
        exec(compile(tree, path, "exec"), names)
        value = eval(ast.unparse(last), names)
        shown += [getattr(value, name, str)() for name in ("_repr_html_", "_repr_markdown_")]
    assert any(shown)


@pytest.mark.slow
@each([page for page in PAGES if blocks(page, "python")])
def test_the_python_on_a_page_runs(path, checkout):
    try:
        exec(compile("\n".join(blocks(path, "python")), path, "exec"), {})
    except cs.CradleError as error:
        skip_if_a_program_is_missing(str(error))
        raise


@pytest.mark.slow
@each([page for page in PAGES if commands(page)])
def test_the_commands_on_a_page_run(path, checkout, capsys):
    left_out = []
    for words in commands(path):
        with pytest.raises(SystemExit) as stop:
            main(words[: words.index(">")] if ">" in words else words)
        complaint = capsys.readouterr().err
        if NOT_INSTALLED.search(complaint):
            left_out.append(complaint)
        else:
            assert stop.value.code == 0 or "cannot open a window" in complaint, (words, complaint)
    skip_if_a_program_is_missing("".join(left_out))


@pytest.mark.slow
@each([page for page in PAGES if blocks(page, "toml")])
def test_the_scenarios_on_a_page_run(path, tmp_path):
    for text in blocks(path, "toml"):
        (tmp_path / "page.toml").write_text(text, "utf-8")
        scenario = cs.load(tmp_path / "page.toml")
        assert scenario.run().t[-1] == scenario.duration

"""The example scenarios, and the Python in the manual, run as they stand."""

import re
from pathlib import Path

import pytest

import cradle_sym as cs

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.toml")), ids=lambda path: path.name)
def test_an_example_runs_and_balances_its_ledger(path):
    run = cs.load(path).run()
    assert run.warnings == []
    assert abs(run.energy.residual).max() < 1e-7 * run.energy.total[0]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_on_a_page_runs(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/desk.toml").write_bytes((ROOT / "examples/desk.toml").read_bytes())
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks), page, "exec"), {})

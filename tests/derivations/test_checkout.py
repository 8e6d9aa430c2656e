"""Editing derivations in a copy of the checkout, through the real command."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def copy(tmp_path):
    for folder in ("cradle_sym", "derivations", "generated"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    return tmp_path


def command(folder, *arguments, status=0, **environment):
    """The compile cache is the usual one: a stale entry in it is what must not be used."""
    result = subprocess.run(
        [sys.executable, "-m", "cradle_sym", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder), "PYTHONUTF8": "1"} | environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == status, result.stderr
    return result


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.suffix != ".pyc"}


@pytest.mark.slow
def test_changing_a_derivation_changes_the_simulation(copy):
    def first_impact():
        result = command(copy, "run", "--balls", "2", "--duration", "0.3", "--json")
        return json.loads(result.stdout)["impacts"]["first"]

    assert first_impact() == pytest.approx(0.2794740505324, rel=1e-8)
    source = copy / "derivations" / "pendulum.py"
    text = source.read_text(encoding="utf-8")
    source.write_text(text.replace("potential = m * g", "potential = 4 * m * g"), encoding="utf-8")
    assert "+    return 8 * L * g * m" in command(copy, "regenerate", "--check", status=1).stdout
    command(copy, "regenerate")
    assert first_impact() == pytest.approx(0.2794740505324 / 2, rel=1e-8)


@pytest.mark.slow
def test_output_is_the_same_under_any_hash_seed(copy):
    outputs = []
    for seed in ("1", "2"):
        command(copy, "regenerate", "--out", seed, PYTHONHASHSEED=seed)
        outputs.append({path.name: data for path, data in contents(copy / seed).items()})
    assert "gap.py" in outputs[0]
    assert outputs[0] == outputs[1]


@pytest.mark.slow
def test_the_manuals_new_topic_needs_no_other_edit(copy):
    manual = (ROOT / "docs" / "derivations.md").read_text(encoding="utf-8")
    for path in (copy / "derivations").glob("*.py"):
        path.unlink()
    example = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    (copy / "derivations" / "spring.py").write_text(example, encoding="utf-8")
    changes = json.loads(command(copy, "regenerate", "--json").stdout)
    assert {"spring.py", "spring.tex"} <= set(changes["written"])
    assert "pendulum.py" in changes["removed"]
    namespace = {}
    exec((copy / "generated" / "spring.py").read_text(encoding="utf-8"), namespace)
    assert namespace["acceleration"](x=0.5, m=2, k=8) == -2
    assert r"\ddot{x} = -\frac{k}{m} x" in command(copy, "derive", "spring").stdout


@pytest.mark.slow
def test_a_broken_derivation_is_named_and_nothing_is_written(copy):
    (copy / "derivations" / "broken.py").write_text("x = 1\ny = missing\n")
    before = contents(copy / "generated")
    error = command(copy, "regenerate", status=2).stderr
    assert "derivations/broken.py, line 2: NameError" in error
    assert "Traceback" not in error
    assert contents(copy / "generated") == before


@pytest.mark.slow
def test_an_installation_is_left_alone(copy):
    package = copy / "cradle_sym"
    for folder in ("derivations", "generated"):  # as the wheel lays them out
        shutil.copytree(copy / folder, package / folder, dirs_exist_ok=True)
        shutil.rmtree(copy / folder)
    before = contents(package)
    assert "--out DIR" in command(copy, "regenerate", status=2).stderr
    command(copy, "regenerate", "--out", "elsewhere")
    assert "def tension" in (copy / "elsewhere" / "pendulum.py").read_text(encoding="utf-8")
    assert contents(package) == before


@pytest.mark.slow
def test_the_manuals_system_needs_no_other_edit(copy):
    manual = (ROOT / "docs" / "derivations.md").read_text(encoding="utf-8")
    for path in (copy / "derivations").glob("*.py"):
        path.unlink()
    example = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    (copy / "derivations" / "ball.py").write_text(example, encoding="utf-8")
    command(copy, "regenerate")
    command(copy, "regenerate", "--check", PYTHONHASHSEED="7")
    namespace = {}
    exec((copy / "generated" / "ball.py").read_text(encoding="utf-8"), namespace)
    assert namespace["dynamics"](t=0, y=1, y_dot=0, e=1, g=10, m=2)[:2] == (2, -20)
    assert r"\ddot{y} + g = 0" in (copy / "generated" / "ball.tex").read_text(encoding="utf-8")
    assert r"\ddot{y} + g = 0" in command(copy, "derive", "ball").stdout

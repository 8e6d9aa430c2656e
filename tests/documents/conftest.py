"""Checks by outside programs. A test is skipped without its program, unless CI forbids that."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from cradle_sym.cli import main

ROOT = Path(__file__).parents[2]


def output(*command, **options):
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", **options
    )


@pytest.fixture
def need():
    def check(*names):
        for name in names:
            if name.endswith(".sty"):
                found = shutil.which("kpsewhich") and output("kpsewhich", name).stdout
            else:
                found = shutil.which(name)
            if not found:
                pytest.skip(f"{name} is not installed")

    return check


@pytest.fixture
def typeset(need):
    """Compile a .tex file, allow no overfull line or lost character, and list the files it read."""

    def compile_file(path):
        unicode = "{ctex}" in path.read_text(encoding="utf-8")
        engine = "xelatex" if unicode else "pdflatex"
        need(engine, *["ctex.sty"] * unicode)
        options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-recorder"]
        result = output(engine, *options, path.name, cwd=path.parent)
        assert result.returncode == 0, result.stdout[-1500:]
        log = path.with_suffix(".log").read_text(encoding="utf-8", errors="replace").splitlines()
        assert [line for line in log if line.startswith(("Overfull", "Missing ch"))] == []
        record = path.with_suffix(".fls").read_text(encoding="utf-8").splitlines()
        return {line.removeprefix("INPUT ") for line in record if line.startswith("INPUT /")}

    return compile_file


@pytest.fixture
def katex(need):
    """The complaints of KaTeX, in its strict mode, about a list of (maths, is a display)."""
    need("node")
    folder = os.environ.get("KATEX") or str(ROOT / ".venv" / "node_modules" / "katex")
    if not Path(folder).is_dir():
        pytest.skip("KaTeX is not installed (npm install --prefix .venv katex)")

    def complaints(formulas):
        script = Path(__file__).with_name("katex_check.js")
        result = output("node", script, folder, input=json.dumps(formulas))
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return complaints


@pytest.fixture
def derive(capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["derive", *map(str, arguments)])
        return stop.value.code, *capsys.readouterr()

    return command

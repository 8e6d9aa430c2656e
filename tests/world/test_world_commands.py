"""Worlds on the command line."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def test_eleven_thousand_bodies_can_be_animated(cli):
    Path("rain.toml").write_text(
        '[world]\n[[body]]\nshape = "sphere"\nradius = 0.1\nrepeat = [110, 100, 1]\n'
        "spacing = [1, 1, 1]\n[run]\nduration = 0.1\n"
    )
    assert cli("animate rain.toml -o rain.html").status == 0
    assert Path("rain.html").stat().st_size > 11_000


def test_a_compiled_world_starts_without_numba(cli):
    cli("new world.toml --kind world")
    assert cli("run world.toml").status == 0
    line = [sys.executable, "-X", "importtime", "-m", "cradle_sym", "run", "world.toml"]
    log = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    imported = {entry.rpartition("|")[2].strip() for entry in log.splitlines()}
    assert "llvmlite" in imported
    assert "numba" not in imported

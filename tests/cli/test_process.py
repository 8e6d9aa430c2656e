import os
import subprocess
import sys

HEAVY = {"sympy", "scipy.integrate", "scipy.optimize", "matplotlib", "pint"}


def command(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "cradle_sym", *arguments],
        capture_output=True,
        encoding="ascii",
        env=os.environ | {"PYTHONIOENCODING": "ascii"} | environment,
        check=False,
    )


def imported(done):
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_plain_run_imports_nothing_heavy():
    done = command("run", "--lift", "2", "--duration", "0.5")
    assert done.returncode == 0
    assert "llvmlite" in imported(done)
    assert not imported(done) & HEAVY


def test_a_refusal_does_not_wait_for_the_compiler():
    done = command("run", "--angles", "3")
    assert done.returncode == 2
    assert "numpy" in imported(done)
    assert not imported(done) & {"numba", *HEAVY}


def test_a_console_without_unicode(tmp_path):
    assert command("new", str(tmp_path / "摆.toml")).returncode == 0
    assert command("run", "--help").returncode == 0

"""Settings for every test: no windows, and the same examples on every run."""

import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from cradle_sym.cli import main

REQUIRE_TOOLS = "CRADLE_SYM_REQUIRE_TOOLS"
os.environ["MPLBACKEND"] = "agg"

# No deadline, since an example may be the one that waits for the compiler.
settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


class Answer(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return Answer(stop.value.code, *capsys.readouterr())

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Where every program is promised, as in CI, a test that is skipped fails."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get(REQUIRE_TOOLS):
        report.outcome, report.longrepr = "failed", f"{report.longrepr[2]} ({REQUIRE_TOOLS} is set)"
    return report

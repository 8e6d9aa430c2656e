"""Settings for every test: no windows, and the same examples on every run."""

import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from cradle_sym.cli import main
from cradle_sym.documents import store

REQUIRE_TOOLS = "CRADLE_SYM_REQUIRE_TOOLS"
os.environ["MPLBACKEND"] = "agg"

# No deadline, since an example may be the one that waits for the compiler.
settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")

# Pages and figures are made afresh, so that no test sees, or stores, what another has patched.
name_in_store, store.name_for = store.name_for, lambda *_: None


@pytest.fixture
def storing(tmp_path, monkeypatch):
    """Store them after all, in an empty cache, which is returned."""
    monkeypatch.setattr(store, "name_for", name_in_store)
    monkeypatch.setenv("CRADLE_SYM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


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

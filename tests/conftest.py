"""Settings for every test: no windows, and the same examples on every run."""

import os
import sys

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "agg"

# No deadline, since an example may be the one that waits for the compiler.
settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")

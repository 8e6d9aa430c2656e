"""Machine code is compiled anew when a source of it changes, and only then."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cradle_sym.engine import units
from cradle_sym.runtime import cache, llvm
from cradle_sym.tapes import mechanism
from cradle_sym.tapes.layout import Layout


class Named(Exception):
    pass


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the sources, from which the keys are then made."""
    for part in ("engine", "runtime", "tapes"):
        shutil.copytree(units.PACKAGE / part, tmp_path / part)
    monkeypatch.setattr(units, "PACKAGE", tmp_path)
    monkeypatch.setattr(mechanism, "FOLDER", tmp_path / "tapes")
    monkeypatch.setattr(mechanism, "_own_sources", mechanism._own_sources.__wrapped__)
    build_cached = cache.build_cached
    monkeypatch.setenv("CRADLE_SYM_CACHE", str(tmp_path / "cache"))

    def folder_only(name, source, depends_on, build, slow):
        def named(path):
            return [llvm.Part(b"", {"name": path.stem}, ())]

        raise Named(build_cached(name, source, depends_on, named)[0].entries["name"])

    monkeypatch.setattr(cache, "build_cached", folder_only)
    return tmp_path


def key_of(compiler, *arguments):
    with pytest.raises(Named) as caught:
        compiler(*arguments)
    return str(caught.value)


def keys():
    engine = cache.digest(units.ENGINE.depends_on())
    return engine, key_of(mechanism.Mechanism("any", lambda: ("", {}), Layout(()), 1, 1).kernels)


@pytest.mark.parametrize(
    ("name", "engine_changes", "model_changes"),
    [
        ("engine/new/deeper/part.py", True, False),
        ("engine/new/driver.py", True, False),
        ("engine/contact/banded.py", True, False),
        ("engine/friction/modes.py", True, False),
        ("runtime/new/part.py", True, False),
        ("tapes/new.py", False, True),
        ("runtime/ldl.py", True, True),
        ("engine/driver.py", False, False),
        ("engine/results.py", False, False),
    ],
)
def test_which_files_change_the_keys(package, name, engine_changes, model_changes):
    engine, model = keys()
    (package / name).parent.mkdir(parents=True, exist_ok=True)
    with (package / name).open("a") as file:
        file.write("LIMIT = 2\n")
    new_engine, new_model = keys()
    assert (new_engine != engine, new_model != model) == (engine_changes, model_changes)


def loaded_by(*modules):
    """The files, by module, that importing these adds to those of the bare package."""
    script = f"""
import json, sys, cradle_sym
before = set(sys.modules)
import {", ".join(modules)}
added = set(sys.modules) - before
print(json.dumps({{name: getattr(sys.modules[name], "__file__", None) for name in added}}))
"""
    return json.loads(subprocess.check_output([sys.executable, "-c", script]))


def test_the_key_covers_all_that_the_loop_imports():
    keyed = {file.resolve() for file in units.source_files(*units.OF_THE_ENGINE)}
    loaded = loaded_by("cradle_sym.engine.loop", "cradle_sym.engine.friction.service")
    left_out = {
        name
        for name, file in loaded.items()
        if name.startswith("cradle_sym.") and Path(file).resolve() not in keyed
    }
    finders = {"cradle_sym.generated", "cradle_sym.project", "cradle_sym.files"}  # of the tableau
    assert left_out == finders | {"cradle_sym.generated.dop853"}  # by fingerprint


def test_the_driver_does_not_wait_for_numba():
    loaded = loaded_by("cradle_sym.engine.driver")
    assert "cradle_sym.runtime.cache" in loaded
    assert "numba" not in loaded

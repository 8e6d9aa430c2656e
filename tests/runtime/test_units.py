"""A unit is compiled when a run first calls it, and never before."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from itertools import count

import pytest

from cradle_sym.errors import CradleError
from cradle_sym.runtime import helper, numba_parts
from cradle_sym.runtime.units import Units

SOURCE = """
from cradle_sym.runtime.intrinsics import caster
from cradle_sym.runtime.structs import Struct
from cradle_sym.runtime.units import Units

class Sums(Struct):
    total: float
    odd: int

UNITS, sums_at = Units(__name__, lambda: [b""], f"{__name__}:UNITS"), caster(Sums)

@UNITS.unit
def halve(sums: Sums, x: float) -> tuple[float, bool]:
    if x < 0:
        raise ValueError("negative")
    sums.total += 100
    return x / 2, x % 2 == 1

def add_half(address: int, n: int) -> None:
    sums = sums_at(address)
    if n:
        half, sums.odd = halve(sums, n)
        sums.total += half
"""
names = (f"trial_{chr(ord('a') + n)}" for n in count())


class Trial:
    def __init__(self, folder, likely=()):
        self.folder, self.name = folder, next(names)
        (folder / f"{self.name}.py").write_text(SOURCE)
        self.module = import_module(self.name)
        likely = [f"{self.name}:{function}" for function in likely]
        self.add_half = self.module.UNITS.caller(f"{self.name}:add_half", likely)

    def run(self, n):
        sums = self.module.Sums.allocate(())
        self.add_half(sums.address, n)
        return sums.total, sums.odd

    def compiled(self):
        return len(list(self.folder.glob("cache/*_halve_*")))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CRADLE_SYM_CACHE", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


@pytest.fixture
def trial(folder):
    return Trial(folder)


def test_it_is_compiled_once_at_the_first_call_whatever_the_threads(trial):
    assert (trial.run(0), trial.compiled()) == ((0, 0), 0)
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(trial.run, range(1, 5)))
    assert results == [(100.5, 1), (101, 0), (101.5, 1), (102, 0)]
    assert trial.compiled() == 1
    with pytest.raises(ValueError, match="negative"):
        trial.run(-1)


def test_ctrl_c_while_it_compiles_stops_that_run_alone(trial, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(numba_parts, "annotated_function", interrupted)
        trial.run(3)
    assert trial.compiled() == 0
    assert trial.run(3) == (101.5, 1)


def test_files_that_changed_after_the_start_are_not_mixed_in(tmp_path, monkeypatch):
    monkeypatch.setenv("CRADLE_SYM_CACHE", str(tmp_path))
    files = [b"old"]
    units = Units("changed", lambda: files)
    assert units.key
    files[0] = b"new"
    with pytest.raises(CradleError, match="Start again"):
        units.address("not_yet_imported:function")


def test_a_missing_annotation_is_named():
    def bare(x: float, y) -> None: ...

    with pytest.raises(TypeError, match="bare needs an annotation for y"):
        Units("bare", list).unit(bare)


@pytest.mark.slow
def test_a_later_process_loads_it_without_numba(trial):
    trial.run(3)
    script = f"""
import sys, numpy as np
from cradle_sym.runtime.units import Units
sums = np.zeros(2)
Units("{trial.name}", lambda: [b""]).caller("{trial.name}:add_half")(sums.ctypes.data, 4)
print(sums[0], "numba" in sys.modules and sys.platform != "win32")
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"102.0", b"False"]


@pytest.fixture
def compiled_here(monkeypatch):
    """The functions that this process compiles, on a machine with a core to spare."""
    compile_, functions = numba_parts.annotated_function, []
    monkeypatch.setattr(helper, "_has_spare_core", lambda: True)
    monkeypatch.setattr(
        numba_parts,
        "annotated_function",
        lambda *path: functions.append(path[1]) or compile_(*path),
    )
    return functions


@pytest.mark.slow
@pytest.mark.parametrize(
    ("likely", "here"), [(["halve"], ["add_half"]), (["missing", "halve"], ["add_half", "halve"])]
)
def test_a_helper_compiles_the_likely_ones_unless_it_fails(folder, compiled_here, likely, here):
    trial = Trial(folder, likely)
    assert (trial.run(3), trial.compiled()) == ((101.5, 1), 1)
    assert compiled_here == here


def test_no_helper_starts_without_a_cache_to_share(folder, compiled_here, monkeypatch):
    (folder / "cache").touch()
    monkeypatch.setattr(subprocess, "Popen", None)
    assert Trial(folder, ["halve"]).run(3) == (101.5, 1)
    assert compiled_here == ["add_half", "halve"]

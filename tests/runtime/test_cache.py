"""The cache of machine code, under damage, a full disk, Numba's settings and its own limit."""

import ctypes
import errno
import os
import shutil
import subprocess
import sys
import time

import numba
import pytest

from cradle_sym.runtime import cache, cache_entries, llvm, numba_parts

SOURCE = "def double(x):\n    return 2 * x\n"
LLVM = "define double @double(double %x) {\n%y = fadd double %x, %x\nret double %y\n}"
HOUR = 3600


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("CRADLE_SYM_CACHE", str(tmp_path / "cache"))
    cache._announce.cache_clear()
    return tmp_path / "cache"


def from_text(_):
    return [llvm.Part.of(LLVM, {"double": "double"})]


def by_numba(path):
    return [numba_parts.c_function(numba_parts.imported(path, SOURCE).double, "rr")]


def is_loaded(key=b"", build=from_text):
    """Whether the machine code came from the cache. Either way, it must work."""
    built = []
    parts = cache.build_cached("trial", SOURCE, [key], lambda path: built.append(1) or build(path))
    assert ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(llvm.link(parts)["double"])(4) == 8
    return not built


def test_it_is_reused_and_keyed_on_what_it_depends_on(root):
    assert [is_loaded(key) for key in (b"a", b"a", b"b")] == [False, True, False]


def test_code_is_made_again_if_numba_keeps_its_own(root, monkeypatch):
    monkeypatch.setattr(numba_parts, "_code", lambda _: None)
    assert [is_loaded(build=by_numba), is_loaded()] == [False, True]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="there Numba has to supply the C library")
def test_a_warm_run_does_not_import_numba():
    script = """
import sys, cradle_sym as cs
cs.simulate(cs.Cradle(), [-0.5, 0, 0, 0, 0], duration=1)
print("numba" in sys.modules)
"""
    said = [subprocess.check_output([sys.executable, "-c", script]) for _ in range(2)]
    assert said[-1].strip() == b"False"


def flipped(file):
    data, status = bytearray(file.read_bytes()), file.stat()
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("ending", "damage"),
    [
        *((ending, flipped) for ending in ("code", "sha256")),
        ("code", lambda file: file.write_bytes(b"")),
        ("code", os.unlink),
    ],
)
def test_a_damaged_file_is_never_loaded_and_is_replaced(root, capsys, ending, damage):
    is_loaded()
    (file,) = root.rglob(f"*.{ending}")
    damage(file)
    assert not is_loaded()
    assert "which is damaged" in capsys.readouterr().err
    assert is_loaded()
    assert not capsys.readouterr().err
    assert len(list(root.iterdir())) == 1


def test_a_copy_of_the_cache_serves_as_well(root, tmp_path, monkeypatch, capsys):
    is_loaded()
    shutil.copytree(root, tmp_path / "copy", copy_function=shutil.copy)
    monkeypatch.setenv("CRADLE_SYM_CACHE", str(tmp_path / "copy"))
    capsys.readouterr()
    assert is_loaded()
    assert is_loaded()
    assert not capsys.readouterr().err


def test_an_entry_that_is_removed_while_it_loads(root, monkeypatch, capsys):
    is_loaded()
    monkeypatch.setattr(cache_entries.Entry, "read", cache_entries.Entry.remove)
    assert not is_loaded()
    assert "replacing" not in capsys.readouterr().err


def test_a_cache_that_cannot_be_written_only_slows(root, capsys):
    root.touch()
    assert not is_loaded()
    notice = capsys.readouterr().err
    assert "Set CRADLE_SYM_CACHE" in notice
    assert "reuse" not in notice


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (cache_entries.tempfile, "TemporaryFile"),
        (cache_entries.Path, "replace"),
        (cache_entries.Entry, "close"),
    ],
)
def test_a_disk_that_fills_at_any_stage_only_slows(root, monkeypatch, capsys, owner, name):
    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(owner, name, no_space)
        assert not is_loaded()
    assert "Free some space" in capsys.readouterr().err
    assert not list(root.iterdir())
    assert [is_loaded(), is_loaded()] == [False, True]


def test_numbas_settings_hold_for_the_users_code_alone(root, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "numba"))
    monkeypatch.setattr(numba.config, "reload_config", lambda: None)
    assert [is_loaded(build=by_numba), is_loaded()] == [False, True]
    assert list(root.rglob("*.code"))
    assert not (tmp_path / "numba").exists()
    assert numba.njit(by_numba) is by_numba

    monkeypatch.delenv("CRADLE_SYM_CACHE")
    assert [is_loaded(), is_loaded()] == [False, True]
    assert list((tmp_path / "numba" / "cradle-sym").rglob("*.code"))


def stored(root, digit, age, sealed=True):
    """An entry of about 1,000 bytes that was last used so long ago."""
    entry = cache_entries.Entry.new(root, f"system_{str(digit) * 24}", "#" * 1000)
    if sealed:
        entry.close(b"")
    for path in (*entry.files(), entry.seal, entry.folder):
        if path.exists():
            os.utime(path, (time.time() - age,) * 2)
    return entry


def test_the_least_recently_used_go_first(root, monkeypatch):
    monkeypatch.setattr(cache_entries, "MOST_BYTES", 2500)
    made = [stored(root, digit, (9 - digit) * HOUR) for digit in range(4)]
    assert made[0].read() == b""
    cache_entries.trim(root)
    assert [entry.folder.exists() for entry in made] == [True, False, False, True]


def test_trimming_spares_what_is_in_use_and_what_is_not_ours(root, tmp_path, monkeypatch):
    monkeypatch.setattr(cache_entries, "MOST_BYTES", 0)
    loading, filling = stored(root, 1, 5), stored(root, 2, 300, sealed=False)
    abandoned, shared = stored(root, 3, 9 * HOUR, sealed=False), stored(root, 4, HOUR)
    linked = stored(tmp_path / "elsewhere", 5, HOUR)
    (root / linked.folder.name).symlink_to(linked.folder)
    (root / "thesis").mkdir()
    others = [root / "thesis/thesis.py", root / f"x_{'6' * 24}", shared.compiled / "notes.txt"]
    shared.compiled.mkdir()
    earlier = shared.compiled / f"{shared.stem}.advance-1.py311.1.nbc"
    for file in (*others, earlier):
        file.write_text("mine")
        os.utime(file, (0, 0))
    is_loaded()  # which trims
    assert all(file.exists() for file in (*others, loading.source, filling.source))
    assert linked.read() == b""
    assert not abandoned.folder.exists()
    assert not shared.source.exists()
    assert not earlier.exists()


CHILD = f"""
import ctypes
from cradle_sym.runtime import cache, cache_entries, llvm
cache_entries.MOST_BYTES = cache_entries.LOADING_SECONDS = 0
for key in range(40):
    build = lambda _: [llvm.Part.of({LLVM!r}, dict(double="double"))]
    address = llvm.link(cache.build_cached("trial", "", [bytes(key % 2)], build))["double"]
    assert ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(address)(key) == 2 * key
"""


@pytest.mark.slow
def test_processes_that_compile_load_and_trim_at_once(root):
    children = [subprocess.Popen([sys.executable, "-c", CHILD]) for _ in range(3)]
    assert [child.wait() for child in children] == [0, 0, 0]


@pytest.mark.slow
def test_a_system_compiles_with_numba_disabled():
    script = f"""
import cradle_sym as cs, sympy.physics.mechanics as me
x = me.dynamicsymbols("x")
spring = cs.System([x], kinetic=x.diff() ** 2, potential=x**2 + {os.getpid()})
print(cs.simulate(spring.compile(), [1], duration=3.141592653589793).q[-1, 0])
"""
    settings = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=settings)
    assert float(printed) == pytest.approx(-1, abs=1e-8)

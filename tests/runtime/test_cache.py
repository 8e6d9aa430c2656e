"""The cache of machine code, under damage, a full disk, Numba's settings and its own limit."""

import errno
import os
import shutil
import subprocess
import sys
import time

import numba
import pytest
from numba.core import caching

from cradle_sym.runtime import cache, cache_entries

SOURCE = "def double(x):\n    return 2 * x\n"
HOUR = 3600


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("CRADLE_SYM_CACHE", str(tmp_path / "cache"))
    cache._announce.cache_clear()
    return tmp_path / "cache"


def build(module, stored):
    return numba.njit("f8(f8)", cache=stored)(module.double)


def is_loaded(key=b""):
    """Whether the machine code came from the cache. Either way, it must work."""
    double = cache.build_cached("trial", SOURCE, [key], build)
    assert double(4) == 8
    return bool(double.stats.cache_hits)


def test_it_is_reused_and_keyed_on_what_it_depends_on(root):
    assert [is_loaded(key) for key in (b"a", b"a", b"b")] == [False, True, False]


def flipped(file):
    data, status = bytearray(file.read_bytes()), file.stat()
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("ending", "damage"),
    [
        *((ending, flipped) for ending in ("nbc", "nbi", "py", "sha256")),
        ("nbc", lambda file: file.write_bytes(b"")),
        ("nbc", os.unlink),
        ("py", os.unlink),
    ],
)
def test_a_damaged_file_is_never_loaded_and_is_replaced(root, capsys, monkeypatch, ending, damage):
    is_loaded()
    (file,) = root.rglob(f"*.{ending}")
    damage(file)
    with monkeypatch.context() as patch:
        patch.setattr(caching.IndexDataCacheFile, "_load_data", lambda *_: pytest.fail("loaded"))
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
    prepare = cache_entries.Entry.prepare

    def prepare_and_vanish(entry, room=0):
        prepare(entry, room)
        if not room:
            entry.remove()

    monkeypatch.setattr(cache_entries.Entry, "prepare", prepare_and_vanish)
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
        (caching.IndexDataCacheFile, "_save_data"),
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
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "numba"))
    assert [is_loaded(), is_loaded()] == [False, True]
    assert list(root.rglob("*.nbc"))
    assert not (tmp_path / "numba").exists()
    assert numba.njit(build) is build
    assert str(tmp_path / "numba") == numba.config.CACHE_DIR

    monkeypatch.delenv("CRADLE_SYM_CACHE")
    assert [is_loaded(), is_loaded()] == [False, True]
    assert list((tmp_path / "numba" / "cradle-sym").rglob("*.nbc"))


def stored(root, digit, age, sealed=True):
    """An entry of about 1,000 bytes that was last used so long ago."""
    entry = cache_entries.Entry.new(root, f"system_{str(digit) * 24}", "#" * 1000)
    if sealed:
        entry.close()
    for path in (entry.seal, entry.folder):
        if path.exists():
            os.utime(path, (time.time() - age,) * 2)
    return entry


def test_the_least_recently_used_go_first(root, monkeypatch):
    monkeypatch.setattr(cache_entries, "MOST_BYTES", 2500)
    made = [stored(root, digit, (9 - digit) * HOUR) for digit in range(4)]
    assert made[0].is_whole()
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
    for file in others:
        file.write_text("mine")
        os.utime(file, (0, 0))
    is_loaded()  # which trims
    assert all(file.exists() for file in (*others, loading.source, filling.source))
    assert linked.is_whole()
    assert not abandoned.folder.exists()
    assert not shared.source.exists()


CHILD = f"""
import numba
from cradle_sym.runtime import cache, cache_entries
cache_entries.MOST_BYTES = cache_entries.LOADING_SECONDS = 0
for key in range(40):
    build = lambda module, stored: numba.njit("f8(f8)", cache=stored)(module.double)
    assert cache.build_cached("trial", {SOURCE!r}, [bytes(key % 2)], build)(key) == 2 * key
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

"""What documents keep in the cache is used again, and never once it is out of date."""

import os
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pytest
import sympy as sp
from matplotlib.figure import Figure as Plot
from matplotlib.ticker import FuncFormatter
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym import freshness, project
from cradle_sym.documents import images, store
from cradle_sym.documents.steps import Figure, Text
from cradle_sym.models.system.pages import page as system_pages
from cradle_sym.runtime import cache_entries
from cradle_sym.symbolic import stored_pages
from cradle_sym.symbolic.discovery import topic_names
from cradle_sym.symbolic.topic_files import is_pure

x, k = dynamicsymbols("x"), sp.Symbol("k", positive=True)


def kinds_in(folder):
    return sorted(entry.stem.partition("_")[0] for entry in cache_entries.entries(folder))


def test_it_shares_the_folder_and_the_limit_of_the_machine_code(storing, monkeypatch):
    monkeypatch.setattr(cache_entries, "MOST_BYTES", 1500)
    store.keep(old := store.name_for("font", "old"), bytes(1000))
    for file in storing.glob("*/*"):
        os.utime(file, (0, 0))
    monkeypatch.setattr(time, "monotonic", lambda: 1e12)
    store.keep(new := store.name_for("font", "new"), bytes(1000))
    assert (store.fetch(old), store.fetch(new)) == (None, bytes(1000))


def test_a_damaged_entry_is_replaced_and_no_place_to_write_is_no_error(storing, monkeypatch):
    name = store.name_for("font", "a")
    assert store.stored(name, lambda: b"first") == store.stored(name, lambda: b"other") == b"first"
    next(storing.glob("*/*.code")).write_bytes(b"firs")
    assert store.stored(name, lambda: b"again") == store.fetch(name) == b"again"
    assert kinds_in(storing) == ["font"]
    monkeypatch.setenv("CRADLE_SYM_CACHE", str(next(storing.glob("*/*.code")) / "within a file"))
    assert store.stored(name, lambda: b"in memory") == b"in memory"


def test_a_file_that_changed_since_the_start_names_nothing(tmp_path, monkeypatch):
    (file := tmp_path / "a.py").write_text("a = 1")
    assert freshness.digest_of([file]) is None
    monkeypatch.setattr(freshness, "_START", time.time() + 1)
    first, status = freshness.digest_of([file]), file.stat()
    file.write_text("a = 2")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert None is not first != freshness.digest_of([file]) is not None


def plotted(height=1.0, label="x", formatter=None):
    def draw(lang):
        figure = Plot(figsize=(1, 1), layout="constrained")
        axes = figure.subplots(subplot_kw={"xticks": [0], "yticks": [], "title": label})
        axes.plot([0, 1, 2], [0, height, 2])
        if formatter:
            axes.xaxis.set_major_formatter(FuncFormatter(formatter))
        return figure

    return images.render(Figure(draw, Text("")), "en", "png")


def test_a_figure_is_painted_again_only_if_it_differs(storing):
    first = plotted()
    assert plotted() == first and kinds_in(storing) == ["figure"]
    with matplotlib.rc_context({"text.hinting": "none"}):
        assert len({first, plotted(), plotted(1.5), plotted(label="y")}) == 4
    assert plotted(formatter=lambda *_: "a") != plotted(formatter=lambda *_: "b")
    assert len(kinds_in(storing)) == 4  # none with a user's own function


def test_a_missing_glyph_is_told_each_time(storing):
    for _ in range(2):
        with pytest.warns(UserWarning, match="Glyph"):
            plotted(label="\U00013000")


def test_the_page_of_a_system_follows_all_that_it_is_made_from(storing, monkeypatch):
    def spring(stiffness=k, **more):
        return cs.System([x], kinetic=x.diff() ** 2 / 2, potential=stiffness * x**2 / 2, **more)

    def pages():
        systems = [spring(), spring(2 * k), spring(title="Mine"), spring().linearize({x: 0})]
        found = [*(one.page() for one in systems), *(spring().page({"k": n}) for n in (2.0, 3.0))]
        return [(page.latex(), page.latex(lang="zh")) for page in found]

    first = pages()
    assert len(set(first)) == len(first) == len(kinds_in(storing))
    monkeypatch.setattr(system_pages, "Worksheet", None)
    assert pages() == first
    monkeypatch.setattr(stored_pages, "_LIBRARIES", "another SymPy")
    with pytest.raises(TypeError):
        spring().page()


@pytest.mark.parametrize(
    ("source", "pure"),
    [
        ("import sympy as sp\nload = sp.Symbol('F')", True),
        ("import cradle_sym as cs\ncs.System", True),
        ("import cradle_sym as cs\ncs.Cradle", False),
        ("import my_own_library", False),
        ("import numpy as np\nnp.loadtxt('data.csv')", False),
        ("text = open('data.csv').read()", False),
    ],
)
def test_only_a_topic_that_reads_nothing_else_is_stored(tmp_path, source, pure):
    (file := tmp_path / "mine.py").write_text(source)
    assert is_pure(file) == pure


def test_every_built_in_topic_can_be_stored(storing):
    assert [name for name in topic_names() if stored_pages.name_of_topic(name) is None] == []


def test_a_page_made_without_evaluating_is_kept_apart(storing):
    usual = stored_pages.name_of_topic("pendulum")
    with sp.evaluate(False):
        assert stored_pages.name_of_topic("pendulum") != usual
    assert stored_pages.name_of_topic("pendulum") == usual


BASE = """
from cradle_sym.symbolic.topic import Topic
from ._numbers import N
page = Topic("Base")
m = page.symbol("m", "mass")
page.result("value", m, N)
"""
UPPER = """
from cradle_sym.symbolic.topic import Topic
from . import base
page = Topic("Upper")
page.borrow(base.page, base.m)
page.result("twice", 2 * base.m, 2 * base.page["value"])
"""
DERIVE = """
import sys
from cradle_sym.symbolic.discovery import load_topics
{}
pages = load_topics()
print(*pages, *(page.steps[-1].value for page in pages.values()), end="; ran")
print("", *sorted(x[23:] for x in sys.modules if x.startswith("cradle_sym.derivations.")), end="")
"""


@pytest.mark.slow
def test_topics_follow_their_edits_and_run_only_then(storing, tmp_path):
    for part in project.FOLDERS:
        (tmp_path / part).mkdir()

    def write(**files):
        for name, text in files.items():
            (tmp_path / "derivations" / f"{name}.py").write_text(text)

    def derive(before=""):
        settings = os.environ | {project.VARIABLE: str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-c", DERIVE.format(before)]
        return subprocess.check_output(command, env=settings, text=True)

    write(_numbers="N = 3", base=BASE, a=UPPER)
    altered = derive("from cradle_sym.derivations import base; base.page.show(7)")
    assert altered == "base a 7 6; ran _numbers a base" and kinds_in(storing) == []
    with ThreadPoolExecutor() as pool:
        assert all(x.startswith("base a 3 6;") for x in pool.map(derive, ["", ""]))
    assert derive() == "base a 3 6; ran"
    assert derive("from cradle_sym.derivations import _numbers as x; x.N = 5").startswith(
        "base a 5"
    )
    write(_numbers="N = 4")
    assert derive() == "base a 4 8; ran _numbers a base"
    write(z=UPPER + "base.page.show(9)")  # which alters another page, and so must always run
    assert derive() == derive() == "base a z 9 8 8; ran _numbers base z"
    (tmp_path / "derivations" / "z.py").unlink()
    assert derive() == "base a 4 8; ran"
    for file in storing.glob("*/*.code"):
        file.write_bytes(b"[")
    assert derive() == "base a 4 8; ran _numbers a base"
    # What one file sets in another must not outlive it in the page of a third.
    write(b=BASE + "from . import _numbers; _numbers.N = 7", c=BASE)
    assert derive().startswith("b base a c 4 4 8 7;")
    (tmp_path / "derivations" / "b.py").unlink()
    assert derive().startswith("base a c 4 8 4;")


def test_a_page_that_warns_does_so_each_time(storing):
    def write():
        warnings.warn("Mind this.", stacklevel=1)
        return cs.Topic("Mine")

    for _ in range(2):
        with pytest.warns(UserWarning, match="Mind this"):
            stored_pages.stored_page("inputs", [], write)


@pytest.mark.slow
def test_a_sketch_is_painted_once_for_all_processes(storing, tmp_path):
    command = [sys.executable, "-m", "cradle_sym", "derive", "pendulum", "-o", tmp_path / "a.html"]
    settings = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    for _ in range(2):
        subprocess.run(command, env=settings, check=True, capture_output=True)
        assert kinds_in(storing) == ["figure", "font", "topic"]

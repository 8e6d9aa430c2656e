"""A report's numbers against closed forms, and its documents against TeX."""

import json
import math
import re
import shutil
import subprocess

import pytest
import sympy as sp
from scipy.special import ellipk

import cradle_sym as cs
from cradle_sym.cli import main
from cradle_sym.documents.export import Document, preflight
from cradle_sym.documents.steps import Table
from cradle_sym.reporting.document import report_of
from cradle_sym.scenario.loader import load_with_flags

SPEED = math.sqrt(2 * 9.81 * 0.3 * (1 - math.cos(math.radians(30))))


def scenario(**flags):
    return load_with_flags(None, {"duration": 1} | flags)


def pages_of(**flags):
    return report_of(scenario(**flags)).pages()


def worked_values(pages):
    equations = {name: e for page in pages for name, e in page.equations.items()}
    return {n.removesuffix("_value"): e.value for n, e in equations.items() if n.endswith("_value")}


def table_rows(pages):
    """Each table's rows by their first cell."""
    tables = [step for page in pages for step in page.steps if isinstance(step, Table)]
    rows = [["".join(map(str, cell.parts())) for cell in row] for t in tables for row in t.rows]
    return {row[0]: row[1:] for row in rows}


def test_the_numbers_put_in_are_the_scenarios():
    pages = pages_of(mass=[0.1, 0.3], restitution=0.8)
    values = worked_values(pages)
    expected = {
        "inertia_point": 0.009,
        "potential_energy": 0.05 * SPEED**2,
        "small_angle_period": 2 * math.pi * math.sqrt(0.3 / 9.81),
        "exact_period": 4 * math.sqrt(0.3 / 9.81) * ellipk(math.sin(math.radians(15)) ** 2),
        "reduced_mass": 0.075,
        "transfer_ratio": 0.6075,
        "energy_loss": 0.36 * 0.075 * SPEED**2 / 2,
    }
    assert {name: float(values[name].args[0]) for name in expected} == pytest.approx(expected, 1e-4)
    assert [float(x) for x in values["collision_matrix"]] == pytest.approx(
        [-0.35, 1.35, 0.45, 0.55]
    )
    rows = {name: list(map(float, row)) for name, row in table_rows(pages).items() if "(" in name}
    assert rows["Horizontal momentum (kg m/s)"] == pytest.approx([0.1 * SPEED] * 2 + [0], 1e-4)
    assert rows["Kinetic energy (J)"][2] == pytest.approx(-expected["energy_loss"], 1e-4)
    assert r"\sqrt{\frac{0.009}{0.1 \cdot 9.81 \cdot 0.3}}" in Document(pages).formula(
        "small_angle_period_value"
    )


def test_hertzs_contact_time_is_the_textbooks():
    values = worked_values(pages_of(balls=2, contact="hertz", restitution=1, duration=0.3))
    modulus = 200e9 / (2 * (1 - 0.3**2))
    time = 2.868 * (0.05**2 / (0.01 * modulus**2 * SPEED)) ** 0.2
    assert float(values["time_in_depth"].args[0]) == pytest.approx(time, 1e-3)


def test_a_report_leaves_the_derivations_as_they_were():
    first, second = pages_of(balls=1), pages_of(balls=1, length=1)
    assert [len(page.steps) for page in first[:3]] == [len(page.steps) for page in second[:3]]
    assert worked_values(second)["inertia_point"].args[0] == sp.Float("0.1", 15)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"balls": 1, "angles": [120]}, "would go slack"),
        ({"angles": [0]}, "No balls collide"),
        ({"gravity": 0, "angles": [-5], "rates": [60]}, "Momentum is conserved"),
        ({"length": [0.3, 0.1], "bob": "sphere"}, "through the strings"),
        ({"contact": "spring", "stiffness": 1e3, "duration": 0.285}, "no clear end"),
        ({"contact": "simultaneous", "equations": "linear", "gap": -1e-4}, "all pairs at once"),
        ({"balls": 60, "duration": 0.3}, "…"),
    ],
)
def test_an_unusual_scenario_is_reported_in_both_languages(flags, words, monkeypatch):
    monkeypatch.setattr("cradle_sym.documents.export.render", lambda *_: b"")
    document = Document(pages_of(**flags))
    assert words in document.markdown()
    prose = re.sub(
        r"\$\$.*?\$\$|\$.*?\$|\(data:.*?\)", "", document.markdown(lang="zh"), flags=re.S
    )
    assert not re.findall(r"[a-z]{4,} [a-z]+", prose)
    assert not re.findall(r"\{\w+\}|nan", prose)


@pytest.mark.slow
@pytest.mark.parametrize(("lang", "engine"), [("en", "pdflatex"), ("zh", "xelatex")])
def test_a_report_of_12_balls_compiles_with_no_overfull_line(tmp_path, lang, engine):
    try:
        preflight("report.pdf", lang, figures=True)
    except cs.CradleError as error:
        pytest.skip(f"cannot typeset here: {error}")
    masses = [0.1 + 0.0123 * i for i in range(12)]
    title = r"50% of $x_1 & \input{y}"
    cs.report(scenario(mass=masses, duration=3), tmp_path / "my report.tex", lang=lang, title=title)
    command = [shutil.which(engine), "-interaction=nonstopmode", "-halt-on-error", "my report.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    log = (tmp_path / "my report.log").read_text("utf-8", errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall(r"Overfull.*|Missing character.*", log)
    assert "c" * 12 in (tmp_path / "my report.tex").read_text("utf-8")


def test_the_command_lists_what_it_wrote(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stop:
        main(["report", "--balls", "1", "--angles", "0", "--duration", "1", "-o", "r.md", "--json"])
    document, *figures = json.loads(capsys.readouterr().out)["written"]
    assert (stop.value.code, document) == (0, "r.md")
    links = re.findall(r"\]\((.*?\.png)\)", (tmp_path / "r.md").read_text("utf-8"))
    assert sorted(tmp_path.glob("*/*")) == sorted(tmp_path / name for name in figures)
    assert {tmp_path / link for link in links} == set(tmp_path.glob("*/*"))


def test_what_cannot_be_written_is_refused_before_the_run(tmp_path, monkeypatch):
    one = scenario()
    monkeypatch.setattr(type(one), "run", lambda _: pytest.fail("it ran"))
    monkeypatch.setenv("PATH", str(tmp_path))
    for name, words in (("r.txt", r"\.docx"), ("r.pdf", "pdflatex"), ("r.docx", "pandoc")):
        with pytest.raises(cs.CradleError, match=words):
            cs.report(one, tmp_path / name)
    with pytest.raises(cs.InputError, match="load"):
        cs.report("desk.toml", tmp_path / "r.md")


def test_the_largest_difference_does_not_depend_on_the_sample(monkeypatch):
    monkeypatch.setattr("cradle_sym.documents.export.render", lambda *_: b"")
    fine, coarse = (
        re.search(r"differ by up to (.*?),\s", Document(pages_of(sample=sample)[-1:]).markdown())[1]
        for sample in (0.005, 0.5)
    )
    assert fine == coarse

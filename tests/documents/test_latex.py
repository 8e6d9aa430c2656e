import json
import shutil
import subprocess

import pytest
import sympy as sp

from cradle_sym import InputError
from cradle_sym.cli import main
from cradle_sym.documents.export import Document
from cradle_sym.documents.steps import Derivation
from cradle_sym.symbolic.calculus import coordinate, partial, rate
from cradle_sym.symbolic.discovery import load_topic, topic_names
from cradle_sym.symbolic.lagrange import LAGRANGIAN, euler_lagrange
from cradle_sym.symbolic.regeneration import generated_folder

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def derive(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["derive", *map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


def typeset(source, folder):
    (folder / "page.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout[-1500:]
    log = (folder / "page.log").read_text(errors="replace")
    assert [line for line in log.splitlines() if line.startswith(("Overfull", "Missing ch"))] == []


@needs_tex
def test_all_derivations_compile(capsys, tmp_path):
    assert derive(capsys, "-o", tmp_path / "all.tex")[:2] == (0, "")
    source = (tmp_path / "all.tex").read_text(encoding="utf-8")
    assert source.count(r"\section{") == len(topic_names())
    typeset(source, tmp_path)


@needs_tex
def test_generated_formulas_compile_with_amsmath_alone(tmp_path):
    body = "".join(path.read_text(encoding="utf-8") for path in generated_folder().glob("*.tex"))
    assert "% collision_matrix\n" in body
    head = r"\documentclass{article}\usepackage{amsmath}\textwidth=16cm\begin{document}"
    typeset(f"{head}\n{body}\\end{{document}}", tmp_path)


def chain_of_three():
    page = Derivation(r"50% of $x_1 & {#} \input ~^ <θ> [a] 30°")
    q = [page.symbol(coordinate(f"theta{n}"), "[angle] & more", unit="%") for n in (1, 2, 3)]
    x = y = lagrangian = 0
    for angle, m, L in zip(q, sp.symbols("m1:4"), sp.symbols("L1:4"), strict=True):
        x, y = x + L * sp.sin(angle), y - L * sp.cos(angle)
        lagrangian += m * (rate(x) ** 2 + rate(y) ** 2) / 2 - m * sp.Symbol("g") * y
    page.show("lagrangian", LAGRANGIAN, lagrangian)
    equation = euler_lagrange(lagrangian, q[0])
    equation.record(page)
    mass = [[partial(partial(lagrangian, rate(a)), rate(b)) for a in q] for b in q]
    page.result("mass", sp.Symbol("M"), sp.Matrix(mass))
    page.result("fraction", x, lagrangian / sp.sqrt(sp.expand(x**4)))
    page.show("expanded", sp.expand(equation.residual * x), 0)
    page.show("twelve", sp.Symbol("C"), sp.eye(12))
    page.show("tuple", sp.Symbol("J"), (x**2, y**2, x * y))
    page.show(
        "names", sp.Add(*map(sp.Symbol, ["a b", "x_#", "λ1", "v'^+", "v^+'", "w__2", "_"])), 0
    )
    return page


@needs_tex
def test_a_users_long_equations_and_odd_text_compile(tmp_path):
    typeset(Document([chain_of_three()]).latex(), tmp_path)


def test_chinese_prose_carries_the_same_equations():
    english, chinese = (
        Document([load_topic("collision")]).latex(lang=language) for language in ("en", "zh")
    )
    assert "动量守恒" in chinese
    assert "Momentum" not in chinese
    assert english.count(r"\boxed") == chinese.count(r"\boxed") > 0


def test_equations_need_distinct_names():
    page = Derivation("Twice")
    page.show("a", 1, 1)
    with pytest.raises(InputError, match="'a'"):
        page.show("a", 2, 2)


def test_derive_prints_one_topic(capsys):
    status, out, _ = derive(capsys, "Linear-Pendulum")
    assert status == 0
    assert out.startswith(r"\documentclass")
    assert r"\boxed{\ddot{\theta} + \frac{g}{L} \theta = 0}" in out


def test_list(capsys):
    rows = json.loads(derive(capsys, "--list", "--json")[1])["derivations"]
    assert rows[0] == {"name": "pendulum", "title": "The pendulum"}
    assert sorted(row["name"] for row in rows) == topic_names()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["colision"], "Did you mean collision?"), (["-o", "x.png"], ".tex"), ([""], "Choose from")],
)
def test_bad_requests_exit_2(capsys, arguments, words):
    status, out, err = derive(capsys, *arguments)
    assert (status, out) == (2, "")
    assert words in err

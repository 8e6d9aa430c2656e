import json

import pytest

import cradle_sym as cs
from cradle_sym.symbolic.discovery import topic_names

SIMPLE = r"\ddot{\theta} + \frac{g}{L} \sin \theta = 0"


def test_derive_prints_one_topic(derive):
    status, out, _ = derive("Linear-Pendulum")
    assert status == 0
    assert out.startswith(r"\documentclass")
    assert r"\boxed{\ddot{\theta} + \frac{g}{L} \theta = 0}" in out


def test_list(derive):
    rows = json.loads(derive("--list", "--json")[1])["derivations"]
    assert rows[0] == {"name": "pendulum", "title": "The pendulum"}
    assert sorted(row["name"] for row in rows) == topic_names()
    assert "  simple_pendulum\n" in derive("pendulum", "--list")[1]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pendulum.simple_pendulum", SIMPLE),
        (
            "simple-lagrangian",
            r"\mathcal{L} = T - V = \frac{1}{2} m L^{2} \dot{\theta}^{2} - m g L (1 - \cos \theta)",
        ),
        ("point_bob_period", r"T_{0} = 2 \pi \sqrt{\frac{L}{g}}"),
        (
            "hertz.greatest_overlap",
            r"\delta_{\mathrm{max}} = \left(\frac{5 \mu v_{\mathrm{rel}}^{2}}{4 k}\right)^{2/5}",
        ),
    ],
)
def test_one_formula_to_paste(derive, name, expected):
    assert derive("--formula", name) == (0, expected + "\n", "")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["colision"], "Did you mean collision?"),
        (["-o", "x.png"], ".tex"),
        ([""], "Choose from"),
        (["--lang", "fr"], "zh"),
        (["--formula", "simple_pendulum"], "linear_pendulum.simple_pendulum"),
        (["collision", "--formula", "energy_los"], "Did you mean energy_loss?"),
        (["--formula", "gap", "-o", "x.tex"], "only one"),
        (["--fragment", "-o", "x.md"], ".tex"),
        (["absent.py"], "no file"),
    ],
)
def test_bad_requests_exit_2(derive, arguments, words):
    status, out, err = derive(*arguments)
    assert (status, out) == (2, "")
    assert words in err


def test_a_users_file(derive, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("import cradle_sym as cs\nprint('hello')\npage = cs.Cradle(1).derivation()\n")
    status, out, err = derive(path, "--json")
    assert (status, err) == (0, "hello\n")
    assert SIMPLE in json.loads(out)["latex"]


@pytest.mark.parametrize(
    ("source", "words"),
    [("x = 1", "page ="), ("\n1 / 0", "line 2: ZeroDivisionError"), ("page = (", "SyntaxError")],
)
def test_a_mistake_in_a_users_file(derive, tmp_path, source, words):
    (tmp_path / "mine.py").write_text(source)
    status, _, err = derive(tmp_path / "mine.py")
    assert status == 2
    assert words in err


@pytest.mark.parametrize(
    ("parameters", "present", "absent"),
    [
        ({"balls": 1}, "period", "collision"),
        ({}, "row", "hertz"),
        ({"contact": "hertz"}, "hertz", "linear_gap"),
        ({"equations": "linear"}, "linear_gap", "spring"),
    ],
)
def test_a_cradle_has_the_pages_that_apply_to_it(parameters, present, absent):
    pages = {name.split(".")[0] for name in cs.Cradle(**parameters).derivation().formulas}
    assert present in pages
    assert absent not in pages


def test_a_notebook_shows_maths_and_the_diagram():
    shown = cs.Cradle(1).derivation()._repr_markdown_()
    assert f"$$\n\\boxed{{{SIMPLE}}}\n\\tag{{" in shown
    assert "](data:image/png;base64," in shown


def test_a_derivation_keeps_its_language_unless_told():
    derivation = cs.Cradle(1).derivation(lang="zh")
    assert "单摆" in derivation.latex()
    assert "单摆" not in derivation.latex(lang="en")


def test_an_unknown_formula_of_several_pages_says_where_the_names_are():
    with pytest.raises(cs.InputError, match="`formulas` lists the names"):
        cs.Cradle(1).derivation().formula("nope")

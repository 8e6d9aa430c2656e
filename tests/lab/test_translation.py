"""The mistakes that people make in the page read in Chinese."""

import ast
import re
from pathlib import Path

import pytest

import cradle_sym
from cradle_sym.lab.translation import HOLE, bilingual, catalogue

ENGLISH = re.compile(
    r"\b(is|has|but|must|the|of|it|needs|with|which|are|more|Give|Write|Use|Add)\b"
)
ENTRIES = [entry for section in catalogue().values() for entry in section]
BODY = "[rigid_body]\nmass = 1\nsize = [0.3, 0.2, 0.1]\n[start]\nposition = [0, 0, 1]\n"
WORLD = "[world]\n[[body]]\nshape = 'plane'\n[[body]]\nshape = 'sphere'\nname = 'b'\nradius = 0.1\n"
SYSTEM = """[system]
coords = ["x"]
kinetic = "m*x'^2/2"
potential = "k*x^2/2"
[parameters]
m = 2
k = 50
[start]
q = {x = 0.1}
"""
FIELDS = [
    *(("", "cradle.length", x) for x in ("-1", "0", "长", "3 kg", "3 foo", "0,3", "0.01")),
    *(("", "cradle.balls", x) for x in ("0", "2.5", "[1, 2]")),
    *(("", "start.angles", x) for x in ("30", "-200", "1, 2, 3, 4, 5, 6", "-10, -20", "1, 2 cm")),
    *(("", "run.duration", x) for x in ("0", "1e300")),
    ("", "cradle.restitution", "1.5"),
    ("", "cradle.restitution", "1 m"),
    ("", "cradle.mass", "1, -1, 1, 1, 1"),
    ("", "cradle.gap", "-1"),
    ("", "cradle.damping", "1e30"),
    ("", "start.rates", "1e30"),
    ("", "start.lift", "9"),
    ("", "run.tolerance", "1"),
    ("[drum]", "drum.sag", "9"),
    ("[drum]", "drum.players", "1"),
    *((BODY, "start.position", x) for x in ("0, 0, 0", "1, 2")),
    *((BODY, "rigid_body.inertia", x) for x in ("1, 1, 3", "0, 1, 1")),
    (BODY, "start.orientation", "1, 1, 0, 0"),
]
TEXTS = [
    *(f"[cradle]\n{x}" for x in ("lenght = 1", "length", "length =", "mass = [1, 2", "zzz = 1")),
    *(f"[cradle]\n{x}" for x in ("contact = soft", "angles = 3", "mass = 1\nmass = 2", "[ball]")),
    *("[cradel]", "[cradle", "balls = 3", "[rigid_body]", "[world]", "[drum]\n[cradle]"),
    *(WORLD + x for x in ("", "colour = 1", "mass = 1\ndensity = 1", "spacing = 1")),
    WORLD.replace("sphere", "ball"),
    WORLD.replace("radius = 0.1", ""),
    WORLD.replace("name = 'b'", "mass = 1\ndensity = 1"),
]
FORMULAS = (
    *("k x", "k*(x", "k*x)", "k*y", "kx", "x_dot", "e^x", "sin x", "sinn(x)", "x/0", "V = x", ""),
    *("k'*x", "x''", "x'^2", "k(x)", "x(t)", "[x]", "0,5*x", "sin(x, k)", "k*x^", "sqrt(-1)"),
    *("k*log(-x)", "k*sign(x)", "x > 0", "x$", "-1e6*k*x^6"),
)
PARTS = (
    *('contacts = [{gap = "-x"}]', "contacts = [{restitution = 1}]", 'contacts = [{gap = "k"}]'),
    *(f'contacts = [{{gap = "x", {x}}}]' for x in ("restitution = 2", "e = 1", "friction = 0.3")),
    *('constraints = ["x = 1"]', 'constraints = ["x\' = 1"]', 'forces = {y = "1"}', "forces = 1"),
    *('points = {a = ["x"]}', 'links = [["a", "b"]]', "masses = {a = 1}", "gravity = 9.81"),
    *('dissipation = "x"', 'frictions = [{slip = "x", force = 1}]', 'forces = {x = "sign(x\')"}'),
    *('events = [{when = "x", reset = {y = 1}}]', "meanings = {y = 'a'}", "meanings = {k = 1}"),
    *("points = {a = [l*x, 0]}", 'links = ["a"]'),
)
EDITS = [
    *(("k*x^2/2", x) for x in FORMULAS),
    *(("[parameters]", f"{x}\n[parameters]") for x in PARTS),
    *(("m*x'^2/2", x) for x in ("m*x^2/2", "m*x'^3")),
    *(("m = 2", x) for x in ("m = 0", "m = -2", "m = heavy", "m = 2\nn = 1", "m = 2\nx = 1")),
    *(("{x = 0.1}", x) for x in ("{y = 1}", "[1, 2]", '{x = "t"}')),
    *(('["x"]', x) for x in ('["x", "x"]', '["t"]', '["x", "y"]', "1")),
    ('coords = ["x"]', ""),
    ("[parameters]\nm = 2\nk = 50", ""),
    ('"k*x^2/2"', '"k*x^2/2'),
]


def assert_chinese(answer):
    for fault in answer["faults"]:
        assert not ENGLISH.search(fault["zh"]) and "。" in fault["zh"], fault


@pytest.mark.parametrize(("text", "field", "typed"), FIELDS, ids=[f"{x[1:]}" for x in FIELDS])
def test_a_wrong_field(ask, text, field, typed):
    assert_chinese(ask("run", text, changes={field: typed}))


@pytest.mark.slow
@pytest.mark.parametrize("text", TEXTS)
def test_a_wrong_text(ask, text):
    assert_chinese(ask("run", text))


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), EDITS)
def test_a_wrong_system(ask, old, new):
    assert_chinese(ask("run", SYSTEM.replace(old, new)))


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            "mass (value 2) is -1 kg, but must be above 0 kg.",
            "mass（第 2 个值）为 -1 kg，但必须是大于 0 kg 的值。",
        ),
        ("there is no key 'a. ball'. Did you mean {a}?", "没有名为 'a. ball' 的键。是否想写 {a}？"),
        ("Nobody wrote this. Remove it.", "Nobody wrote this. 请删去。"),
        (
            "gap, at character 2: Add a ).\n Keep one.\n ^",
            "gap，第 2 个字符：请补上 )。\n Keep one.\n ^",
        ),
    ],
)
def test_values_and_unknown_sentences_stay_as_they_are(english, chinese):
    assert bilingual(english) == (english, chinese)


def test_every_hole_in_the_chinese_is_one_of_the_english():
    assert all(set(HOLE.findall(x.chinese)) <= x.pattern.groupindex.keys() for x in ENTRIES)


@pytest.mark.slow
def test_the_catalogue_has_no_words_that_the_source_has_lost():
    """If this fails, an error was reworded: reword its line in lab/chinese.txt too."""
    trees = (
        ast.parse(x.read_text("utf-8")) for x in Path(cradle_sym.__file__).parent.rglob("*.py")
    )
    nodes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    source = "\n".join(node.value for node in nodes if isinstance(node.value, str))
    clauses = (x for one in ENTRIES for text in one.literals for x in re.split("[,:;]", text))
    assert not {x for x in clauses if x.strip(" ()[]") not in source}

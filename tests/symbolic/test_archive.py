"""Pages as JSON: they come back exactly, and a text cannot make the reader run anything."""

import json

import pytest
import sympy as sp

from cradle_sym.documents.notation import At, Partial, with_unit
from cradle_sym.symbolic.archive import Unstorable, dumps, loads
from cradle_sym.symbolic.discovery import load_topics
from cradle_sym.symbolic.topic import Topic
from cradle_sym.symbolic.verification import verify

x, t = sp.Symbol("x", positive=True), sp.Symbol("t")
q = sp.Function("q", real=True)(t)


def test_formulas_come_back_as_they_were_and_unevaluated():
    formulas = [
        *(sp.Add(x, x, evaluate=False), sp.Mul(2, 3, evaluate=False), sp.sin(0, evaluate=False)),
        *(sp.Float(0), sp.Float("-0.1", 40), sp.Float("1.2e+30", 2), sp.Rational(-3, 7), sp.oo),
        *(sp.Eq(x, x, evaluate=False), sp.Max(x, q), sp.Piecewise((1, q > 0), (sp.pi, True))),
        *(q.diff(t, 2), sp.Integral(q, (t, 0, 1)), sp.Dummy("d", negative=True)),
        *(sp.ImmutableMatrix([[x, 0, q]]), At(Partial(q, t), {t: 0}), with_unit(1.5, "m")),
    ]
    for before, after in zip(formulas, loads(dumps(formulas)), strict=True):
        assert after == before and hash(after) == hash(before)
        assert sp.srepr(after) == sp.srepr(before) or before.has(sp.Symbol)
        assert after.doit() == before.doit() and after.is_real == before.is_real


def test_what_cannot_come_back_is_refused():
    class Own(sp.Function):
        pass

    page = Topic("Mine")
    page.figure(lambda lang: None, "A plot.")
    for value in (page, Own(x), sp.IndexedBase("m")[0], (ring := [], ring.append(ring))):
        with pytest.raises(Unstorable):
            dumps(value)


@pytest.mark.parametrize(
    "node",
    [
        ["record", ["subprocess:Popen"]],
        ["record", ["sympy.core.sympify:sympify"]],
        ["named tuple", "cradle_sym.documents.export:Document", 0],
        ["singleton", "cradle_sym.symbolic.topic:Topic"],
        ["expression", ["sympy.core.add:Add"], 0],
        ["applied", ["f", {}], 0],
        ["matrix", [1, 1], 0],
        ["rational", ["1 + 1", 1]],
    ],
)
def test_no_text_is_parsed_and_no_other_class_is_made(node):
    with pytest.raises(Unstorable):
        loads(json.dumps([1, [["scalar", "1 + 1"], node]]).encode())


@pytest.mark.slow
def test_every_built_in_page_comes_back_whole():
    topics = load_topics()
    copies = loads(dumps(topics))
    for name, page in topics.items():
        assert copies[name].steps == page.steps and copies[name].routines == page.routines
        assert copies[name].latex(lang="zh") == page.latex(lang="zh")
    assert all(verdict.sound for verdict in verify(copies["linear_pendulum"]))

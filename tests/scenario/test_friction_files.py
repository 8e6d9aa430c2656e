"""Friction, rolling and events in a [system] file."""

import re

import pytest
import sympy as sp

import cradle_sym as cs

SKATE = """
[system]
coords = ["x", "y", "a"]
kinetic = "(x'^2 + y'^2 + a'^2)/2"
constraints = ["y'*cos(a) = x'*sin(a)"]

[[system.contacts]]
gap = "1 - x"
friction = "mu"
static_friction = 0.5
slip = ["y'", "a'"]

[[system.frictions]]
slip = "a' - 1"
force = 2
static = 3

[[system.events]]
when = "x = 0.5"
direction = -1
only_if = "(y > 0 or x' < 1) and (a + 1)*2 < 3"
reset = {a = 0, "a'" = "-a'"}
stop = true

[parameters]
mu = 0.3
"""


@pytest.fixture
def load(tmp_path):
    def from_text(text):
        (tmp_path / "s.toml").write_text(text, "utf-8")
        return cs.load(tmp_path / "s.toml")

    return from_text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("= -1", '= "-1"'),
        ("true", '"True"'),
        ('"a\'" =', "a_dot ="),
        ("static_friction", "Static-Friction"),
        ("' - 1", "′ − 1"),
    ],
)
def test_every_key_reaches_the_system(load, old, new):
    system = load(SKATE.replace(old, new)).model.system
    (x, y, a), (mu,) = system.coords, system.parameters
    u, v, w = (q.diff() for q in system.coords)
    assert system.constraints == (v * sp.cos(a) - u * sp.sin(a),)
    assert system.contacts == (cs.Contact(1 - x, friction=mu, static_friction=0.5, slip=(v, w)),)
    assert system.frictions == (cs.Friction(w - 1, 2, static=3),)
    only_if = ((y > 0) | (u < 1)) & ((a + 1) * 2 < 3)
    event = cs.Event(x - 0.5, direction=-1, only_if=only_if, reset={a: 0, w: -w}, stop=True)
    assert system.events == (event,)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('slip = ["y\'", "a\'"]', "", 'line 9: friction is mu, but slip is missing.*slip = "x\'"'),
        ('"y\'", "a\'"]', '"y\'^2"]', "line 11: the slip of contact 1 is y'.*not linear"),
        ("force = 2", "force = -2", "line 15: force is -2"),
        ("force = 2", "", "frictions .* has no force"),
        ("static = 3", "statik = 3", "line 16: a friction has no key .*Did you mean static"),
        ("direction = -1", "direction = 2", "line 20: direction is 2"),
        ("(y > 0 or x' < 1) and", "y > 0 &", "line 21: only_if.*the words and, or"),
        ("(y > 0 or x' < 1) and (a + 1)*2 < 3", "y", "line 21: only_if.*needs <"),
        ("{a = 0", "{mu = 0", "line 22: the reset of event 1 names mu"),
        ("{a = 0", '{a = "b"', "line 22: reset.a.*b is no coordinate"),
        ("y'*cos(a)", "y'^2", "line 5: constraint 1 is .*not linear"),
        ("mu = 0.3", "mu = -0.3", "the friction of contact 1, mu, is -0.3"),
        ("mu = 0.3", "mu = 0.6", "static_friction of contact 1 is 0.5, but"),
        ("mu = 0.3", "mu = 0.3\n[start]\nv = {y = 1}", "velocities break constraint 1"),
    ],
)
def test_a_mistake_names_its_place(load, old, new, words):
    with pytest.raises(cs.InputError, match=re.compile(words, re.DOTALL)):
        load(SKATE.replace(old, new))

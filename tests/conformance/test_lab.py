"""The lab takes every kind, and the one that has no part of its own for it."""

from pathlib import Path

import numpy as np
import pytest

import cradle_sym as cs
from conformance.test_kinds import CASES
from cradle_sym.lab.dragging import centre_of
from cradle_sym.lab.jobs import Desk
from cradle_sym.lab.request import Grip, Request
from cradle_sym.shapes import Balls, Crowd, Marker, Solid

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("kind", CASES)]
DESK = Desk(None)


def ask(job, text, **others):
    return DESK.answer(job, Request(text, **others))


def text_of(kind):
    return CASES[kind].text + "[run]\nduration = 0.5\n"


def test_a_field_changes_the_run_and_the_scenario_reproduces_it(kind, cli):
    case, fields = CASES[kind], ask("run", text_of(kind))["controls"]
    ids = [one["id"] for group in fields for one in group["controls"]]
    (gravity,) = (name for name in ids if name.endswith(f".{case.gravity}"))
    run = ask("run", text_of(kind), changes={gravity: "12"})
    assert run["film"] and run["blow"]["t"] == pytest.approx(case.first_impact(12), rel=1e-8)
    Path("saved.toml").write_bytes(ask("download", run["text"], what="scenario").content)
    cs.load("saved.toml").run().to_csv("again.csv")
    table = ask("download", run["text"], what="trajectory").content
    assert table == Path("again.csv").read_bytes()
    assert ask("download", run["text"], what="energy", format="png").content[1:4] == b"PNG"


def test_it_has_equations_and_a_ghost_or_the_reason_for_none(kind):
    assert ask("equations", text_of(kind))["equations"][0]["symbolic"]
    ghost, reason = ask("ghost", text_of(kind)), CASES[kind].no_comparison
    assert reason in ghost["absent"][0] if reason else ghost["film"]["ghost"]


def test_a_drag_brings_the_start_to_a_place_that_it_can_have(kind, cli):
    def shapes(text, t=0.0):
        Path("case.toml").write_text(text)
        s = cs.load("case.toml")
        q = cs.simulate(s.model, s.q0, s.v0, duration=t).q[-1:] if t else s.q0[np.newaxis]
        return s.model.shapes(np.zeros(1), q)

    later = shapes(text_of(kind), 0.1)
    i = max(i for i, one in enumerate(later) if isinstance(one, Balls | Crowd | Marker | Solid))
    axes = 3 if any(isinstance(one, Crowd | Solid) for one in later) else 2
    grip = Grip(i, 0, getattr(later[i], "name", ""), np.zeros(axes), 0.0)
    grip = grip._replace(point=centre_of(later, grip))
    moved = shapes(ask("pose", text_of(kind), grip=grip)["text"])
    assert centre_of(moved, grip) == pytest.approx(grip.point, abs=6e-4)
    assert centre_of(shapes(text_of(kind)), grip) != pytest.approx(grip.point, abs=2e-3)

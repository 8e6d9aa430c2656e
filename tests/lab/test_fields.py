"""Sliders and fields come from the schema, and what is typed in them goes into the text."""

import tomllib
from pathlib import Path

import pytest

from cradle_sym.lab.controls import changed, controls
from cradle_sym.lab.drafts import FileDraft
from cradle_sym.lab.gallery import gallery

EXAMPLES = Path(__file__).parents[2] / "examples"
DESK = (EXAMPLES / "desk.toml").read_text("utf-8")
SYSTEM = """[system]
coords = ["x", "θ"]
kinetic = "M*x'^2/2 + m*θ'^2/2"
meanings = {M = [{en = "mass of the cart", zh = "小车的质量"}, "kg"]}
[parameters]
M = 2
m = "300 g"
[start]
q = [0.5, "20 deg"]
"""
ENTRIES = [entry for group in gallery() for entry in group["entries"]]


def fields(text):
    groups = controls(FileDraft(text, None))
    return {control["id"]: control for group in groups for control in group["controls"]}


def enter(text, name, typed):
    return changed(FileDraft(text, None), name, typed)


def test_a_change_keeps_the_unit_and_all_else_in_the_file():
    assert enter(DESK, "cradle.length", "25.5") == DESK.replace('"30 cm"', '"25.5 cm"')
    assert enter(DESK, "start.angles", "-45") == DESK.replace("[-30]", "[-45]")


def test_a_field_shows_the_unit_of_the_file_or_else_of_the_schema():
    found = fields(DESK)
    assert (found["cradle.mass"]["value"], found["cradle.mass"]["unit"]) == ("100", "g")
    assert (found["cradle.gravity"]["value"], found["cradle.gravity"]["unit"]) == ("9.81", "m/s²")
    assert found["cradle.restitution"]["range"] == {"min": 0, "max": 1, "step": 0.01}
    assert found["cradle.restitution"]["label"] == ("Restitution", "恢复系数")


def test_a_key_that_plays_no_part_has_no_field():
    assert "cradle.poisson" not in fields(DESK)
    assert "cradle.poisson" in fields(enter(DESK, "cradle.contact", "hertz"))


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("0.2", 0.2),
        (".2", 0.2),
        ("２５０ g", 0.25),
        ("0.1, 0.2", (0.1, 0.2)),
        ("[0.1, 0.2]", (0.1, 0.2)),
        ("100 g, 200 g", (0.1, 0.2)),
        ("", 0.1),
    ],
)
def test_a_field_takes_what_a_flag_takes(typed, value):
    text = enter("[cradle]\nmass = 7\n", "cradle.mass", typed)
    assert FileDraft(text, None).scenario.model.mass == value


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[Cradle]\nLength = 20 cm  # no quotes",
        "cradle.length = '20 cm'",
        "cradle = {length = '20 cm'}",
        "【cradle】\nlength ＝ “20 cm”",
        "[run]\nduration = 1",
    ],
)
def test_a_file_as_people_type_it_can_be_changed(text):
    scenario = FileDraft(enter(text, "cradle.length", "40 cm"), None).scenario
    assert scenario.model.length == 0.4


def test_a_systems_own_names_keep_their_case_and_a_list_becomes_a_table():
    text = enter(enter(SYSTEM, "parameters.m", "400"), "start.q.θ", "30")
    tables = tomllib.loads(text)
    assert tables["parameters"] == {"M": 2, "m": "400 g"}
    assert tables["start"] == {"q": {"x": 0.5, "θ": "30 deg"}}
    field = fields(text)["parameters.M"]
    assert (field["label"], field["unit"]) == (("M: mass of the cart", "M：小车的质量"), "kg")


def test_a_turn_stays_given_in_one_way():
    text = enter((EXAMPLES / "bodies/tumbling_box.toml").read_text("utf-8"), "start.angle", "40")
    start = tomllib.loads(text)["start"]
    assert (start["axis"], start["angle"], "orientation" in start) == ([1, 0, 0], "40 deg", False)
    start = tomllib.loads(enter(text, "start.orientation", "1, 0, 0, 0"))["start"]
    assert not start.keys() & {"axis", "angle"}


def test_an_optional_table_is_switched():
    with_ball = enter("[drum]\n", "ball.", True)
    assert FileDraft(with_ball, None).scenario.model.ball
    assert not FileDraft(enter(with_ball, "ball.", False), None).scenario.model.ball


def test_a_body_of_a_world_has_fields_under_its_name():
    text = "[world]\n[[body]]\nshape = 'sphere'\nname = 'Big ball'\nradius = '5 cm'\ndensity = 800"
    assert [group["table"] for group in controls(FileDraft(text, None))] == ["", "Big ball", "run"]
    for name, typed in {"mass": "2", "z": "30 cm", "radius": "0.1"}.items():
        text = enter(text, f"Big ball.{name}", typed)
    (ball,) = FileDraft(text, None).scenario.model.bodies
    assert (ball.mass, ball.radius, tuple(ball.position)) == (2, 0.1, (0, 0, 0.3))
    assert FileDraft(enter(text, "Big ball.z", ""), None).scenario.q0[2] == 0


def test_what_is_typed_cannot_add_a_key():
    text = enter(DESK, "cradle.bob", 'x"\n[drum]\nmass = "3')
    assert tomllib.loads(text).keys() == tomllib.loads(DESK).keys()


def test_a_wrong_value_is_blamed_on_its_line_and_can_be_mended(ask):
    answer = ask("run", DESK, changes={"cradle.restitution": "2"})
    (fault,) = answer["faults"]
    assert answer["text"].splitlines()[fault["line"] - 1] == "restitution = 2"
    assert fault["message"].startswith("restitution is 2")
    assert "faults" not in ask("run", answer["text"], changes={"cradle.restitution": "1"})


def test_a_value_that_would_make_the_text_unreadable_is_not_entered(ask):
    answer = ask("run", SYSTEM, changes={"parameters.M": "heavy"})
    assert answer["faults"] and answer["text"] == SYSTEM


def test_the_gallery_has_every_scenario_file_of_the_examples():
    files = {path.relative_to(EXAMPLES).as_posix() for path in EXAMPLES.rglob("*.toml")}
    assert {entry["id"] for entry in ENTRIES if not entry["id"].startswith("new/")} == files
    desk = next(entry for entry in ENTRIES if entry["id"] == "desk.toml")
    assert desk["title"] == ("A desk toy", "桌面玩具") and desk["about"][0].startswith("Five steel")
    assert all(entry["title"][0].isascii() and not entry["title"][1].isascii() for entry in ENTRIES)


def test_a_system_is_offered_a_law_of_impact_only_if_it_has_contacts(ask):
    def fields(key):
        text = next(entry["text"] for entry in ENTRIES if entry["id"] == key)
        return {one["id"]: one for x in ask("run", text)["controls"] for one in x["controls"]}

    assert "system.contact" in fields("systems/cart_and_pendulum.toml")
    assert "system.contact" not in (own := fields("new/system"))
    assert own["parameters.g"]["unit"] == "m/s²"


@pytest.mark.slow
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["id"])
def test_all_of_the_gallery_runs_and_every_slider_holds_its_value(entry, ask):
    run = ask("run", entry["text"])
    assert run["film"] and ask("equations", entry["text"])["equations"][0]["symbolic"]
    for control in (one for group in run["controls"] for one in group["controls"]):
        if limits := control.get("range"):
            assert limits["min"] <= float(control["value"]) <= limits["max"], control

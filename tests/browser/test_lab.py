"""The lab's page, as a user works it."""

import json
import re
from math import cos, radians, sin
from pathlib import Path

import pytest
from lab.serving import serving

expect = pytest.importorskip("playwright.sync_api").expect

SYSTEM = """[system]
title = "<img src=x> & <b>"
coords = ["x"]
kinetic = "m*x'^2/2"
potential = "k*x^2/2"
points = {"<img src=x>" = ["x", 0]}
meanings = {k = ["<img src=x>", "N/m"]}
[parameters]
m = 2
k = 50
[start]
q = {x = 0.1}
"""


@pytest.fixture(scope="module")
def lab():
    with serving() as client:
        assert client.ask("run", text="")["film"]  # however long the first compiling takes
        yield client


def settled(page):
    expect(page.locator("#panels")).to_have_attribute("aria-busy", "false")
    return page


def tab(page, name):
    """A laptop has the plots always in sight."""
    if (button := page.locator(f"#tabs [data-tab={name}]")).is_visible():
        button.click()


def player(page, code):
    module = "await import(document.querySelector('script').src)"
    return page.evaluate(f"async () => {{ const {{player}} = ({module}).page; return {code}; }}")


def field(page, name):
    return page.locator(f'[id="field-{name}"]')


def test_a_slider_moves_the_plots_and_the_equations(visit, lab, screen):
    page = settled(visit(lab.address, **screen))
    expect(page.locator("#parting")).to_have_text("They part by 1° at 0.658 s")
    page.locator('[name="cradle.restitution"]').fill("0.5")
    expect(field(page, "cradle.restitution")).to_have_value("0.5")
    tab(settled(page), "equations")
    settled(page).get_by_role("button", name="Copy as LaTeX").last.click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert r"0.25 & 0.75 \\ 0.75 & 0.25" in page.evaluate("navigator.clipboard.readText()")

    tab(page, "plots")
    page.locator("#energy .chart").click()
    time = player(page, "player.time")
    assert 2 < time < 2.6 and not player(page, "player.playing")
    player(page, "player.seek(0)")
    expect(page.locator("#coordinates .legend span").first).to_have_text("−30")

    page.click("#language")
    for name in ("parameters", "scenario", "plots", "equations"):
        tab(page, name)
        assert settled(page).evaluate("document.documentElement.scrollWidth") == screen["width"]
    expect(page.locator("#equations")).to_contain_text("碰撞矩阵")
    tab(page, "parameters")
    expect(page.get_by_role("textbox", name="恢复系数")).to_have_value("0.5")


def test_a_dragged_ball_is_let_go_and_the_download_reproduces_it(visit, lab, cli):
    page = settled(visit(lab.address))
    first, *_, last = player(page, "(player.pause(), player.seek(0), player.handles())")
    x, y = last["client"]
    metre = (x - first["client"][0]) / (last["point"][0] - first["point"][0])
    page.mouse.move(x, y)
    page.mouse.down()
    turn = radians(40)
    page.mouse.move(x + 0.3 * metre * sin(turn), y - 0.3 * metre * (1 - cos(turn)), steps=5)
    page.mouse.up()
    expect(field(page, "start.angles")).to_have_value(re.compile(r"0, 0, 0, 0, (39|40)"))
    assert player(settled(page), "player.playing")
    page.click("#download")
    with page.expect_download() as download:
        page.get_by_role("button", name="cradle.toml").click()
    download.value.save_as(Path(download.value.suggested_filename).absolute())
    count = json.loads(cli("run cradle.toml --json").out)["impacts"]["count"]
    expect(page.locator("#impacts small")).to_have_text(f"{count} impacts")


def test_a_typed_system_runs_and_a_mistake_and_a_reload_lose_nothing(visit, lab, screen):
    page = settled(visit(lab.address, **screen))
    tab(page, "scenario")
    page.fill("#text", SYSTEM)
    expect(field(page, "parameters.k")).to_have_value("50")
    wrong = SYSTEM.replace("k*x^2", "k*y^2")
    page.fill("#text", wrong)
    for _ in ("before a reload", "after it"):
        expect(page.locator("#mistakes")).to_contain_text("y is no coordinate")
        expect(page.locator("#mistakes mark")).to_have_text("y")
        expect(page.locator("#lines .wrong")).to_have_text('potential = "k*y^2/2"')
        expect(page.locator("#text")).to_have_value(wrong)
        assert [one["name"] for one in player(page, "player.handles()")] == ["<img src=x>"]
        page.reload()
    tab(settled(page), "derivation")
    expect(page.frame_locator("iframe").locator("h1")).to_have_text("<img src=x> & <b>")
    expect(page.locator("#controls")).to_contain_text("k: <img src=x>")
    assert page.locator("main img").count() == 0


def test_a_wrong_value_is_blamed_at_its_field_and_a_long_run_stops(visit, lab):
    def enter(name, value):
        field(page, name).fill(value)
        page.keyboard.press("Enter")

    page = settled(visit(lab.address))
    enter("cradle.balls", "0")
    expect(page.locator(".control .fault")).to_contain_text("balls is 0")
    page.click("#language")
    expect(page.locator(".control .fault")).to_contain_text("balls 为 0，但必须是 1 到")
    page.click("#language")
    enter("cradle.balls", "1")
    expect(page.locator(".fault")).to_have_count(0)
    enter("run.duration", "3e7")
    expect(page.locator("#progress")).to_have_attribute("value", re.compile("."))
    page.click("#stop")
    expect(page.locator("#task")).to_have_text("Stopped")
    assert player(settled(page), "(player.seek(Infinity), player.time)") == 5


def test_a_drag_to_a_start_that_cannot_run_brings_back_the_last_good_run(visit, lab):
    page = settled(visit(lab.address))
    tab(page, "scenario")
    page.fill("#text", SYSTEM.replace("k*x^2/2", "k*(x^2/2 - 20*x^4)"))  # a well up to 0.112
    expect(field(page, "parameters.k")).to_have_value("50")
    (handle,) = player(settled(page), "(player.pause(), player.seek(0), player.handles())")
    x, y = handle["client"]
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 80, y, steps=3)
    page.mouse.up()
    expect(page.locator("#notices")).to_contain_text("blows up")
    assert player(settled(page), "(player.seek(Infinity), player.time)") == 5


def test_a_body_from_the_gallery_says_why_it_has_no_ghost_and_is_dragged(visit, lab):
    page = settled(visit(lab.address))
    page.select_option("#gallery", "new/rigid_body")
    expect(field(page, "start.position")).to_have_value("0, 0, 0.5")
    settled(page).click("#parting")
    expect(page.locator("#notices")).to_contain_text("no equilibrium to swing about")
    x, y = player(page, "(player.pause(), player.seek(0), player.handles()[0].client)")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 30, steps=3)
    page.mouse.up()
    expect(field(page, "start.position")).not_to_have_value("0, 0, 0.5")
    assert float(field(page, "start.position").input_value().split(",")[2]) > 0.55


def test_on_a_phone_no_value_is_cut_off_unseen_and_no_plot_widens_the_page(visit, lab):
    page = settled(visit(lab.address, width=390, height=844, touch=True))
    tab(page, "plots")
    tab(page, "parameters")
    page.select_option("#gallery", "bodies/tumbling_box.toml")
    expect(field(page, "rigid_body.size")).to_have_value("30, 20, 10")
    cut = "all => all.filter(x => x.scrollWidth > x.clientWidth && !x.dataset.hint).length"
    assert settled(page).locator("#controls [type=text]").evaluate_all(cut) == 0
    tab(page, "plots")
    assert settled(page).evaluate("document.documentElement.scrollWidth") == 390
    tab(page, "equations")
    expect(page.locator("#equations")).to_contain_text("Point")
    assert settled(page).locator(".maths").evaluate_all(cut) == 0


def test_a_legend_shows_a_small_reading_whole(visit, lab, screen):
    page = settled(visit(lab.address, **screen))
    field(page, "cradle.mass").fill("1e-12")
    page.keyboard.press("Enter")
    tab(settled(page), "plots")
    player(page, "(player.pause(), player.seek(0))")
    total = page.locator("#energy .legend span").first
    expect(total).to_have_text("3.9e−13")  # m g L (1 - cos 30°)
    assert total.evaluate("x => x.scrollWidth <= x.clientWidth")

"""The player, as a viewer meets it."""

import io
import json

import numpy as np
import pytest
import sympy as sp
from PIL import Image
from references.kicked_block import REST, RETURN, kicked_block
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.figures.animation.film import film_of

expect = pytest.importorskip("playwright.sync_api").expect

PLAYER = "document.querySelector('[class^=player]').player"
FIRST_IMPACT = 0.2794740505324  # s: a quarter of the exact period at 30 degrees, for L = 0.3 m


def swing(degrees=30, **parameters):
    cradle = cs.Cradle(**parameters)
    return cs.simulate(cradle, cradle.lift(degrees), duration=2)


@pytest.fixture
def watch(visit, tmp_path):
    """Open a run's page, paused at its start."""

    def open_page(run, lang="en", **screen):
        cs.animate(run, lang=lang).save(tmp_path / "film.html")
        page = visit(tmp_path / "film.html", **screen)
        page.keyboard.press("Home")
        return page

    return open_page


def picture(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    shot = page.locator(".csp-scene").screenshot()
    return np.array(Image.open(io.BytesIO(shot)).convert("RGB")).astype(int)


def orange(page):
    """The centre and the width of the lifted ball, in the screen's pixels."""
    red, _, blue = picture(page).transpose(2, 0, 1)
    y, x = np.nonzero(red - blue > 150)
    return np.array([(x.min() + x.max()) / 2, (y.min() + y.max()) / 2]), np.ptp(x) + 2


def test_it_is_to_scale_sharp_and_within_the_screen(watch, screen):
    page = watch(swing(radius=0.03), **screen)
    start, width = orange(page)
    page.get_by_label("Next impact").click()
    expect(page.locator(".csp-counter")).not_to_have_text("Impacts: 0")
    assert page.evaluate(f"{PLAYER}.time") == pytest.approx(FIRST_IMPACT, abs=1e-8)
    travel = (orange(page)[0] - start) * 0.06 / width
    assert travel == pytest.approx([0.15, 0.3 * (1 - 0.75**0.5)], rel=0.04)

    canvas = page.locator(".csp-scene canvas")
    pixels = canvas.bounding_box()["width"] * screen.get("scale", 1)
    assert canvas.evaluate("canvas => canvas.width") == pytest.approx(pixels, abs=2)
    for control in page.locator(".csp-controls > :visible").all():
        box = control.bounding_box()
        assert 0 <= box["x"] <= screen["width"] - box["width"]
        assert min(box["width"], box["height"]) >= (44 if screen.get("touch") else 24)


def test_the_keys_need_no_click(watch):
    page = watch(swing(), "zh")
    clock = page.locator(".csp-clock")
    for key, reading in [
        ("ArrowRight", "0.020"),
        ("Shift+ArrowRight", "0.279"),
        ("ArrowRight", "0.280"),
        ("ArrowLeft", "0.260"),
        ("Shift+ArrowLeft", "0.000"),
        ("End", "2.000"),
    ]:
        page.keyboard.press(key)
        expect(clock).to_have_text(f"t = {reading} s")
    page.keyboard.press("[")
    expect(page.get_by_label("速度")).to_have_value("0.5")
    page.keyboard.press("Space")
    expect(page.get_by_label("暂停")).to_be_visible()
    expect(clock).not_to_have_text("t = 2.000 s")


def test_in_a_notebook_keys_go_to_the_player_pointed_at_and_never_while_typing(visit, tmp_path):
    outputs = "".join(cs.animate(swing(degrees))._repr_html_() for degrees in (10, 20))
    notebook = tmp_path / "notebook.html"
    notebook.write_text(f'<meta charset="utf-8"><textarea></textarea>{outputs}', "utf-8")
    page = visit(notebook, height=1500)

    def playing_after_space():
        page.keyboard.press("Space")
        return page.eval_on_selector_all("[class^=player]", "all => all.map(x => x.player.playing)")

    assert playing_after_space() == [True, True]
    page.locator(".csp-scene").first.click()
    page.mouse.move(0, 0)
    assert playing_after_space() == [False, True]
    page.locator(".csp-scene").last.hover()
    assert playing_after_space() == [False, False]
    page.locator("textarea").focus()
    assert playing_after_space() == [False, False]
    expect(page.locator("textarea")).to_have_value(" ")


def test_a_drag_is_told_in_metres_and_a_new_film_keeps_the_time_and_the_view(watch):
    page = watch(run := swing())
    page.evaluate(
        f"""film => {{
          const old = {PLAYER}, place = document.querySelector(".player");
          old.destroy();
          window.drags = [];
          const onDrag = drag => drags.push(drag);
          place.player = new old.constructor(place, {{ film, autoplay: false, onDrag }});
        }}""",
        json.loads(json.dumps(film_of(run))),
    )
    first, second, *_, last = page.evaluate(f"{PLAYER}.handles()")
    page.mouse.move(*last["client"])
    page.mouse.down()
    page.mouse.move(*first["client"], steps=3)
    page.mouse.up()
    drags = page.evaluate("drags")
    assert [drag["phase"] for drag in drags] == ["start", "move", "move", "move", "end"]
    centres = run.model.shapes(run.t[:1], run.q[:1])[drags[-1]["shape"]].centres[0]
    assert drags[-1]["index"] == 4
    assert drags[-1]["point"] == pytest.approx(centres[0], abs=1e-3)

    page.evaluate(f"{PLAYER}.seek(0.1)")
    page.evaluate(f"film => {PLAYER}.setFilm(film)", film_of(swing(25), ghost=swing(10)))
    assert page.evaluate(f"{PLAYER}.time") == 0.1
    assert page.evaluate(f"{PLAYER}.handles()")[1]["client"] == pytest.approx(
        second["client"], 1e-3
    )
    with_ghost = picture(page)
    page.evaluate(f"film => {PLAYER}.setFilm(film)", film_of(swing(25)))
    assert (picture(page) != with_ghost).any()


def test_a_jump_stops_at_an_event_and_where_friction_sticks(watch):
    page = watch(kicked_block())
    for time, mode in [(RETURN, "sliding"), (REST, "sticking")]:
        page.keyboard.press("Shift+ArrowRight")
        assert page.evaluate(f"{PLAYER}.time") == pytest.approx(time)
        expect(page.locator(".csp-counter")).to_have_text("Events: 1")
        expect(page.locator(".csp-lamps")).to_have_text(f"Friction 1: {mode}")


def test_two_fingers_zoom(watch):
    page = watch(swing(), width=390, height=844, touch=True)
    tools, top = page.context.new_cdp_session(page), page.locator(".csp-scene").bounding_box()["y"]

    def spacing():
        *_, one, other = page.evaluate(f"{PLAYER}.handles()")
        return other["client"][0] - one["client"][0]

    before = spacing()
    for kind, reach in [("touchStart", 40), ("touchMove", 60), ("touchMove", 80)]:
        fingers = [{"x": 195 + side * reach, "y": top + 80} for side in (-1, 1)]
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert spacing() == pytest.approx(2 * before)


def test_a_name_stays_text(watch):
    theta, name = dynamicsymbols("theta"), "</script><!--<img src=x>"
    points = {"pivot": (0, 0), name: (sp.sin(theta), -sp.cos(theta))}
    system = cs.System([theta], kinetic=theta.diff() ** 2, potential=theta**2, points=points)
    page = watch(cs.simulate(system.compile(), [1.0], duration=1))
    assert [handle["name"] for handle in page.evaluate(f"{PLAYER}.handles()")] == [name]


def test_a_scene_in_space_turns_zooms_and_comes_back(watch):
    drum = cs.Drum(players=8, ball_mass=0.3)
    page = watch(cs.simulate(drum, drum.rest(), duration=0.3))
    home, (_, width) = picture(page), orange(page)
    page.locator(".csp-scene").hover()
    page.mouse.down()
    page.mouse.move(700, 400)
    page.mouse.up()
    assert (picture(page) != home).mean() > 0.02
    page.keyboard.press("-")
    assert orange(page)[1] == pytest.approx(width / 1.3, abs=2)
    page.get_by_label("Reset the view").click()
    assert (picture(page) == home).all()


def test_a_small_body_on_the_far_end_of_a_large_one_is_not_hidden(watch):
    slab = cs.Box((2, 2, 0.2), position=(0, 0, 0.1), mass=50)
    ball = cs.Sphere(0.1, position=(-0.3, 0.7, 0.3), mass=1)
    world = cs.World([slab, ball, cs.Plane()])
    page = watch(cs.simulate(world, *world.state(), duration=0.1))
    red, _, blue = picture(page).transpose(2, 0, 1)
    y, x = np.nonzero(red - blue > 50)
    assert np.ptp(y) == pytest.approx(np.ptp(x), abs=2)
    assert len(x) > 0.7 * np.ptp(x) ** 2 > 100

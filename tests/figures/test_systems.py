import io

import numpy as np
import pytest
import sympy as sp
from matplotlib.text import Text
from PIL import Image
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym import language
from cradle_sym.figures.animation.plane_scene import PlaneScene
from cradle_sym.figures.comparisons import OF_A_COMPARISON
from cradle_sym.figures.letters import as_symbols, font_language
from cradle_sym.models.system.figures import SystemFigures
from cradle_sym.models.system.geometry import walls_of

x, theta, t = *dynamicsymbols("_x theta1"), dynamicsymbols._t
TIP = (x + sp.sin(theta), -sp.cos(theta))
GAPS = [1 + t - x, TIP[0] + TIP[1] + 3, theta + 2, 9 - x**2, 5 - abs(x)]


@pytest.fixture(scope="module")
def run():
    """A cart that a steady force presses against a receding wall, and a pendulum on it."""
    system = cs.System(
        [x, theta],
        kinetic=(x.diff() ** 2 + TIP[0].diff(t) ** 2 + TIP[1].diff(t) ** 2) / 2,
        potential=9.81 * TIP[1],
        forces={x: 20},
        contacts=[cs.Contact(gap, 0) for gap in GAPS],
        points={"back": (x - 0.2, 0), "$cart_$": (x, 0), "tip": TIP},
        links=[("$cart_$", "tip")],
    )
    return cs.simulate(system.compile(), [0, 0.1], duration=1)


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_text()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", SystemFigures.of_run)
def test_every_kind_draws_and_invents_no_unit(run, kind):
    figure = cs.plot(run, kind)
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    assert not any(word in " ".join(texts(figure)) for word in ("°", "Angle", "Ball", "(N", "(m"))


def test_the_overview_has_each_coordinate_the_forces_and_the_work(run):
    cart, pole, forces, ledger, _ = cs.plot(run).axes
    assert (cart.get_ylabel().lstrip("\u200b"), pole.get_ylabel()) == ("_x", "θ₁")
    assert pole.lines[0].get_ydata()[0] == 0.1
    assert forces.lines[0].get_ydata().tolist() == run.forces[:, 0].tolist()
    assert "Work done" in [line.get_label() for line in ledger.lines]


@pytest.mark.filterwarnings("error")
def test_every_kind_of_comparison_with_coordinates_of_unlike_sizes():
    system = cs.System(
        [x, theta],
        kinetic=(x.diff() ** 2 + theta.diff() ** 2) / 2,
        potential=50 * x**2 - 40 * sp.cos(theta),
    )
    both = cs.compare(system.compile(), [1e-9, 1], duration=3)
    figures = {kind: cs.plot(both, kind) for kind in OF_A_COMPARISON}
    assert figures["angles"].axes[0].get_ylim()[1] < 2e-9
    assert "0.6283" in texts(figures["period"])
    assert {"Never 5e-11 apart", f"0.05 apart at {both.parting_time:.3g} s"} <= set(
        texts(figures["overview"])
    )


def test_names_stay_text_and_stay_distinct():
    assert as_symbols(["phi_2", "x_cart", "a$b$", "高度"]) == ["φ₂", "x_cart", r"a\$b\$", "高度"]
    assert as_symbols(["q1", "q_1"]) == ["q1", "q_1"]


def test_chinese_names_take_a_chinese_font_only_if_there_is_one(monkeypatch):
    monkeypatch.setattr(language, "CHINESE_FONTS", (language.LATIN_FONT,))
    assert (font_language("en", ["高度"]), font_language("en", ["θ"])) == ("zh", "en")
    monkeypatch.setattr(language, "CHINESE_FONTS", ())
    assert font_language("en", ["高度"]) == "en"


def test_only_a_gap_that_is_linear_in_a_point_is_a_wall(run):
    moving, sloping = walls_of(run.model.numbers, run.t, run.q)
    assert (moving.point, sloping.point) == ("$cart_$", "tip")
    assert moving.normal == pytest.approx([-1, 0])
    assert moving.level == pytest.approx(-1 - run.t)
    assert sloping.normal == pytest.approx([0.5**0.5] * 2)
    assert sloping.level == pytest.approx(-3 * 0.5**0.5)


def test_a_frame_has_the_points_to_scale_with_their_trails(run):
    scene = PlaneScene(run.model.shapes(run.t, run.q))
    figure = cs.plot(run, "energy")
    _, *trails, rods = scene.draw(figure, (0, 0, 1, 1))[: 2 + len(scene.points)]
    scene.move(100)
    cart, angle = run.q[100]
    tip = [cart + np.sin(angle), -np.cos(angle)]
    assert figure.axes[-1].get_aspect() == 1
    assert rods.get_segments()[0].ravel() == pytest.approx([cart, 0, *tip])
    assert trails[-1].get_segments()[0][0] == pytest.approx(tip)


def test_it_saves_as_a_gif(run, tmp_path):
    cs.animate(run, fps=4).save(tmp_path / "cart.gif")
    with Image.open(tmp_path / "cart.gif") as gif:
        assert gif.n_frames == 5


def test_a_system_without_points_is_told_how_to_name_them():
    run = cs.simulate(cs.System([x], kinetic=x.diff() ** 2).compile(), [0], duration=1)
    with pytest.raises(cs.InputError, match="names no points.*points={"):
        cs.animate(run)

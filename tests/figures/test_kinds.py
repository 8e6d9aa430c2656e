import io
import re
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from matplotlib.text import Text

import cradle_sym as cs
from cradle_sym import language
from cradle_sym.figures.catalogue import figures_of
from cradle_sym.figures.comparisons import OF_A_COMPARISON
from cradle_sym.model import Coordinate, DeclaredModel
from cradle_sym.quantities import Label

NOT_ENGLISH = {"kg", "Hz", "ms", "µs", "exp", "Verlet"}


@pytest.fixture(scope="module")
def both():
    cradle = cs.Cradle(3, restitution=0.9, damping=0.1)
    return cs.compare(cradle, cradle.lift(30), duration=2.5)


@pytest.fixture
def chinese_font():
    try:
        language.figure_fonts("zh")
    except cs.CradleError:
        pytest.skip("no Chinese font is installed")


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_text()]


def kinds_of(result):
    if isinstance(result, cs.Run):
        return figures_of(result.model.kind).of_run
    return OF_A_COMPARISON if hasattr(result, "nonlinear") else ["overview"]


def figures(*results, lang="en"):
    return (cs.plot(one, kind, lang=lang) for one in results for kind in kinds_of(one))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")  # a missing glyph is a warning
def test_every_figure_is_wholly_chinese_and_keeps_its_font_when_saved_later(both, chinese_font):
    study = cs.compare_integrators(cs.Cradle(1), [0.5], duration=1)
    fonts = list(matplotlib.rcParams["font.family"])
    for figure in figures(
        both.nonlinear, both, study, cs.collide([1, 0], contact="hertz"), lang="zh-CN"
    ):
        figure.savefig(io.BytesIO(), format="png", dpi=30)
        words = re.findall(r"[A-Za-zµ]{2,}", re.sub(r"\$.*?\$", "", " ".join(texts(figure))))
        assert set(words) <= NOT_ENGLISH
    assert matplotlib.rcParams["font.family"] == fonts


def test_a_missing_font_is_named_with_its_remedy(both, monkeypatch):
    monkeypatch.setattr(language, "CHINESE_FONTS", ())
    with pytest.raises(cs.CradleError, match="fonts-noto-cjk"):
        cs.plot(both, lang="zh")


def test_the_phase_portrait_jumps_at_the_impacts_own_state(both):
    q, v = cs.plot(both.linear, "phase").axes[0].lines[0].get_xydata().T
    jump = np.argmax(np.diff(v) < -50)
    assert q[jump : jump + 2] == pytest.approx([0, 0], abs=1e-7)
    assert v[jump] == pytest.approx(np.degrees(both.linear.impacts["speed"][0] / 0.3))


def test_the_findings_are_written_on_the_figures(both):
    peak = cs.spectrum(both.nonlinear).peak
    assert f"Peak at {peak:.3f} Hz" in texts(cs.plot(both.nonlinear, "spectrum"))
    assert f"1° apart at {both.parting_time:.3g} s" in texts(cs.plot(both))


@pytest.mark.filterwarnings("error")
def test_a_cradle_at_rest_has_every_figure_and_says_what_is_missing():
    still = cs.compare(cs.Cradle(2, gravity=0), [0, 0], duration=1)
    written = " ".join(text for figure in figures(still.linear, still) for text in texts(figure))
    assert all(words in written for words in ("No clear swings", "No impacts", "No swings"))


def test_another_model_keeps_its_names_and_has_an_axis_for_each_unit(both):
    units = [("x", "m"), ("$a", "rad"), ("_b", "rad"), ("u", "m/s"), ("v", "rad/s"), ("w", "rad/s")]

    class Other(DeclaredModel):
        kind, problem = "other", None
        coordinates = [Coordinate(*units[i], Label(*units[i + 3])) for i in range(3)]

    run = replace(both.nonlinear, model=Other())
    lengths, angles = cs.plot(run, "angles").axes
    assert (lengths.get_ylabel(), angles.get_ylabel()) == ("Coordinate (m)", "Angle (°)")
    assert lengths.lines[0].get_ydata()[0] == run.q[0, 0]
    assert [text.get_text() for text in angles.get_legend().get_texts()] == [r"\$a", "\u200b_b"]
    assert not any("Ball" in text for figure in figures(run) for text in texts(figure))


@pytest.mark.parametrize(
    ("options", "words"), [({"kind": "spectrum"}, "kind.*period"), ({"lang": "fr"}, "lang.*zh")]
)
def test_bad_options(both, options, words):
    with pytest.raises(cs.InputError, match=words):
        cs.plot(both, **options)


@pytest.mark.parametrize(
    ("loss", "word"), [({"damping": 0.5}, "Fit:"), ({"drag": 2}, "Rough fit:")]
)
def test_a_decay_that_is_not_exponential_is_not_shown_as_one(loss, word):
    run = cs.simulate(cs.Cradle(1, **loss), [1.0], duration=20)
    assert any(text.startswith(word) for text in texts(cs.plot(run, "peaks")))

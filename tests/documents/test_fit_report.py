from pathlib import Path

import numpy as np
import pytest

import cradle_sym as cs

RECORDINGS = Path(__file__).parents[2] / "examples/recordings"
HEADING = r"a_b & \input{x} {tau} <i>"


@pytest.fixture(scope="module")
def swing():
    t, x, y = np.loadtxt(RECORDINGS / "swing.csv", delimiter=",", skiprows=1)[:400].T
    return cs.fit({"t": t, HEADING: np.arctan2(x - 0.5, 0.8 - y)}, length=0.6)


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_fit_typesets(swing, lang, tmp_path, typeset, need):
    need(*["ctex.sty"] * (lang == "zh"))
    path, figure = cs.report(swing, tmp_path / "fit.tex", lang=lang)
    typeset(path)
    source = path.read_text("utf-8")
    assert figure.exists() and r"\input{x}" not in source and "-{}-length-error" in source
    assert r"\ddot{\theta} + c \dot{\theta} + \omega_{0}^{2} \theta = 0" in source
    assert ("Damping" in source) == (lang == "en")


def test_a_heading_stays_text_on_a_web_page(swing, tmp_path):
    (path,) = cs.report(swing, tmp_path / "fit.html")
    assert "{tau} &lt;i&gt;" in path.read_text("utf-8")


def test_the_figure_holds_the_data_both_fits_and_their_residuals(swing):
    panels = {axes.get_label(): axes for axes in cs.plot(swing).axes}
    assert panels["all"].lines[0].get_ydata() == pytest.approx(np.degrees(swing.measured))
    for curve, name in ((swing, "nonlinear"), (swing.linear, "linear")):
        (line,) = (line for line in panels["all"].lines if line.get_label() == f"{name} fit")
        assert np.interp(swing.t, *line.get_data()) == pytest.approx(
            np.degrees(curve.fitted), abs=0.1
        )
        residuals = np.degrees(swing.measured - curve.fitted)
        assert panels[name].lines[-1].get_ydata() == pytest.approx(residuals)


def test_a_cradle_fit_typesets(tmp_path, typeset):
    free = ["restitution", "damping", "mass"]
    fit = cs.fit(RECORDINGS / "cradle.csv", cs.Cradle(), free=free, coordinates=[0, 4])
    path, _ = cs.report(fit, tmp_path / "fit.tex")
    typeset(path)
    found = fit.parameters["restitution"]
    assert abs(found.value - 0.96) < 4 * found.error < 0.002
    assert str(found).replace("±", r"\pm") in path.read_text("utf-8")
    assert r"\pm \infty" in path.read_text("utf-8")

"""A recording, the models that were fitted to it, and what they leave over."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.catalogue import names_of
from cradle_sym.figures.letters import font_language
from cradle_sym.fits.results import ModelFit
from cradle_sym.language import choose, figure_language
from cradle_sym.quantities import Array, Label

MANY_ROWS = 3000  # more are drawn as an image, which keeps a PDF small
MOST_PANELS, MODEL_POINTS = 6, 2000
POINTS = "0.45"


def fit_figure(fit: ModelFit, lang: str) -> Figure:
    with figure_language(font_language(lang, (label.name for label in fit.labels))):
        return _model_figure(fit, lang)


def _model_figure(fit: ModelFit, lang: str) -> Figure:
    """Of many coordinates, those at both ends."""
    from cradle_sym.fits.least_squares import run_at  # no other plot should wait for SciPy

    say, count = partial(choose, lang), len(fit.labels)
    shown = [i for i in range(count) if not MOST_PANELS // 2 <= i < count - MOST_PANELS // 2]
    t = np.union1d(fit.t, np.linspace(fit.t[0], fit.t[-1], MODEL_POINTS))  # to show each impact
    run = run_at(fit.model, fit.q0, fit.v0, t[0], t - t[0])
    own, fitted = names_of(run, lang), run.q[:, fit.recorded]
    names, units = ([one(i) for i in fit.recorded] for one in (own.name, own.unit))
    factors = np.array([own.scale(i) for i in fit.recorded])

    def motion(axes: Axes, i: int) -> None:
        draw_points(axes, fit.t, factors[i] * fit.measured[:, i], POINTS, say("measured", "实测"))
        axes.plot(t, factors[i] * fitted[:, i], color=style.BLUE, label=say("fit", "拟合"))
        style.finish(axes, str(Label(names[i], units[i])), legend=i == 0)

    def residuals(axes: Axes) -> None:
        colours = (style.BLUE, style.VERMILION, style.GREEN, style.ORANGE, style.PURPLE, style.SKY)
        for i, colour in zip(shown, colours, strict=False):
            draw_residuals(axes, fit.t, factors[i] * fit.residuals[:, i], colour, names[i])
        unit = ", ".join(filter(None, dict.fromkeys(units)))
        style.finish(axes, str(Label(say("residual", "残差"), unit)), legend=count > 1)

    height = max(1.3, 3.0 / len(shown))
    panels: list[style.Panel] = [(partial(motion, i=i), height) for i in shown]
    title = say("The fitted model beside the recording", "拟合模型与实测数据")
    return style.stack([*panels, (residuals, 1.6)], title, say("time (s)", "时间 (s)"))


def draw_points(axes: Axes, t: Array, y: Array, colour: str, label: str) -> None:
    size = float(np.clip(110 / np.sqrt(1 + len(t)), 1.2, 7.0))
    many = len(t) > MANY_ROWS
    axes.plot(t, y, ".", color=colour, markersize=size, label=label, zorder=1.9, rasterized=many)


def draw_residuals(axes: Axes, t: Array, y: Array, colour: str, label: str = "") -> None:
    axes.axhline(0, color="0.4", linewidth=0.6)
    draw_points(axes, t, y, colour, label)

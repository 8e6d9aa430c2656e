"""One figure for one result."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure

from cradle_sym import kinds
from cradle_sym.analysis.comparison import Comparison
from cradle_sym.checks import choice, refuse_given, shown
from cradle_sym.errors import InputError
from cradle_sym.figures.catalogue import figures_of, names_of, run_figures, why_not
from cradle_sym.figures.comparisons import OF_A_COMPARISON
from cradle_sym.figures.fits import fit_figure
from cradle_sym.figures.letters import font_language
from cradle_sym.figures.sections import section_figure
from cradle_sym.figures.sweeps import sweep_figure
from cradle_sym.fits.results import ModelFit
from cradle_sym.language import figure_language
from cradle_sym.run import Run
from cradle_sym.sweeps.table import Sweep


def plot(
    result: Any, /, kind: str = "overview", *, lang: str = "en", coordinates: Any = None
) -> Figure:
    """Draw the result of `simulate`, `compare`, `compare_integrators`, `collide`, `sweep` or `fit`.

    Args:
        kind: For a run: overview, angles, velocities, momentum, energy, forces, phase, spectrum,
            peaks, modes, friction or poincare. The last also takes a list of runs. For a
            comparison: overview, angles, difference, energy, phase, impacts or period. For a
            sweep: overview, or the name of an outcome.
            `coordinates` is another name for `angles`.
        lang: Of the labels: "en", or "zh" for Chinese.
        coordinates: Which to show of a run or a comparison: up to eight, by number or name.
            A velocity's name gives its own curve, or its spectrum.

    The figure shows in a notebook or with `matplotlib.pyplot.show()`; its `savefig` needs no
    screen.
    """
    if isinstance(result, Run):
        return _of_motion(result, result, run_figures(result.model), kind, lang, coordinates)
    if isinstance(result, list | tuple) and result and all(isinstance(x, Run) for x in result):
        return _of_runs(result, kind, lang, coordinates)
    if isinstance(result, Comparison):
        return _of_motion(result, result.nonlinear, OF_A_COMPARISON, kind, lang, coordinates)
    refuse_given("is for a run or a comparison. Leave it out", coordinates=coordinates)
    if isinstance(result, Sweep):
        return sweep_figure(result, kind, lang)
    draw = fit_figure if isinstance(result, ModelFit) else _own_figure(result)
    choice("kind", kind, ["overview"])
    with figure_language(lang):
        return draw(result, lang)


def _of_motion(
    result: Any, run: Run, figures: Mapping[str, Any], kind: str, lang: str, coordinates: Any
) -> Figure:
    kind = choice("kind", _unaccented(kind), [*figures, "coordinates"])
    kind = kind.replace("coordinates", "angles")
    if reason := why_not(run, kind):
        raise InputError(f"kind is {kind}, but {reason}.")
    with figure_language(font_language(lang, (label.name for label in run.model.labels))):
        return figures[kind](result, names_of(run, lang, coordinates))


def _of_runs(runs: Sequence[Run], kind: str, lang: str, coordinates: Any) -> Figure:
    if _unaccented(kind) != "poincare":
        raise InputError(
            f"kind is {shown(kind)}, but only poincare shows several runs. Plot them one by one."
        )
    if any(run.model.labels != runs[0].model.labels for run in runs):
        raise InputError("the runs have different coordinates. Give runs of one system.")
    eventful = max(runs, key=lambda run: len(run.events))
    return _of_motion(runs, eventful, {"poincare": section_figure}, kind, lang, coordinates)


def _unaccented(kind: Any) -> Any:
    return kind.replace("é", "e").lower() if str(kind).lower() == "poincaré" else kind


def _own_figure(result: Any) -> Callable[[Any, str], Figure]:
    for kind in kinds.KINDS:
        if draw := figures_of(kind).of_results.get(type(result)):
            return draw
    raise InputError(
        f"cannot plot a {type(result).__name__}. Give the result of simulate(), compare(), "
        "compare_integrators(), collide(), sweep() or fit()."
    )

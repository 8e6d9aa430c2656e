"""One figure for one result."""

from matplotlib.figure import Figure

from cradle_sym.analysis.comparison import Comparison
from cradle_sym.checks import choice
from cradle_sym.errors import InputError
from cradle_sym.figures import comparisons as comparing
from cradle_sym.figures import runs as running
from cradle_sym.figures.fits import fit_figure
from cradle_sym.figures.letters import font_language
from cradle_sym.figures.names import names_of
from cradle_sym.figures.sweeps import sweep_figure
from cradle_sym.fits.results import ModelFit, PendulumFit
from cradle_sym.language import figure_language
from cradle_sym.models.body import figures as bodies
from cradle_sym.models.body.model import RigidBody
from cradle_sym.models.cradle.analysis.collision import Collision
from cradle_sym.models.cradle.analysis.integrators import IntegratorComparison
from cradle_sym.models.cradle.figures.collision import collision_figure
from cradle_sym.models.cradle.figures.integrators import integrators_figure
from cradle_sym.models.drum import figures as drumming
from cradle_sym.models.drum.model import Drum
from cradle_sym.run import Run
from cradle_sym.sweeps.table import Sweep

Result = Run | Comparison | IntegratorComparison | Collision | Sweep | PendulumFit | ModelFit


def plot(result: Result, /, kind: str = "overview", *, lang: str = "en") -> Figure:
    """Draw the result of `simulate`, `compare`, `compare_integrators`, `collide`, `sweep` or `fit`.

    Args:
        kind: For a run: overview, angles, energy, forces, phase, spectrum or peaks. For a
            comparison: overview, angles, difference, energy, phase, impacts or period.
            For a drum's run: overview, angles, energy or forces.
            For a sweep: overview, or the name of an outcome.
            `coordinates` is another name for `angles`. A rigid body's run also has momentum.
        lang: Of the labels: "en", or "zh" for Chinese.

    The figure shows in a notebook or with `matplotlib.pyplot.show()`; its `savefig` needs no
    screen.
    """
    if isinstance(result, Sweep):
        return sweep_figure(result, kind, lang)
    if isinstance(result, Run) and isinstance(result.model, Drum):
        return drumming.drum_figure(result, kind, lang)
    of_body = isinstance(result, Run) and isinstance(result.model, RigidBody)
    kinds = list(bodies.KINDS) if of_body else kinds_of(type(result))
    kind = choice("kind", kind, kinds + ["coordinates"] * ("angles" in kinds))
    kind = "angles" if kind == "coordinates" else kind
    if isinstance(result, PendulumFit | ModelFit):
        return fit_figure(result, lang)
    labels = getattr(getattr(result, "nonlinear", result), "_labels", ())
    with figure_language(font_language(lang, (label.name for label in labels))):
        if isinstance(result, Run):
            return (bodies if of_body else running).KINDS[kind](result, names_of(result, lang))
        if isinstance(result, Comparison):
            return comparing.KINDS[kind](result, names_of(result.nonlinear, lang))
        if isinstance(result, IntegratorComparison):
            return integrators_figure(result, names_of(result.adaptive, lang))
        return collision_figure({result._run.model.contact: result}, lang)


def kinds_of(result: type) -> list[str]:
    if not issubclass(result, Result):
        raise InputError(
            f"cannot plot a {result.__name__}. Give the result of simulate(), compare(), "
            "compare_integrators(), collide(), sweep() or fit()."
        )
    if issubclass(result, Run):
        return list(running.KINDS)
    return list(comparing.KINDS) if issubclass(result, Comparison) else ["overview"]

"""One figure for one result."""

from matplotlib.figure import Figure

from cradle_sym.analysis.comparison import Comparison
from cradle_sym.engine.run import Run
from cradle_sym.errors import InputError
from cradle_sym.figures import style
from cradle_sym.figures.angles import MOST_LINES, draw_angle_map, draw_angles
from cradle_sym.figures.colliding import collision_figure
from cradle_sym.figures.comparing import comparison_figure
from cradle_sym.figures.energies import draw_ledger, draw_residual
from cradle_sym.models.collision import Collision


def plot(result: Run | Comparison | Collision, /) -> Figure:
    """Draw a run's angles and ledger, a comparison's runs and periods, or a collision's pulse.

    The figure shows in a notebook or with `matplotlib.pyplot.show()`; its `savefig` needs no
    screen.
    """
    if isinstance(result, Comparison):
        return comparison_figure(result)
    if isinstance(result, Collision):
        return collision_figure({result._run.model.contact: result})
    if isinstance(result, Run):
        return _run_figure(result)
    raise InputError(
        f"cannot plot a {type(result).__name__}. Give the result of simulate(), compare() "
        "or collide()."
    )


def _run_figure(run: Run) -> Figure:
    panels = [(draw_angles, 3.0), (draw_ledger, 2.4), (draw_residual, 0.9)]
    if run.q.shape[1] > MOST_LINES:
        panels.insert(1, (draw_angle_map, 2.4))
    heights = [height for _, height in panels]
    figure = style.new_figure(9, 0.7 + sum(heights))
    column = figure.subplots(len(panels), sharex=True, height_ratios=heights)
    for (draw, _), axes in zip(panels, column, strict=True):
        draw(axes, run)
    column[0].set_title(_title(run), loc="left")
    column[-1].set_xlabel("Time (s)")
    figure.align_ylabels(column)
    return figure


def _title(run: Run) -> str:
    balls, impacts = run.q.shape[1], run.impact_count
    if balls == 1:
        return f"One pendulum, {run.model.equations} equation"
    count = "1 impact" if impacts == 1 else f"{impacts:,} impacts"
    return f"{balls:,} balls, {run.model.equations} equations, {count}"

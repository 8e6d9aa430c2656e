"""Panels of the forces of contacts and constraints."""

from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.figures import style
from cradle_sym.figures.coordinates import INNER_LINES
from cradle_sym.figures.names import MOST_LINES, Names
from cradle_sym.quantities import Array
from cradle_sym.run import Run

LINES = ((style.BLUE, "-"), (style.VERMILION, "-"), *INNER_LINES)


def forces_figure(run: Run, names: Names) -> Figure:
    panels = force_panels(run, names)
    if len(run.impacts):
        panels.append((partial(draw_impulses, run=run, names=names), 2.0))
    title = names.say("Forces of contacts and constraints", "接触力与约束力")
    return style.stack(
        panels or [(partial(_draw_none, run=run, names=names), 2.0)], title, names.time
    )


def force_panels(run: Run, names: Names) -> list[style.Panel]:
    """One for the contacts and one for the constraints, if they ever carry a force."""
    say = names.say
    kinds = (
        (run.forces, say("Contact", "接触点"), names.contact_axis("Contact force", "接触力", "N")),
        (run.constraint_forces, say("Constraint", "约束"), say("Constraint force", "约束力")),
    )
    return [
        (partial(_draw_forces, t=run.t, forces=forces, member=member, label=label), 2.0)
        for forces, member, label in kinds
        if forces.any()
    ]


def _draw_forces(axes: Axes, t: Array, forces: Array, member: str, label: str) -> None:
    """Of very many, those that carry the most."""
    largest = np.abs(forces).max(axis=0)
    shown = sorted(k for k in np.argsort(-largest, kind="stable")[:MOST_LINES] if largest[k])
    for k, (colour, dashes) in zip(shown, cycle(LINES)):
        axes.plot(t, forces[:, k], dashes, color=colour, linewidth=1.2, label=f"{member} {k + 1}")
    axes.update_datalim([(t[0], 0)])  # or the rounding of a steady force would fill the panel
    style.finish(axes, label)


def draw_impulses(axes: Axes, run: Run, names: Names) -> None:
    log = run.impacts
    contacts = np.unique(log["contact"])
    if len(contacts) > MOST_LINES:
        axes.plot(log["t"], log["impulse"], ".", color=style.BLUE)
    else:
        for k, (colour, _), marker in zip(contacts, LINES, "os^vDx+", strict=False):
            own, label = log[log["contact"] == k], names.say("Contact", "接触点") + f" {k + 1}"
            axes.plot(own["t"], own["impulse"], marker, color=colour, markersize=4, label=label)
    axes.update_datalim([(run.t[0], 0), (run.t[-1], 0)])
    style.finish(axes, names.contact_axis("Impulse", "冲量", "N s"))


def _draw_none(axes: Axes, run: Run, names: Names) -> None:
    style.note(axes, names.say("No contact or constraint carries a force", "没有接触力或约束力"))
    style.finish(axes, names.contact_axis("Force", "力", "N"))
    axes.set(xlim=(run.t[0], run.t[-1]), yticks=[])

"""Which figures a kind of model has."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from matplotlib.figure import Figure

from cradle_sym import kinds
from cradle_sym.analysis.columns import column_of
from cradle_sym.checks import is_list, shown
from cradle_sym.errors import InputError
from cradle_sym.figures.names import Names
from cradle_sym.figures.runs import OF_A_RUN, OF_SOME_RUNS, Draw
from cradle_sym.model import Model
from cradle_sym.run import Run

MOST_SELECTED = 8


class Figures:
    """`of_results` draws what the kind's own functions return, from a result and a language."""

    names: ClassVar[type[Names[Any]]] = Names
    of_run: ClassVar[Mapping[str, Draw]] = OF_A_RUN
    of_results: ClassVar[Mapping[type, Callable[[Any, str], Figure]]] = {}


def figures_of(kind: str) -> type[Figures]:
    return kinds.part(kind, "figures", Figures)


def run_figures(model: Model) -> dict[str, Draw]:
    """By kind, also those that only some of its runs have."""
    return {**figures_of(model.kind).of_run, **{kind: x.draw for kind, x in OF_SOME_RUNS.items()}}


def why_not(run: Run, kind: str) -> str:
    """Empty if the run has that figure."""
    return OF_SOME_RUNS[kind].why_not(run) if kind in OF_SOME_RUNS else ""


def names_of(run: Run, lang: str, coordinates: Any = None) -> Names:
    return figures_of(run.model.kind).names(run, lang, selected_columns(run.model, coordinates))


def selected_columns(model: Model, coordinates: Any) -> tuple[int, ...]:
    if coordinates is None:
        return ()
    if isinstance(coordinates, str):
        coordinates = [name.strip() for name in coordinates.split(",")]
    items = list(coordinates) if is_list(coordinates) else [coordinates]
    if not 0 < len(items) <= MOST_SELECTED:
        raise InputError(
            f"coordinates is {shown(items)}, but must name 1 to {MOST_SELECTED}. "
            "Leave it out to see them all."
        )
    return tuple(dict.fromkeys(column_of(model, item, "coordinates") for item in items))

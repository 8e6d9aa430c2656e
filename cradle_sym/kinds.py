"""The kinds of model, and where each keeps its parts. This is the one place that names them.

A part is a subclass of the class that serves a model with no part of its own. It is given as that
subclass, or as "module:name", so that nothing is imported before it is needed.
"""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")
Part = type | str | None


@dataclass(frozen=True)
class Kind:
    """`name` is `Model.kind`, and the table that marks a scenario file as one of this kind.

    Attributes:
        form: Its scenario file: a `scenario.form.Form`.
        comparer: What `compare` adds for it: an `analysis.comparison.Comparer`.
        outcomes: What a sweep keeps: a `sweeps.outcomes.Outcomes`.
        fitter: The unknowns of a fit: a `fits.starts.Fitter`.
        figures: A `figures.catalogue.Figures`.
        report: A `reporting.contents.Report`.
        summary: What the commands print: a `cli.summary.Summary`.
        exhibit: What the lab drags, and the equations that it shows: a `lab.exhibit.Exhibit`.
        linkage: How it uses generated code: a `formulas.linkage.Linkage`.
        commands: Its own, each a function or a Typer.
        flags: Whether each of its keys is a flag too. Every command then imports its form.
    """

    name: str
    model: type | str
    form: Part = None
    comparer: Part = None
    outcomes: Part = None
    fitter: Part = None
    figures: Part = None
    report: Part = None
    summary: Part = None
    commands: tuple[str, ...] = ()
    flags: bool = False
    linkage: str | None = None
    exhibit: Part = None


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> Kind:
    KINDS[kind.name] = kind
    return kind


def _built_in(name: str, folder: str, *commands: str, flags: bool = False, **parts: str) -> Kind:
    home = f"cradle_sym.models.{folder}."
    places: dict[str, Any] = {role: home + place for role, place in parts.items()}
    return register(Kind(name, commands=tuple(home + c for c in commands), flags=flags, **places))


DEFAULT = _built_in(
    "cradle",
    "cradle",
    "commands.collide:collide",
    "commands.fit:fit",
    flags=True,
    model="model:Cradle",
    form="form:CradleForm",
    comparer="analysis.periods:CradleComparer",
    outcomes="outcomes:CradleOutcomes",
    fitter="fitter:CradleFitter",
    figures="figures.catalogue:CradleFigures",
    report="report.contents:CradleReport",
    summary="summary:CradleSummary",
    exhibit="exhibit:CradleExhibit",
    linkage="formulas:LINKAGE",
)
_built_in(
    "drum",
    "drum",
    "commands:drum",
    flags=True,
    model="model:Drum",
    form="form:DrumForm",
    outcomes="outcomes:DrumOutcomes",
    fitter="fitter:DrumFitter",
    figures="figures:DrumFigures",
    report="report.contents:DrumReport",
    summary="summary:DrumSummary",
    exhibit="exhibit:DrumExhibit",
    linkage="formulas:LINKAGE",
)
_built_in(
    "rigid_body",
    "body",
    model="model:RigidBody",
    form="form:BodyForm",
    outcomes="outcomes:BodyOutcomes",
    fitter="fitter:BodyFitter",
    figures="figures:BodyFigures",
    report="report:BodyReport",
    summary="summary:BodySummary",
    exhibit="exhibit:BodyExhibit",
    linkage="formulas:LINKAGE",
)
_built_in(
    "system",
    "system",
    model="model:CompiledSystem",
    form="form:SystemForm",
    fitter="fitter:SystemFitter",
    figures="figures:SystemFigures",
    report="report:SystemReport",
    summary="summary:SystemSummary",
    exhibit="exhibit:SystemExhibit",
)
_built_in(
    "world",
    "world",
    model="model:World",
    form="form:WorldForm",
    outcomes="outcomes:WorldOutcomes",
    figures="figures:WorldFigures",
    report="report:WorldReport",
    summary="summary:WorldSummary",
    exhibit="exhibit:WorldExhibit",
)


@cache
def imported(place: type | str) -> Any:
    if not isinstance(place, str):
        return place
    module, _, name = place.partition(":")
    return getattr(import_module(module), name)


def part(kind: str, role: str, usual: type[T]) -> type[T]:
    """A kind's own subclass of `usual`, or else that class itself."""
    place = getattr(KINDS[kind], role) if kind in KINDS else None
    return usual if place is None else imported(place)

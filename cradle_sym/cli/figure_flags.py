"""The flags of the commands that write figures, checked before the work and obeyed after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cradle_sym.checks import choice, whole_number
from cradle_sym.cli import output
from cradle_sym.errors import InputError
from cradle_sym.language import checked_language, figure_fonts
from cradle_sym.model import Model
from cradle_sym.text.encoding import plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PANEL = "Figures, with --out"
Lang = Annotated[
    str, typer.Option(metavar="en|zh", help="The language of the labels.", rich_help_panel=PANEL)
]
Format = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="WORD,...",
        help="Any of png, svg and pdf. (default png)",
        rich_help_panel=PANEL,
    ),
]


Coordinates = Annotated[
    str | None,
    typer.Option(
        metavar="NAME,...",
        help="Which coordinates or velocities to draw, by name or by number from 1.",
        rich_help_panel=PANEL,
    ),
]


def plots_option(kinds: str) -> Any:
    meaning = f"all, or any of {kinds}. (default: those that suit the model)"
    return typer.Option(metavar="WORD,...", help=meaning, rich_help_panel=PANEL)


@dataclass(frozen=True)
class Drawing:
    folder: Path
    lang: str
    formats: list[str]

    def plots(
        self, result: Any, stem: str, kinds: Sequence[str] = ("overview",), coordinates: Any = None
    ) -> list[Path]:
        from cradle_sym.figures.plot import plot

        paths = []
        for kind in kinds:
            name = stem if kind == "overview" else f"{stem}-{kind}"
            paths += self.save(plot(result, kind, lang=self.lang, coordinates=coordinates), name)
        return paths

    def save(self, figure: "Figure", name: str) -> list[Path]:
        from matplotlib import pyplot

        from cradle_sym.figures.image_files import save_figure

        paths = [self.folder / f"{name}.{ending}" for ending in self.formats]
        for path in paths:
            save_figure(figure, path)
        pyplot.close(figure)
        return paths


def checked_drawing(
    out: Path | None, lang: str, formats: str | None, plots: str | None = None
) -> Drawing | None:
    lang = checked_language(lang)
    if out is None:
        for flag, value in (("--format", formats), ("--plots", plots)):
            if value is not None:
                raise InputError(f"{flag} is {value!r}, but no figure is written. Add --out DIR.")
        if lang != "en":
            output.print_warnings(["--lang is for the figures. Add --out DIR to write them."])
        return None
    folder = output.output_folder(out)

    from cradle_sym.figures.image_files import FORMATS

    figure_fonts(lang)
    return Drawing(folder, lang, _words("--format", "png" if formats is None else formats, FORMATS))


def chosen_kinds(plots: str, known: Sequence[str]) -> Sequence[str]:
    kinds = _words("--plots", plots, [*known, "all"])
    return known if "all" in kinds else kinds


def chosen_coordinates(model: Model, text: str | None, drawing: Drawing | None) -> list[Any] | None:
    """As `plot` takes them. Here, numbers count from 1."""
    if text is None:
        return None
    if drawing is None:
        raise InputError(f"--coordinates is {text!r}, but no figure is written. Add --out DIR.")

    from cradle_sym.figures.catalogue import selected_columns

    def one(word: str) -> Any:
        if not word.isdecimal():
            return word
        return (
            whole_number("--coordinates", float(word), at_least=1, at_most=len(model.coordinates))
            - 1
        )

    chosen = [one(word.strip()) for word in plain(text).strip(", ").split(",")]
    selected_columns(model, chosen)  # to refuse them before the run
    return chosen


def _words(flag: str, text: str, options: Sequence[str]) -> list[str]:
    words = plain(text).strip(", ").split(",")
    return list(dict.fromkeys(choice(flag, word.strip(" ."), options) for word in words))

"""The `derive` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym.cli.options import Json
from cradle_sym.cli.output import print_json, print_written
from cradle_sym.errors import InputError
from cradle_sym.files import write_text


def derive(
    name: Annotated[
        str | None, typer.Argument(help="A derivation from --list. Without it: all of them.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Write this .tex file instead of printing.")
    ] = None,
    list_only: Annotated[bool, typer.Option("--list", help="List the derivations.")] = False,
    as_json: Json = False,
) -> None:
    """Print a worked derivation as a LaTeX document."""
    if out is not None and list_only:
        raise InputError(f"--list writes no file, but --out is {out}. Give only one of them.")
    if out is not None and out.suffix.lower() != ".tex":
        raise InputError(f"--out is {out}, but derive writes LaTeX. End the name in .tex.")

    from cradle_sym.documents.latex import document
    from cradle_sym.symbolic.discovery import find_topic_name, load_topic, load_topics

    pages = load_topics() if name is None else {find_topic_name(name): load_topic(name)}
    answer: dict[str, Any] = {
        "derivations": [{"name": key, "title": page.title.en} for key, page in pages.items()]
    }
    if list_only:
        column = max(map(len, pages), default=0)
        text = "".join(f"{key:<{column}}  {page.title.en}\n" for key, page in pages.items())
    else:
        text = answer["latex"] = document(pages.values())
    if out is not None:
        write_text(out, text)
        print_written([out])
    if as_json:
        print_json(answer)
    elif out is None:
        print(text, end="")

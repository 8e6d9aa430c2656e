"""The `derive` command."""

import sys
import textwrap
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym.cli.options import Json, Set, given
from cradle_sym.cli.output import expanded, print_json, print_warnings, print_written
from cradle_sym.errors import InputError
from cradle_sym.language import checked_language, choose


def derive(
    name: Annotated[
        str | None,
        typer.Argument(
            help="A derivation from --list, a scenario file or a script. Without it: all."
        ),
    ] = None,
    changes: Set = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="Write a .tex, .pdf, .md, .html or .docx file."),
    ] = None,
    lang: Annotated[str, typer.Option(help="The language: en or zh.")] = "en",
    title: Annotated[str | None, typer.Option(help="A title above the first page.")] = None,
    fragment: Annotated[
        bool, typer.Option("--fragment", help="LaTeX without a preamble, to \\input.")
    ] = False,
    formula: Annotated[
        str | None, typer.Option(help="Print only this formula, to paste. See NAME --list.")
    ] = None,
    list_only: Annotated[
        bool, typer.Option("--list", help="List the derivations, or the formulas of one.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Print a worked derivation as LaTeX, or save it as PDF, Markdown, HTML or Word."""
    lang = checked_language(lang)
    _refuse_clashes(
        {"--list": list_only, "--formula": formula, "--out": out},
        {"--list": list_only, "--formula": formula, "--fragment": fragment, "--title": title},
    )

    from cradle_sym.documents.export import Document, preflight

    if out is not None:
        preflight(out := expanded(out), lang)

    from cradle_sym.cli.subjects import named_pages

    pages = named_pages(name, given({}, changes))
    print_warnings(page.caveat for _, page in pages if page.caveat)
    document = Document((page for _, page in pages), title, lang)
    answer: dict[str, Any] = {
        "derivations": [
            {"name": key, "title": choose(lang, page.title.en, page.title.zh or page.title.en)}
            for key, page in pages
        ]
    }
    if list_only:
        text = _listing(answer["derivations"])
        if name is not None:
            answer["formulas"] = document.formulas
            text += f"\nFormulas:\n{textwrap.indent(chr(10).join(document.formulas), '  ')}\n"
    elif formula is not None:
        answer["latex"] = document.formula(formula)
        text = answer["latex"] + "\n"
    elif out is None:
        text = answer["latex"] = document.latex(fragment=fragment)
    else:
        with warnings.catch_warnings(record=True) as caught:
            written = document.save(out, fragment=fragment)
        print_warnings(str(warning.message) for warning in caught)
        print_written(written)
        text, answer["written"] = "", list(map(str, written))
        if as_json and out.suffix.lower() == ".tex" and out.is_file():
            answer["latex"] = out.read_text(encoding="utf-8")
    if as_json:
        print_json(answer)
    else:
        _print_as_utf8(text)


def _refuse_clashes(*groups: dict[str, Any]) -> None:
    for group in groups:
        named = [flag for flag, value in group.items() if value not in (None, False)]
        if len(named) > 1:
            raise InputError(f"{' and '.join(named)} do not go together. Give only one of them.")


def _listing(rows: list[dict[str, str]]) -> str:
    column = max(len(row["name"]) for row in rows)
    return "".join(f"{row['name']:<{column}}  {row['title']}\n" for row in rows)


def _print_as_utf8(text: str) -> None:
    """TeX reads UTF-8, whichever encoding the system gives to a redirected output."""
    if hasattr(sys.stdout, "reconfigure") and not text.isascii():
        sys.stdout.reconfigure(encoding="utf-8")
    print(text, end="")

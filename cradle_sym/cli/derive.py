"""The `derive` command."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym.cli.collector import long_imports
from cradle_sym.cli.document_flags import Author, Contents, Date, Sections, Without
from cradle_sym.cli.options import Json, Set, given
from cradle_sym.cli.output import (
    expanded,
    print_json,
    print_warnings,
    print_written,
    printing_warnings,
)
from cradle_sym.errors import InputError
from cradle_sym.language import checked_language, choose


def derive(
    name: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="Derivations from --list, scenario files or scripts. Without any: all.",
            show_default=False,
        ),
    ] = None,
    changes: Set = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="Write a .tex, .pdf, .md, .html or .docx file."),
    ] = None,
    lang: Annotated[str, typer.Option(help="The language: en or zh.")] = "en",
    title: Annotated[str | None, typer.Option(help="A title above the first page.")] = None,
    author: Author = None,
    date: Date = None,
    sections: Sections = None,
    without: Without = None,
    contents: Contents = None,
    fragment: Annotated[
        bool, typer.Option("--fragment", help="LaTeX without a preamble, to \\input.")
    ] = False,
    formula: Annotated[
        str | None, typer.Option(help="Print only this formula, to paste. See NAME --list.")
    ] = None,
    list_only: Annotated[
        bool,
        typer.Option("--list", help="List the derivations, or the sections and formulas of some."),
    ] = False,
    as_json: Json = False,
) -> None:
    """Print a worked derivation as LaTeX, or save it as PDF, Markdown, HTML or Word."""
    names, lang = name or [], checked_language(lang)
    front: dict[str, Any] = {"title": title, "author": author, "date": date, "contents": contents}
    bare = {"--list": list_only, "--formula": formula, "--fragment": fragment}
    _refuse_clashes(
        {"--list": list_only, "--formula": formula, "--out": out},
        *(bare | {f"--{key}": value} for key, value in front.items()),
    )
    front = {} if fragment else front

    with long_imports():
        from cradle_sym.documents.export import Document, preflight

    if out is not None:
        preflight(out := expanded(out), lang)

    from cradle_sym.cli.subjects import named_pages

    pages = named_pages(names, given({}, changes))
    print_warnings(page.caveat for _, page in pages if page.caveat)
    document = Document((page for _, page in pages), lang=lang)
    if sections or without:
        document = document.select(*sections or (), without=without or ())
    answer: dict[str, Any] = {
        "derivations": [
            {"name": key, "title": choose(lang, page.title.en, page.title.zh or page.title.en)}
            for key, page in pages
            if page.title.en or len(pages) == 1
        ]
    }
    if list_only:
        text = _listing(answer["derivations"])
        for key in ("sections", "formulas") if names else ():
            answer[key] = getattr(document, key)
            text += f"\n{key.title()}:\n" + "".join(f"  {one}\n" for one in answer[key])
    elif formula is not None:
        answer["latex"] = document.formula(formula)
        text = answer["latex"] + "\n"
    elif out is None:
        text = answer["latex"] = document.latex(fragment=fragment, **front)
    else:
        with printing_warnings():
            written = document.save(out, fragment=fragment, **front)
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

"""`cradle-sym report`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym.cli.collector import long_imports
from cradle_sym.cli.document_flags import Author, Contents, Date, Sections, Without
from cradle_sym.cli.options import File, Json, Set, given, scenario_flags
from cradle_sym.cli.output import output_file, print_document, print_json, printing_warnings
from cradle_sym.scenario.loader import is_script, load_with_flags

Out = Annotated[
    Path,
    typer.Option(
        "--out", "-o", metavar="FILE", help="The document: .pdf, .tex, .md, .html or .docx."
    ),
]
Lang = Annotated[str, typer.Option(metavar="en|zh", help="The language of prose and figures.")]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="In place of the usual title.")]
Add = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="A further page at the end: a script with a Topic, or all else that derive takes.",
        show_default=False,
    ),
]


@scenario_flags()
def report(
    file: File = None,
    *,
    out: Out,
    changes: Set = None,
    lang: Lang = "en",
    title: Title = None,
    author: Author = None,
    date: Date = None,
    sections: Sections = None,
    without: Without = None,
    contents: Contents = None,
    add: Add = None,
    json: Json = False,
    **flags: Any,
) -> None:
    """Write one document: parameters, derivations with numbers, results and figures.

    For example: cradle-sym report --balls 7 --lift 2 -o report.pdf
    """
    scenario = load_with_flags(file, given(flags, changes))
    out = output_file(out)

    with long_imports(after_script=is_script(file)):
        from cradle_sym.cli.subjects import named_pages
        from cradle_sym.reporting.document import Request

    front = {"title": title, "author": author, "date": date, "contents": contents}
    pages = [page for _, page in named_pages(add, {})] if add else []
    request = Request(out, lang, front, sections or (), without or (), pages)

    with printing_warnings() as notes:
        paths, run = request.of_scenario(scenario)
        notes += run.warnings
    print_document(paths)
    if json:
        print_json({"written": list(map(str, paths)), "warnings": notes})

"""The flags that `derive` and `report` share."""

from typing import Annotated

import typer

Author = Annotated[str | None, typer.Option(metavar="TEXT", help="Your name, under the title.")]
Date = Annotated[str | None, typer.Option(metavar="TEXT", help="The date, as it is to be printed.")]
Sections = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME,...",
        help="Only these sections or pages, by their headings.",
        show_default=False,
    ),
]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME,...", help="Leave out these sections or pages.", show_default=False),
]
Contents = Annotated[
    bool | None,
    typer.Option(
        "--contents/--no-contents",
        help="A table of contents. By default a long document has one.",
        show_default=False,
    ),
]

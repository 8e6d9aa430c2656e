"""Prints pages in every format. This is the one entry point of the package.

preflight("report.pdf", lang="zh", figures=True)    # before any long work
page = Derivation("Results", "结果")
page.say("The period is", "周期为")
page.result("period", T, with_unit(1.0988, "s"))     # documents.notation
page.table([("Ball", "球"), v], [[1, 0.25], [2, 0.5]], "Speeds.", "速度。")
page.figure(lambda lang: plot(run, lang=lang), "The swing.", "摆动。")
Document([page], title=("Report", "报告")).save("report.pdf", lang="zh")
"""

import datetime
import difflib
import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from cradle_sym.checks import shown
from cradle_sym.documents import joining, programs
from cradle_sym.documents.images import data_address, render
from cradle_sym.documents.latex import LatexWriter, needs_xelatex
from cradle_sym.documents.layout import equation_latex
from cradle_sym.documents.markdown import MarkdownWriter
from cradle_sym.documents.outline import Front, is_long
from cradle_sym.documents.sketch import Sketch
from cradle_sym.documents.steps import Derivation, Equation, Figure, Text, as_text
from cradle_sym.documents.word import WordWriter, finished
from cradle_sym.documents.word_styles import reference_docx
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike, atomic_path
from cradle_sym.language import checked_language, figure_language

FORMATS = (".tex", ".pdf", ".md", ".html", ".docx")


def preflight(path: PathLike, lang: str = "en", *, figures: bool = False) -> None:
    """Refuse at once an output that cannot be made: a wrong name, a missing program or font.

    `figures` says that Matplotlib will draw for it, which in Chinese needs a font.
    """
    lang, kind = checked_language(lang), _format(path)
    if Path(path).is_dir():
        raise InputError(f"cannot write {path}: it is a folder. Give the name of a file.")
    if kind == ".pdf":
        programs.require_tex(unicode=lang == "zh")
    if kind == ".docx":
        programs.require("pandoc", "a .docx file")
    if figures and lang == "zh":
        with figure_language(lang):
            pass


Words = str | tuple[str, str] | Text | None
Date = Words | datetime.date


def checked_front(
    title: Words = None, author: Words = None, date: Date = None, contents: bool | None = None
) -> Front:
    """Each text is a string, or a pair (English, Chinese). A blank one counts as left out."""
    date = f"{date:%Y-%m-%d}" if isinstance(date, datetime.date) else date
    texts = []
    for name, text in {"title": title, "author": author, "date": date}.items():
        pair = isinstance(text, tuple) and [isinstance(x, str) for x in text] == [True, True]
        if not (pair or isinstance(text, str | Text | None)):
            raise InputError(f"{name} is {shown(text)}, but must be text.")
        texts.append(as_text(text) if text and as_text(text).en.strip() else None)
    if contents not in (None, True, False):
        raise InputError(f"contents is {shown(contents)}, but must be True, False or None.")
    return Front(texts[0], texts[1], texts[2], contents)


def pages_of(item: Any) -> list[Derivation] | None:
    """Those of a page, a document or a model; None for anything else."""
    if isinstance(item, Derivation):
        return [item]
    if not isinstance(item, type) and callable(getattr(item, "derivation", None)):
        item = item.derivation()
    return item.pages if isinstance(item, Document) else None


class Document:
    """Worked pages, ready to print in English (`lang="en"`) or Chinese (`lang="zh"`).

    A notebook shows it with its maths set. `lang` is the language for notebooks, and for each call
    that names none. `+` joins it with another, a `Topic` or a model, and nothing then repeats.

    `latex`, `markdown` and `save` all take `title`, `author` and `date`, each a string or a pair
    (English, Chinese), and `contents`, which by default only a long document has.
    """

    def __init__(self, pages: Iterable[Derivation], title: Words = None, lang: str = "en") -> None:
        self.pages = joining.continued(pages)
        self._title = checked_front(title).title
        self._lang = checked_language(lang)
        if not self.pages:
            raise InputError("a document has no pages. Give at least one.")

    def __add__(self, other: Any) -> "Document":
        if (pages := pages_of(other)) is None:
            return NotImplemented
        return Document([*self.pages, *pages], self._title, self._lang)

    def __radd__(self, other: Any) -> "Document":
        if (pages := pages_of(other)) is None:
            return NotImplemented
        return Document([*pages, *self.pages], self._title, self._lang)

    @property
    def sections(self) -> list[str]:
        """The names that `select` takes: with several pages, each page and each PAGE.SECTION."""
        return joining.section_names(self.pages)

    def select(self, *sections: str, without: str | Sequence[str] = ()) -> "Document":
        """Only these sections or pages, or else all, less those `without`.

        Each is given as in `sections`, or by its heading in either language.
        """
        only, others = (_flat(names) for names in (sections, [without]))
        return Document(joining.chosen(self.pages, only, others), self._title, self._lang)

    def latex(
        self,
        *,
        lang: str | None = None,
        fragment: bool = False,
        title: Words = None,
        author: Words = None,
        date: Date = None,
        contents: bool | None = None,
    ) -> str:
        """A whole LaTeX file, or with `fragment` only its sections, to `\\input`."""
        front = checked_front(title, author, date, contents)
        return self._latex(self._language(lang), fragment, _no_place_for_images, front)

    def markdown(
        self,
        *,
        lang: str | None = None,
        title: Words = None,
        author: Words = None,
        date: Date = None,
        contents: bool | None = None,
    ) -> str:
        """Markdown with maths between dollar signs, and with its figures inside it."""
        writer = MarkdownWriter(lang := self._language(lang), _embedded(lang))
        return writer.document(*self._printed(checked_front(title, author, date, contents)))

    def formula(self, name: str) -> str:
        """One equation as bare LaTeX maths, without its box, to paste anywhere."""
        equations = self._equations()
        for wanted in (name, name.strip().replace("-", "_")):
            found = [key for key, row in equations.items() if wanted in (key, row.name)]
            if len(found) > 1:
                raise InputError(
                    f"several formulas are named {name!r}. Choose: {', '.join(found)}."
                )
            if found:
                return equation_latex(equations[found[0]], box=False)
        near = difflib.get_close_matches(name, self.formulas, n=1)
        hint = f" Did you mean {near[0]}?" if near else ""
        choices = f" Choose from: {', '.join(self.formulas)}."
        if len(self.pages) > 1:
            choices = " Its `formulas` lists the names, and so does `derive NAME --list`."
        raise InputError(f"no formula is named {name!r}.{hint}{choices}")

    @property
    def formulas(self) -> list[str]:
        """The names that `formula` takes: with several pages, each as PAGE.NAME."""
        equations = self._equations()
        return list(equations if len(self.pages) > 1 else self.pages[0].equations)

    def save(
        self,
        path: PathLike,
        *,
        lang: str | None = None,
        fragment: bool = False,
        title: Words = None,
        author: Words = None,
        date: Date = None,
        contents: bool | None = None,
    ) -> list[Path]:
        """Write .tex, .pdf, .md, .html or .docx, as the name ends, and return the files written.

        The images of a .tex or .md file go into a folder beside it, NAME-figures.
        """
        lang, kind = self._language(lang), _format(path)
        front = checked_front(title, author, date, contents)
        if fragment and kind != ".tex":
            raise InputError(f"a fragment is LaTeX, but the file is {path}. End the name in .tex.")
        steps = (step for page in self.pages for step in page.steps)
        drawn = [step.draw for step in steps if isinstance(step, Figure)]
        by_tex = kind in (".tex", ".pdf")
        preflight(path, lang, figures=any(not (by_tex and isinstance(d, Sketch)) for d in drawn))
        if kind == ".pdf" and not all(isinstance(draw, Sketch) for draw in drawn):
            # A title or a name may need the other engine: find that out before plotting.
            programs.require_tex(needs_xelatex(self._latex(lang, False, lambda figure: "", front)))
        beside = kind in (".tex", ".md")
        images = _Images(lang, "pdf" if by_tex else "png", _folder_name(path) if beside else "")
        content = self._content(kind, lang, fragment, images, front)
        files = {Path(path).parent / name: data for name, data in images.files.items() if beside}
        for target, data in (files | {Path(path): content}).items():
            with atomic_path(target) as scratch:
                scratch.write_bytes(data)
        return [Path(path), *files]

    def _content(
        self, kind: str, lang: str, fragment: bool, images: "_Images", front: Front
    ) -> bytes:
        if kind == ".html":
            from cradle_sym.documents.webpage import HtmlWriter

            return HtmlWriter(lang, _embedded(lang)).document(*self._printed(front)).encode()
        if kind == ".md":
            return MarkdownWriter(lang, images.add).document(*self._printed(front)).encode()
        if kind == ".docx":
            source = (writer := WordWriter(lang, images.add)).document(*self._printed(front))
            docx = programs.pandoc(source, images.files, reference_docx(lang))
            return finished(docx, writer.numbers)
        source = self._latex(lang, fragment, images.add, front)
        return programs.typeset(source, images.files) if kind == ".pdf" else source.encode()

    def _latex(
        self, lang: str, fragment: bool, image: Callable[[Figure], str], front: Front
    ) -> str:
        writer = LatexWriter(lang, image)
        if not fragment:
            return writer.document(*self._printed(front))
        if any(front):
            raise InputError("a fragment has no title, author, date or contents. Leave them out.")
        sections = writer.fragment(joining.without_repeats(self.pages))
        return f"% Needs amsmath, amssymb, array, graphicx, longtable.\n{sections}"

    def _printed(self, front: Front) -> tuple[list[Derivation], Front]:
        """The title of a lone page moves up, where a name or the contents are to follow it."""
        pages, front = (
            joining.without_repeats(self.pages),
            front._replace(title=front.title or self._title),
        )
        lone = len(pages) == 1 and pages[0].title.en and not front.title
        listed = is_long(pages) if front.contents is None else front.contents
        if lone and (front.author or front.date or listed):
            front, pages[0].title = front._replace(title=pages[0].title), Text("")
        return pages, front

    def _language(self, lang: str | None) -> str:
        return self._lang if lang is None else checked_language(lang)

    def _equations(self) -> dict[str, Equation]:
        return {
            f"{page.name or number}.{name}": equation
            for number, page in enumerate(self.pages, start=1)
            for name, equation in page.equations.items()
        }

    def _repr_markdown_(self) -> str:
        return self.markdown(contents=False)  # the links of two in one notebook would clash

    def __repr__(self) -> str:
        return f"<Derivation: {'; '.join(page.title.en for page in self.pages)}>"


def _flat(names: Iterable[Any]) -> list[Any]:
    return [x for name in names for x in (name if isinstance(name, list | tuple) else [name])]


class _Images:
    """Gathers the figures of one document as files."""

    def __init__(self, lang: str, kind: str, folder: str) -> None:
        self.lang, self.kind, self.folder = lang, kind, folder
        self.files: dict[str, bytes] = {}

    def add(self, figure: Figure) -> str:
        name = f"{self.folder}figure-{len(self.files) + 1}.{self.kind}"
        self.files[name] = render(figure, self.lang, self.kind)
        return name


def _embedded(lang: str) -> Callable[[Figure], str]:
    return lambda figure: data_address(render(figure, lang, "png"))


def _no_place_for_images(figure: Figure) -> str:
    raise InputError("this document has plots, which LaTeX text cannot hold. Save it as .tex.")


def _format(path: PathLike) -> str:
    kind = Path(path).suffix.lower()
    if kind not in FORMATS:
        raise InputError(f"cannot write {path}. End the name in one of {', '.join(FORMATS)}.")
    return kind


def _folder_name(path: PathLike) -> str:
    """A name that is safe in LaTeX and in a link, and still differs from file to file."""
    stem = Path(path).stem
    safe = re.sub(r"[^A-Za-z0-9_-]+", "-", stem).strip("-")
    if safe != stem:
        safe = f"{safe}-{hashlib.sha256(stem.encode(errors='replace')).hexdigest()[:6]}".lstrip("-")
    return f"{safe}-figures/"

"""Several pages as one document: what continues a page, what is chosen, and what would repeat."""

import copy
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from cradle_sym.checks import listed, near, shown
from cradle_sym.documents.outline import ASSUMPTIONS, SYMBOLS
from cradle_sym.documents.steps import (
    Derivation,
    Equation,
    Figure,
    Heading,
    Quantity,
    Step,
    Table,
    Text,
)
from cradle_sym.errors import InputError


def continued(pages: Iterable[Derivation]) -> list[Derivation]:
    """A page without a title joins the one before it, or else the one after it."""
    result: list[Derivation] = []
    for page in pages:
        if result and not (page.title.en and result[-1].title.en):
            result[-1] = _merged(result[-1], page)
        elif not any(page is other for other in result):
            result.append(page)
    return result


def _merged(first: Derivation, second: Derivation) -> Derivation:
    main, guest = (first, second) if first.title.en else (second, first)
    page = copy.copy(main)
    page.quantities = main.quantities | {
        symbol: _both(main.quantities.get(symbol, row), row)
        for symbol, row in guest.quantities.items()
    }
    table = {row.name: symbol for symbol, row in page.quantities.items()}
    page.assumptions = [_knowing(text, table) for text in (*first.assumptions, *second.assumptions)]
    page.steps = [_knowing(step, table) for step in (*first.steps, *second.steps)]
    page.equations = dict(main.equations)
    for name, equation in guest.equations.items():
        while name in page.equations:
            name += "_own"
        page.equations[name] = equation
    return page


def _both(first: Quantity, second: Quantity) -> Quantity:
    """One row for a symbol that two pages describe."""
    a, b = first.meaning, second.meaning
    if a.en != b.en:
        a = Text(f"{a.en}; {b.en}", f"{a.zh or a.en}；{b.zh or b.en}", a.maths | b.maths)
    return replace(first, meaning=a, unit=first.unit or second.unit)


def _knowing(step: Any, table: dict[str, Any]) -> Any:
    return replace(step, maths=table | step.maths) if isinstance(step, Text) else step


def _sections(page: Derivation) -> list[list[Step]]:
    """Each begins with its heading, but for the first, which has what comes before any."""
    sections: list[list[Step]] = [[]]
    for step in page.steps:
        sections += [[]] * isinstance(step, Heading)
        sections[-1].append(step)
    return sections


def _key(words: str) -> str:
    return re.sub(r"[^\w.]+", "_", words.casefold()).strip("_.")


def _headings(page: Derivation) -> list[Text]:
    own = [step.text for step in page.steps if isinstance(step, Heading)]
    return [SYMBOLS] * bool(page.quantities) + [ASSUMPTIONS] * bool(page.assumptions) + own


def section_names(pages: Sequence[Derivation]) -> list[str]:
    """With several pages, each page's name and then its sections as PAGE.SECTION."""
    if len(pages) == 1:
        return list(dict.fromkeys(_key(heading.en) for heading in _headings(pages[0])))
    names = []
    for page in pages:
        own = _key(page.name or page.title.en)
        names += [own, *(f"{own}.{_key(heading.en)}" for heading in _headings(page))]
    return list(dict.fromkeys(names))


def _spellings(page: Derivation, heading: Text | None) -> set[str]:
    """All that means this part: the page as a whole, or the section with or without its page."""
    pages = {_key(name) for name in (page.name, page.title.en, page.title.zh)} - {""}
    own = {_key(heading.en), _key(heading.zh)} - {""} if heading else set()
    return pages | own | {f"{name}.{section}" for name in pages for section in own}


def chosen(
    pages: Sequence[Derivation], only: Sequence[str], without: Sequence[str]
) -> list[Derivation]:
    """The sections or whole pages of some names, or all if there are none, less some others."""
    known = {x for page in pages for h in (None, *_headings(page)) for x in _spellings(page, h)}
    wanted, unwanted = (_keys(names, known, pages) for names in (only, without))

    def keeps(page: Derivation, heading: Text | None) -> bool:
        spellings = _spellings(page, heading)
        return bool(not wanted or spellings & wanted) and not spellings & unwanted

    result = []
    for page in pages:
        opening, *sections = _sections(page)
        steps = [step for part in sections if keeps(page, _title(part)) for step in part]
        part = _with_steps(page, opening * keeps(page, None) + steps)
        part.quantities = page.quantities if keeps(page, SYMBOLS) else {}
        part.assumptions = page.assumptions * keeps(page, ASSUMPTIONS)
        result += [part] * bool(part.steps or part.quantities or part.assumptions)
    if not result:
        raise InputError(f"nothing is left without {listed(without)}. Leave out fewer sections.")
    return result


def _keys(names: Sequence[str], known: set[str], pages: Sequence[Derivation]) -> set[str]:
    """A name may be several with commas between them, unless a heading has those commas."""
    keys = set()
    for name in names:
        if not isinstance(name, str):
            raise InputError(f"a section is {shown(name)}, but must be a name, such as 'symbols'.")
        for part in [name] if _key(name) in known else re.split("[,，]", name):
            if _key(part) not in known:
                choices = section_names(pages)
                choices = [x for x in choices if "." not in x] if len(choices) > 40 else choices
                hint = near(_key(part), known) or f" Choose from: {', '.join(choices)}."
                raise InputError(f"there is no section {shown(part)}.{hint}")
            keys.add(_key(part))
    return keys


def _title(section: list[Step]) -> Text | None:
    return section[0].text if section and isinstance(section[0], Heading) else None


def _with_steps(page: Derivation, steps: list[Step]) -> Derivation:
    part, kept = copy.copy(page), set(map(id, steps))
    dropped = {id(step) for step in page.steps} - kept
    part.steps = steps
    part.equations = {name: one for name, one in page.equations.items() if id(one) not in dropped}
    return part


def without_repeats(pages: Sequence[Derivation]) -> list[Derivation]:
    """Each symbol, assumption and section stands where it first comes.

    A symbol is listed again only if it has meant something else in between.
    """
    meanings: dict[Any, Any] = {}
    said: list[Any] = []
    result: list[Derivation] = []
    for page in pages:
        sections = [(part, list(map(_content, part))) for part in _sections(page)]
        part = _with_steps(page, [x for steps, key in sections if key not in said for x in steps])
        rows = {x: (_content(row.meaning), row.unit) for x, row in page.quantities.items()}
        part.quantities = {
            x: row for x, row in page.quantities.items() if meanings.get(x) != rows[x]
        }
        part.assumptions = []
        for text in page.assumptions:
            if _content(text) not in said:
                part.assumptions.append(text)
                said.append(_content(text))
        meanings |= rows
        said += [key for _, key in sections]
        adds = part.steps or part.quantities or part.assumptions
        if result and _goes_on(result[-1], part):
            result[-1] = _merged(result[-1], part)
            continue
        result += [part] * bool(adds or not (page.steps or page.quantities or page.assumptions))
    return result


def _goes_on(page: Derivation, following: Derivation) -> bool:
    """As a system's linear form does: under the same title, with other sections."""
    first, second = (
        {step.text.en for step in one.steps if isinstance(step, Heading)}
        for one in (page, following)
    )
    return page.title == following.title and not first & second


def _content(step: Step | None) -> Any:
    """What it prints. Two figures count as one if their captions and their drawings are equal."""
    match step:
        case Text():
            return tuple(step.parts("en")), tuple(step.parts("zh"))
        case Heading(text):
            return "heading", _content(text)
        case Equation():
            return "equation", step.sides, step.boxed, step.approximate
        case Table(header, rows, caption):
            return [list(map(_content, row)) for row in (header, *rows)], _content(caption)
        case Figure(draw, caption):
            return draw, _content(caption)
    return None

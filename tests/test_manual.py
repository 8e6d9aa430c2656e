"""The links of the manual lead somewhere, and its index, pictures and glossary are whole."""

import re
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md")), ROOT / "examples/README.md"]
SOURCES = (".ci", "benchmarks", "cradle_sym", "derivations", "examples", "tests")


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    found = [child.attrGet("href") or child.attrGet("src") for child in inline]
    return [link for link in found if link and not re.match("https?:", link)]


def anchors(page):
    """Those that GitHub makes of the headings. It numbers a repeated one."""
    parsed, found = tokens(page), []
    for opening, heading in zip(parsed, parsed[1:], strict=False):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            found.append(re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-"))
    return found


def target(page, link):
    name = link.partition("#")[0]
    return (page.parent / name).resolve() if name else page


def leads_somewhere(page, link):
    file, anchor = target(page, link), link.partition("#")[2]
    # An anchor that two headings share may well lead to the wrong one.
    return file.exists() and (not anchor or anchors(file).count(anchor) == 1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_links_on_a_page_lead_to_files_and_headings(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "## The `[run]` table\n## Limits\n## Limits\n```sh\n# Comment\n```\n"
        "[a](#the-run-table) [b](page.md) [c](#comment) [d](#limits) ![e](lost.png) `[f](code)`",
        "utf-8",
    )
    broken = [link for link in links(page) if not leads_somewhere(page, link)]
    assert broken == ["#comment", "#limits", "lost.png"]


def test_the_pages_that_the_code_names_exist():
    files = [file for folder in SOURCES for file in (ROOT / folder).rglob("*")]
    texts = [file.read_text("utf-8") for file in files if file.suffix in (".py", ".js", ".toml")]
    named = set(re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", "\n".join(texts)))
    assert named
    assert [link for link in named if not leads_somewhere(ROOT / "README.md", link)] == []


@pytest.mark.parametrize("index", ["README.md", "docs/README.md"])
def test_an_index_leads_to_every_page(index):
    listed = {target(ROOT / index, link) for link in links(ROOT / index)}
    assert [page.name for page in PAGES if page not in listed | {ROOT / index}] == []


def test_every_picture_is_shown():
    shown = {target(page, link) for page in PAGES for link in links(page)}
    pictures = [file for file in (DOCS / "images").iterdir() if file.suffix in (".png", ".gif")]
    assert [picture.name for picture in pictures if picture not in shown] == []


def test_the_glossarys_chinese_is_the_products():
    files = [
        file for folder in ("cradle_sym", "derivations") for file in (ROOT / folder).rglob("*.py")
    ]
    source = "".join(file.read_text("utf-8") for file in files)
    rows = re.findall(r"^\| [^|]+ \| ([^|]+) \|", (DOCS / "glossary.md").read_text("utf-8"), re.M)
    terms = {term for row in rows for term in row.split(", ")} - {"中文"}
    assert terms and [term for term in terms if term not in source] == []

import html
import re
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
import sympy as sp
from references.pages import ODD_TEXT, chain, odd_page

import cradle_sym as cs
from cradle_sym.documents.export import Document
from cradle_sym.documents.layout import equation_parts
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation, Figure
from cradle_sym.symbolic.discovery import load_topics

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


@pytest.fixture(scope="module")
def pages():
    return [*load_topics().values(), chain(), odd_page("摆长")]


def displays(pages):
    return sum(len(equation_parts(e)) for page in pages for e in page.equations.values())


@pytest.mark.slow
def test_katex_accepts_all_of_the_markdown(katex, pages):
    found = re.findall(r"(?s)\\.|(\$\$?)((?:\\.|[^\\$])+)\1", Document(pages).markdown())
    formulas = [(maths, len(mark) == 2) for mark, maths in found if mark]
    assert sum(display for _, display in formulas) == displays(pages)
    assert katex(formulas) == []
    assert len(katex([(r"x \label{a}", True)])) == 1


def test_text_stays_text_in_markdown(need):
    need("pandoc")
    command = ["pandoc", "-f", "commonmark+tex_math_dollars+pipe_tables", "-t", "html", "--mathml"]
    text = Document([odd_page()]).markdown()
    page = subprocess.run(
        [*command, "--wrap=none"], input=text, capture_output=True, encoding="utf-8"
    )
    assert f"<p>1. {html.escape(ODD_TEXT)}</p>" in page.stdout
    assert "<b>" not in page.stdout


def test_markdown_files_link_to_images_beside_them(tmp_path):
    text, image = cs.Cradle(balls=1).derivation().save(tmp_path / "单摆 (1).md")
    assert tmp_path / re.search(r"!\[\]\(([\w/.-]+)\)", text.read_text("utf-8"))[1] == image
    assert image.read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_word_has_native_equations(need, pages, tmp_path):
    need("pandoc")
    Document(pages).save(tmp_path / "all.docx")
    with zipfile.ZipFile(tmp_path / "all.docx") as archive:
        body = ElementTree.fromstring(archive.read("word/document.xml"))
        ElementTree.fromstring(archive.read("word/styles.xml"))
        figures = sum(isinstance(step, Figure) for page in pages for step in page.steps)
        assert sum(name.endswith(".png") for name in archive.namelist()) == figures
    assert len(list(body.iter(f"{MATHS}oMathPara"))) == displays(pages)
    assert len(list(body.iter(f"{MATHS}borderBox"))) > 30
    prose = "".join(text.text or "" for text in body.iter(f"{WORD}t"))
    assert f"1. {ODD_TEXT}摆长" in prose
    assert "\\" not in prose.replace(ODD_TEXT, "")
    assert "[]" not in prose.replace(ODD_TEXT, "")


def test_word_has_our_page_and_styles(need, tmp_path):
    need("pandoc")
    page = Derivation("Page")
    page.table(["Ball"], [[1]], "Balls.")
    page.result("g", sp.Symbol("g"), with_unit(9.81, "m/s²"))
    Document([page], title="Title").save(tmp_path / "a.docx")
    with zipfile.ZipFile(tmp_path / "a.docx") as archive:
        body, styles = (archive.read(f"word/{x}.xml").decode() for x in ("document", "styles"))
    (section,) = ElementTree.fromstring(body).iter(f"{WORD}sectPr")
    size, margins = section.find(f"{WORD}pgSz"), section.find(f"{WORD}pgMar")
    lengths = size.get(f"{WORD}w"), size.get(f"{WORD}h"), margins.get(f"{WORD}left")
    assert [round(int(twips) * 25.4 / 1440) for twips in lengths] == [210, 297, 25]
    used = set(re.findall(r'Style w:val="(\w+)"', body))
    assert {"Heading1", "Table"} <= used <= set(re.findall(r'styleId="(\w+)"', styles))
    assert "\u200b" not in body


def test_html_is_whole_in_itself(pages, tmp_path):
    Document(pages, title=ODD_TEXT).save(tmp_path / "all.html")
    page = (tmp_path / "all.html").read_text(encoding="utf-8")
    assert not re.search(r'https?:|<b>|<i>|(src="|href="|url\()(?!data:|#)', page)
    assert page.count("<script") == 1
    assert f"<title>{html.escape(ODD_TEXT)}</title>" in page
    assert page.count('class="equation"') == sum(len(page.equations) for page in pages)
    for maths in re.findall(r"(?s)<math\b.*?</math>", page):
        assert not re.search(
            r"\\[a-z]{2}|&#|ex\]", "|".join(ElementTree.fromstring(maths).itertext())
        )


def test_a_chinese_pdf_has_chinese_text(derive, need, tmp_path):
    need("xelatex", "ctex.sty", "pdftotext")
    status, _, err = derive("pendulum", "--lang", "zh", "-o", tmp_path / "单摆.pdf")
    assert (status, "Warning" in err) == (0, False)
    assert [path.name for path in tmp_path.iterdir()] == ["单摆.pdf"]
    text = subprocess.run(["pdftotext", tmp_path / "单摆.pdf", "-"], capture_output=True).stdout
    assert "最低点" in text.decode()


def test_a_character_that_the_pdf_loses_is_reported(need, tmp_path):
    need("xelatex", "ctex.sty")
    with pytest.warns(UserWarning, match="lack ⚙"):
        Document([Derivation("Gears ⚙")]).save(tmp_path / "gears.pdf")


@pytest.mark.parametrize(
    ("name", "lang", "words"),
    [
        ("a.pdf", "en", "texlive-latex-base"),
        ("a.pdf", "zh", "texlive-xetex"),
        ("a.docx", "en", "install pandoc"),
    ],
)
def test_a_missing_program_is_named_before_any_drawing(monkeypatch, tmp_path, name, lang, words):
    monkeypatch.setenv("PATH", str(tmp_path))
    page = Derivation("Page")
    page.figure(lambda lang: pytest.fail("the work began"), "A figure")
    (tmp_path / name).write_text("old")
    with pytest.raises(cs.InputError, match=words):
        Document([page]).save(tmp_path / name, lang=lang)
    assert (tmp_path / name).read_text() == "old"


@pytest.mark.slow
def test_a_twelve_ball_report_compiles(typeset, tmp_path):
    (tmp_path / "twelve.toml").write_text("[cradle]\nballs = 12\n[run]\nduration = 1\n")
    cs.report(cs.load(tmp_path / "twelve.toml"), tmp_path / "report.tex")
    typeset(tmp_path / "report.tex")

"""A student's name, own steps and choice of sections; contents and the numbers of equations."""

import datetime
import json
import re
import zipfile
from xml.etree import ElementTree

import pytest
import sympy as sp

import cradle_sym as cs
from cradle_sym.cli import main
from cradle_sym.documents.export import Document
from cradle_sym.documents.programs import run
from cradle_sym.symbolic.discovery import load_topic

NAME = r"A. O_Neil & <b>50%</b> \input{x} $1 *a* [b](c)"
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
a, b = sp.symbols("a b")


def command(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, words)))
    return stop.value.code, *capsys.readouterr()


def headings(markdown):
    return re.findall(r"(?m)^#+ (.*)", markdown)


def long_page():
    page = cs.Topic("Sums")
    for title in ("First", NAME):
        page.section(title)
        for n in range(40):
            page.show(a, b + n)
    return page


def test_a_topic_without_a_title_goes_on_with_its_neighbour():
    mine = cs.Topic()
    mine.assume("The bob of mass {m} is made of lead.")
    mine.section("Mine")
    mine.result(a, 2 * b)
    collision = load_topic("collision")
    text = (load_topic("pendulum") + mine + collision).markdown()
    assert "4. The bob of mass $m$ is made of lead." in text
    assert headings(text).count("Assumptions") == 2
    assert headings(text).index("Mine") == headings(text).index(collision.title.en) - 1
    assert "lead" not in load_topic("pendulum").markdown()


def test_a_topic_joins_a_model_on_either_side():
    mine = cs.Topic("Mine")
    mine.say("Hello.")
    drum = cs.Drum()
    assert (mine + drum).pages == [mine, *drum.derivation().pages]
    assert (drum + mine).pages == [*drum.derivation().pages, mine]
    assert "假设" in (mine + drum.derivation("zh")).markdown()
    with pytest.raises(TypeError):
        mine + "text"


def test_nothing_repeats_but_a_symbol_whose_meaning_has_changed():
    def page(title, meaning, value):
        page = cs.Topic(title)
        page.symbol("m", "mass")
        page.symbol("T", meaning)
        page.assume("No friction.")
        page.section("Shared")
        page.show(a, b)
        page.section("Own")
        page.show(a, value)
        return page

    first = page("One", "energy", 1)
    text = (first + page("Two", "period", 2) + page("Three", "energy", 3) + first).markdown()
    counts = [text.count(x) for x in ("| mass", "| energy", "friction", "Shared", "Own", "One")]
    assert counts == [1, 2, 1, 1, 3, 1]
    assert re.findall(r"\\tag\{(\d+)\}", text) == ["1", "2", "3", "4"]


@pytest.mark.parametrize(("heading", "titles"), [("Modes", 1), ("Energies", 2)])
def test_a_title_repeats_only_over_a_page_that_starts_again(heading, titles):
    pages = [cs.Topic("A spring"), cs.Topic("A spring")]
    for page, name, symbol in zip(pages, ("Energies", heading), (a, b), strict=True):
        page.symbol(symbol, name)
        page.section(name)
        page.show(symbol, 1)
    found = headings(Document(pages).markdown())
    assert (found.count("A spring"), found.count("Symbols"), found[-1]) == (titles, titles, heading)


def test_sections_are_chosen_by_name_or_heading():
    both = load_topic("pendulum") + load_topic("collision")
    assert "pendulum.equation_of_motion" in both.sections
    part = both.select("Tension", "collision.the_energy_lost", "几何关系")
    titles = ["The pendulum", "Geometry", "Tension", "The collision of two balls"]
    assert headings(part.markdown()) == [*titles, "The energy lost"]
    assert "pendulum.lagrangian" not in part.formulas
    rest = headings(both.select("collision", without=["symbols,assumptions"]).markdown())
    assert rest[:2] == [titles[-1], "The collision matrix"]
    with pytest.raises(cs.InputError, match="tension"):
        both.select("tensoin")
    with pytest.raises(cs.InputError, match="nothing is left"):
        both.select(without=["pendulum", "collision"])


def test_derive_takes_several_names_and_a_byline(capsys):
    words = ["derive", "collision", "pendulum", "collision", "--author", NAME, "--date", "1 May"]
    status, out, _ = command(capsys, *words, "--without", "symbols", "--json")
    answer = json.loads(out)
    assert (status, [x["name"] for x in answer["derivations"]]) == (0, ["collision", "pendulum"])
    assert r"A. O\_Neil \& " in answer["latex"]
    assert "1 May" in answer["latex"]
    assert r"\input" not in answer["latex"]
    assert "Meaning" not in answer["latex"]
    assert command(capsys, *words, "--fragment")[0] == 2


@pytest.mark.parametrize(
    "mistake",
    [
        lambda page: page.say(a),
        lambda page: page.show("only words"),
        lambda page: page.show(a, "b + 1"),
        lambda page: page.markdown(author=["A", "B"]),
        lambda page: page.latex(fragment=True, author="A"),
    ],
)
def test_a_mistake_on_a_page_is_refused(mistake):
    with pytest.raises(cs.InputError):
        mistake(cs.Topic("Mine"))


def test_only_a_long_document_has_contents_and_each_link_has_its_place(tmp_path):
    assert "Contents" not in load_topic("collision").markdown()
    assert "Contents" in load_topic("collision").markdown(contents=True)
    assert r"\contentsname}{目录}" in long_page().latex(lang="zh")
    assert "Contents" not in long_page().markdown(contents=False)
    long_page().save(tmp_path / "a.html", author=NAME, date=datetime.date(2030, 1, 2))
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<b>50%" not in page
    assert "2030-01-02" in page
    for text, link in ((page, r'href="#(.*?)"'), (long_page().markdown(), r"\]\(#(.*?)\)")):
        assert (
            re.findall(link, text) == re.findall(r' id="(.*?)"', text) == ["part-1-1", "part-1-2"]
        )


@pytest.mark.slow
def test_a_pdf_has_the_pages_of_its_contents(tmp_path, need):
    need("pdflatex", "pdftotext")
    long_page().save(tmp_path / "a.pdf", author=NAME)
    pages = run(["pdftotext", "-layout", str(tmp_path / "a.pdf"), "-"]).stdout.split("\f")
    listed = int(re.search(r"\(c\)[ .]+(\d+)", pages[0].partition("Contents")[2])[1])
    assert listed > 1
    assert "input" in pages[listed - 1]


@pytest.mark.slow
def test_word_has_the_name_the_contents_and_the_numbers(tmp_path, need):
    need("pandoc")
    Document([long_page()]).save(tmp_path / "a.docx", author=NAME)
    tree = ElementTree.fromstring(zipfile.ZipFile(tmp_path / "a.docx").read("word/document.xml"))
    texts = ["".join(x.text for x in p.iter(f"{WORD}t")) for p in tree.iter(f"{WORD}p")]
    assert texts[:5] == ["Sums", NAME, "Contents", "First", NAME]
    assert [x for x in texts if re.fullmatch(r"\(\d+\)", x)] == [f"({n + 1})" for n in range(80)]
    links = {x.get(f"{WORD}anchor") for x in tree.iter(f"{WORD}hyperlink")}
    assert len(links & {x.get(f"{WORD}name") for x in tree.iter(f"{WORD}bookmarkStart")}) == 2


@pytest.mark.slow
def test_a_report_takes_a_comparison_and_a_students_page(tmp_path, capsys):
    both = cs.compare(cs.Cradle(1), [1.0], duration=3, amplitudes=[0.123])
    mine = cs.Topic("Discussion")
    mine.say("It is slower.")
    wanted = ["The linear model beside the nonlinear", "discussion"]
    cs.report(both, tmp_path / "a.md", author="Bo", sections=wanted, add=mine)
    text = (tmp_path / "a.md").read_text(encoding="utf-8")
    assert headings(text) == ["A pendulum", wanted[0], "Periods", "Discussion"]
    assert "7.0474" in text  # the amplitude that was asked for, in degrees
    assert text.startswith("# A pendulum\n\nBo\n")
    words = ["--balls", 1, "--sections", "collision", "--add", "collision", "--date", "May"]
    assert command(capsys, "report", *words, "-o", tmp_path / "b.md")[0] == 0
    assert "May\n\n## The collision of two" in (tmp_path / "b.md").read_text(encoding="utf-8")

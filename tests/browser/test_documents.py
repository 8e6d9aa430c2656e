"""HTML documents, as a reader meets them."""

import pytest
import sympy as sp
from matplotlib.figure import Figure

from cradle_sym.documents.export import Document
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.symbolic.discovery import load_topic

expect = pytest.importorskip("playwright.sync_api").expect

# The formulas that reach past the window, or past a box that does not say that it scrolls.
CUT_OFF = """[...document.querySelectorAll("main math")].filter(math => {
  const edge = (math.closest(".wide") ?? document.body).getBoundingClientRect().right;
  return !math.closest(".scrolls") && math.getBoundingClientRect().right > edge + 2;
}).map(math => math.textContent)"""


def wide_page():
    page, x = Derivation("Results", "结果"), sp.symbols("x:14")
    page.say("So {total} holds.", "因此有 {total}。", total=sum(x))
    page.result("total", sp.Symbol("S"), sum(x), with_unit(9.78e-9, "s"))
    page.result("root", sp.Symbol("R"), sp.sqrt(1000 + sum(x[:11])))  # which cannot break
    page.table([f"Column {n}" for n in range(7)], [[9.78e-9] * 7], "Errors.", "误差。")
    page.figure(lambda lang: Figure(figsize=(9, 3)), "Blank.", "空白。")
    return page


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    document = Document([load_topic("collision"), wide_page()])
    return {
        lang: document.save(folder / f"{lang}.html", lang=lang, contents=True)[0]
        for lang in ("en", "zh")
    }


def fitted(page):
    expect(page.locator(".wide:not(.fits, .scrolls)")).to_have_count(0)
    return page


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_nothing_is_cut_off_unseen(visit, files, screen, lang):
    page = fitted(visit(files[lang], **screen))
    assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]
    assert page.evaluate(CUT_OFF) == []
    scrolling = page.eval_on_selector_all(".scrolls", "all => all.map(box => box.textContent)")
    assert ["1000" in text for text in scrolling] == [True] * (screen["width"] < 400)


def test_the_contents_lead_to_numbered_sections_and_a_figure_enlarges(visit, files, screen):
    page = fitted(visit(files["en"], **screen))
    expect(page).to_have_title("Worked derivations: The collision of two balls; Results")
    page.get_by_role("link", name="2 Results").click()
    expect(page.get_by_role("heading", name="2 Results")).to_be_in_viewport()
    small = page.get_by_alt_text("Blank.")
    width = small.bounding_box()["width"]
    small.click()
    assert page.locator("dialog img").bounding_box()["width"] >= max(900, 1.25 * width)
    page.get_by_role("button", name="Close").click()
    expect(page.locator("dialog")).to_have_count(0)


def test_maths_is_copied_as_latex(visit, files):
    page, formula = fitted(visit(files["en"])), Document([wide_page()]).formula("total")
    section = page.locator("section").last
    section.get_by_title("Copy the LaTeX").first.click()
    expect(page.get_by_role("status")).to_have_text("LaTeX copied")
    assert page.evaluate("navigator.clipboard.readText()") == formula
    section.evaluate("section => getSelection().selectAllChildren(section)")
    page.keyboard.press("ControlOrMeta+c")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "So $x_{0} + x_{1} + " in copied
    assert rf"\[ {formula} \]" in copied
    assert "$9.78 \\times 10^{-9}$\t$9.78" in copied


def test_maths_has_the_file_s_own_font_and_a_prime_stands_over_a_subscript(visit, files):
    page = fitted(visit(files["en"]))
    subscript, prime = (
        page.locator("msubsup:has(> mo:text('′'))").first.locator("> *").nth(n).bounding_box()
        for n in (1, 2)
    )
    assert abs(prime["x"] - subscript["x"]) < subscript["width"] / 2
    assert prime["y"] < subscript["y"]

    tools = page.context.new_cdp_session(page)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    nodes = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": ".boxed :is(mi, mo)"})
    fonts = {
        (font["familyName"], font["isCustomFont"])
        for node in nodes["nodeIds"][:40]
        for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
    }
    assert fonts == {("STIX Two Math", True)}

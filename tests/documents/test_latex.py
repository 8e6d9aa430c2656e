import re
import shutil
import subprocess

import pytest
from references.pages import chain, odd_page

from cradle_sym import InputError
from cradle_sym.documents.export import Document
from cradle_sym.documents.layout import equation_parts
from cradle_sym.documents.steps import Derivation
from cradle_sym.symbolic.discovery import load_topic, topic_names
from cradle_sym.symbolic.regeneration import generated_folder


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_all_derivations_compile(derive, typeset, tmp_path, lang):
    assert derive("-o", tmp_path / "all.tex", "--lang", lang)[:2] == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == ["all.tex"]
    source = (tmp_path / "all.tex").read_text(encoding="utf-8")
    assert source.count(r"\section{") == len(topic_names())
    assert "(t)" not in source
    typeset(tmp_path / "all.tex")


def test_english_needs_only_debians_smallest_tex(derive, typeset, need, tmp_path):
    need("dpkg")
    derive("-o", tmp_path / "all.tex")
    files = [name for name in typeset(tmp_path / "all.tex") if name.startswith("/usr/share/")]
    owners = subprocess.run([shutil.which("dpkg"), "-S", *files], capture_output=True, text=True)
    packages = {line.split(":")[0] for line in owners.stdout.splitlines()}
    if not packages:
        pytest.skip("this TeX does not come from Debian's packages")
    assert packages <= {"texlive-base", "texlive-latex-base", "tex-common"}


def test_a_fragment_can_be_input(derive, typeset, tmp_path):
    assert derive("pendulum", "--fragment", "-o", tmp_path / "part.tex")[0] == 0
    packages = re.match(r"% Needs (.*)\.", (tmp_path / "part.tex").read_text())[1]
    (tmp_path / "essay.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{{packages}}}"
        r"\begin{document}\input{part}\end{document}"
    )
    typeset(tmp_path / "essay.tex")


def test_generated_formulas_compile_with_amsmath_alone(typeset, tmp_path):
    body = "".join(path.read_text(encoding="utf-8") for path in generated_folder().glob("*.tex"))
    assert "% collision_matrix\n" in body
    head = r"\documentclass{article}\usepackage{amsmath}\textwidth=16cm\begin{document}"
    (tmp_path / "page.tex").write_text(f"{head}\n{body}\\end{{document}}", encoding="utf-8")
    typeset(tmp_path / "page.tex")


@pytest.mark.parametrize("word", ["", "摆长"])
def test_a_users_long_equations_and_odd_text_compile(typeset, tmp_path, word):
    pages = [odd_page(word)] if word else [odd_page(), chain()]
    written = Document(pages, title=pages[0].title).save(tmp_path / "my 100%.tex")
    assert len(written) == 2
    typeset(written[0].rename(tmp_path / "page.tex"))


def test_an_equation_longer_than_a_page_keeps_its_box():
    parts = equation_parts(chain().equations["expanded"])
    assert len(parts) > 1
    assert all(part.startswith(r"\boxed") for part in parts)


@pytest.mark.parametrize("name", topic_names())
def test_chinese_carries_the_same_equations_and_no_english(name):
    document = Document([load_topic(name)])
    english, chinese = (document.latex(lang=lang, contents=False) for lang in ("en", "zh"))
    displays = r"(?s)\\begin\{(?:equation|gather)\}.*?\\end\{(?:equation|gather)\}"
    assert re.findall(displays, english) == re.findall(displays, chinese) != []
    body = re.sub(displays, "", chinese.partition(r"\begin{document}")[2])
    prose = re.sub(r"\$.*?\$|\\(begin|end)\{\w+\}|\{[lrc]+\}|\\\w+", "", body)
    assert re.findall("[A-Za-z]{4,}", prose) == []


def test_equations_need_distinct_names():
    page = Derivation("Twice")
    page.show("a", 1, 1)
    with pytest.raises(InputError, match="'a'"):
        page.show("a", 2, 2)

"""The MathML and its font."""

import base64
import io
import re
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont

from cradle_sym.documents.math_font import math_css
from cradle_sym.documents.mathml import breakable, mathml


def letters(markup):
    return "".join(ElementTree.fromstring(markup).itertext())


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"\boldsymbol{\omega}", "\N{MATHEMATICAL BOLD ITALIC SMALL OMEGA}"),
        (r"\boldsymbol{\phi}", "\N{MATHEMATICAL BOLD ITALIC PHI SYMBOL}"),
        (r"\mathbf{1}", "\N{MATHEMATICAL BOLD DIGIT ONE}"),
        (r"\mathcal{L}", "\N{SCRIPT CAPITAL L}"),
    ],
)
def test_a_style_is_in_the_letter_itself(source, shown):
    assert letters(mathml(source)) == shown
    assert "mathvariant" not in mathml(source)


def test_a_formula_breaks_at_its_signs_and_never_within_a_number_or_a_short_bracket():
    sides = breakable(r"T = -a + \sin(b - c) = (1.5 \pm 0.1) \times 10^{-9}\,\mathrm{s}")
    assert [list(map(letters, side)) for side in sides] == [
        ["T"],
        ["=−a", "+sin(b−c)"],
        ["=(1.5±0.1)×10−9s"],
    ]


def test_the_font_has_the_letters_used_its_rules_for_maths_and_its_licence():
    css = math_css(mathml(r"h \sqrt{\theta} \boldsymbol{\tau}'"))
    font = TTFont(io.BytesIO(base64.b64decode(re.search(r"base64,(.*?)\)", css)[1])))
    held = set(map(chr, font.getBestCmap()))
    assert held >= set("ℎ√𝜃𝝉′")
    assert "x" not in held
    assert font["MATH"].table.MathVariants.VertGlyphCount
    assert "Open Font License" in font["name"].getDebugName(13)

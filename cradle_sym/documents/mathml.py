"""LaTeX maths as the MathML that browsers set by themselves."""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_FUNCTIONS = re.compile(r"(arc)?(sin|cos|tan|cot|sec|csc)h?|ln|log|exp")
_PRIMES = ("′", "″", "‴")
_OPERANDS = ("mi", "mn", "mrow", "mfrac", "msub", "msup", "msubsup", "mover", "msqrt")


def mathml(source: str, *, display: bool = False) -> str:
    source = re.sub(r"\\\\\[[\d.]+ex\]", r"\\\\", source)  # the style sheet spaces the rows
    source = re.sub(r"\\mathrm\{(\w+)\}", r"\\text{\1}", source)
    root = convert_to_element(rf"\displaystyle {source}" if display else source)
    root.attrib = {}
    for element in list(root.iter()):
        element.text = html.unescape(element.text) if element.text else None
        _adjust(element, display)
    return tostring(root, encoding="unicode")


def _adjust(element: Element, display: bool) -> None:
    """Do what TeX does unasked, and browsers do not."""
    text = element.text or ""
    if element.tag == "mi" and len(text) == 1 and ("Α" <= text <= "Ω"):
        element.set("mathvariant", "normal")
    elif element.tag == "mtable" and display:
        element.set("displaystyle", "true")
    elif element.tag == "mo" and text in tuple("()[]|/∂"):
        element.attrib = {"lspace": "0", "rspace": "0", "stretchy": "false"} | element.attrib
        if "minsize" in element.attrib:  # one of a pair that spans rows
            element.set("symmetric", "true")
    elif element.tag == "mover":
        element.set("accent", "true")
    elif element.tag in ("msup", "msubsup") and html.unescape(element[-1].text or "") in _PRIMES:
        _lower_prime(element)
    if element.tag in ("mrow", "mstyle", "mtd", "msqrt"):
        element[:] = _spaced(list(element))


def _lower_prime(element: Element) -> None:
    """A font's prime is raised already, so it stands beside the letter."""
    letter, *below, prime = element
    primed = Element("mrow")
    primed[:] = [letter, prime]
    element.tag = "msub" if below else "mrow"
    element[:] = [primed, *below]


def _spaced(children: list[Element]) -> list[Element]:
    """A thin space on each side of a function's name, and none after a leading sign."""
    spaced: list[Element] = []
    for child in children:
        name = child[0] if child.tag == "msup" else child
        if name.tag == "mi" and _FUNCTIONS.fullmatch(name.text or ""):
            after_operand = spaced and (spaced[-1].tag in _OPERANDS or spaced[-1].text == ")")
            spaced += [_thin()] * bool(after_operand) + [child, _thin()]
            continue
        opening = not spaced or spaced[-1].text in ("=", "(", "≈", ",")
        if opening and html.unescape(child.text or "") == "−":
            child.set("form", "prefix")
        child.text = html.unescape(child.text) if child.tag == "mo" and child.text else child.text
        spaced.append(child)
    return spaced


def _thin() -> Element:
    return Element("mspace", width="0.167em")

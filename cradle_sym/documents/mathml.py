"""LaTeX maths as the MathML that browsers set by themselves. `math_font` has its style sheet."""

import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

PRIMES = ("′", "″", "‴")
_TALL = ("mfrac", "mtable", "msqrt", "mroot", "munder", "munderover", "∑", "∏", "∫")
_SCRIPTED = ("msub", "msup", "msubsup")
_SHORT_BRACKET, _LONG_BRACKET = 16, 24  # letters
_FUNCTIONS = re.compile(r"(arc)?(sin|cos|tan|cot|sec|csc)h?|ln|log|exp|max|min")
_NAMED = "\u2061"  # marks the name of any other function until it is spaced
_OPERANDS = ("mi", "mn", "mrow", "mfrac", "msub", "msup", "msubsup", "mover", "msqrt")
_RELATIONS, _SIGNS = tuple("=≈≠≤≥<>"), tuple("+−")


def mathml(source: str, *, display: bool = False) -> str:
    return _written(_parsed(source, display), display)


def breakable(source: str, *, display: bool = False) -> list[list[str]]:
    """A browser never breaks a formula, so here it is in sides, and each side in terms.

    Each starts with its sign. A number stays whole, with its error, its power of ten and its unit.
    """
    sides: list[list[list[Element]]] = [[[]]]
    children = list(_opened(_parsed(source, display), display))
    whole = _in_short_brackets(children)
    for place, child in enumerate(children):
        term = [] if place in whole else sides[-1][-1]
        if term and child.text in _RELATIONS + _SIGNS and child.get("form") != "prefix":
            child.set("form", "infix")
            sides += [[]] * (child.text in _RELATIONS)
            sides[-1].append([])
        elif term and (term[-1].text == "," or child.find("mtable") is not None):
            sides[-1].append([])
        sides[-1][-1].append(child)
    return [[_written(term, display) for term in side] for side in sides]


def styled(text: str, variant: str) -> str:
    """In Unicode's own letters for a `mathvariant`, which Chromium ignores."""
    return "".join(_styled(letter, variant.upper().replace("-", " ")) for letter in text)


def _styled(letter: str, style: str) -> str:
    name = re.sub(r"(GREEK|LATIN|LETTER|LUNATE) ", "", unicodedata.name(letter, ""))
    older = "PLANCK CONSTANT" if (letter, style) == ("h", "ITALIC") else f"{style} {name}"
    for candidate in (f"MATHEMATICAL {style} {name}", older):
        with suppress(KeyError):
            return unicodedata.lookup(candidate)
    return letter


def _parsed(source: str, display: bool) -> list[Element]:
    source = re.sub(r"\\\\\[[\d.]+ex\]", r"\\\\", source)  # the style sheet spaces the rows
    source = re.sub(r"\\mathrm\{(\w+)\}", r"\\text{\1}", source)
    source = re.sub(r"\\operatorname\{(\w+)\}", rf"\\text{{\1{_NAMED}}}", source)
    (row,) = convert_to_element(source)
    for element in row.iter():
        element.text = html.unescape(element.text) if element.text else None
    for element in list(row.iter()):
        _adjust(element, display)
    return list(row)


def _opened(children: list[Element], display: bool) -> Iterator[Element]:
    """A long bracket gives up its content, and so has a size of its own."""
    for child in children:
        brackets = child.findall("mo[@fence]") if child.tag == "mrow" else []
        letters = len("".join(child.itertext()))
        if len(brackets) != 2 or letters < _LONG_BRACKET or child.find("mtable") is not None:
            yield child
            continue
        size = "2.3em" if display else "1.4em"
        for bracket in brackets if _is_tall(child) else ():
            bracket.attrib |= {"minsize": size, "maxsize": size, "symmetric": "true"}
        yield from _opened(list(child), display)


def _in_short_brackets(children: list[Element]) -> set[int]:
    """Plain brackets stand in the row beside what they hold. A closing one may bear a power."""
    opened: list[int] = []
    inside: set[int] = set()
    for place, child in enumerate(children):
        if child.text == "(":
            opened.append(place)
        elif opened and (child[0] if child.tag in _SCRIPTED else child).text == ")":
            held = range(opened.pop() + 1, place + 1)
            if sum(len("".join(children[i].itertext())) for i in held) < _SHORT_BRACKET:
                inside.update(held)
    return inside


def _written(children: list[Element], display: bool) -> str:
    root = Element("math", {"displaystyle": "true"} if display else {})
    root[:] = children
    return tostring(root, encoding="unicode")


def _adjust(element: Element, display: bool) -> None:
    """Do what TeX does unasked, and browsers do not."""
    text = element.text or ""
    if text and element.get("mathvariant", "normal") != "normal":
        element.text = styled(text, element.attrib.pop("mathvariant"))
    elif element.tag == "mi" and len(text) == 1 and ("Α" <= text <= "Ω"):
        element.set("mathvariant", "normal")
    elif element.tag == "mtable" and display:
        element.set("displaystyle", "true")
    elif element.tag == "mo" and text in tuple("()[]|/∂"):
        element.attrib = {"lspace": "0", "rspace": "0", "stretchy": "false"} | element.attrib
        if "minsize" in element.attrib:  # one of a pair that spans rows
            element.set("symmetric", "true")
    elif element.tag == "mover":
        element.set("accent", "true")
    elif text in ("±", "∓"):
        element.tag = "mo"
    elif text in PRIMES:
        element.tag, element.attrib = "mo", {"lspace": "0", "rspace": "0"}
    elif element.tag in _SCRIPTED:
        for sign in (sign for script in element[1:] for sign in script.iter("mo")):
            sign.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "mrow" and not _is_tall(element):
        # Chromium leaves a bracket that may stretch the room of its largest size.
        for bracket in element.findall("mo[@fence]"):
            bracket.set("stretchy", str("minsize" in bracket.attrib).lower())
    if element.tag in ("mrow", "mstyle", "mtd", "msqrt"):
        element[:] = _spaced(list(element))


def _is_tall(element: Element) -> bool:
    return any(part.tag in _TALL or part.text in _TALL for part in element.iter())


def _spaced(children: list[Element]) -> list[Element]:
    """A thin space on each side of a function's name, and none after a leading sign."""
    spaced: list[Element] = []
    for child in children:
        if child.tag in _SCRIPTED and "minsize" in child[0].attrib:
            spaced.append(child[0])  # Chromium does not stretch a bracket that bears a power
            child[0] = Element("mspace", height="1.1em")
        name = child[0] if child.tag in ("msup", "msub") else child
        text = name.text or ""
        if text.endswith(_NAMED) or (name.tag != "mtext" and _FUNCTIONS.fullmatch(text)):
            name.tag, name.text, name.attrib = "mtext", text.removesuffix(_NAMED), {}
            after_operand = spaced and (spaced[-1].tag in _OPERANDS or spaced[-1].text == ")")
            spaced += [_thin()] * bool(after_operand) + [child, _thin()]
            continue
        if child.text == "−" and (not spaced or spaced[-1].text in (*_RELATIONS, "(", ",")):
            child.set("form", "prefix")
        elif child.text in _RELATIONS:
            child.set("form", "infix")  # also at the start of a row
        spaced.append(child)
    return spaced


def _thin() -> Element:
    return Element("mspace", width="0.167em")

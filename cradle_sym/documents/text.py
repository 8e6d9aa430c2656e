"""Plain text and the names of symbols, as LaTeX."""

import re
import unicodedata

from sympy.printing.latex import translate

_SPECIAL = {c: rf"\{c}" for c in "&%#_"} | {
    "\\": r"\ensuremath{\backslash}",
    "{": r"\ensuremath{\{}",
    "}": r"\ensuremath{\}}",
    "$": r"{\char36}",  # \$ needs a font that a small TeX installation lacks
    "^": r"\^{}",
    "~": r"\~{}",
    "<": r"\ensuremath{<}",
    ">": r"\ensuremath{>}",
    "|": r"\ensuremath{|}",
    "[": "{[}",
    "]": "{]}",
    '"': "''",
    "–": "--",
    "°": r"\ensuremath{^{\circ}}",
    "·": r"\ensuremath{\cdot}",
    "×": r"\ensuremath{\times}",
    "−": r"\ensuremath{-}",
    "±": r"\ensuremath{\pm}",
    "≤": r"\ensuremath{\le}",
    "≥": r"\ensuremath{\ge}",
    "≈": r"\ensuremath{\approx}",
    "²": r"\ensuremath{^{2}}",
    "³": r"\ensuremath{^{3}}",
}
_SCRIPTS = re.compile(r"([^_^']+?)(\d*)((?:[_^][^_^']+)*)('*)")


def _greek(character: str) -> str | None:
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "")
    match = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name)
    if not match:
        return None
    letter = match[2].lower().replace("lamda", "lambda")
    return str(translate(letter.title() if match[1] == "CAPITAL" else letter))


def escape(text: str) -> str:
    """LaTeX that prints `text` as it is, on one line."""
    return "".join(
        _SPECIAL.get(c) or (rf"\ensuremath{{{greek}}}" if (greek := _greek(c)) else c)
        for c in re.sub(r"[\s\x00-\x1f]+", " ", text)
    )


def symbol_latex(name: str, accent: str = "") -> str:
    """`v_rel` gets an upright subscript, `theta1` a numeric one and `v1'` a prime.

    A name with a backslash or a brace is already LaTeX, as it is to SymPy.
    """
    match = None if re.search(r"[\\{]", name) else _SCRIPTS.fullmatch(name)
    if not match:
        text = name if re.search(r"[\\{]", name) else _word(name)
        return rf"{accent}{{{text}}}" if accent else text
    stem, number, scripts, primes = match.groups()
    below = ([number] if number else []) + re.findall(r"_([^_^]+)", scripts)
    above = re.findall(r"\^([^_^]+)", scripts)
    text = (rf"{accent}{{{_word(stem)}}}" if accent else _word(stem)) + primes
    text += f"^{{{' '.join(map(_word, above))}}}" if above else ""
    separator = "" if all(len(part) == 1 for part in below) else ","
    return text + (f"_{{{separator.join(map(_word, below))}}}" if below else "")


def _word(word: str) -> str:
    if len(word) == 1 and (greek := _greek(word)):
        return f"{greek} "
    if re.fullmatch(r"[A-Za-z]?[\d+*-]*", word):
        return word
    if not (word.isascii() and word.isalnum()):
        return rf"\text{{{escape(word)}}}"
    known = str(translate(word))
    return known if known.startswith("\\") and "\\" not in word else rf"\mathrm{{{word}}}"

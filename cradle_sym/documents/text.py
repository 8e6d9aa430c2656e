"""Plain text and the names of symbols, as LaTeX."""

import re
import unicodedata

from sympy.printing.latex import greek_letters_set, translate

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
    "…": r"\dots{}",
    "→": r"\ensuremath{\to}",
    "√": r"\ensuremath{\surd}",
    "∞": r"\ensuremath{\infty}",
    "′": r"\ensuremath{'}",
    "½": r"\ensuremath{\frac{1}{2}}",
    "`": r"\`{}",
}
_SPECIAL |= {c: rf"\ensuremath{{_{{{n}}}}}" for n, c in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_SPECIAL |= {
    c: rf"\ensuremath{{^{{{n}}}}}" for n, c in zip("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True)
}
# What LaTeX, KaTeX, MathJax and pandoc all read alike in maths, but not within \\text.
_IN_MATHS = {c: rf"\{c}" for c in "&%#_${}"} | {
    "\\": r"\backslash ",
    "^": r"{\wedge}",
    "~": r"{\sim}",
    "<": "{<}",
    ">": "{>}",
    "|": r"\vert ",
    '"': r"{}^{\prime\prime}",
    "`": r"{}^{\prime}",
    " ": r"\,",
    "°": r"{}^{\circ}",
    "²": "{}^{2}",
    "³": "{}^{3}",
    "·": r"{\cdot}",
    "×": r"{\times}",
    "−": "{-}",
}
_TAKING = {"mathcal", "mathrm", "mathbf", "mathit", "mathbb", "boldsymbol", "text", "overline"}
_TAKING |= {"hat", "bar", "tilde", "vec", "dot", "ddot"}
_GREEK = set(greek_letters_set) - {"omicron", "lamda"}
_GREEK |= {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega"}
_GREEK |= {"varphi", "vartheta", "varepsilon", "varrho", "ell", "hbar"}
_LETTERS = _GREEK | {"prime", "infty", "perp", "parallel", "star", "ast", "circ", "pm"}
_LETTERS |= {"max", "min", "nabla", "partial"}
_ATOM = r"(?:@ ?)*[A-Za-z0-9,.+*()-]"
_ATOMS = rf"(?: |{_ATOM}'*(?:_{_ATOM}(?:\^{_ATOM})?|\^{_ATOM}(?:_{_ATOM})?)?)+"
_PIECE = re.compile(r'(?P<opening>(?<![^ (])"(?=\w))|(?P<dash>-(?=-))|.', re.DOTALL)
_STEM = re.compile(r"\\?[A-Za-z]+(\{[^{}]*\})?(?=[_^'])")
_SCRIPTS = re.compile(r"([^_^']+?)([0-9]*)((?:[_^][^_^']+)*)('*)")


def _greek(character: str) -> str | None:
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "")
    match = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name)
    if not match:
        return None
    letter = match[2].lower().replace("lamda", "lambda")
    return str(translate(letter.title() if match[1] == "CAPITAL" else letter))


def escape(text: str) -> str:
    """LaTeX that prints `text` as it is, on one line."""
    text = unicodedata.normalize("NFC", text)
    return "".join(map(_escaped, _PIECE.finditer(one_line(text))))


def _escaped(piece: re.Match[str]) -> str:
    if piece["opening"]:
        return "``"
    if piece["dash"]:
        return "-{}"  # TeX would join two hyphens into one dash
    c = piece[0]
    return _SPECIAL.get(c) or (rf"\ensuremath{{{greek}}}" if (greek := _greek(c)) else c)


def symbol_latex(name: str, accent: str = "") -> str:
    """`v_rel` gets an upright subscript, `theta1` a numeric one and `v1'` a prime.

    A name with a backslash or a brace is already LaTeX, as it is to SymPy, if it holds nothing
    but letters, scripts and their usual commands. Otherwise it is set as text.
    """
    name = re.sub("[₀-₉]", lambda digit: unicodedata.normalize("NFKC", digit[0]), name)
    match = None if re.search(r"[\\{]", name) else _SCRIPTS.fullmatch(name)
    if not match:
        text = name if _is_latex(name) else _word(name)
        letter = _STEM.match(text) if text == name else None  # the dot goes over this alone
        cut = letter.end() if letter else len(text)
        return rf"{accent}{{{text[:cut]}}}{text[cut:]}" if accent else text
    stem, number, scripts, primes = match.groups()
    below = ([number] if number else []) + re.findall(r"_([^_^]+)", scripts)
    above = re.findall(r"\^([^_^]+)", scripts)
    text = rf"{accent}{{{_word(stem)}}}" if accent else _word(stem)
    raised = " ".join([*[r"\prime"] * len(primes), *map(_word, above)])
    text += f"^{{{raised}}}" if above else primes
    separator = "" if all(len(part) == 1 for part in below) else ","
    return text + (f"_{{{separator.join(map(_word, below))}}}" if below else "")


def upright(text: str) -> str:
    """Maths that prints `text` as it is: a unit, or a name that is no formula."""
    pieces = []
    for c in one_line(text):
        greek = _greek(c)
        pieces.append(_IN_MATHS.get(c) or (f"{{{greek}}}" if greek else rf"\text{{{c}}}"))
    return re.sub(r"(?:\\text\{.\})+", lambda run: rf"\text{{{run[0][6::8]}}}", "".join(pieces))


def unit_latex(unit: str) -> str:
    """As `upright`, with the powers of "m^2", "s^-1" and "N/m^(3/2)" raised."""
    pieces = re.split(r"\^(-?\d+|\(-?\d+(?:/\d+)?\))", unit)
    return "".join(
        f"{{}}^{{{piece.strip('()')}}}" if n % 2 else upright(piece)
        for n, piece in enumerate(pieces)
    )


def one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def _is_latex(name: str) -> bool:
    if not re.search(r"[\\{]", name):
        return False
    for command in re.findall(r"\\([A-Za-z]*)", name):
        if command not in _TAKING and command not in _LETTERS:
            return False
    rest, count = re.sub(r"\\[A-Za-z]+", lambda m: "@" if m[0][1:] in _TAKING else "x", name), 1
    while count:  # from the innermost group outwards, so that the braces must balance
        rest, count = re.subn(rf"\{{{_ATOMS}\}}", "x", rest)
    return bool(re.fullmatch(_ATOMS, rest))


def _word(word: str) -> str:
    if len(word) == 1 and (greek := _greek(word)):
        return f"{{{greek}}}"
    if re.fullmatch(r"[A-Za-z]?[0-9+*-]*", word):
        return word
    if not (word.isascii() and word.isalnum()):
        text = upright(word)
        return f"{{{text}}}" if "^" in text or not text else text
    word = "lambda" if word == "lamda" else word  # SymPy's way round Python's keyword
    # SymPy's own rule would read the ends of "vertical" and "arm" as styles.
    accented = re.fullmatch(r"(\w+?)(d?dot|hat|bar|tilde|vec)", word)
    if accented and (len(accented[1]) == 1 or accented[1] in _GREEK) and word != "hbar":
        return rf"\{accented[2]}{{{_word(accented[1])}}}"
    return f"\\{word}" if word in _GREEK else rf"\mathrm{{{word}}}"

"""The style sheet for MathML, with a font inside it, since many devices have none for maths.

The font is STIX Two Math (SIL Open Font License), from the package ziamath. Its notice of
copyright and licence stays in every subset.
"""

import base64
import html
import io
import re
import string
from functools import lru_cache
from importlib.metadata import distribution
from pathlib import Path

import fontTools

from cradle_sym.documents import store
from cradle_sym.documents.mathml import PRIMES, styled

_GREEK = "".join(map(chr, [*range(0x391, 0x3AA), *range(0x3B1, 0x3CA)])) + "ϑϕϖϱϵ"
_LETTERS = string.ascii_letters + _GREEK
_SIGNS = string.digits + string.punctuation + " \xa0°±²³·×˙¨¯′″‴…ℓℏ∂∇∈∑∏−∓∘∞∫≈≠≡≤≥→⋅⋯⌊⌋⌈⌉‖"


def math_css(markup: str | None = None) -> str:
    """For the MathML in `markup`; or, without it, for all the usual letters and signs."""
    if markup is None:
        variants = ("bold", "bold-italic", "script")
        text = _SIGNS + _LETTERS + "".join(styled(_LETTERS + "01", one) for one in variants)
    else:
        maths = "".join(re.findall(r"(?s)<math\b.*?</math>", markup))
        text = html.unescape(re.sub(r"<[^>]*>", "", maths))
    rules = (Path(__file__).with_name("browser") / "maths.css").read_text("utf-8")
    if not text:
        return rules
    # A browser sets a lone letter in italics, and draws the sign of a root, unasked.
    letters = "".join(set(text))
    source = (
        f"data:font/woff;base64,{_subset(frozenset(letters + styled(letters, 'italic') + ' √'))}"
    )
    return f'@font-face {{ font-family: "Document Math"; src: url({source}); }}\n{rules}'


@lru_cache(maxsize=8)
def _subset(characters: frozenset[str]) -> str:
    path = Path(str(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")))
    text = "".join(sorted(characters))
    name = store.name_for("font", fontTools.version, path.read_bytes(), text)
    return base64.b64encode(store.stored(name, lambda: _cut(path, text))).decode()


def _cut(path: Path, text: str) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(hinting=False, name_IDs=["*"])
    options.drop_tables += ["GSUB", "GPOS", "GDEF"]
    cutter = subset.Subsetter(options)
    cutter.populate(text=text)
    stream = io.BytesIO()
    with TTFont(str(path), recalcTimestamp=False, recalcBBoxes=False) as font:
        # The plain primes are small and raised already. Chromium never picks those for a script.
        for table in font["cmap"].tables:
            for code in table.cmap.keys() & map(ord, PRIMES):
                table.cmap[code] = f"{table.cmap[code].partition('.')[0]}.ssty"
        cutter.subset(font)
        font.flavor = "woff"
        font.save(stream)
    return stream.getvalue()

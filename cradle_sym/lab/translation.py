"""Errors in Chinese. They are raised in English, and looked up here a sentence at a time.

An error is put together on its way up, from a field's name, a fault, a hint and a place. Reading
the finished text spares every one of those steps a second language.
"""

import re
from functools import cache, reduce
from pathlib import Path
from typing import NamedTuple

from cradle_sym.language import Words

CATALOGUE = Path(__file__).with_name("chinese.txt")  # its opening comment gives its form
HOLE = re.compile(r"\{([A-Za-z])\}")
SENTENCE = re.compile(r"(?=\S)(?>`[^`]*`|(?<![\w)'])'[^']*'|.)+?(?:(?<=[.?])(?= )|$)")
LABEL = re.compile(r"(\w+(?: '[^']*')?): (.+)")  # such as the name of a body
LIST = re.compile(r"(\S+(?:, \S+)*) (and|or) (\S+)")
HAN, MARKS = re.compile("[\u4e00-\u9fff]"), "，。：；、（）"
LONGEST = 600  # characters of a sentence. Matching takes a power of that.


class Entry(NamedTuple):
    literals: list[str]
    pattern: re.Pattern[str]
    chinese: str


def fault(message: str, line: int | None = None) -> dict[str, object]:
    """As the page takes it."""
    return {"line": line, "message": message, "zh": bilingual(message)[1]}


def bilingual(message: str) -> Words:
    """A sentence that the catalogue lacks stays English. So do later lines, which quote input."""
    first, newline, quoted = message.partition("\n")
    chinese = "".join(_sentence(one) or f"{one} " for one in SENTENCE.findall(first))
    return message, chinese.rstrip() + newline + quoted


def _sentence(text: str) -> str:
    if len(text) > LONGEST:
        return ""
    if (labelled := LABEL.fullmatch(text)) and (rest := _sentence(labelled[2])):
        return f"{labelled[1]}：{rest}"
    found = _looked_up(text[:-1], "frames", "sentences") if text.endswith((".", "?")) else ""
    return found and found + ("。" if text.endswith(".") else "？")


def _part(text: str) -> str:
    if found := _looked_up(text, "frames", "sentences", "phrases"):
        return found
    if words := LIST.fullmatch(text):
        return f"{words[1].replace(', ', '、')} {'和' if words[2] == 'and' else '或'} {words[3]}"
    return text


def _looked_up(text: str, *sections: str) -> str:
    for entry in (one for name in sections for one in catalogue()[name]):
        if all(x in text for x in entry.literals) and (match := entry.pattern.fullmatch(text)):
            return _filled(entry.chinese, match.groupdict())
    return ""


def _filled(chinese: str, parts: dict[str, str]) -> str:
    parts = {hole: _part(x) if hole.isupper() else x for hole, x in parts.items()}
    pieces = (parts[x] if i % 2 else x for i, x in enumerate(HOLE.split(chinese)))
    return reduce(_joined, filter(None, pieces))


def _joined(left: str, right: str) -> str:
    """With a space between a Chinese character and a Latin one, and none within Chinese."""
    seam = left.rstrip()[-1:] + right.lstrip()[:1]
    if seam.isascii():
        return left + right
    spaced = len(HAN.findall(seam)) == 1 and not any(mark in seam for mark in MARKS)
    return left.rstrip() + " " * spaced + right.lstrip()


@cache
def catalogue() -> dict[str, list[Entry]]:
    """By section. An entry that says more comes before one that says less."""
    sections: dict[str, list[Entry]] = {}
    entries: list[Entry] = []
    for line in CATALOGUE.read_text("utf-8").splitlines():
        english, _, chinese = line.partition(" ⇒ ")
        if chinese:
            entries.append(_entry(english, chinese))
        elif line.startswith("["):
            entries = sections[line.strip("[]")] = []
    return {
        name: sorted(found, key=lambda one: -sum(map(len, one.literals)))
        for name, found in sections.items()
    }


def _entry(english: str, chinese: str) -> Entry:
    parts = HOLE.split(english)
    pattern = "".join(f"(?P<{x}>.+?)" if i % 2 else re.escape(x) for i, x in enumerate(parts))
    return Entry(parts[::2], re.compile(pattern), chinese)

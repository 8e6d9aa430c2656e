"""The scenarios to choose from: the files of examples/, and a new one of each kind."""

import re
import textwrap
from itertools import takewhile
from pathlib import Path
from typing import Any

from cradle_sym import kinds, project
from cradle_sym.language import Words
from cradle_sym.scenario.form import form_of
from cradle_sym.scenario.reader import kind_of
from cradle_sym.scenario.syntax import parse, typed_lines

FOLDER = project.BUILT_IN / "examples"
CHINESE = re.compile("[\u4e00-\u9fff]")
TITLED = re.compile("([^:：]{1,30})[:：] *(.*)")


def gallery() -> list[dict[str, Any]]:
    """A group for each kind."""
    groups: dict[str, list[dict[str, Any]]] = {kind: [_new(kind)] for kind in kinds.KINDS}
    for path in sorted(FOLDER.rglob("*.toml"), key=lambda path: path.name):
        text = path.read_text("utf-8")
        groups[kind_of(parse(typed_lines(text), path.name))].append(_example(path, text))
    return [
        {"title": (form_of(kind).title, form_of(kind).title_zh), "entries": entries}
        for kind, entries in groups.items()
    ]


def entry(key: str, name: str, title: Words, text: str, about: Words = ("", "")) -> dict[str, Any]:
    """`name` is that of its downloads."""
    return {"id": key, "name": name, "title": title, "about": about, "text": text}


def _new(kind: str) -> dict[str, Any]:
    form = form_of(kind)
    text = textwrap.dedent(form.starter).strip().replace("\n[", "\n\n[") or f"[{kind}]"
    return entry(f"new/{kind}", kind, (form.title, form.title_zh), f"{text}\n")


def _example(path: Path, text: str) -> dict[str, Any]:
    """Its opening comment describes it. In each language, that may begin with "A title: "."""
    lines = [x.lstrip("# ") for x in takewhile(lambda x: x.startswith("#"), text.splitlines())]
    title, english = _titled(" ".join(line for line in lines if not CHINESE.search(line)))
    heading, chinese = _titled("".join(filter(CHINESE.search, lines)))
    title = title or re.sub("[-_]", " ", path.stem).capitalize()
    key = path.relative_to(FOLDER).as_posix()
    return entry(key, path.stem, (title, heading or title), text, (english, chinese or english))


def _titled(comment: str) -> tuple[str, str]:
    found = TITLED.fullmatch(comment)
    return (found[1], found[2]) if found else ("", comment)

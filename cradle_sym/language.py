"""The languages of documents and figures: their codes, their strings and their fonts."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, Self

from cradle_sym.errors import CradleError, InputError

Language = Literal["en", "zh"]
Words = tuple[str, str]  # English and Chinese

LATIN_FONT = "DejaVu Sans"  # comes with Matplotlib
CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "Source Han Sans CN"),
    *("Microsoft YaHei", "DengXian", "SimHei"),  # Windows
    *("PingFang SC", "Hiragino Sans GB", "Heiti SC", "Heiti TC", "STHeiti"),  # macOS
    *("WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback", "Arial Unicode MS"),
    "Noto Sans CJK JP",  # the only face of Noto's collection that an older Matplotlib sees
    *("Noto Serif CJK SC", "Noto Serif CJK JP", "SimSun", "Songti SC", "AR PL SungtiL GB"),
)


class Message(str):
    """An English sentence that knows its Chinese. Programs tell one from another by `code`."""

    code: str
    zh: str

    def __new__(cls, code: str, en: str, zh: str) -> Self:
        message = super().__new__(cls, en)
        message.code, message.zh = code, zh
        return message

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, str]]:
        return type(self), (self.code, str(self), self.zh)


def checked_language(lang: object) -> Language:
    """`en` or `zh`, from those or from a longer tag such as `zh-CN` or `en_GB.UTF-8`."""
    code = re.split(r"[-_.]", lang.strip().lower())[0] if isinstance(lang, str) else None
    if code == "en":
        return "en"
    if code == "zh":
        return "zh"
    raise InputError(f"lang = {lang!r} is not a language here. Give en (English) or zh (Chinese).")


def choose(lang: str, english: str, chinese: str) -> str:
    return chinese if checked_language(lang) == "zh" else english


def figure_fonts(lang: str) -> list[str]:
    """Matplotlib's font families for a language. Call it first, to fail before any work."""
    if checked_language(lang) == "en":
        from matplotlib import rcParams

        return list(rcParams["font.family"])
    font = _known_chinese_font() or _newly_installed_chinese_font()
    if font is None:
        raise CradleError(
            "figures in Chinese need a Chinese font, and none is installed. Install Noto Sans CJK "
            "(Debian and Ubuntu: apt install fonts-noto-cjk; macOS: brew install --cask "
            "font-noto-sans-cjk-sc; Windows: add the Chinese Simplified fonts in Settings), "
            "or choose the language en."
        )
    return [LATIN_FONT, font]


@contextmanager
def figure_language(lang: str) -> Iterator[None]:
    """Text that is made in this block has the language's fonts, and keeps them when drawn later."""
    from matplotlib import rcParams

    # Not rc_context, which would also undo what a backend sets when the first figure starts it.
    fonts, before = figure_fonts(lang), rcParams["font.family"]
    rcParams["font.family"] = fonts
    try:
        yield
    finally:
        rcParams["font.family"] = before


def _known_chinese_font() -> str | None:
    from matplotlib.font_manager import fontManager

    known = {font.name for font in fontManager.ttflist}
    return next((name for name in CHINESE_FONTS if name in known), None)


def _newly_installed_chinese_font() -> str | None:
    """Matplotlib lists the fonts once and for all, so it misses one that was installed since."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # a file that FreeType cannot read
            fontManager.addfont(path)
    return _known_chinese_font()

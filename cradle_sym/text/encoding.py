"""Text as people save and type it."""

import codecs
import re
import unicodedata
from itertools import islice

from cradle_sym.checks import near
from cradle_sym.errors import InputError
from cradle_sym.files import PathLike, note_input, user_path

BYTE_ORDER_MARKS = (  # UTF-32's begins with UTF-16's, so it comes first
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
WESTERN_SIGNS = set("°ºµ²·“”‘’–—\xa0")
SUPERSCRIPTS = re.compile("[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
# What Unicode's own normalisation leaves alone, or turns into something else.
LOOKALIKES = str.maketrans(
    dict.fromkeys("“”„‟「」『』", '"')
    | dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("−‐‑‒–—", "-")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad\x1a\f", "")
    | {"【": "[", "】": "]", "。": ".", "、": ",", "·": "*"}
)


def read_text(path: PathLike, most_bytes: int) -> str:
    """A file's text with Unix line ends, from UTF-8, UTF-16, UTF-32, GBK or Windows-1252."""
    return as_text(read_bytes(path, most_bytes), path)


def as_text(data: bytes, path: PathLike) -> str:
    """The text of a file that has been read already. `path` serves the message only."""
    text = _decoded(data)
    if "\0" in text or text.startswith("{\\rtf"):
        raise InputError(f"{path} is not a plain text file. Save it again as plain text (UTF-8).")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def plain(text: str) -> str:
    """Text with the signs of Chinese keyboards and word processors made plain."""
    if not text.isascii():
        text = SUPERSCRIPTS.sub(r"^\g<0>", text)
    return unicodedata.normalize("NFKC", text.translate(LOOKALIKES)).translate(LOOKALIKES)


def read_bytes(path: PathLike, most_bytes: int) -> bytes:
    if not isinstance(path, str) and not hasattr(path, "__fspath__"):
        raise InputError(f"the file is {path!r}, but must be a file's name.")
    try:
        file = user_path(path)
        if file.is_dir():
            raise InputError(f"{path} is a folder. Give the name of a file.")
        with file.open("rb") as stream:
            data = stream.read(most_bytes + 1)
        note_input(file)
    except InputError:
        raise
    except FileNotFoundError:
        # Notepad adds .txt unseen, so names that merely begin alike are worth showing.
        names = {other.name for other in file.parent.glob("*")}
        hint = near(file.name, names) or " Check its name and folder."
        raise InputError(f"there is no file {path}.{hint}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {reason}.") from None
    if len(data) > most_bytes:
        raise InputError(f"{path} is over the limit of {most_bytes:,} bytes. Is it the right file?")
    return data


def _decoded(data: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if b"\0" in data:  # UTF-16: every other byte of a plain letter is zero
        little = data[1::2].count(0) > data[::2].count(0)
        text = data.decode("utf-16-le" if little else "utf-16-be", errors="replace")
        return text if data.count(0) > len(data) / 8 else "\0"
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("gb18030" if _is_chinese(data) else "cp1252", errors="replace")


def _is_chinese(data: bytes) -> bool:
    """Many Western byte pairs are also valid GBK, so judge by how the high bytes stand.

    Chinese comes in runs of pairs. Western accents and signs stand alone, or inside a Latin word.
    """
    votes = 0
    for run in islice(re.finditer(rb"[\x80-\xff]+", data), 1000):
        signs = run[0].decode("cp1252", errors="replace")
        before = data[max(run.start() - 2, 0) : run.start()]
        accents = len(signs) < 4 and signs.isalpha() and before.isalpha()
        alone = len(signs) == 1 and (run[0] >= b"\xa0" or signs in "€…ŒœŠšŽž")
        western = accents or alone or set(signs) <= WESTERN_SIGNS
        votes += -1 if western else len(signs) + 1
    return votes > 0

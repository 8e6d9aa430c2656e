"""A run's warnings on a page."""

from collections.abc import Iterable

from cradle_sym.documents.steps import Derivation, Text
from cradle_sym.language import Message, Words


def add_warnings(page: Derivation, warnings: Iterable[Message], about: Words = ("", "")) -> None:
    page.steps += [Text(f"Warning{about[0]}: {x}", f"注意{about[1]}：{x.zh}") for x in warnings]

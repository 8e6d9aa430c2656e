"""Which derivations apply to a cradle.

This is the one module of models/ that reaches the algebra, and only when it is asked to.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cradle_sym.documents.export import Document
    from cradle_sym.models.cradle.model import Cradle


def page_names(cradle: Cradle) -> list[str]:
    """In reading order, with the pages that the others build on."""
    pair = cradle.balls > 1
    applies = {
        "pendulum": True,
        "linear_pendulum": True,
        "period": True,
        "collision": pair,
        "row": cradle.balls > 2 and cradle.contact == "sequential",
        "spring": pair and cradle.contact in ("spring", "hertz"),
        "hertz": pair and cradle.contact == "hertz",
        "gap": pair,
        "linear_gap": pair and cradle.equations == "linear",
    }
    return [name for name, wanted in applies.items() if wanted]


def derivation(cradle: Cradle, lang: str) -> Document:
    from cradle_sym.documents.export import Document
    from cradle_sym.symbolic.discovery import load_topic

    return Document(map(load_topic, page_names(cradle)), lang=lang)

"""What a reader tells its user, in both languages of the reports."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Sentence(NamedTuple):
    en: str
    zh: str


@dataclass
class Notes:
    """Collects how a recording was read, and what weakens it."""

    reading: list[Sentence] = field(default_factory=list)
    warnings: list[Sentence] = field(default_factory=list)

    def say(self, en: str, zh: str) -> None:
        self.reading.append(Sentence(en, zh))

    def warn(self, en: str, zh: str) -> None:
        self.warnings.append(Sentence(en, zh))

    def extend(self, other: "Notes") -> None:
        self.reading += other.reading
        self.warnings += other.warnings

"""Values as a user wrote them, each with its place in a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

Trail = tuple[str | int, ...]  # the way to a value: keys, and places in lists
Address = tuple[str, str]  # table and key; a table's own line has the key ""


class Setting(NamedTuple):
    """`place` is such as "desk.toml, line 3", or nothing for a flag.

    `inner` has the places of the parts of a value that stand on lines of their own. `folder`
    is that of its file, where the files that it names lie.
    """

    value: Any
    place: str = ""
    inner: Mapping[Trail, str] = {}
    folder: Path | None = None

    def part(self, step: str | int) -> "Setting":
        """One item of a list or a table."""
        inner = {trail[1:]: place for trail, place in self.inner.items() if trail[:1] == (step,)}
        return Setting(self.value[step], inner.pop((), self.place), inner)

    def parts(self) -> list["Setting"]:
        """Every item of a list, in one pass over the places."""
        inner: dict[str | int, dict[Trail, str]] = {i: {} for i in range(len(self.value))}
        for trail, place in self.inner.items():
            inner.get(trail[0], {})[trail[1:]] = place
        return [
            Setting(x, inner[i].pop((), self.place), inner[i]) for i, x in enumerate(self.value)
        ]

    def placed(self, message: str) -> str:
        return f"{self.place}: {message}" if self.place else message


Settings = dict[Address, Setting]

"""What `regenerate` tells the models beside their formulas, in generated/manifest.toml.

The file is there only while a derivation has a symbol with a default, or is untrue.
"""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from cradle_sym import project
from cradle_sym.errors import InputError

FILE = "manifest.toml"


@dataclass(frozen=True)
class Added:
    """A symbol with a default.

    Attributes:
        topic: Where it is declared.
        sign: What the algebra has assumed: "positive", "nonnegative", "nonpositive" or "real".
        functions: Those that take it, each as TOPIC.FUNCTION.
    """

    topic: str
    default: float
    en: str
    zh: str
    unit: str
    sign: str
    functions: list[str]


@dataclass(frozen=True)
class Untrue:
    """A topic that does not follow from its premises.

    Attributes:
        reason: Its first fault.
        causes: The edited topics that it builds on. Without any, it was edited itself.
        equations: Those that are false. There are none if its file failed to run.
        kept: Of those, the laws that the engine evaluates, which are generated all the same.
    """

    reason: str
    causes: list[str]
    equations: list[str]
    kept: list[str]

    def sentence(self, topic: str) -> str:
        edited = " and ".join(f"derivations/{name}.py" for name in self.causes)
        verdict = f"is untrue since the edit of {edited}" if edited else "has a false step"
        return f"derivations/{topic}.py {verdict} ({self.reason})"


@dataclass(frozen=True)
class Manifest:
    parameters: dict[str, Added] = field(default_factory=dict)
    untrue: dict[str, Untrue] = field(default_factory=dict)

    def text(self) -> str:
        lines = []
        for table, entries in asdict(self).items():
            for name, entry in entries.items():
                lines += ["", f"[{table}.{_toml(name)}]"]
                lines += [f"{key} = {_toml(value)}" for key, value in entry.items()]
        return "".join(f"{line}\n" for line in lines)


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", " ")


def read(folder: Path) -> Manifest:
    if not (path := folder / FILE).exists():
        return Manifest()
    import tomllib

    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Manifest(
            {name: Added(**entry) for name, entry in tables.get("parameters", {}).items()},
            {name: Untrue(**entry) for name, entry in tables.get("untrue", {}).items()},
        )
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"cannot read {path}: {error}. Run: cradle-sym regenerate") from error


@cache
def in_use() -> Manifest:
    return read(project.root() / "generated")

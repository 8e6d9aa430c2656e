"""The units that most files use, as Pint has them. Loading Pint takes longer than most runs."""

import math
import re

Root = tuple[float, dict[str, float]]  # a factor, and the power of each root unit

GRAM, METRE, SECOND, RADIAN = ({name: 1.0} for name in ("gram", "meter", "second", "radian"))
FORCE = {"gram": 1.0, "meter": 1.0, "second": -2.0}
PRESSURE, ENERGY = FORCE | {"meter": -1.0}, FORCE | {"meter": 2.0}
UNITS: dict[str, Root] = {
    "m": (1.0, METRE), "cm": (1e-2, METRE), "mm": (1e-3, METRE), "um": (1e-6, METRE),
    "g": (1.0, GRAM), "kg": (1e3, GRAM),
    "s": (1.0, SECOND), "ms": (1e-3, SECOND), "min": (60.0, SECOND),
    "rad": (1.0, RADIAN), "deg": (math.pi / 180, RADIAN),
    "N": (1e3, FORCE), "J": (1e3, ENERGY),
    "Pa": (1e3, PRESSURE), "kPa": (1e6, PRESSURE), "MPa": (1e9, PRESSURE), "GPa": (1e12, PRESSURE),
}  # fmt: skip
POWER = re.compile(r"([A-Za-z]+)(?:\^(-?[1-9]))?")


def common_root(unit: str) -> Root | None:
    """None unless it is a product of these, divided by others in turn."""
    above, *below = (side.strip() for side in re.sub(r"\s*(?:\*\*|\^)\s*", "^", unit).split("/"))
    terms = [(x, 1) for x in re.split(r"\s*\*\s*|\s+", above) if not (x == "1" and below)]
    factor, powers = 1.0, dict[str, float]()
    for term, sign in [*terms, *((x, -1) for x in below)]:
        match = POWER.fullmatch(term)
        if not match or match[1] not in UNITS:
            return None
        (size, roots), power = UNITS[match[1]], sign * int(match[2] or 1)
        factor *= size**power
        for name, own in roots.items():
            powers[name] = powers.get(name, 0.0) + own * power
    return factor, {name: power for name, power in powers.items() if power}

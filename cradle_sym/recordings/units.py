"""The units that head columns. Pint is slow to load, so it sees only the rare ones."""

import math
import re
from typing import NamedTuple

from cradle_sym.errors import InputError
from cradle_sym.text.encoding import plain
from cradle_sym.text.units import quantity


class Unit(NamedTuple):
    kind: str
    symbol: str
    factor: float  # to SI and radians


SECOND = Unit("time", "s", 1.0)
RADIAN = Unit("angle", "rad", 1.0)
DEGREE = Unit("angle", "deg", math.pi / 180)
METRE = Unit("length", "m", 1.0)
FRAME = Unit("frame", "frames", 1.0)
_SPELLINGS = {
    SECOND: "s sec secs second seconds sek sekunde sekunden seconde secondes seg segundos 秒 с",
    Unit("time", "ms", 1e-3): "ms msec millis millisecond milliseconds 毫秒 мс",
    Unit("time", "μs", 1e-6): "us μs usec micros microsecond microseconds 微秒",
    Unit("time", "ns", 1e-9): "ns nanos nanosecond nanoseconds 纳秒",
    Unit("time", "min", 60.0): "min mins minute minutes 分 分钟",
    Unit("time", "h", 3600.0): "h hr hour hours 小时",
    Unit("time", "d", 86_400.0): "day days",
    RADIAN: "rad rads radian radians radiant radianes 弧度 рад",
    DEGREE: "deg degs degree degrees ° grad grados graus gradi graden degré degrés 度 град",
    Unit("angle", "mrad", 1e-3): "mrad 毫弧度",
    Unit("angle", "rev", math.tau): "rev revs revolutions turn turns 转 圈",
    Unit("rate", "deg/s", math.pi / 180): "dps",
    Unit("rate", "rpm", math.tau / 60): "rpm",
    METRE: "m meter meters metre metres 米 м",
    Unit("length", "cm", 1e-2): "cm centimeter centimeters centimetre centimetres 厘米 см",
    Unit("length", "mm", 1e-3): "mm millimeter millimeters millimetre millimetres 毫米 мм",
    Unit("length", "in", 0.0254): "in inch inches",
    Unit("length", "ft", 0.3048): "ft feet",
    Unit("pixels", "px", 1.0): "px pix pixel pixels 像素",
    FRAME: "frame frames 帧",
}
UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
PER_TIME = re.compile(r"(.+?)(?:(?:/|_per_| per |每|_)(\w+?)(\^?2|/s)?|[* .]?(s)\^?-(?:1|(2)))")
DERIVED = {
    ("angle", 1): "rate",
    ("length", 1): "speed",
    ("pixels", 1): "speed",
    ("angle", 2): "angular acceleration",
    ("length", 2): "acceleration",
}
BASES = {
    "time": "s", "angle": "rad", "rate": "rad/s", "length": "m", "speed": "m/s",
    "acceleration": "m/s^2", "force": "N", "energy": "J",
}  # fmt: skip


def common_unit(text: str) -> Unit | None:
    """A unit of time, angle or length, or of their rates."""
    word = re.sub(r"\s*([/*^])\s*", r"\1", plain(text).lower().strip(" ()[]."))
    if word in UNITS:
        return UNITS[word]
    if not (match := PER_TIME.fullmatch(word)):
        return None
    top, bottom = UNITS.get(match[1]), UNITS.get(match[2] or match[4])
    power = 2 if match[3] or match[5] else 1
    if not top or not bottom or bottom.kind != "time" or (top.kind, power) not in DERIVED:
        return None
    symbol = f"{top.symbol}/{bottom.symbol}{'^2' * (power == 2)}"
    return Unit(DERIVED[top.kind, power], symbol, top.factor / bottom.factor**power)


def rare_unit(text: str) -> Unit | None:
    """A mechanical unit that only Pint knows, or one with a scale, such as "10^-2 s"."""
    if scaled := re.fullmatch(r"[x×*]? ?(?:(?:10\^|1e)(-?\d)|(0\.0*1)) ?\*?(.+)", text):
        unit, scale = common_unit(scaled[3]), float(scaled[2] or f"1e{scaled[1]}")
        return unit and Unit(unit.kind, text, unit.factor * scale)
    for kind, base in BASES.items():
        try:
            return Unit(kind, text, quantity("", f"1 {text}", base))
        except InputError:
            continue
    return None


def flag_unit(flag: str, text: object, kinds: tuple[str, ...], examples: str) -> Unit | None:
    """The unit that a flag names, if it is given."""
    if text is None:
        return None
    unit = common_unit(text) if isinstance(text, str) else None
    if not unit or unit.kind not in kinds:
        raise InputError(f"{flag} is {text!r:.40}, but must be a unit such as {examples}.")
    return unit

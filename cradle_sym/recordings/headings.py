"""What the heading of a column says: a name, a unit and a kind of quantity."""

import re
from dataclasses import dataclass

from cradle_sym.recordings.units import Unit, common_unit
from cradle_sym.text.encoding import plain

BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
RUN_PREFIX = re.compile(r"^.*:\s*(?=\S)")  # Logger Pro's "Latest: " and "Run 1: "
# Too like a name to be taken for a unit without brackets: "x in", "theta_h", "first turn".
NOT_SUFFIXES = {"in", "h", "min", "turn", "second", "frame", "rev", "day", "days", "hour"}


def _words(whole: str, parts: str = "") -> re.Pattern[str]:
    """Matches any of `whole` as a word, and any of `parts` anywhere."""
    word = rf"(?<![^\W\d])(?:{'|'.join(whole.split())})(?![^\W\d])"
    return re.compile("|".join([word, *parts.split()]))


# The first that matches a name gives its kind.
KINDS = {
    "other": _words(
        "err error errors sigma σ std sd uncertainty unc fit fitted model residual residuals "
        "abs absolute absolut betrag magnitude total sin cos dt period [vp].?[xyz] "
        "θ.?[vap] temp",
        "^[δ∆] ^delta ^u\\( magnet energ temperat correlation shift frequen 误差 不确定度 拟合 "
        "绝对 周期 理论",
    ),
    "acceleration": _words("acc a.?[xyz] acc[xyz]", "accel accél aceler beschleunig 加速度 gforce"),
    "rate": _words(
        "omega ω [wωg].?[xyz] rate thetadot dtheta dθ",
        "gyr giros angular.?(vel|speed|rate) winkelgeschw vitesse.angul velocidade?.angul "
        "drehrate (theta|θ|phi|angle).?(dot|') 角速 陀螺",
    ),
    "speed": _words("v vel speed", "veloci vitesse geschwindig 速度"),
    "time": _words(
        "t time times timestamp datetime elapsed zeit temps tiempo tempo tijd tid czas время",
        "时间 時間 时刻 時刻 시간 zeit",
    ),
    "angle": _words(
        "theta θr? phi φ ϕ th ang angles? ángulo angulo ângulo angolo hoek vinkel kąt угол tilt "
        "pitch roll yaw inclination deflection",
        "winkel angular.?(pos|disp) 角 각도",
    ),
    "frame": _words("frames? framenumber", "帧"),
    "index": _words("index idx step n no nr i id sample row point unnamed", "^#$ 序号 编号"),
    "position": _words(
        "[xyz] pixel[xy] pos[xy] [xy]pos c[xy] position pos distance displacement",
        "坐标 位置 位移 ^[xy][轴方]",
    ),
}
AXIS = re.compile(
    r"(?:(?<![a-z])|(?<=pixel)|(?<=pos)|(?<=gyro)|(?<=^[wgc]))([xyz])(?=pos|[^a-z]|$)"
)
KINDS_OF_UNITS = {"length": "position", "pixels": "position"}


@dataclass(frozen=True)
class Heading:
    text: str = ""
    name: str = ""  # the text without its unit
    unit: Unit | None = None
    unknown_unit: str = ""
    kind: str = ""  # empty if neither the name nor the unit tells
    axis: str = ""


def heading(text: str, unit_text: str = "") -> Heading:
    """`unit_text` is a unit from elsewhere: a row of units, or the cells themselves."""
    text = " ".join(plain(text).split())[:200]
    if unit_text := unit_text.strip(" ()[]-"):
        written = _split(text)
        text = text if written[1] else f"{text} ({unit_text})".strip()
    name, unit, unknown = _split(text)
    words = _as_words(name)
    kind = _kind(words)
    if unit:
        kind_of_unit = KINDS_OF_UNITS.get(unit.kind, unit.kind)
        if kind in ("angle", "rate") and re.fullmatch("[ _.-]?[msMS]", text[len(name) :]):
            name, unit = text, None  # theta_m is a measured angle, not a length
        elif kind != "other" or (unit.kind == "time" and re.search("(total|abs).* time", words)):
            kind = kind_of_unit
    return Heading(text, name, unit, unknown, kind, _axis(words))


def _as_words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_{}$\\]", " ", RUN_PREFIX.sub("", name))
    spaced = re.sub(r"(?<=\S)\(t\)", "", spaced)  # θ(t) is no time
    return " ".join(spaced.lower().split())


def _kind(words: str) -> str:
    if re.search("(gyr|acc|陀螺).*(angle|角度)$", words):  # named after the sensor that gave it
        return "angle"
    return next((kind for kind, pattern in KINDS.items() if pattern.search(words)), "")


def _axis(words: str) -> str:
    if match := AXIS.search(words):
        return match[1]
    if re.search("horizontal|横|水平", words):
        return "x"
    return "y" if re.search("verti[ck]al|height|纵|竖直|垂直|高度", words) else ""


def _split(text: str) -> tuple[str, Unit | None, str]:
    """The name, the unit, and what stands where a unit would but is not a common one."""
    brackets = list(BRACKETS.finditer(text))
    for match in reversed(brackets):
        if unit := common_unit(re.sub("^(in |单位:?)", "", match[1])):
            return (text[: match.start()] + text[match.end() :]).strip(" /"), unit, ""
    if text.lower() not in NOT_SUFFIXES and len(text) > 1 and (unit := common_unit(text)):
        return text, unit, ""
    if scaled := re.fullmatch(r"(.+?) ?/ ?\(?((?:10\^|1e|0\.)-?\d.*?)\)?", text):
        return scaled[1], None, scaled[2]
    if text == "s":
        return text, common_unit(text), ""
    for match in re.finditer(r" in |\s*[/,]\s*|[ _.-]|(?=°)|(?<=[a-z])(?=[A-Z])", text):
        suffix = text[match.end() :]
        if (suffix.lower() not in NOT_SUFFIXES or "/" in match[0]) and (
            unit := common_unit(suffix)
        ):
            return text[: match.start()], unit, ""
    if brackets and brackets[-1].end() == len(text) and brackets[-1][1] != "t":
        return text[: brackets[-1].start()].strip(), None, brackets[-1][1]
    if (slash := re.fullmatch(r"([^/]+)/(.+)", text)) and slash[2] != "dt":
        return slash[1].strip(), None, slash[2].strip(" ()")
    return text, None, ""

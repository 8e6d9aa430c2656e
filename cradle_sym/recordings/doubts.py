"""What may have been misread in a swing, each with the flag that would change that reading."""

from typing import NamedTuple

from cradle_sym.recordings.encoders import is_whole
from cradle_sym.recordings.sentence import Sentence
from cradle_sym.recordings.table import Array, Column
from cradle_sym.recordings.units import DEGREE, Unit


class Doubts(NamedTuple):
    """Advice for a fit that turns out poor, and for one whose period is odd."""

    values: tuple[Sentence, ...]
    time: Sentence
    guessed: bool  # nothing said what the columns hold


def of_angle(column: Column, cells: Array, by_size: Unit | None, guessed: bool) -> list[Sentence]:
    """`by_size` is the unit, if only the size of the numbers told it."""
    label, advice = column.label, []
    if guessed:
        advice.append(
            Sentence(
                f"Nothing says that {label.en} is an angle. If it is a position, such as pixels, "
                "give --measured position and --length in the same unit; if it is a rate of "
                "turning, give --measured rate.",
                f"并无依据表明{label.zh}是角度。若是位置（如像素），请给出 --measured position "
                "及同一单位的 --length；若是角速度，请给出 --measured rate。",
            )
        )
    if by_size and is_whole(cells):
        advice.append(
            Sentence(
                "If the numbers are an encoder's counts, give those in a turn with --counts.",
                "若数值是编码器的计数，请用 --counts 给出每圈的计数。",
            )
        )
    elif by_size:
        en, zh, flag = ("radians", "弧度", "rad") if by_size is DEGREE else ("degrees", "度", "deg")
        advice.append(
            Sentence(
                f"If the angles are in {en}, give --angle-unit {flag}.",
                f"若角度以{zh}为单位，请给出 --angle-unit {flag}。",
            )
        )
    return advice


def of_points(pivot_given: bool, guessed: bool) -> list[Sentence]:
    advice = [Sentence("Check that x and y share one scale.", "请检查 x、y 的比例是否相同。")]
    advice.append(
        Sentence("Check --pivot.", "请检查 --pivot。")
        if pivot_given
        else Sentence(
            "If the fitted pivot is wrong, give --pivot.", "若拟合的悬点有误，请给出 --pivot。"
        )
    )
    if guessed:
        advice.append(
            Sentence(
                "Nothing says that the two columns are x and y. If they are a gyroscope's, give "
                "--measured rate; if one is an angle, name it in --columns.",
                "并无依据表明这两列是 x、y 坐标。若是陀螺仪的数据，请给出 --measured rate；"
                "若其中一列是角度，请用 --columns 指定。",
            )
        )
    return advice


OF_ONE_POSITION = Sentence(
    "Check --length, which sets the size of the angles.", "请检查 --length，角度的大小由它决定。"
)


def of_time(time: Column, cells: Array, fps: float | None) -> Sentence:
    if fps is not None:
        return Sentence("Check --fps.", "请检查 --fps。")
    if time.clock:
        return Sentence(
            "Check that the clock's reading is in hours, minutes and seconds.",
            "请检查时钟读数是否为时、分、秒。",
        )
    frames = is_whole(cells) and not time.heading.unit
    return Sentence(
        f"If the time is in another unit, give --time-unit{', or --fps for frames' * frames}.",
        f"若时间另有单位，请给出 --time-unit{'；若是帧序号，请给出 --fps' * frames}。",
    )

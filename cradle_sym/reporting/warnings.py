"""A run's warnings on a page, in Chinese too."""

import re
from collections.abc import Iterable

from cradle_sym.documents.steps import Derivation

# A warning that none of these matches stays in English.
TRANSLATIONS = {
    r"The string of ball (\d+) would go slack at t = (\S+) s": (
        r"第 \1 个球的摆线在 t = \2 s 时将会松弛。模型把摆线当作刚性杆，此后真实的运动与模拟不同。"
    ),
    r"Balls (\d+) and (\d+) pass each other at t = (\S+) s": (
        r"第 \1、\2 个球在 t = \3 s 时相互越过。模型中只有相邻的球碰撞，摆线也不会缠绕，"
        "此后真实的运动与模拟不同。"
    ),
    r"At t = (\S+) s, and perhaps later, simultaneous impacts": (
        r"在 t = \1 s 时（此后也可能如此），恢复系数不同的同时碰撞会使能量增加，"
        "因此都取了最小的恢复系数。"
    ),
    r"There are (\d+) players, but the contest's rule asks for at least (\d+)": (
        r"只有 \1 名队员，而比赛规则要求不少于 \2 人。"
    ),
    r"The players stand (\S+) m apart, but the contest's rule asks for at least (\S+) m": (
        r"队员间距为 \1 m，而比赛规则要求不小于 \2 m。请加长绳子或减少人数。"
    ),
    r"The drum rises past the hands at t = (\S+) s": (
        r"鼓在 t = \1 s 时升过手的高度，此后绳把它向下拉。请减小拉力、缩短发力时间或让鼓垂得更低。"
    ),
    r"The ball misses the drum's head at t = (\S+) s": (
        r"球在 t = \1 s 时落在鼓面之外。模型仍让它在鼓面所在的平面上反弹，此后与真实情况不同。"
    ),
    r"The log was shortened to the first (\S+)": (
        r"记录只保留了前 \1 条。运动、碰撞次数和能量收支仍包含全部事件。"
    ),
    r"The energy ledger does not close: it is off by (\S+) J": (
        r"能量收支不平衡，相差 \1 J。请减小误差容限。"
    ),
    r"The starting balls would overlap.* ball (\d+), by (\S+) degrees": (
        r"在这组方程下各球起初会相互重叠，因此已将它们移开；移动最多的是第 \1 个球，为 \2 度。"
    ),
}


def add_warnings(
    page: Derivation, warnings: Iterable[str], about: tuple[str, str] = ("", "")
) -> None:
    for warning in warnings:
        page.say(f"Warning{about[0]}: {warning}", f"注意{about[1]}：{_chinese(warning)}")


def _chinese(warning: str) -> str:
    for pattern, template in TRANSLATIONS.items():
        if match := re.match(pattern, warning):
            return match.expand(template)
    return warning

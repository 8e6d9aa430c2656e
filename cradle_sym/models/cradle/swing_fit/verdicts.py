"""What a user should know of a fit: rows left out, a poor match, values left open."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cradle_sym.checks import counted
from cradle_sym.fits.estimate import Estimate
from cradle_sym.fits.misfit import poor_share
from cradle_sym.fits.uncertainty import influence
from cradle_sym.models.cradle.swing_fit.curve import DRAG
from cradle_sym.models.cradle.swing_fit.results import PendulumFit
from cradle_sym.models.cradle.swing_fit.waves import rows_in
from cradle_sym.quantities import Array
from cradle_sym.recordings.doubts import Doubts
from cradle_sym.recordings.sentence import Notes, Sentence

MIXED, MIXED_NEAR_ZERO = 0.25, 0.1  # of the loss: the 95% interval of damping's share, each way
DRY, SWINGS_FOR_DRY = 0.2, 8  # of the squared residuals, which a negative drag would remove
LONG_LEAD_IN = 0.5  # of the rows
USUAL_PERIODS = (0.1, 20.0)  # s
USUAL_GRAVITY = (9.3, 10.3)  # m/s²
CHECK_THE_READING = Sentence(
    "Check the column and its unit; --columns and --angle-unit change them.",
    "请检查所选的列及其单位，可用 --columns 和 --angle-unit 更改。",
)


class Losses(NamedTuple):
    whole: Estimate  # the damping that alone would give the decay
    damping_error: float  # as fitted, without what dry friction that was not seen may add
    friction_given: bool


def note_rows_left_out(t: Array, rows: slice, kept: NDArray[np.bool_], notes: Notes) -> None:
    if before := rows.start:
        at = f"{t[before]:.6g}"
        (notes.warn if before > LONG_LEAD_IN * len(t) else notes.say)(
            f"The free swing begins at t = {at} s. The fit is poor before that, as when the bob is "
            f"held, so it leaves out {counted(before, 'row')}. --start overrides this.",
            f"自由摆动从 t = {at} s 开始。此前的 {before} 行与模型不符（例如摆球尚未释放），"
            "未参与拟合。可用 --start 另行指定。",
        )
    if after := len(t) - rows.stop:
        at = f"{t[rows.stop - 1]:.6g}"
        notes.warn(
            f"The fit is poor after t = {at} s, as when the bob is caught or sticks, so "
            f"it leaves out {counted(after, 'row')}. --end overrides this.",
            f"t = {at} s 之后的 {after} 行与模型不符（例如摆球被抓住或卡住），未参与拟合。"
            "可用 --end 另行指定。",
        )
    if count := int(np.sum(~kept)):
        times = ", ".join(f"{time:.6g}" for time in t[rows][~kept][:3]) + ", ..." * (count > 3)
        notes.say(
            f"Left out {counted(count, 'outlier')}, at t = {times} s.",
            f"剔除了 {count} 个离群点，位于 t = {times} s。",
        )


def judge_swing(
    fit: PendulumFit, losses: Losses, jacobian: Array, doubts: Doubts, cut: bool, notes: Notes
) -> None:
    """`cut` says that much was left out."""
    before, rows_per_swing = len(notes.warnings), rows_in(fit.period.value, fit.t)
    if share := poor_share(fit.measured[:, None], fit.fitted[:, None], rows_per_swing):
        notes.warn(
            f"The fit is poor: its residuals are {share:.0%} of the swing, so do not rely on the "
            "values. Check that the bob swings freely in one plane; --start and --end choose a "
            "part.",
            f"拟合效果差：残差达到摆动幅度的 {share:.0%}，所得数值不可靠。"
            "请确认摆球在同一平面内自由摆动；可用 --start、--end 选取其中一段。",
        )
    if fit.rms["linear"] < 0.8 * fit.rms["nonlinear"]:
        notes.warn(
            "The linear model fits better than the nonlinear, so the real swing may be narrower "
            "than it was read.",
            "线性模型比非线性模型拟合得更好，实际摆幅可能小于读入的数值。",
        )
    misfit = len(notes.warnings) > before
    if losses.friction_given:
        _judge_friction(fit, jacobian, notes)
    if advice := _advice(doubts, misfit, cut or len(notes.warnings) > before):
        en, zh = zip(*advice, strict=True)
        notes.warn(f"The data may be misread. {' '.join(en)}", f"数据可能读取有误。{''.join(zh)}")
    _judge_losses(fit, losses, notes)
    _judge_times(fit, doubts.time, notes)
    _judge_gravity(fit, notes)


def _advice(doubts: Doubts, misfit: bool, flawed: bool) -> tuple[Sentence, ...]:
    """A lesser flaw has likelier causes than the reading, unless that was a guess."""
    if misfit:
        return doubts.values or (CHECK_THE_READING,)
    return doubts.values if flawed and doubts.guessed else ()


def _judge_friction(fit: PendulumFit, jacobian: Array, notes: Notes) -> None:
    """Dry friction bends the decay the other way from drag, so the fit presses drag below zero."""
    if fit.mean_decay_time is None or np.ptp(fit.t) < SWINGS_FOR_DRY * fit.period.value:
        return
    step = influence(jacobian) @ fit.residuals
    if step[DRAG] < 0 and np.sum((jacobian @ step) ** 2) > DRY * np.sum(fit.residuals**2):
        notes.warn(
            "The fit to the decay is poor: the swing dies faster at its end than damping and drag "
            "allow, as with more dry friction at the pivot than was given. That makes the damping "
            "too large and the drag too small. Leave out --pivot-friction to fit it.",
            "对衰减的拟合效果差：摆动后期的衰减快于线性阻尼和二次阻力所能解释的程度，"
            "悬点处的干摩擦可能比给定的大。这会使线性阻尼系数偏大、二次阻力系数偏小。"
            "不给出 --pivot-friction 即可拟合干摩擦。",
        )


def _judge_losses(fit: PendulumFit, losses: Losses, notes: Notes) -> None:
    if fit.mean_decay_time is None:
        notes.warn(
            "The swing does not measurably decay, so the data cannot separate damping from drag, "
            "nor give Q. Record for longer.",
            "摆动没有可测出的衰减，因此数据无法区分线性阻尼与二次阻力，也给不出品质因数。"
            "请延长记录时间。",
        )
        return
    # Friction that was not seen can only take the place of damping, and so lowers its share alone.
    share, less, more = (
        x / losses.whole.value
        for x in (fit.damping.value, 2 * fit.damping.error, 2 * losses.damping_error)
    )
    near_zero = any(each.value < 2 * each.error for each in (fit.damping, fit.drag))
    if (less + more) / 2 <= (MIXED_NEAR_ZERO if near_zero else MIXED):
        return
    low, high = (f"{np.clip(x, 0, 1):.0%}" for x in (share - less, share + more))
    others = (
        ("drag", "二次阻力")
        if losses.friction_given
        else ("drag and dry friction", "二次阻力、干摩擦")
    )
    remedy = ("", "")
    if not losses.friction_given and not fit.pivot_friction.value:
        remedy = (
            " If the pivot cannot rub, as with a clamped thread, give --pivot-friction 0.",
            "若悬点处不可能有摩擦（例如细线被夹紧），请给出 --pivot-friction 0。",
        )
    notes.warn(
        f"The data cannot separate damping from {others[0]}: damping may cause {low} to {high} of "
        "the loss. Quote the decay time and Q over the recording, or record a wider swing until "
        f"it has died down further.{remedy[0]}",
        f"数据无法区分线性阻尼与{others[1]}：线性阻尼可能占总损耗的 {low} 至 {high}。"
        f"请引用整段记录的平均衰减时间和品质因数，或加大摆幅并记录到衰减更充分为止。{remedy[1]}",
    )


def _judge_times(fit: PendulumFit, advice: Sentence, notes: Notes) -> None:
    period = fit.period.value
    if not USUAL_PERIODS[0] < period < USUAL_PERIODS[1]:
        notes.warn(
            f"A period of {period:.3g} s is unusual for a pendulum. {advice.en}",
            f"{period:.3g} s 的周期对单摆而言不太寻常。{advice.zh}",
        )
    if np.ptp(fit.t) < period:
        notes.warn(
            "The recording holds less than one swing, so the values are poorly fixed.",
            "记录不足一个周期，各数值难以确定。",
        )
    if rows_in(period, fit.t) < 3:
        notes.warn(
            "There are under three rows to a swing, so a shorter period may fit as well. "
            "Record at a higher rate.",
            "每个周期不足三个数据点，更短的周期可能同样符合数据。请提高采样率。",
        )


def _judge_gravity(fit: PendulumFit, notes: Notes) -> None:
    if fit.gravity is None or fit.given_length is None:
        return
    if not fit.given_length.error:
        change = f"{1e-3 * fit.gravity.value / fit.given_length.value:.2g}"
        notes.warn(
            f"The error of g takes the length as exact, though 1 mm changes g by {change} m/s². "
            "Give --length-error.",
            f"g 的不确定度未计入摆长的误差，而摆长每差 1 mm，g 就相差 {change} m/s²。"
            "请给出 --length-error。",
        )
    if not USUAL_GRAVITY[0] < fit.gravity.value < USUAL_GRAVITY[1]:
        notes.warn(
            "g is far from the Earth's. --length is in metres, from the pivot to the centre of a "
            "small bob; for a rod or another wide body leave it out. Check the frame rate too.",
            "所得的 g 与地球上的数值相差很大。--length 以米为单位，从悬点量到小球的球心；"
            "对杆等大尺寸物体请不要给出该项。也请检查帧率。",
        )

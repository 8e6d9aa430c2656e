"""The figures of a run's spectrum, and of its swings' peaks."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cradle_sym.analysis.oscillation import Spectrum, Swings, column_spectrum, swings
from cradle_sym.figures import style
from cradle_sym.figures.names import Names
from cradle_sym.quantities import Array
from cradle_sym.run import Run

HARMONICS = 6.5  # the frequency axis ends at so many times the peak
STEADY = 1e-4  # a smaller change of the peaks over a whole run is no decay
ROUGH = 0.2  # a fit that misses a peak by more is called rough
MARKERS = "os^"


def spectrum_figure(run: Run, names: Names) -> Figure:
    spectra = {i: column_spectrum(run, i) for i in names.analysed()}
    highest = max(found.peak or 0 for found in spectra.values()) or 2 / (run.t[-1] - run.t[0])
    panels: list[style.Panel] = [
        (partial(_draw_spectrum, found, names, i, HARMONICS * highest), names.panel_height(3.2))
        for i, found in spectra.items()
    ]
    shown = names.say(", ", "、").join(map(names.full_name, spectra))
    title = names.say(f"{shown}, spectrum", f"{shown} 的频谱")
    figure = style.stack(panels, title, names.say("Frequency (Hz)", "频率 (Hz)"))
    for axes, i in zip(figure.axes, spectra, strict=True):
        name = names.full_name(i)
        words = (
            (f"Amplitude of\n{name}", f"{name} 的振幅")
            if len(spectra) > 1
            else ("Amplitude", "振幅")
        )
        axes.set_ylabel(names.axis(*words, i))
    return figure


def _draw_spectrum(found: Spectrum, names: Names, i: int, limit: float, axes: Axes) -> None:
    shown = found.frequency <= limit
    amplitude = found.amplitude[shown] * names.scale(i)
    axes.plot(found.frequency[shown], amplitude, color=style.BLUE)
    if found.peak:
        top = (found.peak, float(np.interp(found.peak, found.frequency[shown], amplitude)))
        text = names.say(f"Peak at {found.peak:#.3g} Hz", f"峰值频率 {found.peak:#.3g} Hz")
        axes.plot(*top, "o", color=style.VERMILION)
        axes.annotate(text, top, xytext=(10, 0), textcoords="offset points", va="center")
    else:
        style.note(axes, _too_little(names))
    style.finish(axes, "")
    axes.set_ylim(bottom=0)


def peaks_figure(run: Run, names: Names) -> Figure:
    names = names.as_coordinates()
    height = names.panel_height(3.2)
    panels: list[style.Panel] = [
        (partial(_draw_peaks, run=run, names=names, group=group), height)
        for group in names.chosen_groups()
    ]
    title = names.say("Swing peaks and their decay", "摆动峰值及其衰减")
    return style.stack(panels, title, names.time)


def _draw_peaks(axes: Axes, run: Run, names: Names, group: list[int]) -> None:
    highest = 0.0
    for i, marker in zip(group, MARKERS, strict=False):
        found, colour = swings(run, i), style.colour_of(i, names.count)
        heights = np.abs(found.peaks) * names.scale(i)
        if len(heights):
            highest = max(highest, heights.max())
            size = 5 if len(heights) < 60 else 2
            label = _measured_from(found, names, i)
            axes.plot(found.t, heights, marker, color=colour, markersize=size, label=label)
        if found.decay_rate is not None:
            t = np.linspace(found.t[0], found.t[-1], 200)
            fit = _fitted(found, t) * names.scale(i)
            axes.plot(t, fit, "--", color=colour, linewidth=1, label=_decay(found, names))
    if not axes.lines:
        style.note(axes, _too_little(names))
    axes.update_datalim([(run.t[0], 0), (run.t[-1], 0)])
    style.finish(axes, names.axis("Peak", "峰值", group[0]))
    axes.margins(x=0.02, y=0.08)
    axes.set_ylim(0, min(axes.get_ylim()[1], 1.4 * highest) or None)  # a rough fit may soar


def _measured_from(found: Swings, names: Names, i: int) -> str:
    name, centre = names.name(i), names.amount(found.centre, i).replace("-", "−")
    return (
        names.say(f"{name}, from {centre}", f"{name}，自 {centre} 量起") if found.centre else name
    )


def _fitted(found: Swings, t: Array) -> Array:
    level = np.log(np.abs(found.peaks)).mean()
    return np.exp(level - (found.decay_rate or 0.0) * (t - found.t.mean()))


def _decay(found: Swings, names: Names) -> str:
    rate, period = found.decay_rate or 0.0, found.period or 0.0
    if abs(rate) * (found.t[-1] - found.t[0]) < STEADY:
        return names.say("No decay", "无衰减")
    change = f"{np.expm1(-rate * period) * 100:+.3g}%".replace("-", "−")
    law = f"exp({-rate:.3g} t)".replace("-", "−")
    rough = np.abs(_fitted(found, found.t) / np.abs(found.peaks) - 1).max() > ROUGH
    fit = names.say("Rough fit", "粗略拟合") if rough else names.say("Fit", "拟合")
    return names.say(f"{fit}: {law},\n{change} a period", f"{fit}：{law}，\n每周期 {change}")


def _too_little(names: Names) -> str:
    return names.say(
        "No clear swings. Is the run too short, or its sample too coarse?",
        "没有明显的摆动。时间是否太短，或采样间隔是否太大？",
    )

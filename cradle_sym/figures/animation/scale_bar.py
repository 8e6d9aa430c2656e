"""A bar of a round length, which tells how large a scene is."""

from math import floor, log10

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnchoredOffsetbox, AuxTransformBox, HPacker, TextArea

LONGEST = 0.14  # of the figure's width
UNITS = ((1e3, "km"), (1.0, "m"), (1e-2, "cm"), (1e-3, "mm"))


def draw_scale_bar(axes: Axes, box: tuple[float, float, float, float]) -> None:
    """Draw it under the right corner of `box`, for axes in metres that have their final limits."""
    axes.apply_aspect()
    left, right = axes.get_xlim()
    per_metre = axes.get_position().width / (right - left)
    length = _round_below(LONGEST / per_metre)
    size, unit = next((pair for pair in UNITS if length >= 0.999 * pair[0]), UNITS[-1])
    bar = AuxTransformBox(axes.transData)  # so that it stays true when a window is resized
    bar.add_artist(Line2D([0, length], [0, 0], color="0.3", linewidth=1, marker="|"))
    label = TextArea(f"{length / size:g} {unit}", textprops={"color": "0.3", "size": 9})
    corner = AnchoredOffsetbox(
        "center right", child=HPacker(children=[label, bar], align="center", pad=0, sep=3),
        pad=0, borderpad=0, frameon=False,
        bbox_to_anchor=(box[0] + box[2], box[1]), bbox_transform=axes.figure.transFigure,
    )  # fmt: skip
    axes.add_artist(corner)


def _round_below(value: float) -> float:
    power = 10.0 ** floor(log10(value))
    return power * next((digit for digit in (5, 2) if digit * power <= value), 1)

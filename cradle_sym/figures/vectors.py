"""A panel of a vector's components against time."""

from matplotlib.axes import Axes

from cradle_sym.figures import style
from cradle_sym.quantities import Array

LINES = ((style.BLACK, "-"), *zip(style.AXIS_COLOURS, ("-", "--", "-"), strict=True))
ROUNDING = 1e-9  # of a vector's natural size: less is drawn as no change


def vector_panel(
    t: Array, values: Array, label: str, size: float = 0.0, height: float = 1.7
) -> style.Panel:
    """`values` has the columns x, y, z, or w, x, y, z."""

    def draw(axes: Axes) -> None:
        count = values.shape[1]
        for column, name, (colour, dashes) in zip(
            values.T, "wxyz"[-count:], LINES[-count:], strict=True
        ):
            axes.plot(t, column, dashes, color=colour, linewidth=1.2, label=name)
        axes.update_datalim([(t[0], 0)])
        if abs(values).max() < ROUNDING * size:
            axes.update_datalim([(t[0], -size), (t[0], size)])
        style.finish(axes, label)

    return draw, height

"""What the fit of a pendulum returns."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.csv_tables import write_csv
from cradle_sym.files import PathLike, refuse_input
from cradle_sym.fits.estimate import Estimate, as_json
from cradle_sym.fits.results import Fit
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.quantities import Array


class Quantity(NamedTuple):
    en: str
    zh: str
    unit: str = ""


# By their names as attributes and in JSON, in the order of every table.
QUANTITIES = {
    "period": Quantity("period at small amplitude", "小振幅周期", "s"),
    "damping": Quantity("damping", "线性阻尼系数", "1/s"),
    "drag": Quantity("quadratic drag", "二次阻力系数", "1/rad"),
    "pivot_friction": Quantity("dry friction at the pivot", "悬点处的干摩擦系数", "rad/s²"),
    "angle": Quantity("starting angle", "初始角度", "rad"),
    "rate": Quantity("starting rate", "初始角速度", "rad/s"),
    "offset": Quantity("zero offset", "零点偏移", "rad"),
    "gravity": Quantity("gravity", "重力加速度", "m/s²"),
    "effective_length": Quantity("effective length", "等效摆长", "m"),
    "decay_time": Quantity("decay time at small amplitude", "小振幅衰减时间", "s"),
    "quality": Quantity("Q at small amplitude", "小振幅品质因数"),
    "mean_decay_time": Quantity("decay time over the recording", "整段记录的平均衰减时间", "s"),
    "mean_quality": Quantity("Q over the recording", "整段记录的平均品质因数"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Linear:
    """The linear pendulum's own best fit."""

    period: Estimate
    damping: Estimate
    angle: Estimate
    rate: Estimate
    offset: Estimate
    fitted: Array


@dataclass(frozen=True, eq=False, repr=False)
class PendulumFit(Fit):
    """The nonlinear pendulum that fits a recording best, with the linear one beside it.

    The angle and the rate are those at `t[0]`. With `gyroscope`, the arrays and the offset are in
    rad/s. A value that the data do not give is None. The pivot's friction is 0 unless the data call
    for it, and has no error if it was given.
    """

    period: Estimate
    damping: Estimate
    drag: Estimate
    pivot_friction: Estimate
    angle: Estimate
    rate: Estimate
    offset: Estimate
    gravity: Estimate | None
    effective_length: Estimate | None
    decay_time: Estimate | None
    quality: Estimate | None
    mean_decay_time: Estimate | None
    mean_quality: Estimate | None
    linear: Linear
    gyroscope: bool
    model: Cradle
    curves: tuple[Any, Any]  # the nonlinear and the linear, as functions of time
    given_length: Estimate | None  # as the user gave it

    @property
    def rms(self) -> dict[str, float]:
        """Of each model's residuals, in rad. A gyroscope's are divided by the frequency."""
        per_unit = self.period.value / (2 * np.pi) if self.gyroscope else 1.0
        return {name: value * per_unit for name, value in self.residual_sizes().items()}

    def residual_sizes(self) -> dict[str, float]:
        both = {"nonlinear": self.fitted, "linear": self.linear.fitted}
        return {name: float(np.sqrt(np.mean((self.measured - y) ** 2))) for name, y in both.items()}

    @property
    def unit(self) -> str:
        return "rad/s" if self.gyroscope else "rad"

    def quantities(self) -> list[tuple[str, Quantity, Estimate | None, Estimate | None]]:
        """The name, the quantity, and its value in each model."""
        unasked = ["effective_length" if self.gravity else "gravity"]
        unasked += ["pivot_friction"] * (self.pivot_friction == Estimate(0, 0))
        shown = QUANTITIES | {"offset": QUANTITIES["offset"]._replace(unit=self.unit)}
        return [
            (name, quantity, getattr(self, name), getattr(self.linear, name, None))
            for name, quantity in shown.items()
            if name not in unasked
        ]

    def summary(self) -> dict[str, Any]:
        """What `cradle-sym fit --json` prints."""
        values = {name: as_json(getattr(self, name)) for name in QUANTITIES}
        linear = {name: as_json(value) for name, _, _, value in self.quantities() if value}
        more = {"linear": linear, "rms": self.rms, "gyroscope": self.gyroscope}
        return values | more | self._summary()

    def to_csv(self, path: PathLike) -> None:
        """The rows that were fitted, with both models at those times."""
        names = [f"{name} ({self.unit})" for name in ("measured", "nonlinear", "linear")]
        refuse_input(path, *self.sources)
        write_csv(path, ["t (s)", *names], [self.t, self.measured, self.fitted, self.linear.fitted])

    def __repr__(self) -> str:
        rows = [f"{name} = {x} {q.unit}".strip() for name, q, x, _ in self.quantities() if x]
        rms = "rms = {nonlinear:.2g} rad (linear: {linear:.2g} rad)".format(**self.rms)
        return "\n".join([*rows, rms, *(f"Warning: {warning}" for warning in self.warnings)])

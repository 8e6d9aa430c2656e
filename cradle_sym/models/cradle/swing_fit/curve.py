"""The generated pendulum, as a curve through a recording."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from cradle_sym.fits.least_squares import Space, motion_at, refined
from cradle_sym.models.cradle.analysis.periods import added_losses
from cradle_sym.models.cradle.formulas import measured_swing, pendulum, period
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.swing_fit.waves import Wave
from cradle_sym.quantities import Array

PERIOD, DAMPING, DRAG, ANGLE, RATE, OFFSET = range(6)
GRAVITY = 9.81  # any value gives the same curve, since the length follows it
WIDEST = 3.13  # rad


@dataclass(frozen=True, eq=False)
class SwingCurve:
    """`x` holds the six unknowns, with the angle and its rate at the time `start`.

    The curve is the angle plus the offset, or for a gyroscope (`of_rate`) the rate plus the offset.
    """

    x: Array
    start: float
    of_rate: bool
    equations: str = "nonlinear"

    @classmethod
    def like(cls, wave: Wave, t: Array, y: Array, of_rate: bool) -> SwingCurve:
        """An undamped swing, from the last turning point before the wave's rows."""
        t, y = t[wave.rows], y[wave.rows]
        size = wave.amplitude * (wave.period / (2 * np.pi) if of_rate else 1.0)
        crest = wave.crest + of_rate * wave.period / 4
        start = crest + wave.period * np.floor((t[0] - crest) / wave.period)

        def released(angle: float) -> SwingCurve:
            body = period.of(None, m=1.0, g=GRAVITY, L=1.0, R=0.0, I=1.0)
            slowing = body.exact_period(theta0=angle) / body.small_angle_period()
            return cls(
                np.array([wave.period / slowing, 0, 0, angle, 0, wave.offset]), start, of_rate
            )

        # A wide swing has flat tops, and lies below the sine that fits it.
        angles = {min(WIDEST, share * size) for share in (1, 0.96, 0.92, 0.88, 0.84, 0.8)}
        return min(map(released, sorted(angles)), key=lambda curve: np.abs(curve(t) - y).sum())

    @property
    def period(self) -> float:
        return float(self.x[PERIOD])

    def with_unknowns(self, x: Array) -> SwingCurve:
        return replace(self, x=x)

    def model(self, gravity: float = GRAVITY) -> Cradle:
        length = measured_swing.effective_length(T0=self.period, g=gravity)
        damping, drag = self.x[[DAMPING, DRAG]]
        return Cradle(
            1,
            length=length,
            radius=length / 40,
            gravity=gravity,
            damping=damping,
            drag=drag,
            equations=self.equations,
        )

    def states(self, t: Array) -> tuple[Array, Array]:
        """The angle and the rate at rising times, which may begin before the start."""
        model, angle, rate = self.model(), self.x[[ANGLE]], self.x[[RATE]]
        q, v = np.full(len(t), angle), np.full(len(t), rate)
        if (later := t > self.start).any():
            ahead = motion_at(model, angle, rate, self.start, t[later])
            q[later], v[later] = ahead[0][:, 0], ahead[1][:, 0]
        if (earlier := t < self.start).any():
            back = motion_at(_rewound(model), angle, -rate, -self.start, -t[earlier][::-1])
            q[earlier], v[earlier] = back[0][::-1, 0], -back[1][::-1, 0]
        return q, v

    def __call__(self, t: Array) -> Array:
        return self.states(t)[self.of_rate] + self.x[OFFSET]

    def energies(self, t: Array) -> Array:
        """Of a bob of unit mass."""
        model, (q, v) = self.model().unchecked(mass=1.0), self.states(t)
        formulas = pendulum.of(model, theta=q, omega=v)
        return np.asarray(formulas.kinetic_energy() + formulas.potential_energy())

    def starting_at(self, time: float) -> SwingCurve:
        """The same curve, with the state at another time as its unknowns."""
        x = self.x.copy()
        x[[ANGLE, RATE]] = np.concatenate(self.states(np.array([time])))
        return replace(self, x=x, start=time)

    @property
    def speed(self) -> float:
        """About the greatest rate of the first swing."""
        return float(np.hypot(2 * np.pi * self.x[ANGLE] / self.period, self.x[RATE])) or 1e-9

    def past(self) -> float:
        """How far back it can be run before it has grown much."""
        return 1 / float(self.x[DAMPING] + self.x[DRAG] * self.speed + 1e-9 / self.period)

    def space(self, end: float) -> Space:
        frequency, span = 2 * np.pi / self.period, max(end - self.start, self.period)
        size, speed = self.speed / frequency, self.speed
        # A wider swing is slower, so over many swings a small change of the start tells.
        touchy = np.sqrt(1 + frequency * span * size * np.tan(min(size, WIDEST) / 2) / 4)
        scale = [self.period / (frequency * span), 1 / span, 1 / (speed * span)]
        scale += [size / touchy, speed / touchy]
        # One search stays near its period, and clear of a damping that would make the run crawl.
        low = [self.period / 3, 0, 0, -np.inf, -np.inf, -np.inf]
        high = [3 * self.period, 4 * frequency, 20 / size, np.inf, np.inf, np.inf]
        return Space(np.array([*scale, speed if self.of_rate else size]), *np.array([low, high]))

    def fitted(self, t: Array, y: Array, *, tolerant: float | None = None) -> SwingCurve:
        """The nearest curve that fits these rows best. The linear pendulum has no drag."""
        free = np.array([i != DRAG or self.equations == "nonlinear" for i in range(len(self.x))])

        def curve(values: Array) -> SwingCurve:
            x = self.x.copy()
            x[free] = values
            return self.with_unknowns(x)

        space = Space(*(part[free] for part in self.space(t[-1])))
        return curve(refined(lambda x: curve(x)(t) - y, self.x[free], space, tolerant=tolerant))


def _rewound(alone: Cradle) -> Cradle:
    """With time running backward, so that damping and drag feed the swing."""
    losses = ("damping", "drag", *added_losses())
    return alone.unchecked(**{name: -getattr(alone, name) for name in losses})

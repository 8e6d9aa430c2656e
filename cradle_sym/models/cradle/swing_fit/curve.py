"""The generated pendulum, as a curve through a recording."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import ODEintWarning, odeint

from cradle_sym.errors import SimulationError
from cradle_sym.fits.least_squares import Space, motion_at, refined, slopes
from cradle_sym.models.cradle.analysis.periods import added_losses
from cradle_sym.models.cradle.formulas import measured_swing, pendulum, period, pivot_friction
from cradle_sym.models.cradle.model import Cradle
from cradle_sym.models.cradle.swing_fit.waves import Wave
from cradle_sym.quantities import Array

PERIOD, DAMPING, DRAG, ANGLE, RATE, OFFSET, FRICTION = range(7)
GRAVITY = 9.81  # any value gives the same curve, since the length follows it
WIDEST = 3.13  # rad


@dataclass(frozen=True, eq=False)
class SwingCurve:
    """`x` holds the seven unknowns, with the angle and its rate at the time `start`.

    The curve is the angle plus the offset, or for a gyroscope (`of_rate`) the rate plus the offset.
    A fit varies the pivot's friction only if the curve is `dry`.
    """

    x: Array
    start: float
    of_rate: bool
    equations: str = "nonlinear"
    dry: bool = False

    @classmethod
    def like(
        cls, wave: Wave, t: Array, y: Array, of_rate: bool, friction: float | None
    ) -> SwingCurve:
        """A swing with no loss but a known friction, from the last turn before the wave's rows."""
        t, y = t[wave.rows], y[wave.rows]
        size = wave.amplitude * (wave.period / (2 * np.pi) if of_rate else 1.0)
        crest = wave.crest + of_rate * wave.period / 4
        start = crest + wave.period * np.floor((t[0] - crest) / wave.period)

        def released(angle: float) -> SwingCurve:
            body = period.of(None, m=1.0, g=GRAVITY, L=1.0, R=0.0, I=1.0)
            slowing = body.exact_period(theta0=angle) / body.small_angle_period()
            x = np.array([wave.period / slowing, 0, 0, angle, 0, wave.offset, friction or 0])
            return cls(x, start, of_rate, dry=friction is None)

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
        damping, drag, friction = self.x[[DAMPING, DRAG, FRICTION]]
        return Cradle(
            1,
            length=length,
            radius=length / 40,
            gravity=gravity,
            damping=damping,
            drag=drag,
            pivot_friction=friction,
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
            back = _rewound(model, angle, -rate, self.start - t[earlier][::-1])
            q[earlier], v[earlier] = back[0][::-1, 0], -back[1][::-1, 0]
        return q, v

    def __call__(self, t: Array) -> Array:
        return self.states(t)[self.of_rate] + self.x[OFFSET]

    def moving(self, t: Array) -> int:
        """How many of these times come before it sticks for good."""
        if not self.x[FRICTION]:
            return len(t)
        return int(np.flatnonzero(self.states(t)[1]).max(initial=0)) + 1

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
        growth = self.x[[FRICTION, DAMPING, DRAG]] @ [1 / self.speed, 1, self.speed]
        return 1 / float(growth + 1e-9 / self.period)

    def space(self, end: float) -> Space:
        frequency, span = 2 * np.pi / self.period, max(end - self.start, self.period)
        size, speed = self.speed / frequency, self.speed
        # A wider swing is slower, so over many swings a small change of the start tells.
        touchy = np.sqrt(1 + frequency * span * size * np.tan(min(size, WIDEST) / 2) / 4)
        scale = [self.period / (frequency * span), 1 / span, 1 / (speed * span)]
        scale += [size / touchy, speed / touchy, speed if self.of_rate else size, speed / span]
        # One search stays near its period, and clear of a damping that would make the run crawl.
        low = [self.period / 3, 0, 0, -np.inf, -np.inf, -np.inf, 0]
        high = [3 * self.period, 4 * frequency, 20 / size, np.inf, np.inf, np.inf]
        return Space(*np.array([scale, low, [*high, max(frequency * speed, self.x[FRICTION])]]))

    @property
    def free(self) -> NDArray[np.bool_]:
        """The unknowns that a fit varies. The linear pendulum has no drag."""
        free = np.ones(len(self.x), bool)
        free[[DRAG, FRICTION]] = self.equations == "nonlinear", self.dry
        return free

    def _varied(self, end: float) -> tuple[Callable[[Array], SwingCurve], Array, Space]:
        """The curve as a function of its free unknowns, their values and their space."""
        free = self.free

        def curve(values: Array) -> SwingCurve:
            x = self.x.copy()
            x[free] = values
            return self.with_unknowns(x)

        return curve, self.x[free], Space(*(part[free] for part in self.space(end)))

    def slopes(self, quantity: Callable[[SwingCurve], Array], end: float) -> Array:
        """By each unknown; zero for those that are not free."""
        curve, x, space = self._varied(end)
        found = slopes(lambda x: quantity(curve(x)), x, space)
        columns = np.zeros((len(found), len(self.x)))
        columns[:, self.free] = found
        return columns

    def fitted(self, t: Array, y: Array, *, tolerant: float | None = None) -> SwingCurve:
        """The nearest curve that fits these rows best."""
        curve, x, space = self._varied(t[-1])
        return curve(refined(lambda x: curve(x)(t) - y, x, space, tolerant=tolerant))


def _rewound(alone: Cradle, angle: Array, rate: Array, elapsed: Array) -> tuple[Array, Array]:
    """The motion with time running backward, so that the losses feed the swing."""
    losses = ("damping", "drag", *added_losses())
    fed = alone.unchecked(**{name: -getattr(alone, name) for name in losses})
    if not alone.has_friction:
        return motion_at(fed, angle, rate, 0.0, elapsed)
    # The engine has no friction that drives.
    smooth = pendulum.of(fed, m=fed.mass, L=fed.length, R=fed.radius, I=fed.inertia()[0])
    braking = pivot_friction.of(alone).in_terms_of("omega", "braking", f=alone.pivot_friction)

    def rates(state: Array, _: float) -> tuple[float, float]:
        theta, omega = state
        return omega, smooth.angular_acceleration(theta=theta, omega=omega) - braking(omega)

    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("error", ODEintWarning)
        try:
            states = odeint(
                rates, [*angle, *rate], [0, *elapsed], rtol=1e-8, atol=1e-10, mxstep=20_000
            )
        except ODEintWarning:
            raise SimulationError("run backward, the swing grows without bound.") from None
    return states[1:, :1], states[1:, 1:]

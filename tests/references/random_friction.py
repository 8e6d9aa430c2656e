"""Seeded mechanisms with dry friction, drawn like those of `random_systems`."""

from itertools import pairwise

import numpy as np
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

from references.random_systems import (
    LENGTH,
    ONE,
    RATE,
    STIFFNESS,
    Description,
    Mechanism,
    half_square_speeds,
    sheared,
    squared,
    t,
)


def coefficient(rng):
    return float(rng.choice([rng.uniform(0.02, 0.3), rng.uniform(0.3, 0.8), rng.uniform(0.8, 2)]))


class Rough(Mechanism):
    """In two runs of three, the static coefficients are the sliding ones."""

    def __init__(self, rng):
        self.excess = sp.Symbol("excess", real=True)
        super().__init__(rng)
        self.draws[self.excess] = ONE, lambda rng: rng.uniform(0, 0.5) * (rng.random() < 1 / 3)

    def grips(self):
        self.coefficients = [self.parameter(f"mu{i}", ONE, coefficient) for i in range(2)]

    def rubbing(self, rng, slips, contact=None, load=1):
        sliding = self.coefficients[rng.integers(2)] * load
        return slips, contact, sliding, sliding * (1 + self.excess)

    def slope(self):
        return self.parameter("s", ONE, lambda rng: rng.uniform(-1, 1) * (rng.random() < 0.7))


class Blocks(Rough):
    """In a row between two walls, rubbing on a belt and on each other."""

    def described(self, rng):
        self.grips()
        self.count = int(rng.choice([1, 2, 2, 3, 4]))
        xs, masses = dynamicsymbols(f"x:{self.count}", seq=True), self.masses(self.count)
        self.width, slope = self.between("b", LENGTH, 0.2, 0.5), self.slope()
        belt = self.shaking(rng).diff(t)
        if rng.random() < 0.5:
            belt += self.width * self.between("pace", RATE, 0.2, 2)
        potential = sum(m * self.g * slope * x for m, x in zip(masses, xs, strict=True))
        for i, stretch in enumerate([xs[0], *(b - a for a, b in pairwise(xs))]):
            if rng.random() < 0.6:
                k = self.between(f"k{i}", STIFFNESS, 0.5, 20)
                potential += k * (stretch - 1.5 * self.width) ** 2 / 2
        gaps = [xs[0], *(b - a - self.width for a, b in pairwise(xs))]
        gaps.append((2 * self.count + 2) * self.width - xs[-1])
        slips = [(x.diff(t) - belt, m) for x, m in zip(xs, masses, strict=True)]
        slips += [((b - a).diff(t), masses[0] / 3) for a, b in pairwise(xs) if rng.random() < 0.5]
        usual = Description(
            xs,
            half_square_speeds(masses, [(x,) for x in xs]),
            potential,
            sp.S.Zero,
            self.bouncing(rng, gaps),
            [],
            [LENGTH] * self.count,
            [self.rubbing(rng, (slip,), load=m * self.g) for slip, m in slips],
        )
        return sheared(rng, usual, self.width)

    def start(self, rng, values):
        rooms = rng.uniform(0, 1, self.count) * (rng.random(self.count) < rng.choice([0, 0.5, 1]))
        v = rng.normal(size=self.count) * (rng.random(self.count) < rng.choice([0, 0.5, 1]))
        return values[self.width] * (np.cumsum(rooms) + np.arange(self.count)), v


class Plate(Rough):
    """A rod, a box or a disc in a plane, on a floor that may shake, and perhaps beside a wall."""

    def described(self, rng):
        self.grips()
        x, y, angle = coords = dynamicsymbols("x y th")
        self.radius = r = self.between("r", LENGTH, 0.2, 0.5)
        (m,), slope, shake = self.masses(1), self.slope(), self.shaking(rng)
        self.shape = str(rng.choice(["rod", "box", "disc"]))
        self.corners = {"rod": [(1, 0), (-1, 0)], "disc": []}.get(
            self.shape, [(a, b / 2) for a in (1, -1) for b in (1, -1)]
        )
        cos, sin = r * sp.cos(angle), r * sp.sin(angle)
        arms = [(a * cos - b * sin, a * sin + b * cos) for a, b in self.corners]
        dx, dy = (shake, sp.S.Zero) if rng.random() < 0.6 else (sp.S.Zero, shake)
        touches = [(y + b - dy, (x - dx).diff(t) - b * angle.diff(t)) for _, b in arms or [(0, -r)]]
        if rng.random() < 0.5:
            touches += [(x + a, y.diff(t) + a * angle.diff(t)) for a, _ in arms or [(-r, 0)]]
        spread = self.between("j", ONE, 0.1, 0.6)
        usual = Description(
            coords,
            half_square_speeds([m, m * spread * r**2], [(x, y), (angle,)]),
            m * self.g * (y + slope * x),
            sp.S.Zero,
            self.bouncing(rng, [gap for gap, _ in touches]),
            [],
            [LENGTH, LENGTH, ONE],
            [self.rubbing(rng, (slip,), k) for k, (_, slip) in enumerate(touches)],
        )
        return sheared(rng, usual, r)

    def start(self, rng, values):
        angle = rng.choice([0, np.pi / 2, *rng.uniform(-3, 3, 2)])
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        corner = -(self.corners @ turn).min(axis=0) if self.corners else np.ones(2)
        place = values[self.radius] * (corner + rng.uniform(0, 2, 2) * (rng.random(2) < 0.4))
        return np.array([*place, angle]), rng.normal(size=3) * (rng.random(3) < 0.4)


class Stool(Rough):
    """On one to five feet over a plane, so that its cones are round. Its tilts are small."""

    def described(self, rng):
        self.grips()
        x, y, z, yaw, roll, pitch = coords = dynamicsymbols("x y z yaw roll pitch")
        self.radius = r = self.between("r", LENGTH, 0.2, 0.5)
        (m,), slope, shake = self.masses(1), self.slope(), self.shaking(rng)
        count, height = int(rng.choice([1, 2, 3, 4, 4, 5])), r * self.between("h", ONE, 0.1, 1)
        cos, sin, touches = sp.cos(yaw), sp.sin(yaw), []
        for turn in 2 * np.pi * np.arange(count) / count:
            a, b = (r * float(count > 1) * round(part, 3) for part in (np.cos(turn), np.sin(turn)))
            ahead, aside = a - height * pitch, b + height * roll
            foot = x + ahead * cos - aside * sin, y + ahead * sin + aside * cos - shake
            touches.append((z + b * roll - a * pitch, tuple(part.diff(t) for part in foot)))
        inertias = [m * r**2 * self.between(f"j{i}", ONE, 0.2, 0.6) for i in range(3)]
        righting = m * self.g * r * (roll**2 + pitch**2) / 2
        usual = Description(
            coords,
            half_square_speeds([m, *inertias], [(x, y, z), (yaw,), (roll,), (pitch,)]),
            m * self.g * (z + slope * x) + righting,
            sp.S.Zero,
            self.bouncing(rng, [gap for gap, _ in touches]),
            [],
            [LENGTH] * 3 + [ONE] * 3,
            [self.rubbing(rng, slips, k) for k, (_, slips) in enumerate(touches)],
        )
        return sheared(rng, usual, r)

    def start(self, rng, values):
        lift = rng.uniform(0.3, 1) * (rng.random() < 0.4)
        tilts = lift * rng.uniform(-0.2, 0.2, 2) * (rng.random() < 0.7)
        v = rng.normal(size=6) * [1, 1, 0, 3, 0, 0] * (rng.random(6) < rng.choice([0, 0.6, 1]))
        return np.array([0, 0, lift * values[self.radius], rng.uniform(-3, 3), *tilts]), v


class Arm(Rough):
    """Two links with a dry bearing, whose end reaches a belt. Its twin has x, y and two rods."""

    def described(self, rng):
        self.grips()
        masses, length = self.masses(2), self.between("l", LENGTH, 0.5, 2)
        self.depth = self.between("h", ONE, 1.2, 1.9)
        belt = length * self.between("pace", RATE, 0.2, 1) * int(rng.integers(2))
        weight = masses[0] * self.g * length / 20
        on_belt, in_bearing = self.rubbing(rng, None, 0), self.rubbing(rng, None, load=weight)

        def description(coords, points, constraints, unit, turning):
            return Description(
                coords,
                half_square_speeds(masses, points),
                sum(m * self.g * y for m, (_, y) in zip(masses, points, strict=True)),
                sp.S.Zero,
                [(points[1][1] + self.depth * length, self.bounces[0])],
                constraints,
                [unit] * len(coords),
                [((points[1][0].diff(t) - belt,), *on_belt[1:]), ((turning,), *in_bearing[1:])],
            )

        angles, (a, b, c, d) = dynamicsymbols("th:2"), dynamicsymbols("p:4")
        knee = length * sp.sin(angles[0]), -length * sp.cos(angles[0])
        end = knee[0] + length * sp.sin(angles[1]), knee[1] - length * sp.cos(angles[1])
        rods = [squared((a, b)) - length**2, squared((c - a, d - b)) - length**2]
        turning = (a * b.diff(t) - b * a.diff(t)) / length**2
        usual = description(angles, [knee, end], [], ONE, angles[0].diff(t))
        twin = description([a, b, c, d], [(a, b), (c, d)], rods, LENGTH, turning)
        return usual, twin, [*knee, *end]

    def start(self, rng, values):
        q = rng.uniform(-2.5, 2.5, 2)
        if rng.random() < 0.4:  # on the belt
            q[0] = rng.uniform(-1, 1) * np.arccos(values[self.depth] - 1)
            q[1] = rng.choice([-1, 1]) * np.arccos(values[self.depth] - np.cos(q[0]))
            return q, np.zeros(2)
        return q, rng.normal(size=2) * (rng.random() < 0.4)


def rough_mechanism(seed):
    return (Blocks, Plate, Stool, Arm, Plate)[seed % 5](np.random.default_rng(seed))

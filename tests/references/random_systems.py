"""Seeded chains, carts and discs, each in two sets of coordinates. Only SymPy and NumPy are used.

A mechanism's formulas follow from its seed. Its values and its start are drawn anew for each run,
in units of length, mass and time that may each be anything from 1e-6 to 1e6.
"""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

t = dynamicsymbols._t
# Powers of length, mass and time.
ONE, LENGTH, MASS, RATE = (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, -1)
ACCELERATION, STIFFNESS, DAMPING = (1, 0, -2), (0, 1, -2), (0, 1, -1)


class Description(NamedTuple):
    """The arguments of a system. A contact is a gap and a restitution."""

    coords: list
    kinetic: sp.Expr
    potential: sp.Expr
    dissipation: sp.Expr
    contacts: list
    constraints: list
    units: list  # of each coordinate: ONE or LENGTH
    frictions: list = ()  # each its slips, its contact or None, and a sliding and a static value


class Mechanism:
    """Point masses under gravity. `twin` has the coordinates that `to_twin` gives of the usual."""

    def __init__(self, rng):
        self.draws = {}
        self.g = self.parameter("g", ACCELERATION, lambda rng: rng.uniform(0.5, 2))
        self.bounces = [self.parameter(f"e{i}", ONE, restitution) for i in range(2)]
        self.usual, self.twin, self.to_twin = self.described(rng)

    def parameter(self, name, unit, draw):
        symbol = sp.Symbol(name, real=True)
        self.draws[symbol] = unit, draw
        return symbol

    def between(self, name, unit, low, high):
        """Half of the runs have the same value for all of a kind, which makes them symmetric."""
        return self.parameter(name, unit, (low, high))

    def masses(self, count):
        return [self.between(f"m{i}", MASS, 0.1, 10) for i in range(count)]

    def shaking(self, rng):
        """Nothing, or a displacement that starts from rest at zero."""
        if rng.random() < 0.6:
            return sp.S.Zero
        size, rate = self.between("a", LENGTH, 0.01, 0.1), self.between("w", RATE, 1, 6)
        return size * (1 - sp.cos(rate * t))

    def friction(self, rng):
        return self.between("c", DAMPING, 0.01, 0.5) if rng.random() < 0.4 else sp.S.Zero

    def bouncing(self, rng, gaps):
        return [(gap, self.bounces[rng.integers(2)]) for gap in gaps]

    def values(self, rng):
        """In the units of the run."""
        alike = rng.random() < 0.5

        def value(draw):
            if callable(draw):
                return draw(rng)
            low, high = np.log(draw)
            return float(np.exp((low + high) / 2 if alike else rng.uniform(low, high)))

        return {symbol: value(draw) for symbol, (_, draw) in self.draws.items()}


def restitution(rng):
    return float(rng.choice([0, 1, rng.uniform(0, 1), rng.uniform(0.7, 1)]))


def squared(vector):
    return sum(part**2 for part in vector)


def half_square_speeds(weights, points):
    pairs = zip(weights, points, strict=True)
    return sum(weight * squared(sp.diff(x, t) for x in point) / 2 for weight, point in pairs)


def sheared(rng, usual, length):
    """The same system in coordinates that mix the usual ones, and those in terms of the usual."""
    own = dynamicsymbols(f"u:{len(usual.coords)}", seq=True)
    sizes = [length if unit == LENGTH else 1 for unit in usual.units]
    old, new = {usual.coords[0]: -2 * own[0]}, [-usual.coords[0] / 2]
    for i, q in enumerate(usual.coords[1:], 1):
        weight = sp.Rational(int(rng.integers(1, 10)), 10) * sizes[i]
        bend = sp.sin if i == 1 else sp.Id
        old[q] = own[i] + weight * bend(own[i - 1] / sizes[i - 1])
        new.append(q - weight * bend(new[i - 1] / sizes[i - 1]))
    old |= {q.diff(t): formula.diff(t) for q, formula in old.items()}

    def moved(formula):
        return sp.sympify(formula).xreplace(old)

    energies = map(moved, (usual.kinetic, usual.potential, usual.dissipation))
    contacts = [(moved(gap), e) for gap, e in usual.contacts]
    constraints = [moved(one) for one in usual.constraints]
    frictions = [(tuple(map(moved, slips)), *rest) for slips, *rest in usual.frictions]
    return usual, Description(own, *energies, contacts, constraints, usual.units, frictions), new


class Chain(Mechanism):
    """Links from a pivot that may shake, beside a wall or over a floor. Its twin has x and y."""

    def described(self, rng):
        self.count = int(rng.choice([1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 7]))
        masses, c = self.masses(self.count), self.friction(rng)
        lengths = [self.between(f"l{i}", LENGTH, 0.5, 2) for i in range(self.count)]
        shake, tilt = self.shaking(rng), sp.Rational(int(rng.integers(-9, 10)), 30)
        pivot = (shake, sp.S.Zero) if rng.random() < 0.5 else (sp.S.Zero, shake)
        wall, floor = self.between("d", LENGTH, 0.25, 0.45), self.between("h", ONE, 0.6, 0.95)
        at_wall = [i for i in range(self.count) if rng.random() < 0.4][-3:]
        on_floor, bounces = rng.random() < 0.4, rng.integers(2, size=4)

        def description(coords, points, constraints, unit):
            gaps = [points[i][0] + wall - tilt * points[i][1] / self.count for i in at_wall]
            gaps += [points[-1][1] + floor * sum(lengths)] * on_floor
            return Description(
                coords,
                half_square_speeds(masses, points),
                sum(m * self.g * y for m, (_, y) in zip(masses, points, strict=True)),
                half_square_speeds([c], points[-1:]),
                [(gap, self.bounces[i]) for gap, i in zip(gaps, bounces, strict=False)],
                constraints,
                [unit] * len(coords),
            )

        angles, bobs = dynamicsymbols(f"th:{self.count}", seq=True), [pivot]
        for angle, length in zip(angles, lengths, strict=True):
            x, y = bobs[-1]
            bobs.append((x + length * sp.sin(angle), y - length * sp.cos(angle)))
        xy = dynamicsymbols(f"p:{2 * self.count}")
        free = list(zip(xy[::2], xy[1::2], strict=True))
        rods = [
            squared((b[0] - a[0], b[1] - a[1])) - length**2
            for (a, b), length in zip(pairwise([pivot, *free]), lengths, strict=True)
        ]
        usual, twin = description(angles, bobs[1:], [], ONE), description(xy, free, rods, LENGTH)
        return usual, twin, [part for bob in bobs[1:] for part in bob]

    def start(self, rng, values):
        level = np.full(self.count, np.pi / 2)
        near = level + 10 ** rng.uniform(-8, -1) * rng.normal(size=self.count)
        poses = [level, near, 0 * level, 2 * level, *rng.uniform(-0.5, 2.5, (3, self.count))]
        return poses[rng.integers(len(poses))], rng.normal(size=self.count) * (rng.random() < 0.4)


class Carts(Mechanism):
    """On a slope between two walls, with springs, a rod between two of them, or a pendulum."""

    def described(self, rng):
        self.count = int(rng.choice([1, 2, 2, 3, 3, 4]))
        xs = dynamicsymbols(f"x:{self.count}", seq=True)
        masses, points = self.masses(self.count), [(x,) for x in xs]
        self.width = self.between("b", LENGTH, 0.2, 0.5)
        slope = sp.Rational(int(rng.choice([0, *range(1, 10)])), 10)
        potential = sum(m * self.g * slope * x for m, x in zip(masses, xs, strict=True))
        for i, stretch in enumerate([xs[0], *(b - a for a, b in pairwise(xs))]):
            if rng.random() < 0.5:
                k, strain = self.between(f"k{i}", STIFFNESS, 0.5, 20), stretch / self.width - 1
                potential += k * self.width**2 * (strain**2 + int(rng.integers(2)) * strain**4) / 2
        gaps = [xs[0] - self.shaking(rng), *(b - a - self.width for a, b in pairwise(xs))]
        gaps.append((2 * self.count + 2) * self.width - xs[-1])
        self.tied = self.count > 2 and rng.random() < 0.4
        constraints = [xs[2] - xs[0] - 3 * self.width] if self.tied else []
        coords, units = [*xs], [LENGTH] * self.count
        self.swings = rng.random() < 0.4
        if self.swings:
            angle, length = dynamicsymbols("th"), self.between("l", LENGTH, 0.5, 2)
            coords, units = [*coords, angle], [*units, ONE]
            masses.append(self.between("mb", MASS, 0.1, 10))
            points.append((xs[-1] + length * sp.sin(angle), -length * sp.cos(angle)))
            potential += masses[-1] * self.g * points[-1][1]
        damping = half_square_speeds([self.friction(rng)], points[-1:])
        kinetic, contacts = half_square_speeds(masses, points), self.bouncing(rng, gaps)
        usual = Description(coords, kinetic, potential, damping, contacts, constraints, units)
        return sheared(rng, usual, self.width)

    def start(self, rng, values):
        rooms = rng.uniform(0, 1, self.count) * (rng.random(self.count) < rng.choice([0, 0.5, 1]))
        v = rng.normal(size=self.count) * (rng.random(self.count) < rng.choice([0, 0.5, 1]))
        if self.tied:
            rooms[2], v[2] = 1 - rooms[1], v[0]
        q = values[self.width] * (np.cumsum(rooms) + np.arange(self.count))
        angle = [rng.choice([0, np.pi / 2, rng.uniform(-3, 3)])] * self.swings
        return np.array([*q, *angle]), np.array([*v, *[0.0] * self.swings])


class Discs(Mechanism):
    """In a box, a trough or a round bowl that may shake. Two may be joined by a rod."""

    def described(self, rng):
        self.count = int(rng.choice([1, 1, 2, 2, 2, 3]))
        xy = dynamicsymbols(f"z:{2 * self.count}")
        points, masses = list(zip(xy[::2], xy[1::2], strict=True)), self.masses(self.count)
        self.radius = r = self.between("r", LENGTH, 0.1, 0.4)
        shake, room = self.shaking(rng), sp.Rational(int(rng.integers(30, 60)), 10) * r
        vessel, gaps = rng.choice(["box", "trough", "bowl"]), []
        for x, y in points:
            if vessel == "box":
                gaps += [y - shake, x + room, room - x]
            elif vessel == "trough":
                gaps += [y - shake - x * r / room, y - shake + x * r / room]
            else:
                gaps.append((3 * room) ** 2 - squared((x, y - shake - 3 * room)))
        pairs = [squared((a[0] - b[0], a[1] - b[1])) for a, b in combinations(points, 2)]
        self.tied = self.count > 1 and rng.random() < 0.3
        touches = [sp.sqrt(pair) - 2 * r for pair in pairs]
        constraints, gaps = touches[: self.tied], gaps + touches[self.tied :]
        usual = Description(
            xy,
            half_square_speeds(masses, points),
            sum(m * self.g * y for m, (_, y) in zip(masses, points, strict=True)),
            half_square_speeds([self.friction(rng)], points[:1]),
            self.bouncing(rng, gaps),
            constraints,
            [LENGTH] * len(xy),
        )
        return sheared(rng, usual, r)

    def start(self, rng, values):
        steps = 2 * np.arange(self.count)
        height = rng.choice([0, rng.uniform(0.5, 4)])
        pose = rng.integers(4)
        if pose == 0:  # a tower
            places = np.column_stack([0 * steps, steps + height])
        elif pose == 1:  # a row
            places = np.column_stack([steps - steps.mean(), 0 * steps + height])
        elif pose == 2:  # a pyramid
            places = np.array([(-1, 0), (1, 0), (0, np.sqrt(3))])[: self.count]
            places[:, 1] += height
        else:
            places = rng.uniform((-3, 0), (3, 9), (self.count, 2))
            if self.tied:
                turn = rng.uniform(0, np.pi)
                places[1] = places[0] + 2 * np.array([np.cos(turn), np.sin(turn)])
        v = rng.normal(size=(self.count, 2)) * (rng.random() < 0.4)
        v[: 2 * self.tied] = v[0]
        return values[self.radius] * places.ravel(), v.ravel()


def mechanism(seed):
    return (Chain, Carts, Discs)[seed % 3](np.random.default_rng(seed))

"""Runs a random mechanism in the product, and checks what must hold for every one."""

import numpy as np
import pytest
import sympy as sp
from references.random_systems import LENGTH, MASS, t
from references.smooth_motion import function_of_state

import cradle_sym as cs

DURATION, ROWS = 4.0, 200  # in the run's own unit of time
APART = 1e-6  # of a length or a radian: where two motions differ


class Subject:
    """A mechanism with its two systems, and what the checks need of it in numbers."""

    def __init__(self, seed, mechanism, reference):
        self.seed, self.mechanism = seed, mechanism(seed)
        usual, symbols = self.mechanism.usual, self.mechanism.draws
        self.systems = [system_of(usual), system_of(self.mechanism.twin)]
        self.models = {}
        self.reference = reference(usual, symbols)
        twin = self.mechanism.to_twin
        both = [*twin, *(sp.diff(x, t) for x in twin)]
        self.to_twin = function_of_state(usual.coords, symbols, both)
        self.gaps = function_of_state(usual.coords, symbols, [gap for gap, _ in usual.contacts])

    def model(self, twin, law, values):
        system = self.systems[twin]
        values = {symbol: values[symbol] for symbol in system.parameters}
        if (twin, law) not in self.models:
            self.models[twin, law] = system.compile(values, contact=law)
        return self.models[twin, law].with_parameters(values)


def system_of(description):
    grips, frictions = {}, []
    for slips, contact, sliding, static in description.frictions:
        slip = slips if len(slips) > 1 else slips[0]
        if contact is None:
            frictions.append(cs.Friction(slip, sliding, static=static))
        else:
            grips[contact] = {"slip": slip, "friction": sliding, "static_friction": static}
    return cs.System(
        description.coords,
        kinetic=description.kinetic,
        potential=description.potential,
        dissipation=description.dissipation,
        contacts=[cs.Contact(*x, **grips.get(k, {})) for k, x in enumerate(description.contacts)],
        constraints=description.constraints,
        frictions=frictions,
    )


class Case:
    """Values, a start and units. The product runs in SI; the checks work in the case's units."""

    def __init__(self, subject, number):
        self.subject, self.rng = subject, np.random.default_rng([subject.seed, number])
        rng, mechanism = self.rng, subject.mechanism
        self.scales = 10 ** rng.uniform(-6, 6, 3) if number % 2 else np.ones(3)
        self.law = str(rng.choice(["sequential", "simultaneous"]))
        while True:
            self.values = mechanism.values(rng)
            self.numbers = list(self.values.values())
            self.q, self.v = mechanism.start(rng, self.values)
            if min(subject.gaps(0, self.q, self.v, self.numbers), default=0) > -1e-14:
                break
        units = {x: unit for x, (unit, _) in mechanism.draws.items()}
        self.si = {x: value * np.prod(self.scales ** units[x]) for x, value in self.values.items()}

    def sizes(self, twin=False):
        mechanism = self.subject.mechanism
        units = (mechanism.twin if twin else mechanism.usual).units
        return np.array([self.scales[0] if unit == LENGTH else 1 for unit in units])

    def run(self, twin=False, nudge=0.0, tolerance=1e-10):
        q, v, draws = self.q, self.v, self.subject.mechanism.draws
        for _ in range(50 if nudge else 0):
            moved = self.q + nudge * self.rng.uniform(-1, 1, len(q))
            if min(self.subject.gaps(0, moved, v, self.numbers), default=0) >= 0:
                q = moved
                break
        if twin:
            q, v = np.split(np.array(self.subject.to_twin(0, q, v, self.numbers)), 2)
        si = dict(self.si)
        for x in (x for x in si if nudge and draws[x][0] == MASS):
            si[x] *= 1 + nudge * self.rng.uniform(-1, 1)
        size, time = self.sizes(twin), self.scales[2]
        span = {
            "duration": DURATION * time,
            "sample": DURATION * time / ROWS,
            "tolerance": tolerance,
        }
        return cs.simulate(
            self.subject.model(twin, self.law, si), q * size, v * size / time, **span
        )


def check_ledger(case, run):
    length, mass, time = case.scales
    energy = run.energy
    assert run.t[-1] == pytest.approx(DURATION * time, rel=1e-12)
    size = max(mass * (length / time) ** 2, np.abs([energy.kinetic, energy.potential]).max())
    assert np.abs(energy.residual).max() < 1e-7 * size, "the ledger does not close"
    assert np.diff(energy.lost_in_impacts).min() > -1e-7 * size, "an impact adds energy"
    assert run.forces.min(initial=0) >= 0, "a contact pulls"


def check_gaps(case, run):
    states = zip(run.t / case.scales[2], run.q / case.sizes(), strict=True)
    gaps = [case.subject.gaps(time, q, q, case.numbers) for time, q in states]
    assert np.min(gaps, initial=0) > -1e-7, "bodies overlap"


def check_against_twin(case, run, twin):
    """They may part only where a run strays as well whose start and masses are barely changed."""
    states = zip(run.t / case.scales[2], run.q / case.sizes(), strict=True)
    image = np.array([case.subject.to_twin(time, q, q, case.numbers) for time, q in states])
    difference = np.abs(np.hsplit(image, 2)[0] - twin.q / case.sizes(True)).max(axis=1)
    if difference.max() < APART:
        return "as its twin"
    row = np.argmax(difference >= APART)
    for _ in range(12):
        stray = np.abs(case.run(nudge=1e-11).q - run.q)[: row + 1] / case.sizes()
        if stray.max() > difference[row] / 1000:
            return "too sensitive for its twin"
    # Under this law it matters whether a gap of the size of the tolerance counts as shut.
    for tolerance in (1e-9, 3e-10, 3e-11, 1e-11) * (case.law == "simultaneous"):
        for other, usual in enumerate([run, twin]):
            stray = np.abs(case.run(other, tolerance=tolerance).q - usual.q) / case.sizes(other)
            if stray[: row + 1].max() > difference[row] / 2:
                return "decided within the touching distance"
    raise AssertionError(f"other coordinates give another motion from row {row}")

"""What must hold for every valid cradle. Set RANDOM_CRADLES=10000 for a long hunt."""

import os

import numpy as np
import pytest

import cradle_sym as cs

SEEDS = range(int(os.environ.get("RANDOM_CRADLES", "120")))
LAWS = ("sequential", "simultaneous", "hertz", "spring")
LISTS = ("mass", "radius", "length", "gap", "restitution")
DURATION = 2.0


def one_or_each(rng, count, draw):
    return draw() if rng.random() < 0.5 or not count else [draw() for _ in range(count)]


def random_parameters(rng):
    balls, law = int(rng.integers(1, 13)), LAWS[rng.integers(4)]
    least = 0.01 if law in ("hertz", "spring") else 0.0

    def restitution():
        return rng.choice([least, 1.0, rng.uniform(least, 1), 1 - 10 ** rng.uniform(-3, -1)])

    def gap():
        return rng.choice([0.0, -(10 ** rng.uniform(-6, -2.3)), 10 ** rng.uniform(-8, -1.3)])

    return {
        "balls": balls,
        "contact": law,
        "mass": one_or_each(rng, balls, lambda: 10 ** rng.uniform(-2, 1)),
        "radius": one_or_each(rng, balls, lambda: rng.uniform(0.01, 0.03)),
        "length": one_or_each(rng, balls, lambda: rng.uniform(0.2, 0.5)),
        "gap": one_or_each(rng, balls - 1, gap),
        "restitution": one_or_each(rng, balls - 1, restitution),
        "damping": rng.choice([0.0, 0.0, rng.uniform(0, 2)]),
        "drag": rng.choice([0.0, 0.0, rng.uniform(0, 0.3)]),
        "bob": str(rng.choice(["point", "sphere"])),
        "equations": str(rng.choice(["nonlinear", "linear"])),
        "youngs_modulus": 10 ** rng.uniform(7, 11.4),
        "stiffness": 10 ** rng.uniform(4, 7),
    }


def random_case(seed, **fixed):
    """A cradle and a start. A draw that the product refuses as impossible is drawn again."""
    rng = np.random.default_rng(seed)
    for _ in range(50):
        try:
            cradle = cs.Cradle(**random_parameters(rng) | fixed)
            lifted = int(rng.integers(1, max(2, cradle.balls // 2 + 1)))
            q = cradle.lift(rng.uniform(2, 70), lifted, str(rng.choice(["left", "right"])))
        except cs.InputError:
            continue
        return cradle, q, rng.normal(size=cradle.balls) * (rng.random() < 0.25)
    raise AssertionError("no valid cradle was drawn")


def mirrored(cradle):
    lists = {name: getattr(cradle, name) for name in LISTS}
    return cradle.with_parameters(**{k: v[::-1] for k, v in lists.items() if isinstance(v, tuple)})


@pytest.mark.parametrize("seed", SEEDS)
def test_any_cradle(seed):
    cradle, q, v = random_case(seed)
    run = cs.simulate(cradle, q, v, duration=DURATION)
    assert run.t[-1] == DURATION

    if cradle.balls > 1 and cradle.contact in ("sequential", "simultaneous"):
        assert run.min_gap > -1e-9 * np.min(cradle.length)
    energy = run.energy.total
    assert np.max(energy - np.minimum.accumulate(energy)) < 1e-7 * energy[0]
    assert np.max(np.abs(run.energy.residual)) < 1e-7 * energy[0]

    again = cs.simulate(cradle, q, v, duration=DURATION, sample=0.37)
    assert again.summary() == run.summary()
    assert again.impacts.tobytes() == run.impacts.tobytes()

    image = cs.simulate(mirrored(cradle), -q[::-1], -v[::-1], duration=DURATION)
    if (difference := np.max(np.abs(run.q + image.q[:, ::-1]))) > 1e-6:
        assert is_chaotic(cradle, q, v, run), difference


def is_chaotic(cradle, q, v, run):
    """Whether a change of gravity in its twelfth digit grows a hundred thousand times."""
    nudged = (
        cradle.with_parameters(gravity=cradle.gravity * (1 + k * 1e-12)) for k in range(1, 13)
    )
    return any(
        np.max(np.abs(cs.simulate(other, q, v, duration=DURATION).q - run.q)) > 1e-7
        for other in nudged
    )


@pytest.mark.parametrize("seed", SEEDS[::5])
def test_the_centre_of_mass_of_a_linear_cradle_is_harmonic(seed):
    fixed = {"equations": "linear", "length": 0.3, "bob": "point", "damping": 0.0}
    cradle, q, v = random_case(seed, **fixed)
    run = cs.simulate(cradle, q, v, duration=DURATION)
    share = np.broadcast_to(cradle.mass, cradle.balls)
    share, omega = share / share.sum(), np.sqrt(9.81 / 0.3)
    harmonic = share @ q * np.cos(omega * run.t) + share @ v / omega * np.sin(omega * run.t)
    np.testing.assert_allclose(run.q @ share, harmonic, rtol=0, atol=1e-8)

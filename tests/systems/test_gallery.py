"""Each system of examples/systems/, against a closed form or equations solved by SciPy."""

import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy import cos, sin
from pytest import approx
from scipy.integrate import quad, solve_ivp

import cradle_sym as cs

EXAMPLES = Path(__file__).parents[2] / "examples"
G = 9.81


@cache
def example(name):
    names = runpy.run_path(str(EXAMPLES / "systems" / f"{name}.py"))
    return names["system"], names["values"]


def simulate(name, q0, v0=None, *, duration, sample=None, **changes):
    system, values = example(name)
    model = system.compile(values).with_parameters(**changes)
    run = cs.simulate(model, q0, v0, duration=duration, sample=sample)
    assert np.abs(run.energy.residual).max() < 1e-7 * run.energy.kinetic.max()
    return run


def solve(rates, start, span, **options):
    return solve_ivp(rates, span, start, "DOP853", rtol=1e-12, atol=1e-13, **options)


def solve_with_impacts(rates, gap, bounce, state, end):
    """The final state and the times of impact."""
    gap.terminal, gap.direction, times = True, -1, [0]
    while (part := solve(rates, state, (times[-1], end), events=gap, max_step=0.02)).status:
        times.append(part.t[-1])
        state = bounce(*part.y[:, -1])
    return part.y[:, -1], times[1:]


def test_the_ball_bounces_in_a_geometric_series():
    run, fall = simulate("bouncing_ball", [1], duration=3), np.sqrt(2 / G)
    flights = 2 * fall * 0.7 ** np.arange(1, 10)
    assert run.impacts["t"][:10] == approx(np.cumsum([fall, *flights]), abs=1e-9)
    unseen = 2 * np.sqrt(2 * 1e-12 / G) / 0.3  # the bounces below the engine's touching distance
    assert run.contacts["closed"] == approx([fall * 1.7 / 0.3], abs=unseen)
    assert run.forces[-1] == approx([0.1 * G])


def test_the_double_pendulum_follows_the_textbook_equations():
    m1, m2, l1, l2 = 1.3, 0.6, 0.9, 0.5

    def rates(t, y):
        a, b, u, w = y
        mass = [[(m1 + m2) * l1, m2 * l2 * cos(a - b)], [l1 * cos(a - b), l2]]
        force = [
            -m2 * l2 * w**2 * sin(a - b) - (m1 + m2) * G * sin(a),
            l1 * u**2 * sin(a - b) - G * sin(b),
        ]
        return [u, w, *np.linalg.solve(mass, force)]

    run = simulate("double_pendulum", [2, 2.5], duration=3, m1=m1, m2=m2, l1=l1, l2=l2)
    assert run.q == approx(solve(rates, [2, 2.5, 0, 0], (0, 3), t_eval=run.t).y[:2].T, abs=1e-7)


def test_the_coupled_pendulums_beat():
    run = simulate("coupled_pendulums", [1e-3, 0], duration=20)
    slow, fast = cos(np.sqrt(G) * run.t), cos(np.sqrt(G + 2) * run.t)
    assert run.q / 1e-3 == approx(np.column_stack([slow + fast, slow - fast]) / 2, abs=1e-5)


def test_the_spring_pendulum_follows_newton_in_cartesian_axes():
    def rates(t, y):
        return [*y[2:], *(-4 * G * (1 - 0.75 / np.hypot(*y[:2])) * y[:2] - [0, G])]

    run = simulate("spring_pendulum", [1.2, 0.02], duration=15)
    x, y = solve(rates, [1.2 * sin(0.02), -1.2 * cos(0.02), 0, 0], (0, 15), t_eval=run.t).y[:2]
    assert run.q == approx(np.column_stack([np.hypot(x, y), np.arctan2(x, -y)]), abs=1e-7)
    assert run.q[:, 1].max() > 0.3


def test_the_cart_rebounds_and_the_pole_keeps_its_momentum():
    M, m, l, e = 2, 0.5, 0.6, 0.8

    def rates(t, y):
        _, a, u, w = y
        push = m * sin(a) * (l * w**2 + G * cos(a)) / (M + m * sin(a) ** 2)
        return [u, w, push, -(push * cos(a) + G * sin(a)) / l]

    def bounce(x, a, u, w):
        return [x, a, -e * u, w + (1 + e) * u * cos(a) / l]

    run = simulate("cart_and_pole", [0, 0.4], [1, 0], duration=4)
    end, times = solve_with_impacts(rates, lambda t, y: 1 - y[0], bounce, [0, 0.4, 1, 0], 4)
    assert times and run.impacts["t"] == approx(times, abs=1e-8)
    assert [*run.q[-1], *run.v[-1]] == approx(end, abs=1e-7)


@pytest.mark.parametrize(("spin", "angle"), [(6, np.arccos(G / 18)), (3, 0)])
def test_the_bead_leaves_the_bottom_only_on_a_fast_hoop(spin, angle):
    run = simulate("bead_on_hoop", [0.05], duration=50, Omega=spin)
    assert run.q[-1, 0] == approx(angle, abs=1e-8)


def test_the_ladder_leaves_the_wall_at_two_thirds_of_its_height():
    def speed(angle):
        return np.sqrt(3 * G / 2 * (cos(0.2) - cos(angle)))

    last = np.arccos(2 / 3 * cos(0.2))
    leaves = quad(lambda s: 2 * s / speed(0.2 + s**2), 0, np.sqrt(last - 0.2))[0]
    run = simulate("sliding_ladder", [sin(0.2), 0.2], duration=1.5)
    assert run.contacts["opened"][0] == approx(leaves, abs=1e-8)
    assert run.v[-1] == approx([speed(last) * cos(last), 0], abs=1e-8)
    assert run.q[-1, 1] == approx(np.pi / 2)
    until = simulate("sliding_ladder", [sin(0.2), 0.2], duration=run.contacts["opened"][0])
    assert cos(until.q[-1, 1]) / cos(0.2) == approx(2 / 3, abs=1e-8)


def test_the_impact_oscillator_locks_to_its_drive():
    def rates(t, y):
        return [y[1], 5 * cos(7 * t) - 0.5 * y[1] - 25 * y[0]]

    run = simulate("impact_oscillator", [0], duration=20)
    end, times = solve_with_impacts(
        rates, lambda t, y: 0.05 - y[0], lambda x, u: [x, -0.7 * u], [0, 0], 20
    )
    assert run.impacts["t"] == approx(times, abs=1e-8)
    assert [run.q[-1, 0], run.v[-1, 0]] == approx(end, abs=1e-7)
    assert np.diff(times)[-3:] == approx(2 * np.pi / 7, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("systems/*.py")), ids=lambda path: path.stem)
def test_an_example_runs_as_a_script_and_is_listed(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(path), run_name="__main__")
    assert capsys.readouterr().out
    assert (tmp_path / f"{path.stem}.png").stat().st_size > 10_000
    assert f"(systems/{path.name})" in (EXAMPLES / "README.md").read_text("utf-8")

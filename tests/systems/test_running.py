"""Users' systems on the engine, against closed forms and other solvers."""

import runpy

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.integrate import solve_ivp
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.engine import driver as simulation
from cradle_sym.tapes.mechanism import Mechanism

t = dynamicsymbols._t
x, y, z, theta = dynamicsymbols("x y z theta")
m, g, L, e, W, A = sp.symbols("m g L e W A", positive=True)
PLANE = m * (x.diff() ** 2 + y.diff() ** 2) / 2
VALUES = {m: 2, g: 9.81, L: 1, e: 0.5}
ON_A_ROD = cs.System(
    [x, y],
    kinetic=PLANE,
    potential=m * g * y,
    constraints=[sp.sqrt(x**2 + y**2) - L],
    contacts=[cs.Contact(x - L / 5, e)],
)


def closes(run, share=1e-8):
    size = max(run.energy.kinetic.max(), np.abs(run.energy.potential).max())
    return np.abs(run.energy.residual).max() < share * size


@pytest.mark.parametrize("law", ["sequential", "simultaneous"])
def test_a_constraint_matches_the_angle_through_impacts_and_rest(law):
    angle = cs.System(
        [theta],
        kinetic=m * L**2 * theta.diff() ** 2 / 2,
        potential=-m * g * L * sp.cos(theta),
        contacts=[cs.Contact(L * sp.sin(theta) - L / 5, e)],
    )
    held = cs.simulate(ON_A_ROD.compile(VALUES, contact=law), [0.6, -0.8], duration=10)
    free = cs.simulate(angle.compile(VALUES), [np.arcsin(0.6)], duration=10)
    assert held.q[:, 0] == approx(np.sin(free.q[:, 0]), abs=1e-8)
    assert held.impacts["impulse"][:8] == approx(free.impacts["impulse"][:8], abs=1e-7)
    assert held.contacts["contact"].tolist() == [0]
    assert held.forces[-1] == approx([2 * 9.81 * 0.2 / np.sqrt(0.96)], rel=1e-8)
    assert held.constraint_forces[-1] == approx([-2 * 9.81 / np.sqrt(0.96)], rel=1e-8)
    assert closes(held)


def test_a_constraint_does_not_drift_and_its_force_is_the_tension():
    free = cs.System([x, y], kinetic=PLANE, potential=m * g * y, constraints=ON_A_ROD.constraints)
    run = cs.simulate(free.compile({m: 2, g: 9.81, L: 1}), [0.6, 0.8], duration=300)
    assert np.hypot(*run.q.T) == approx(1, abs=1e-9)
    tension = 2 * (np.sum(run.v**2, axis=1) - 9.81 * run.q[:, 1])
    assert run.constraint_forces[:, 0] == approx(-tension, abs=1e-5)
    assert tension.min() < 0 < tension.max()
    assert run.min_gap is None


def test_a_turning_rod_does_work_through_its_constraint():
    rod = cs.System([x, y], kinetic=PLANE, constraints=[y * sp.cos(W * t) - x * sp.sin(W * t)])
    run = cs.simulate(rod.compile({m: 1, W: 2}), [1, 0], [0, 2], duration=1)
    assert np.hypot(*run.q.T) == approx(np.cosh(2 * run.t), rel=1e-8)
    assert run.energy.work == approx(4 * np.sinh(2 * run.t) ** 2, abs=1e-6)


def test_the_same_bounces_in_the_frame_of_a_moving_table():
    table = A * sp.sin(W * t)
    values = {m: 1, g: 9.81, e: 0.6, A: 0.05, W: 9}
    runs = []
    for height, gap, speed in ((y, y - table, 0), (y + table, y, -0.45)):
        kinetic = m * height.diff(t) ** 2 / 2
        system = cs.System(
            [y], kinetic=kinetic, potential=m * g * height, contacts=cs.Contact(gap, e)
        )
        runs.append(cs.simulate(system.compile(values), [1], [speed], duration=4))
    fixed, riding = runs
    assert fixed.q[:, 0] == approx(riding.q[:, 0] + 0.05 * np.sin(9 * fixed.t), abs=1e-8)
    assert fixed.energy.work == approx(riding.energy.work, abs=1e-7)
    assert len(fixed.contacts) == 1
    assert closes(fixed) and closes(riding)


def test_the_symbolic_impact_is_the_one_that_the_engine_applies():
    system = cs.System(
        [x, theta],
        kinetic=x.diff() ** 2 + x.diff() * theta.diff() * sp.cos(theta) + theta.diff() ** 2 / 2,
        potential=-g * sp.cos(theta),
        contacts=[cs.Contact(1 - A * t - x - sp.sin(theta), e)],
    )
    values = {g: 9.81, e: 0.6, A: 0.3}
    run = cs.simulate(system.compile(values), [0, -0.5], [1, 0], duration=1)
    state, impact = run.impact_states[0], system.impact()

    def at_impact(expr):
        expr = expr.subs(dict(zip([x.diff(), theta.diff()], state["v_before"], strict=True)))
        expr = expr.subs(dict(zip([x, theta], state["q"], strict=True)))
        return np.array(expr.subs(values | {t: state["t"]}), float)

    after = at_impact(impact.matrix) @ state["v_before"] + at_impact(impact.offset)[:, 0]
    assert state["v_after"] == approx(after, rel=1e-10)
    assert run.impacts["impulse"][0] == approx(at_impact(impact.impulse), rel=1e-10)
    assert run.impacts["energy_lost"][0] == approx(at_impact(impact.energy_lost), rel=1e-10)


def test_the_impact_of_two_balls_is_the_textbook_one():
    m1, m2 = sp.symbols("m1 m2", positive=True)
    kinetic = (m1 * x.diff() ** 2 + m2 * y.diff() ** 2) / 2
    impact = cs.System([x, y], kinetic=kinetic, contacts=[cs.Contact(y - x, e)]).impact()
    matrix = sp.Matrix([[m1 - e * m2, (1 + e) * m2], [(1 + e) * m1, m2 - e * m1]]) / (m1 + m2)
    loss = (1 - e**2) * m1 * m2 / (m1 + m2) * (x.diff() - y.diff()) ** 2 / 2
    assert sp.simplify(impact.matrix - matrix).is_zero_matrix
    assert sp.simplify(impact.energy_lost - loss) == 0


def test_virtual_work_and_conserved_momenta():
    system = cs.System(
        [x, y, theta],
        kinetic=PLANE + m * L**2 * theta.diff() ** 2 / 2,
        points={"tip": (x + L * sp.sin(theta), y - L * sp.cos(theta))},
        point_forces=[("tip", (A, 0))],
    )
    assert system.forces == {x: A, y: 0, theta: A * L * sp.cos(theta)}
    assert system.cyclic_coordinates == (x, y, theta)
    assert system.conserved_momenta == {y: m * y.diff()}


def test_a_magnetic_field_turns_a_charge_and_does_no_work():
    system = cs.System([x, y], kinetic=PLANE, potential=-W * m * x * y.diff())
    run = cs.simulate(system.compile({m: 1, W: 3}), [0, 0], [1, 0], duration=5)
    assert run.v[:, 0] == approx(np.cos(3 * run.t), abs=1e-8)
    assert run.energy.total == approx(0.5, abs=1e-8)


def test_a_short_pulse_is_not_stepped_over():
    pulse = sp.Piecewise((1000, (t > 7) & (t < 7.001)), (0, True))
    system = cs.System([x], kinetic=x.diff() ** 2 / 2, forces={x: pulse})
    assert cs.simulate(system.compile(), [0], duration=500).v[-1, 0] == approx(1, abs=1e-8)


def test_a_coordinate_that_only_rounding_moves_does_not_stall_the_run():
    system = cs.System(
        [x, y, z],
        kinetic=(x.diff() ** 2 + y.diff() ** 2 + 3 * z.diff() ** 2) / 2,
        potential=0.35 * (x - y) ** 2 + 1.05 * (z - y) ** 2 + (x + y + 3 * z) ** 2,
    )
    run = cs.simulate(system.compile(), [0.9, 0, -0.3], duration=50_000, sample=100)
    assert run.q[:, 0] == approx(0.9 * np.cos(np.sqrt(0.7) * run.t), abs=1e-6)


def test_new_parameters_need_no_compiling(monkeypatch):
    model = ON_A_ROD.compile(VALUES)
    slow = cs.simulate(model, [0.6, -0.8], duration=1)
    monkeypatch.setattr(Mechanism, "_compiled", None)
    fast = cs.simulate(model.with_parameters({g: 4 * 9.81}, m=7), [0.6, -0.8], duration=1)
    assert fast.impacts["t"][0] == approx(slow.impacts["t"][0] / 2, rel=1e-9)
    assert model.parameters == {"L": 1, "e": 0.5, "g": 9.81, "m": 2}


def test_the_saved_source_runs_in_solve_ivp(tmp_path):
    model = ON_A_ROD.compile(VALUES)
    model.save_source(tmp_path / "rod.py")
    assert "import cradle" not in model.source and "import sympy" not in model.source
    rates = runpy.run_path(str(tmp_path / "rod.py"))["rates"]
    peer = solve_ivp(rates, (0, 0.5), [0.6, -0.8, 0, 0], args=({"g": 3},), rtol=1e-11, atol=1e-11)
    run = cs.simulate(model.with_parameters(g=3), [0.6, -0.8], duration=0.5)
    assert peer.y[:2, -1] == approx(run.q[-1], abs=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("law", ["sequential", "simultaneous"])
def test_a_pile_with_more_contacts_than_freedoms_comes_to_rest(law):
    X, Y = dynamicsymbols("x1:5"), dynamicsymbols("y1:5")
    gaps = [q - 0.5 for q in Y + X] + [1.45 - q for q in X]
    gaps += [
        sp.sqrt((X[i] - X[j]) ** 2 + (Y[i] - Y[j]) ** 2) - 1 for i in range(4) for j in range(i)
    ]
    discs = cs.System(
        X + Y,
        kinetic=sum(q.diff() ** 2 for q in X + Y) / 2,
        potential=9.81 * sum(Y),
        contacts=[cs.Contact(gap, 0.2) for gap in gaps],
    )
    run = cs.simulate(
        discs.compile(contact=law), [0.6, 1.3, 0.7, 1.2, 1, 2.2, 3.4, 4.6], duration=100
    )
    step = np.sqrt(1 - 0.95**2)
    assert run.q[-1, 4:] == approx([0.5, 0.5 + step, 1.5, 1.5 + step], abs=1e-9)
    assert run.forces[-1, :4].sum() == approx(4 * 9.81, rel=1e-8)
    assert closes(run)


@pytest.mark.parametrize("tolerance", [1e-10, 1e-11, 1e-12])
def test_forces_that_cancel_at_the_start_do_not_shrink_the_steps(monkeypatch, tolerance):
    q = dynamicsymbols("q1:8")
    springs = sum(20 * (b - a) ** 2 for a, b in zip([0, *q], q, strict=False))
    kinetic = sum(x.diff() ** 2 for x in q) / 2
    chain = cs.System(q, kinetic=kinetic, potential=springs, forces={q[-1]: sp.sin(2 * t)})
    steps, collect = [], simulation.collect_run

    def counting(model, problem, w):
        steps.append(w.stepper.accepted)
        return collect(model, problem, w)

    monkeypatch.setattr(simulation, "collect_run", counting)
    cs.simulate(chain.compile(), [0.1] * 7, duration=6, tolerance=tolerance)
    assert steps[-1] < 1000


def test_the_rows_asked_for_do_not_change_a_motion_without_contacts():
    angle = dynamicsymbols("angle")
    model = cs.System([angle], kinetic=angle.diff() ** 2 / 2, potential=-sp.cos(angle)).compile()
    fine, coarse, ends = (cs.simulate(model, [2.0], duration=40, sample=s) for s in (0.25, 8, 40))
    assert np.array_equal(coarse.q, fine.q[::32]) and np.array_equal(ends.v[-1], fine.v[-1])

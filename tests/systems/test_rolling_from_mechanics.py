"""Nonholonomic constraints and Coulomb's friction from SymPy, beside SymPy's own equations."""

from functools import cache

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.integrate import solve_ivp
from sympy.physics import mechanics as me

import cradle_sym as cs

t = me.dynamicsymbols._t
x, y, q0, q1, q2, q3, ux, uy, u1, u2, u3 = me.dynamicsymbols("x y q:4 ux uy u1:4")
R, G = sp.Rational(1, 2), 9.81
from_mechanics = cs.System.from_mechanics
needs_coulomb = pytest.mark.skipif(not hasattr(me, "CoulombKineticFriction"), reason="SymPy 1.14")


def ground():
    frame, origin = me.ReferenceFrame("N"), me.Point("O")
    origin.set_vel(frame, 0)
    return frame, origin


def sleigh(form):
    N, origin = ground()
    A = N.orientnew("A", "Axis", [q1, N.z])
    blade = origin.locatenew("B", x * N.x + y * N.y)
    sideways = blade.vel(N).dot(A.y)
    if form == "along":
        blade.set_vel(N, u2 * A.x)
    elif form != "lagrange":
        blade.set_vel(N, ux * N.x + uy * N.y)
    if form != "lagrange":
        A.set_ang_vel(N, u1 * N.z)
    centre = blade.locatenew("G", R * A.x)
    centre.v2pt_theory(blade, N, A)
    body = me.RigidBody("sleigh", centre, A, 1, (me.inertia(A, 0, 0, 0.1), centre))
    coords, rates = [q1, x, y], [q1.diff() - u1, x.diff() - ux, y.diff() - uy]
    if form == "lagrange":
        lagrangian = me.Lagrangian(N, body)
        return me.LagrangesMethod(lagrangian, coords, nonhol_coneqs=[sideways], bodies=[body])
    if form == "along":
        rates[1:] = x.diff() - u2 * sp.cos(q1), y.diff() - u2 * sp.sin(q1)
        return me.KanesMethod(N, coords, [u1, u2], rates, bodies=[body])
    sideways = blade.vel(N).dot(A.y)
    if form == "kane":
        held = {"u_dependent": [uy], "velocity_constraints": [sideways]}
        return me.KanesMethod(N, coords, [u1, ux], rates, bodies=[body], **held)
    rig = me.System(N, origin)
    rig.add_coordinates(*coords)
    rig.add_speeds(u1, ux, uy, independent=[True, True, False])
    rig.add_kdes(*rates)
    rig.add_bodies(body)
    rig.add_nonholonomic_constraints(sideways)
    return rig


def disc(form):
    """With the heading q1, the lean q2 and the spin q3. It touches the floor at (x, y)."""
    N, origin = ground()
    Y = N.orientnew("Y", "Axis", [q1, N.z])
    L = Y.orientnew("L", "Axis", [q2, Y.x])
    B = L.orientnew("B", "Axis", [q3, L.y])
    centre = origin.locatenew("G", x * N.x + y * N.y + R * L.z)
    body = me.RigidBody("disc", centre, B, 2, (me.inertia(L, 0.125, 0.25, 0.125), centre))
    coords, weight = [q1, q2, q3, x, y], [(centre, -2 * G * N.z)]
    rolling = [x.diff() - R * q3.diff() * sp.cos(q1), y.diff() - R * q3.diff() * sp.sin(q1)]
    if form == "lagrange":
        lagrangian = me.Lagrangian(N, body)
        return me.LagrangesMethod(lagrangian, coords, weight, frame=N, nonhol_coneqs=rolling)
    spin = u3 / sp.cos(q2)
    rates = {q1.diff(): spin, q2.diff(): u1, q3.diff(): u2 - spin * sp.sin(q2)}
    B.set_ang_vel(N, u1 * L.x + u2 * L.y + u3 * L.z)
    centre.set_vel(N, B.ang_vel_in(N).cross(R * L.z))
    kinematics = [rate - value for rate, value in rates.items()]
    kinematics = [row.xreplace(rates) for row in rolling] + kinematics
    return me.KanesMethod(N, coords, [u1, u2, u3], kinematics, bodies=[body], forcelist=weight)


def ball_on_a_turntable():
    """In a quaternion, which gives four equations for the three speeds."""
    N, origin = ground()
    B = N.orientnew("B", "Quaternion", (q0, q1, q2, q3))
    B.set_ang_vel(N, u1 * N.x + u2 * N.y + u3 * N.z)
    turning = (sp.Quaternion(0, u1, u2, u3) * sp.Quaternion(q0, q1, q2, q3)).to_Matrix() / 2
    moving = [R * u2 - 3 * y, 3 * x - R * u1]
    centre = origin.locatenew("G", x * N.x + y * N.y)
    centre.set_vel(N, moving[0] * N.x + moving[1] * N.y)
    body = me.RigidBody("ball", centre, B, 1, (me.inertia(N, 0.1, 0.1, 0.1), centre))
    coords = [q0, q1, q2, q3, x, y]
    kinematics = [q.diff() - rate for q, rate in zip(coords, [*turning, *moving], strict=True)]
    return me.KanesMethod(N, coords, [u1, u2, u3], kinematics, bodies=[body])


def sympys_rates(source):
    """Of the coordinates and the speeds."""
    if isinstance(source, me.System):
        source.form_eoms()
        source = source.eom_method
    elif isinstance(source, me.KanesMethod):
        source.kanes_equations()
    else:
        source.form_lagranges_equations()
    parts = [source.mass_matrix_full, source.forcing_full]
    if isinstance(source, me.KanesMethod):
        parts = [me.msubs(part, source.kindiffdict()) for part in parts]
    state = [*source.q, *source.u]
    plain = {symbol: sp.Dummy() for symbol in state}
    both = sp.lambdify([t, [*plain.values()]], [part.xreplace(plain) for part in parts], cse=True)
    return lambda time, y: np.linalg.solve(*both(time, y))[: len(state), 0]


def our_rates(system):
    emitted = {}
    exec(system.code.standalone({}), emitted)
    return emitted["rates"]


C, S = np.cos(0.3), np.sin(0.3)
CASES = {  # the source, SymPy's start, and how many constraints we should find
    "sleigh, Lagrange": (lambda: sleigh("lagrange"), [0.3, 0, 0, 2, -C, -S], 1),
    "sleigh, Kane": (lambda: sleigh("kane"), [0.3, 0, 0, 2, -C, -S], 1),
    "sleigh, System": (lambda: sleigh("system"), [0.3, 0, 0, 2, -C, -S], 1),
    "sleigh, by kd_eqs": (lambda: sleigh("along"), [0, 0, 0, 2, -1], 1),
    "disc, Lagrange": (lambda: disc("lagrange"), [0.3, 0.2, 0, 0, 0, 1, 0.5, 8, 4 * C, 4 * S], 2),
    "disc, by kd_eqs": (lambda: disc("kane"), [0, 0.2, 0, 0, 0, 0.5, 8, 1], 2),
    "ball": (ball_on_a_turntable, [0.5, 0.1, 0.7, 0.5, 0.3, 0.1, 1, -2, 3], 3),
}


@cache
def case(name):
    make, start, _ = CASES[name]
    source = make()
    return from_mechanics(source), sympys_rates(source), np.array(start, float)


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_the_accelerations_are_sympys(name):
    system, theirs, start = case(name)
    n, rates, h = len(system.coords), theirs(0, start), 1e-6
    later, earlier = (theirs(step, start + step * rates) for step in (h, -h))
    ours = our_rates(system)(0, [*start[:n], *rates[:n]])
    assert ours[n:] == approx((later - earlier)[:n] / (2 * h), rel=1e-7, abs=1e-7)
    assert len(system.constraints) == CASES[name][2]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sleigh, Kane", "sleigh, by kd_eqs", "ball"])
def test_a_run_follows_sympys_equations(name):
    system, theirs, start = case(name)
    n = len(system.coords)
    run = cs.simulate(system.compile(), start[:n], theirs(0, start)[:n], duration=2, sample=0.1)
    expected = solve_ivp(theirs, (0, 2), start, "DOP853", run.t, rtol=1e-12, atol=1e-12)
    assert run.q == approx(expected.y[:n].T, abs=2e-7)
    assert run.energy.residual == approx(0, abs=1e-7)


def block(form, real=None, plane=False):
    """On a spring, with Coulomb's, Stribeck's and viscous friction along the way from O."""
    N, origin = ground()
    coords, speeds = (me.dynamicsymbols(names, real=real)[: 1 + plane] for names in ("a b", "u w"))
    point = origin.locatenew("P", sum((q * axis for q, axis in zip(coords, N)), 0 * N.x))  # noqa: B905
    path, body = me.LinearPathway(origin, point), me.Particle("block", point, 2)
    friction = me.CoulombKineticFriction(0.2, 2 * G, path, mu_s=0.3, v_s=0.5, sigma=0.4)
    spring = me.LinearSpring(30, path)
    rates = [q.diff() - u for q, u in zip(coords, speeds, strict=True)]
    if form == "loads":
        loads = friction.to_loads() + spring.to_loads()
        return me.KanesMethod(N, coords, speeds, rates, bodies=[body], forcelist=loads)
    rig = me.System(N, origin)
    rig.add_coordinates(*coords)
    rig.add_speeds(*speeds)
    rig.add_kdes(*rates)
    rig.add_bodies(body)
    rig.add_actuators(friction, spring)
    return rig


@needs_coulomb
@pytest.mark.slow
@pytest.mark.parametrize("form", ["loads", "actuator"])
@pytest.mark.parametrize(("real", "plane"), [(None, False), (True, False), (None, True)])
def test_sympys_friction_slides_as_in_its_own_equations(form, real, plane):
    system = from_mechanics(block(form, real, plane))
    ours, theirs = our_rates(system), sympys_rates(block(form, None, plane))
    for state in np.random.default_rng(0).uniform(-1, 1, (8, 2 + 2 * plane)):
        assert ours(0, state) == approx(theirs(0, state), rel=1e-11)
    assert (system.dissipation != 0) == (form == "actuator")
    if not plane:  # where the pathway has no length, SymPy's own equations have no value
        (friction,), (q,) = system.frictions, system.coords
        assert friction.slip == q.diff()
        assert np.isfinite(ours(0, [0.0, 9.0])).all()


@needs_coulomb
@pytest.mark.slow
def test_sympys_friction_sticks_up_to_its_static_coefficient():
    model, limit = from_mechanics(block("loads")).compile(), 0.3 * 2 * G / 30
    assert np.ptp(cs.simulate(model, [0.999 * limit], duration=1).q) == 0
    run = cs.simulate(model, [5 * limit], duration=5)
    assert run.q.min() < 0 and run.v[-1] == approx(0, abs=1e-14) and abs(run.q[-1]) < limit
    assert run.energy.residual == approx(0, abs=1e-8)


def pushed(force, **parts):
    N, origin = ground()
    body = me.Particle("p", origin.locatenew("P", x * N.x), 1)
    loads = [(body.point, force * N.x)]
    kane = me.KanesMethod(N, [x], [ux], [x.diff() - ux], bodies=[body], forcelist=loads)
    return from_mechanics(kane, **parts)


def test_a_load_is_friction_only_if_it_jumps_with_the_slip():
    belt = pushed(-x - 3 * sp.sign(ux - 1))
    assert belt.frictions == (cs.Friction(x.diff() - 1, 3),) and belt.forces == {x: -x}
    assert pushed(-(ux**2) * sp.sign(ux)).frictions == ()


def test_frictions_and_events_may_be_written_in_the_speeds():
    event = cs.Event(ux - 1, only_if=ux > x, reset={ux: -ux})
    system = pushed(-x, frictions=[cs.Friction(ux, 2)], events=[event])
    v = x.diff()
    assert system.frictions == (cs.Friction(v, 2),)
    assert system.events == (cs.Event(v - 1, only_if=v > x, reset={v: -v}),)

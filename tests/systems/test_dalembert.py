"""Kane's method, joints, and velocities that are no position's rate, beside SymPy's equations."""

from functools import cache

import cloudpickle as pickle
import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.integrate import solve_ivp
from sympy.physics import mechanics as me
from sympy.physics.mechanics.models import multi_mass_spring_damper, n_link_pendulum_on_cart

import cradle_sym as cs

pytestmark = pytest.mark.filterwarnings("error")
t = me.dynamicsymbols._t
q0, q1, q2, q3, u0, u1, u2, u3 = me.dynamicsymbols("q:4 u:4")
m, g, r, k, c, w = sp.symbols("m g r k c w")
VALUES = {m: 1.3, g: 9.81, r: 0.5, k: 7.0, c: 0.3, w: 1.7}
from_mechanics = cs.System.from_mechanics


def ground():
    frame, origin = me.ReferenceFrame("N"), me.Point("O")
    origin.set_vel(frame, 0)
    return frame, origin


def formed(method):
    method.kanes_equations()
    return method


def disc(speeds=False, auxiliary=False):
    """It rolls on a floor, with the heading q1, the lean q2 and the spin q3."""
    N, contact = ground()
    Y = N.orientnew("Y", "Axis", [q1, N.z])
    L = Y.orientnew("L", "Axis", [q2, Y.x])
    R = L.orientnew("R", "Axis", [q3, L.y])
    spin, slip, reaction = R.ang_vel_in(N), *me.dynamicsymbols("slip reaction")
    if speeds:
        R.set_ang_vel(N, u1 * L.x + u2 * L.y + u3 * L.z)
    if auxiliary:
        contact.set_vel(N, slip * L.x)
    centre = contact.locatenew("G", r * L.z)
    centre.v2pt_theory(contact, N, R)
    inertia = me.inertia(L, m * r**2 / 4, m * r**2 / 2, m * r**2 / 4)
    body = me.RigidBody("disc", centre, R, m, (inertia, centre))
    if not speeds:
        body.potential_energy = m * g * r * sp.cos(q2)
        return body, N
    kinematics = [(R.ang_vel_in(N) - spin).dot(axis) for axis in L]
    loads = [(centre, -m * g * Y.z), *[(contact, reaction * L.x)] * auxiliary]
    named = {"bodies": [body], "forcelist": loads, "u_auxiliary": [slip] * auxiliary}
    return me.KanesMethod(N, [q1, q2, q3], [u1, u2, u3], kinematics, **named)


def sleigh(floor=0):
    """q1 is the distance along the blade, and q2 the heading. The floor may move along x."""
    N, blade = ground()
    A = N.orientnew("A", "Axis", [q2, N.z])
    blade.set_vel(N, u1 * A.x + floor * N.x)
    A.set_ang_vel(N, u2 * N.z)
    centre = blade.locatenew("G", r * A.x)
    centre.v2pt_theory(blade, N, A)
    inertia = me.inertia(A, *sp.symbols("idle:2"), m / 10)
    body = me.RigidBody("sleigh", centre, A, m, (inertia, centre))
    loads = [(blade, -k * q1 * A.x), (A, -k * q2 * N.z)]
    kinematics = [q1.diff() - u1, q2.diff() - u2]
    return me.KanesMethod(N, [q1, q2], [u1, u2], kinematics, bodies=[body], forcelist=loads)


def top(quaternion):
    """A heavy body on a ball joint, whose speeds are the components of its angular velocity."""
    N, pivot = ground()
    B, coords = me.ReferenceFrame("B"), [q1, q2, q3, q0][: 3 + quaternion]
    if quaternion:
        B.orient_quaternion(N, (q0, q1, q2, q3))
        spin = sp.Quaternion(0, u1, u2, u3)
        rate = (sp.Quaternion(q0, q1, q2, q3) * spin).to_Matrix() / 2
        kinematics = [q.diff() - x for q, x in zip((q0, q1, q2, q3), rate, strict=True)]
        kinematics = kinematics[1:] + kinematics[:1]
    else:
        B.orient_body_fixed(N, coords, "xyz")
        kinematics = me.kinematic_equations([u1, u2, u3], coords, "body", "xyz")
    B.set_ang_vel(N, u1 * B.x + u2 * B.y + u3 * B.z)
    centre = pivot.locatenew("G", -r * B.z)
    centre.v2pt_theory(pivot, N, B)
    body = me.RigidBody("top", centre, B, m, (me.inertia(B, 1, 2, 3), centre))
    named = {"bodies": [body], "forcelist": [(centre, -m * g * N.z)]}
    if quaternion:
        named |= {"q_dependent": [q0], "configuration_constraints": [sum(q**2 for q in coords) - 1]}
        if hasattr(me.KanesMethod, "holonomic_constraints"):  # then each needs a dependent speed
            growth = (x + u0 * q for x, q in zip(kinematics, coords, strict=True))
            kinematics, named = list(growth), named | {"u_dependent": [u0]}
            named |= {"velocity_constraints": [u0]}
    return me.KanesMethod(N, coords[:3], [u1, u2, u3], kinematics, **named)


def slider_crank():
    """The rod, at the angle q2, has no mass: only the constraint moves it."""
    N, pivot = ground()
    pin = pivot.locatenew("P", r * (sp.cos(q1) * N.x + sp.sin(q1) * N.y))
    slider = pivot.locatenew("S", q3 * N.x)
    closure = [r * sp.cos(q1) + sp.cos(q2) - q3, r * sp.sin(q1) - sp.sin(q2)]
    return me.KanesMethod(
        N,
        [q1],
        [u1],
        [q1.diff() - 2 * u1, q2.diff() - u2, q3.diff() - u3],
        q_dependent=[q2, q3],
        configuration_constraints=closure,
        u_dependent=[u2, u3],
        velocity_constraints=[x.diff(t) for x in closure],
        bodies=[me.Particle("pin", pin, m), me.Particle("slider", slider, 2)],
        forcelist=[(pin, -m * g * N.y), (slider, -c * u3 * N.x)],
    )


def falling_chain():
    N, origin = ground()
    end = me.Particle("end", origin.locatenew("P", q1 * N.x), m * q1)
    loads = [(end.point, m * q1 * g * N.x)]
    return me.KanesMethod(N, [q1], [u1], [q1.diff() - u1], bodies=[end], forcelist=loads)


def cart():
    """With joints, a spring, a damper and a motor."""
    rail, base, pole = me.RigidBody("rail"), me.RigidBody("cart", mass=2), me.RigidBody("pole")
    pole.mass, pole.central_inertia = m, me.inertia(pole.frame, 1, 0, m * r**2 / 3)
    rig = me.System.from_newtonian(rail)
    rig.add_joints(
        me.PrismaticJoint("slide", rail, base, q1, u1, joint_axis=rail.x),
        me.PinJoint("pin", base, pole, q2, u2, child_point=r * pole.y, joint_axis=base.z),
    )
    rig.apply_uniform_gravity(-g * rail.y)
    path = me.LinearPathway(rail.masscenter.locatenew("A", -3 * rail.x), base.masscenter)
    motor = me.TorqueActuator(sp.sin(w * t), rail.z, pole, base)
    rig.add_actuators(me.LinearSpring(k, path, 3), me.LinearDamper(c, path), motor)
    return rig


def hinged(*potentials, weight=True, spring=False):
    """A pendulum of length 1 with the coordinate q1."""
    N, pivot = ground()
    bob = me.Particle("bob", pivot.locatenew("P", sp.sin(q1) * N.x - sp.cos(q1) * N.y), m)
    bob.potential_energy = sum(potentials)
    A = N.orientnew("A", "Axis", [q1, N.z])
    loads = [(bob.point, -m * g * N.y)] * weight + [(A, -(k * q1 + c * u1) * N.z)] * spring
    return me.KanesMethod(N, [q1], [u1], [q1.diff() - u1], bodies=[bob], forcelist=loads)


def values_of(system):
    return {p: VALUES.get(p, 0.7 + n / 10) for n, p in enumerate(system.parameters)}


def reference(method, values):
    """SymPy's own rates of the coordinates and the speeds."""
    state = [*method.q, *method.u]
    parts = [method.mass_matrix_full, method.forcing_full]
    parts = [me.msubs(part, method.kindiffdict()).xreplace(values) for part in parts]
    idle = sp.Tuple(*parts).free_symbols - {t}
    both = sp.lambdify([t, state], [x.xreplace(dict.fromkeys(idle, 1)) for x in parts], cse=True)
    return lambda time, y: np.linalg.solve(*both(time, y))[:, 0]


def emitted_rates(system):
    emitted = {}
    exec(system.code.standalone(system.checked_values(values_of(system))), emitted)
    return emitted["rates"]


def crank_start(angle=0.4, speed=1.5):
    rod = np.arcsin(0.5 * np.sin(angle))
    turn = np.cos(angle) * speed / np.cos(rod)
    slide = -np.sin(angle) * speed - np.sin(rod) * turn
    return [angle, rod, 0.5 * np.cos(angle) + np.cos(rod), speed, turn, slide]


CASES = {
    "disc": (lambda: disc(speeds=True), [0, 0.3, 0, 0.2, 6, 0.5]),
    "disc with an auxiliary speed": (lambda: disc(True, True), [0, 0.3, 0, 0.2, 6, 0.5]),
    "sleigh": (sleigh, [0.1, 0.2, -0.5, 2]),
    "sleigh on a shaken floor": (lambda: sleigh(sp.cos(w * t)), [0.1, 0.2, -0.5, 2]),
    "top in angles": (lambda: top(False), [0.3, 0.2, 0.1, 0.5, -0.3, 1]),
    "top in a quaternion": (lambda: top(True), [0.5, 0.1, 0.7, 0.5, 1, -2, 3]),
    "slider and crank": (slider_crank, crank_start()),
    "falling chain": (falling_chain, [0.5, 0.1]),
    "cart": (cart, [0.2, 1, -0.3, 0.5]),
    "two links on a cart": (lambda: n_link_pendulum_on_cart(2, False), [0, 1, 2, 0.1, 0.2, 0.3]),
    "three masses": (lambda: multi_mass_spring_damper(3, True), [0.1, 0.2, 0.3, 0, 1, 0]),
}


@cache
def case(name):
    """Our system, made before SymPy has formed its equations, and SymPy's rates and start."""
    make, start = CASES[name]
    source = make()
    system = from_mechanics(source)
    if isinstance(source, me.System):
        source.form_eoms()
        source = source.eom_method
    else:
        source.kanes_equations()
    start = start + [0] * (len(source.q) + len(source.u) - len(start))
    return system, reference(source, values_of(system)), np.array(start, float)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in CASES if "links" not in name])
def test_the_accelerations_are_those_of_kanes_equations(name):
    system, theirs, start = case(name)
    n, rates, h = len(system.coords), theirs(0.3, start), 1e-5
    later, earlier = (theirs(0.3 + step, start + step * rates) for step in (h, -h))
    ours = emitted_rates(system)(0.3, [*start[:n], *rates[:n]])
    assert ours[n:] == approx((later - earlier)[:n] / (2 * h), rel=1e-7, abs=1e-7)


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_a_run_follows_kanes_equations_and_keeps_its_ledger(name):
    system, theirs, start = case(name)
    n, model = len(system.coords), pickle.loads(pickle.dumps(system.compile(values_of(system))))
    run = cs.simulate(model, start[:n], theirs(0, start)[:n], duration=2, sample=0.1)
    expected = solve_ivp(theirs, (0, 2), start, "DOP853", run.t, rtol=1e-12, atol=1e-12)
    assert run.q == approx(expected.y[:n].T, abs=2e-7)
    assert run.energy.residual == approx(0, abs=1e-7)
    assert not run.warnings
    if name.startswith(("disc", "top", "two")):  # gravity was a load
        assert not run.energy.work.any()
    assert run.energy.lost_to_damping.any() == (name == "cart")


def test_a_sleigh_straightens():
    N, blade = ground()
    A = N.orientnew("A", "Axis", [q2, N.z])
    blade.set_vel(N, q1.diff() * A.x)
    centre = blade.locatenew("G", A.x / 2)
    centre.v2pt_theory(blade, N, A)
    body = me.RigidBody("b", centre, A, 1, (me.inertia(A, 0, 0, 0.1), centre))
    system = from_mechanics([q1, q2], [body], N)
    run = cs.simulate(system.compile(), [0, 0], [-0.5, 2], duration=5)
    assert run.v[-1] == approx([1.28452319517, 0.00067837855], abs=1e-8)
    assert run.q[-1, 1] == approx(2.331291053, abs=1e-8)
    assert system.cyclic_coordinates == (q1, q2)
    assert system.conserved_momenta == {}


def disc_sources():
    body, N = disc()
    coords, lagrangian = [q1, q2, q3], sp.trigsimp(me.Lagrangian(N, body).expand())
    yield from_mechanics(coords, [body], N)
    yield from_mechanics(me.LagrangesMethod(lagrangian, coords, bodies=[body], frame=N))
    yield from_mechanics(me.LagrangesMethod(lagrangian, coords, bodies=[body]))
    yield from_mechanics(me.LagrangesMethod(lagrangian, coords), [body], N)
    weight, body.potential_energy = body.potential_energy, 0
    yield from_mechanics(me.LagrangesMethod(lagrangian, coords, bodies=[body], frame=N))
    yield from_mechanics(coords, [body], N, potential=weight)


@pytest.mark.slow
def test_a_disc_rolls_alike_from_every_source():
    state = [0.1, 0.3, 0.2, 0.7, -0.4, 5]
    expected = emitted_rates(case("disc")[0])(0, state)
    for system in disc_sources():
        assert emitted_rates(system)(0, state) == approx(expected, rel=1e-12)
        assert sp.simplify(system.potential - m * g * r * sp.cos(q2)) == 0


@pytest.mark.slow
def test_only_the_systems_that_need_it_leave_lagranges_equations():
    needed = {name for name in CASES if "links" not in name and case(name)[0].definition.motions}
    rolling = {name for name in CASES if name.startswith(("disc", "sleigh"))}
    assert needed == rolling | {"falling chain"}
    assert case("sleigh")[0].parameters == (k, m, r)


@pytest.mark.slow
def test_weights_springs_and_dampers_become_energies():
    system = case("cart")[0]
    state = dict(zip([q1.diff(), q1, q2], [0.3, 0.2, 1], strict=True))
    potential = k * q1**2 / 2 - m * g * r * sp.cos(q2)
    assert (system.potential - potential).xreplace(state | VALUES) == approx(0, abs=1e-12)
    assert (system.dissipation - c * q1.diff() ** 2 / 2).xreplace(state | VALUES) == approx(0)
    assert system.forces == {q1: 0, q2: sp.sin(w * t)}


WEIGHT, SPRING = -m * g * sp.cos(q1), k * q1**2 / 2


@pytest.mark.parametrize(
    ("potentials", "loads"),
    [
        ([], {"spring": True}),
        ([WEIGHT], {"spring": True}),
        ([WEIGHT], {"spring": True, "weight": False}),
        ([SPRING, WEIGHT], {"spring": True}),
        ([SPRING], {}),
        ([SPRING, WEIGHT], {"weight": False}),
    ],
)
def test_a_force_acts_once_whether_it_is_a_load_a_potential_or_both(potentials, loads):
    system = from_mechanics(hinged(*potentials, **loads))
    torque = -m * g * sp.sin(q1) - k * q1 - c * q1.diff() * int("spring" in loads)
    assert sp.simplify(system.forcing[0] - torque) == 0


@pytest.mark.slow
def test_small_motions_are_those_of_kanes_linearisation():
    """On a floor that moves steadily, nothing changes; on one that turns, terms remain."""
    N, centre = ground()
    F = N.orientnew("F", "Axis", [w * t, N.z])
    A = F.orientnew("A", "Axis", [q2, N.z])
    centre.set_vel(N, u1 * A.x + r * u2 * A.y)
    body = me.RigidBody("b", centre, A, m, (me.inertia(A, 0, 0, 1), centre))
    loads = [(centre, -k * q1 * A.x), (A, -k * q2 * N.z)]
    kinematics = [q1.diff() - u1, q2.diff() - u2]
    method = formed(
        me.KanesMethod(N, [q1, q2], [u1, u2], kinematics, bodies=[body], forcelist=loads)
    )
    rest = dict.fromkeys([u1.diff(), u2.diff(), q1, q2, u1, u2], 0)
    expected = method.linearize(op_point=rest, A_and_B=True)[0]
    linear = from_mechanics(method).linearize()
    assert sp.zeros(2) != linear.C
    ours = -linear.M.inv() * linear.K.row_join(linear.C)
    assert sp.simplify(ours - expected[2:, :]).is_zero_matrix
    assert "counted among the generalised forces" in linear.derivation().markdown()


@pytest.mark.slow
def test_a_quaternion_has_the_frequencies_of_the_angles():
    frequencies = [
        system.linearize(at, parameters=values_of(system)).natural_frequencies()
        for system, at in (
            (case("top in angles")[0], {q1: 0, q2: 0, q3: 0}),
            (case("top in a quaternion")[0], {q0: 1, q1: 0, q2: 0, q3: 0}),
        )
    ]
    swings = np.sqrt(1.3 * 9.81 * 0.5 / (np.array([2, 1]) + 1.3 * 0.25))
    assert frequencies == [approx([0, *swings], abs=1e-9)] * 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["disc", "sleigh on a shaken floor"])
def test_the_page_works_dalemberts_principle_to_the_equations_that_run(name):
    system = case(name)[0]
    document = system.derivation()
    text, (page,) = document.markdown(), document.pages
    assert "d'Alembert's principle" in text and "Euler–Lagrange" not in text
    assert "达朗贝尔原理" in document.markdown(lang="zh")
    symbols = [*(q.diff(t, n) for n in (2, 1, 0) for q in system.coords), t, *system.parameters]
    ratios = []
    for seed in range(2):
        numbers = dict(zip(symbols, np.random.default_rng(seed).random(len(symbols)), strict=True))
        numbers |= values_of(system)
        sides = (page.equations[f"{q.name}_equation"].sides for q in system.coords)
        shown = sp.Matrix([left - right for left, right in sides]).xreplace(numbers)
        ratios.append(np.array(shown, float) / np.array(system.equations.xreplace(numbers), float))
    assert ratios[0] == approx(ratios[1])  # each was divided by a constant


@pytest.mark.slow
def test_a_coordinate_whose_equation_is_lagranges_keeps_its_momentum():
    N, origin = ground()
    A = N.orientnew("A", "Axis", [q2, N.z])
    origin.set_vel(N, q1.diff() * A.x + r * q2.diff() * A.y + q3.diff() * N.z)
    system = from_mechanics([q1, q2, q3], [me.Particle("p", origin, m)], N)
    assert system.conserved_momenta == {q3: m * q3.diff()}
    assert "q3_conserved_momentum" in system.derivation().formulas


def skate(kinematics, speeds, **constraints):
    N, origin = ground()
    body = me.Particle("p", origin.locatenew("P", q1 * N.x + q2 * N.y + q3 * N.z), m)
    return me.KanesMethod(N, [q1, q2, q3], speeds, kinematics, bodies=[body], **constraints)


def disc_in_part():
    body, N = disc()
    lagrangian = me.Lagrangian(N, body) + q1.diff() ** 2
    return me.LagrangesMethod(lagrangian, [q1, q2, q3], bodies=[body], frame=N)


RATES = [q.diff() - u for q, u in ((q1, u1), (q2, u2), (q3, u3))]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: skate(RATES, [u0, u1, u2, u3]), "do not fix u0.*Add a coordinate"),
        (lambda: skate(None, [u1, u2, u3]), "no kd_eqs"),
        (lambda: hinged(WEIGHT, SPRING), "both from a load and from a body's potential_energy"),
        (disc_in_part, "their kinetic energy is not that of the Lagrangian"),
    ],
)
def test_what_cannot_be_taken_is_refused(make, message):
    with pytest.raises(cs.InputError, match=message):
        from_mechanics(make())


def test_a_force_without_a_formula_is_refused_when_compiling():
    system = from_mechanics(n_link_pendulum_on_cart(1))
    with pytest.raises(cs.InputError, match=r"holds F\(t\).*replace it by a formula"):
        system.compile(dict.fromkeys(system.parameters, 1))

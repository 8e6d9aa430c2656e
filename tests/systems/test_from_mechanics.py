"""Our equations beside those of sympy.physics.mechanics, and systems made from its objects."""

import random

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics import mechanics as me

import cradle_sym as cs

t = me.dynamicsymbols._t
x, y, z, theta = me.dynamicsymbols("x y z theta")
m, g, l, c, F = sp.symbols("m g l c F", positive=True)
N, ORIGIN = me.ReferenceFrame("N"), me.Point("O")
ORIGIN.set_vel(N, 0)
FREE = (x.diff() ** 2 + y.diff() ** 2) / 2


def random_pair(seed):
    """One system twice: for us, and as a LagrangesMethod with each force at a point."""
    draw = random.Random(seed)
    coords = [x, y, z][: 2 + seed % 2]

    def wave():
        phase = draw.randint(1, 3) * draw.choice(coords) + draw.choice([t, *coords])
        return sp.Rational(draw.randint(1, 9), 10) * draw.choice([sp.sin, sp.cos])(phase)

    rates, place = [q.diff() for q in coords], (x + wave(), y * wave() + t**2)
    kinetic = sum((2 + wave()) * u**2 for u in rates) + m * (rates[0] - wave() * rates[1]) ** 2
    kinetic += wave() * rates[-1] + wave()
    potential, dissipation = m * wave() * wave() + x**2, (wave() * rates[0] + rates[1]) ** 4
    forces, push = {q: wave() * draw.choice(rates) for q in coords}, (wave(), wave() * rates[0])
    held = [x + y * wave() + t, z - wave() * wave()][: seed % 3 if z in coords else seed % 4 // 2]
    ours = cs.System(
        coords,
        kinetic=kinetic,
        potential=potential,
        dissipation=dissipation,
        forces=forces,
        point_forces=[(place, push)],
        constraints=held,
    )
    pushed = ORIGIN.locatenew("P", place[0] * N.x + place[1] * N.y)
    loads = [(pushed, push[0] * N.x + push[1] * N.y)]
    for q in coords:
        force = forces[q] - dissipation.diff(q.diff())
        loads.append((ORIGIN.locatenew(q.name, q * N.x), force * N.x))
    theirs = me.LagrangesMethod(kinetic - potential, coords, loads, frame=N, hol_coneqs=held)
    theirs.form_lagranges_equations()
    return ours, theirs


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_random_system_has_the_accelerations_that_sympy_finds(seed):
    ours, theirs = random_pair(seed)
    n, state = len(ours.coords), [*theirs.q, *theirs.u]
    plain = {symbol: sp.Dummy() for symbol in state}
    parts = [part.xreplace(plain) for part in (theirs.mass_matrix_full, theirs.forcing_full)]
    both = sp.lambdify([t, m, *plain.values()], parts, cse=True)
    for system in (ours, cs.System.from_mechanics(theirs)):
        emitted = {}
        exec(system.code.standalone({"m": 1.7}), emitted)  # `source`, without waiting for Numba
        for time, *point in np.random.default_rng(seed).uniform(-1, 1, (5, 2 * n + 1)):
            expected = np.linalg.solve(*both(time, 1.7, *point))[: 2 * n, 0]
            assert emitted["rates"](time, point) == approx(expected, rel=1e-9, abs=1e-11)


@pytest.mark.parametrize("seed", [2, 5])
def test_the_symbolic_equations_are_sympys_with_multipliers_of_the_other_sign(seed):
    ours, theirs = random_pair(seed)
    signs = dict(zip(theirs.lam_vec, [-force for force in ours.multipliers], strict=True))
    unknowns = [t, m, *theirs.q, *theirs.u, *theirs.u.diff(t), *ours.multipliers]
    numbers = dict(zip(unknowns, map(sp.Float, np.linspace(0.3, 1.9, len(unknowns))), strict=True))
    difference = (ours.equations - theirs.eom.xreplace(signs)).xreplace(numbers)
    assert np.array(difference, float) == approx(0, abs=1e-10)


def rod():
    frame = N.orientnew("A", "Axis", (theta, N.z))
    centre = ORIGIN.locatenew("G", -l / 2 * frame.y)
    inertia = me.inertia(frame, m * l**2 / 12, 0, m * l**2 / 12)
    body = me.RigidBody("rod", centre, frame, m, (inertia, centre))
    body.potential_energy = m * g * centre.pos_from(ORIGIN).dot(N.y)
    return body, ORIGIN.locatenew("tip", -l * frame.y)


def test_a_rod_with_a_particle_takes_loads_points_and_the_other_arguments():
    body, tip = rod()
    system = cs.System.from_mechanics(
        [theta],
        [body, me.Particle("bob", tip, m)],
        N,
        loads=[me.Force(tip, F * N.x), (body.frame, -c * theta.diff() * N.z), (tip, 0)],
        potential=-m * g * l * sp.cos(theta),
        forces={theta: 1},
        contacts=[cs.Contact(theta + 1, 0.5)],
        origin=ORIGIN,
        points={"pivot": ORIGIN, "tip": tip, "mark": (1, 2)},
    )
    torque = 1 + F * l * sp.cos(theta) - c * theta.diff() - 3 * m * g * l * sp.sin(theta) / 2
    assert sp.simplify(system.mass_matrix[0]) == 4 * m * l**2 / 3
    assert sp.simplify(system.forcing[0] - torque) == 0
    assert system.contacts[0].gap == theta + 1
    assert system.definition.points["tip"] == (l * sp.sin(theta), -l * sp.cos(theta))


def test_a_lagrangian_is_split_by_its_bodies_or_else_at_rest():
    bead = me.Particle("bead", ORIGIN.locatenew("B", x * N.x + c * t * N.y), m)
    bead.potential_energy = F * x
    lagrangian = me.Lagrangian(N, bead)
    known = cs.System.from_mechanics(me.LagrangesMethod(lagrangian, [x], bodies=[bead], frame=N))
    bare = cs.System.from_mechanics(me.LagrangesMethod(lagrangian, [x]))
    assert known.potential == F * x
    assert sp.expand(bare.potential) == F * x - m * c**2 / 2
    assert sp.expand(bare.lagrangian - known.lagrangian) == 0


LOST = me.Point("lost")
KANE = me.Point("K")
KANE.set_vel(N, y * N.x)
PLAIN = me.LagrangesMethod(x.diff() ** 2, [x], frame=N)


@pytest.mark.parametrize(
    ("arguments", "named", "message"),
    [
        ([me.LagrangesMethod(FREE, [x, y], nonhol_coneqs=[FREE - 1])], {}, "not linear"),
        ([me.KanesMethod(N, [x], [y], [x.diff() - y])], {}, "KanesMethod has no bodies"),
        ([rod()[0]], {}, "cannot take a RigidBody"),
        ([[theta], [rod()[0]]], {}, "frame is None"),
        ([[theta], [ORIGIN], N], {}, "list of Particles and RigidBodies"),
        ([[theta], [rod()[0]] * 2, N], {}, "twice"),
        ([[x], [me.Particle("p", LOST, m)], N], {}, "lost.*set_vel"),
        ([me.LagrangesMethod(FREE, [x], bodies=[rod()[0]]), [rod()[0]]], {}, "Leave out bodies"),
        ([PLAIN], {"loads": [(ORIGIN, F)]}, "a load is"),
        ([PLAIN], {"loads": [(KANE, N.x)]}, "velocity of K holds y"),
        ([PLAIN], {"points": {"pivot": ORIGIN}}, "Give origin="),
        ([PLAIN], {"contact": []}, "Did you mean contacts"),
    ],
)
def test_what_cannot_be_taken_is_refused(arguments, named, message):
    with pytest.raises(cs.InputError, match=message):
        cs.System.from_mechanics(*arguments, **named)

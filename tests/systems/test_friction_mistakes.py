"""Friction, rolling and events: what is refused, and what needs no run."""

import dataclasses

import cloudpickle as pickle
import numpy as np
import pytest
import sympy as sp
from pytest import approx
from sympy.physics.mechanics import dynamicsymbols

import cradle_sym as cs
from cradle_sym.models.system.model import CompiledSystem

t = dynamicsymbols._t
x, y, theta = dynamicsymbols("x y theta")
u, v, w = x.diff(), y.diff(), theta.diff()
mu, mu_s, F = sp.symbols("mu mu_s F")
BLADE = v * sp.cos(theta) - u * sp.sin(theta)


def system(**parts):
    return cs.System([x, y, theta], kinetic=(u**2 + v**2 + w**2) / 2, **parts)


def model(values=None, **parts):
    """Without waiting for machine code."""
    one = system(**parts)
    return CompiledSystem(one, "sequential", one.checked_values(values))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cs.Contact(y, friction=0.3), "friction is 0.3, but slip is missing"),
        (lambda: cs.Contact(y, friction=mu), "friction is mu, but slip is missing"),
        (lambda: cs.Contact(y, static_friction=0.3), "static_friction is 0.3, but slip is missing"),
        (lambda: cs.Contact(y, friction=-0.3, slip=u), "friction is -0.3, but must be 0 or more"),
        (lambda: cs.Contact(y, friction=np.nan, slip=u), "friction is nan"),
        (lambda: cs.Contact(y, friction=1, static_friction=0.5, slip=u), "0.5, which is below"),
        (lambda: cs.Contact(y, friction=1, slip=(u, v, w)), "slip has 3 parts"),
        (lambda: cs.Friction(u, -1), "force is -1"),
        (lambda: cs.Friction(u, 2, static=1), "static is 1, which is below force, 2"),
        (lambda: cs.Friction(None, 2), "slip is None"),
        (lambda: cs.Friction("x'", 2), "slip is .* must be a number or a SymPy expression"),
        (lambda: cs.Event(x > 1), r"when is x\(t\) > 1.*Write x\(t\) - 1, with direction=1"),
        (lambda: cs.Event(x, direction=2), "direction is 2"),
        (lambda: cs.Event(x, direction="up"), "direction is .up"),
        (lambda: cs.Event(x, direction=True), "direction is [Tt]rue"),
        (lambda: cs.Event(x, only_if=y), "only_if is .* must be a condition"),
        (lambda: cs.Event(x, only_if=lambda: True), "only_if is .* must be a condition"),
        (lambda: cs.Event(x, only_if=y == 0), "only_if is False"),
        (lambda: cs.Event(x, stop="yes"), "stop is .yes"),
        (lambda: cs.Event(x, reset=[0]), "reset is .* must be a dict"),
        (lambda: cs.Event(x, reset={u: "0"}), r"reset\[x'\] is"),
    ],
)
def test_a_bad_part_is_refused(make, message):
    with pytest.raises(cs.InputError, match=message):
        make()


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"contacts": [cs.Contact(y, slip=u**2)]}, "slip of contact 1 is .* not linear"),
        ({"frictions": [cs.Friction(abs(u), 1)]}, "slip of friction 1 is .* not linear"),
        ({"frictions": [cs.Friction((u, u * v), 1)]}, "slip of friction 1 is .* not linear"),
        ({"frictions": [cs.Friction(x, 1)]}, "slip of friction 1 is x.*holds no rate"),
        ({"frictions": [cs.Friction(u.diff(), 1)]}, "slip of friction 1 .* acceleration"),
        ({"frictions": [cs.Friction((u, 0), 1)]}, "a multiple of the other"),
        ({"frictions": [cs.Friction((w * sp.cos(y), w * sp.sin(y)), 1)]}, "a multiple of the"),
        ({"frictions": [cs.Contact(y)]}, r"Write Friction\(slip, force\)"),
        ({"frictions": [cs.Friction(u, 1)] * 101}, "101 places with friction.*limit is 100"),
        ({"constraints": [u * v]}, "constraint 1 is .* not linear"),
        ({"events": [x]}, r"Write Event\(when\)"),
        ({"events": [cs.Event(mu)]}, "when of event 1 is mu, which never changes"),
        ({"events": [cs.Event(x, reset={mu: 0})]}, "event 1 names mu, which is no coordinate"),
        ({"events": [cs.Event(x, reset={u.diff(): 0})]}, "names x'', which is no coordinate"),
        ({"events": [cs.Event(x, reset={sp.Symbol("x"): 0})]}, "the very object"),
        ({"events": [cs.Event(x, reset={u: 0, "x'": 1})]}, "names x' twice"),
        ({"events": [cs.Event(x, reset={u: u.diff()})]}, "reset of x' in event 1 .* acceleration"),
    ],
)
def test_a_bad_system_is_refused(parts, message):
    with pytest.raises(cs.InputError, match=message):
        system(**parts)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"forces": {x: -sp.sign(u)}}, r"Friction\(slip, force\)"),
        ({"frictions": [cs.Friction(u, 2 + sp.sign(u))]}, "force of friction 1 jumps"),
        ({"constraints": [u - sp.Heaviside(t - 1)]}, "constraint 1 jumps where t - 1"),
        ({"events": [cs.Event(sp.sign(x))]}, "when of event 1 jumps"),
        ({"events": [cs.Event(sp.Mod(t, 2) - 1)]}, "when of event 1 holds Mod.*sin"),
        ({"events": [cs.Event(x, reset={x: sp.Piecewise((0, y > 0))})]}, "End the Piecewise"),
    ],
)
def test_a_jump_that_cannot_be_followed_is_refused(parts, message):
    with pytest.raises(cs.InputError, match=message):
        model(**parts)


def test_coefficients_are_checked_whenever_their_values_change():
    contact = cs.Contact(y, friction=mu, static_friction=mu_s, slip=u)
    good = model({mu: 0.3, mu_s: 0.5, F: 2}, contacts=[contact], frictions=[cs.Friction(w, F - 1)])
    for change, message in [
        ({mu: -0.1}, "the friction of contact 1, mu, is -0.1"),
        ({mu: 0.6}, "static_friction of contact 1, mu_s, is 0.5, but the friction .* is 0.6"),
        ({F: 0}, "the force of friction 1, F - 1, is -1"),
    ]:
        with pytest.raises(cs.InputError, match=message):
            good.with_parameters(change)
    assert [good.schema[name].at_least for name in ("mu", "mu_s", "F")] == [0, 0, None]


def test_friction_that_depends_on_the_state_is_checked_at_the_start():
    rising = model({F: 1}, frictions=[cs.Friction(u - 1, x + abs(u - 1), static=F)])
    rising.problem([1, 0, 0], [9, 0, 0])  # it may outgrow the static force as it speeds up
    with pytest.raises(cs.InputError, match="is 1 at no slip, but the force .* is 2"):
        rising.problem([2, 0, 0], [9, 0, 0])
    with pytest.raises(cs.InputError, match="force of friction 1, .* is -1 at the start"):
        rising.problem([-1, 0, 0], [1, 0, 0])


def test_a_start_must_roll_to_within_its_rounding():
    skate = model(constraints=[BLADE])
    with pytest.raises(cs.InputError, match="velocities break constraint 1: .* is 1, not 0"):
        skate.problem([0, 0, 0], [1, 1, 0])
    with pytest.raises(cs.InputError, match="velocities break constraint 1"):
        skate.problem([0, 0, 0.7857], [1, 1, 0])
    turned = skate.problem([0, 0, np.pi / 6], [0.8660, 0.5, 0])
    assert turned.v0[1] / turned.v0[0] == approx(np.tan(np.pi / 6), rel=1e-9)
    moved = skate.problem([0, 0, 0.7854], [1, 1, 0])
    assert moved.q0[2] == approx(np.pi / 4, abs=1e-9) and moved.v0.tolist() == [1, 1, 0]
    assert [note.code for note in moved.notes] == ["start-moved"]


def test_a_momentum_is_not_conserved_where_friction_or_a_reset_changes_it():
    assert list(system(frictions=[cs.Friction(u, 1)]).conserved_momenta) == [y, theta]
    assert list(system(contacts=[cs.Contact(y, friction=1, slip=u)]).conserved_momenta) == [theta]
    assert list(system(constraints=[BLADE]).conserved_momenta) == [theta]
    assert list(system(events=[cs.Event(x, reset={x: 1, v: -v})]).conserved_momenta) == [x, theta]


def test_the_equations_and_the_source_hold_friction_as_it_slides():
    sliding = model(frictions=[cs.Friction((u, v), 10), cs.Friction(w - 1, 2)])
    state = dict.fromkeys([u.diff(), v.diff(), w.diff()], 0) | {u: 3, v: 4, w: 0}
    assert list(sliding.system.equations.xreplace(state)) == [6, 8, -2]
    saved = {}
    exec(sliding.source, saved)
    assert saved["rates"](0, [0, 0, 0, 3, 4, 0])[3:] == approx([-6, -8, 2])
    assert saved["rates"](0, [0, 0, 0, 0, 0, 1])[3:] == approx([0, 0, 0])
    assert "never sticks" in saved["rates"].__doc__


def test_an_impact_with_friction_has_no_matrix():
    rough = system(contacts=[cs.Contact(y, friction=0.3, slip=u), cs.Contact(x)])
    assert rough.impact(1).effective_mass == 1
    with pytest.raises(cs.InputError, match=r"contacts\[0\] has friction"):
        rough.impact(0)


def test_each_new_part_changes_a_models_identity_and_survives_pickling():
    rough, smooth = cs.Contact(y, friction=0.3, slip=u), cs.Contact(y)
    variants = [
        {"contacts": [smooth, smooth]},
        {"contacts": [smooth, rough]},
        {"contacts": [rough, smooth]},
        {"contacts": [dataclasses.replace(rough, static_friction=0.4), smooth]},
        {"frictions": [cs.Friction(u, 1)]},
        {"events": [cs.Event(x)]},
        {"events": [cs.Event(x, only_if=y > 0, reset={x: 1})]},
    ]
    models = [model(**parts) for parts in variants]
    assert len({one.identity()[""] for one in models}) == len(variants)
    assert pickle.loads(pickle.dumps(models[-1])).identity() == models[-1].identity()

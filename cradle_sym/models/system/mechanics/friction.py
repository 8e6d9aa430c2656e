"""Finds Coulomb's friction among a mechanism's loads, where SymPy writes it with sign(slip)."""

import sympy as sp

from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.mechanics.loads import Load
from cradle_sym.models.system.mechanics.speeds import Kinematics
from cradle_sym.models.system.nonsmooth import Friction
from cradle_sym.models.system.smoothness import vanishes_with
from cradle_sym.symbolic.calculus import derivative


def friction_apart(loads: list[Load], x: Kinematics) -> tuple[list[Load], list[Friction]]:
    """The other loads, and the frictions. A pathway's force comes as one load at each end."""
    rubbing = [load for load in loads if load.is_work and load.forces.has(sp.sign)]
    forces = sum((load.forces.applyfunc(x.plain) for load in rubbing), sp.zeros(len(x.q), 1))
    frictions = []
    for step in sorted((step for step in forces.atoms(sp.sign) if step.has(*x.v)), key=str):
        if found := _friction_of(step, forces, x):
            friction, forces = found
            frictions.append(friction.mapped(x.thaw))
    if not frictions:
        return loads, []
    return [*(load for load in loads if load not in rubbing), Load(x.thaw(forces))], frictions


def _friction_of(
    step: sp.Expr, forces: sp.Matrix, x: Kinematics
) -> tuple[Friction, sp.Matrix] | None:
    """With the forces that remain. None unless the step's part opposes a slip, and jumps there."""
    marker, (slip,) = sp.Dummy(real=True), step.args
    effect = forces.xreplace({step: marker}).applyfunc(lambda force: derivative(force, marker))
    if effect.has(marker) or all(vanishes_with(part, slip) for part in effect):
        return None
    # The length of a straight pathway is Abs(x), whose rate has no value at 0. That of x serves.
    places = [part.args[0] for part in slip.atoms(sp.Abs, sp.sign) if not part.has(*x.v)]
    straight = {abs(f): f for f in places} | {sp.sign(f): sp.S.One for f in places}
    rest = forces.xreplace({step: sp.S.Zero})
    for change in (straight, {}):
        speed = slip.xreplace(change)
        speed = sp.cancel(speed) if change else speed
        gradient = x.gradient(speed, x.v)
        if gradient.has(*x.v):
            continue
        i = min(
            (i for i, g in enumerate(gradient) if g != 0), key=lambda i: gradient[i].count_ops()
        )
        force = _reduced(-effect[i].xreplace(change) / gradient[i], x)
        if x.cancel(effect * step + force * gradient * sp.sign(speed)):
            return Friction(speed, force), rest.applyfunc(lambda f: _changed(f, change, x))  # noqa: B023
    return None


def _reduced(quotient: sp.Expr, x: Kinematics) -> sp.Expr:
    """Stribeck's exponential is kept whole: as a denominator it would overflow."""
    masks = {part: sp.Dummy(positive=True) for part in quotient.atoms(sp.exp)}
    quotient = sp.factor_terms(quotient.xreplace(masks))
    quotient = Equations.tidy(quotient) if quotient.has(*x.q) else quotient
    return quotient.xreplace({mask: part for part, mask in masks.items()})


def _changed(force: sp.Expr, change: dict[sp.Expr, sp.Expr], x: Kinematics) -> sp.Expr:
    """In each term that keeps its value."""
    terms = ((term, term.xreplace(change)) for term in sp.Add.make_args(force))
    return sp.Add(*(new if x.cancel([new - old]) else old for old, new in terms))

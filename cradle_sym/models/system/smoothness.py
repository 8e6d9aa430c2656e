"""Jumps in a system's formulas: those that the engine can cross, and those that it cannot."""

from collections import defaultdict
from collections.abc import Sequence

import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.jumps import piecewise_jump
from cradle_sym.symbolic.calculus import derivative

STEPS = (sp.sign, sp.Heaviside)
SAWS = (sp.floor, sp.ceiling, sp.Mod)


def without_spikes(expr: sp.Expr, equations: Equations) -> sp.Expr:
    """Drop each delta function that is multiplied by zero, and refuse any other."""
    effects = _effects(expr, sp.DiracDelta)
    for spike, effect in effects.items():
        if not vanishes_with(effect, spike.args[0]):
            raise _energy_jumps(spike.args[0], "sign or Heaviside", equations)
    return expr.xreplace(dict.fromkeys(effects, sp.S.Zero))


def _energy_jumps(edge: sp.Expr, cause: str, equations: Equations) -> InputError:
    remedy = "use a Contact" if edge.has(*equations.q) else "give what is switched as a force"
    return InputError(
        f"an energy jumps where {equations.thaw(edge)} is 0 (by {cause}), which takes an infinite "
        f"force or power. Make it continuous, or {remedy}."
    )


def check_continuous(equations: Equations) -> None:
    """Lagrange's equations would miss a jump in an energy, and the engine one in a gap."""
    e = equations
    if any(force.has(sp.DiracDelta) for force in e.applied):
        raise InputError(
            "a force holds DiracDelta, which cannot be simulated. Give a short pulse with "
            "Piecewise, or start a second run from the velocity after the blow."
        )
    _check_complete([e.lagrangian, *e.forcing, *(row.value for row in e.rows)], e)
    for part in sp.Tuple(e.lagrangian, *(row.value for row in e.rows)).atoms(*SAWS):
        if part.has(e.t, *e.q, *e.v):
            raise InputError(
                f"an energy, gap or constraint holds {e.thaw(part)}, which jumps and cannot be "
                "differentiated. Write it with continuous functions."
            )
    if (jump := piecewise_jump(e.lagrangian, [e.t, *e.q, *e.v])) is not None:
        raise _energy_jumps(jump.lhs - jump.rhs, "Piecewise", e)
    for row in e.rows:
        if (edge := _jump(row.value, [e.t, *e.q])) is not None:
            raise InputError(
                f"the gap or constraint {e.thaw(row.value)} jumps where "
                f"{e.thaw(edge)} is 0, which would move a body in no time. "
                "Make it continuous, as with a steep ramp."
            )


def _check_complete(exprs: list[sp.Expr], equations: Equations) -> None:
    for part in sp.Tuple(*exprs).atoms(sp.Piecewise):
        if part.args[-1].cond is not sp.true:
            raise InputError(
                f"{equations.thaw(part)} has no value where none of its conditions holds. "
                "End the Piecewise with (value, True)."
            )


def _jump(expr: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Expr | None:
    """What is zero where it jumps, by a step or a Piecewise."""
    expr = expr.xreplace({step: step.rewrite(sp.Piecewise) for step in expr.atoms(*STEPS)})
    return None if (jump := piecewise_jump(expr, variables)) is None else jump.lhs - jump.rhs


def check_nonsmooth_parts(equations: Equations) -> None:
    """Rolling, friction and events. A slip may jump, as when a belt is switched on."""
    e, state = equations, [equations.t, *equations.q, *equations.v]
    held = e.rows[len(e.definition.contacts) :]
    rolling = [(f"constraint {k + 1}", held[k].rate) for k in e.definition.rolling]
    whens = [(f"the when of event {n}", x.when) for n, x in enumerate(e.event_rows, 1)]
    slips = [(f"the slip of {x.name}", row.rate) for x in e.dry_frictions for row in x.slips]
    grips = [named for place in e.dry_frictions for named in place.grips]
    resets = [x for event in e.event_rows for x in event.after]
    _check_complete([*(expr for _, expr in rolling + whens + slips + grips), *resets], e)
    for name, expr in rolling + whens + slips:
        for saw in (saw for saw in expr.atoms(*SAWS) if saw.has(*state)):
            raise InputError(
                f"{name} holds {e.thaw(saw)}, which jumps and cannot be differentiated. Write it "
                "with sin, which is zero once in each half turn."
            )
    for parts, fault in ((rolling, "takes an infinite force"), (whens, "is no crossing")):
        for name, expr in parts:
            if (edge := _jump(expr, state)) is not None:
                raise InputError(
                    f"{name} jumps where {e.thaw(edge)} is 0, which {fault}. Make it continuous."
                )
    for name, expr in grips:
        if (edge := _jump(expr, e.v)) is not None:
            raise InputError(
                f"{name} jumps where {e.thaw(edge)} is 0. Give only its size, "
                "continuous in the rates: it opposes the slip by itself, and has its own static "
                "value."
            )


def check_no_dry_friction(force: sp.Expr, equations: Equations) -> None:
    """A force that jumps with a velocity makes a body stick, and steps cannot follow that."""
    for step, effect in _effects(force, *STEPS).items():
        if step.has(*equations.v) and not vanishes_with(effect, step.args[0]):
            raise _dry_friction(f"the {type(step).__name__} of {equations.thaw(step.args[0])}")
    if (jump := piecewise_jump(force, equations.v)) is not None:
        raise _dry_friction(f"the Piecewise condition {equations.thaw(jump)}")


def _dry_friction(cause: str) -> InputError:
    return InputError(
        f"a force jumps with {cause}, as dry friction does (Abs in dissipation gives that too). "
        "Give it as frictions=[Friction(slip, force)], or on a Contact, so that it can stick."
    )


def _effects(expr: sp.Expr, *kinds: type) -> dict[sp.Expr, sp.Expr]:
    """The expression's derivative by each of its parts of these kinds. One pass serves a sum."""
    if not expr.has(*kinds):
        return {}
    if not (expr.is_Add or expr.is_Mul):
        marker = sp.Dummy(real=True)
        slopes = {x: derivative(expr.xreplace({x: marker}), marker) for x in expr.atoms(*kinds)}
        return {part: slope.xreplace({marker: part}) for part, slope in slopes.items()}
    terms = defaultdict(list)
    for i, inner in enumerate(expr.args):
        if effects := _effects(inner, *kinds):
            factor = sp.Mul(*expr.args[:i], *expr.args[i + 1 :]) if expr.is_Mul else 1
            for part, effect in effects.items():
                terms[part].append(factor * effect)
    return {part: sp.Add(*effects) for part, effects in terms.items()}


def vanishes_with(effect: sp.Expr, argument: sp.Expr) -> bool:
    if effect.subs(argument, 0) == 0:
        return True
    linear = [x for x in argument.free_symbols if not argument.diff(x).has(x)]
    roots = ({x: -argument.subs(x, 0) / argument.diff(x)} for x in linear if x.is_Dummy)
    return any(sp.expand(effect.xreplace(root)) == 0 for root in roots)


def switching_times(exprs: list[sp.Expr], equations: Equations) -> list[sp.Expr]:
    """When a formula changes its branch, where that depends on the time alone and linearly."""
    t, whole = equations.t, sp.Tuple(*exprs)
    switches = {part.args[0] for part in whole.atoms(*STEPS, sp.Abs)}
    switches |= {part.lhs - part.rhs for part in whole.atoms(sp.Rel)}
    switches |= {a - part.args[0] for part in whole.atoms(sp.Max, sp.Min) for a in part.args}
    timed = (s for s in switches if s.has(t) and not s.has(*equations.q, *equations.v))
    times = {-s.subs(t, 0) / s.diff(t) for s in timed if not s.diff(t).has(t) and s.diff(t) != 0}
    return sorted(times, key=str)

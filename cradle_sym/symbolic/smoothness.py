"""Jumps in a system's formulas: those that the engine can cross, and those that it cannot."""

import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.symbolic.equations import Equations

STEPS = (sp.sign, sp.Heaviside)


def without_spikes(expr: sp.Expr, equations: Equations) -> sp.Expr:
    """Drop each delta function that is multiplied by zero, and refuse any other."""
    for spike in expr.atoms(sp.DiracDelta):
        if not _is_continuous(expr, spike):
            raise InputError(
                f"an energy jumps where {equations.thaw(spike.args[0])} is 0 (by sign or "
                "Heaviside), which takes an infinite force. Make it continuous, or use a Contact."
            )
        expr = expr.xreplace({spike: sp.S.Zero})
    return expr


def check_no_dry_friction(force: sp.Expr, equations: Equations) -> None:
    """A force that jumps with a velocity makes a body stick, and steps cannot follow that."""
    for step in force.atoms(*STEPS):
        if step.has(*equations.v) and not _is_continuous(force, step):
            speed = equations.thaw(step.args[0])
            raise InputError(
                f"a force jumps with the {type(step).__name__} of {speed}, as dry friction does "
                "(Abs in dissipation gives that too). Sticking is not simulated: smooth the jump, "
                "as in tanh(v / v0) with a small speed v0."
            )


def _is_continuous(expr: sp.Expr, part: sp.Expr) -> bool:
    """Whether `part` has no effect on the expression where its own argument is zero."""
    marker, argument = sp.Dummy(real=True), part.args[0]
    effect = expr.xreplace({part: marker}).diff(marker)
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

"""Jumps in a system's formulas: those that the engine can cross, and those that it cannot."""

import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.jumps import piecewise_jump

STEPS = (sp.sign, sp.Heaviside)
SAWS = (sp.floor, sp.ceiling, sp.Mod)


def without_spikes(expr: sp.Expr, equations: Equations) -> sp.Expr:
    """Drop each delta function that is multiplied by zero, and refuse any other."""
    for spike in expr.atoms(sp.DiracDelta):
        if not _is_continuous(expr, spike):
            raise _energy_jumps(spike.args[0], "sign or Heaviside", equations)
        expr = expr.xreplace({spike: sp.S.Zero})
    return expr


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
    for part in sp.Tuple(e.lagrangian, *e.forcing, *(r.value for r in e.rows)).atoms(sp.Piecewise):
        if part.args[-1].cond is not sp.true:
            raise InputError(
                f"{e.thaw(part)} has no value where none of its conditions holds. "
                "End the Piecewise with (value, True)."
            )
    for part in sp.Tuple(e.lagrangian, *(row.value for row in e.rows)).atoms(*SAWS):
        if part.has(e.t, *e.q, *e.v):
            raise InputError(
                f"an energy, gap or constraint holds {e.thaw(part)}, which jumps and cannot be "
                "differentiated. Write it with continuous functions."
            )
    if (jump := piecewise_jump(e.lagrangian, [e.t, *e.q, *e.v])) is not None:
        raise _energy_jumps(jump.lhs - jump.rhs, "Piecewise", e)
    for row in e.rows:
        value = row.value.xreplace({s: s.rewrite(sp.Piecewise) for s in row.value.atoms(*STEPS)})
        if (jump := piecewise_jump(value, [e.t, *e.q])) is not None:
            raise InputError(
                f"the gap or constraint {e.thaw(row.value)} jumps where "
                f"{e.thaw(jump.lhs - jump.rhs)} is 0, which would move a body in no time. "
                "Make it continuous, as with a steep ramp."
            )


def check_no_dry_friction(force: sp.Expr, equations: Equations) -> None:
    """A force that jumps with a velocity makes a body stick, and steps cannot follow that."""
    for step in force.atoms(*STEPS):
        if step.has(*equations.v) and not _is_continuous(force, step):
            raise _dry_friction(f"the {type(step).__name__} of {equations.thaw(step.args[0])}")
    if (jump := piecewise_jump(force, equations.v)) is not None:
        raise _dry_friction(f"the Piecewise condition {equations.thaw(jump)}")


def _dry_friction(cause: str) -> InputError:
    return InputError(
        f"a force jumps with {cause}, as dry friction does (Abs in dissipation gives that too). "
        "Sticking is not simulated: smooth the jump, as in tanh(v / v0) with a small speed v0."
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

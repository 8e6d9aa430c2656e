"""The Euler-Lagrange equation of one coordinate, term by term."""

from dataclasses import dataclass

import sympy as sp

from cradle_sym.documents.notation import Partial, Rate
from cradle_sym.documents.steps import Derivation, plain_name
from cradle_sym.symbolic.calculus import TIME, partial, rate

LAGRANGIAN = sp.Symbol(r"\mathcal{L}")
DISSIPATION = sp.Symbol(r"\mathcal{F}")


@dataclass(frozen=True)
class EulerLagrange:
    """The terms of d/dt (dL/dq') - dL/dq + dF/dq' = 0, where F is Rayleigh's function."""

    coordinate: sp.Expr
    momentum: sp.Expr
    momentum_rate: sp.Expr
    force: sp.Expr
    friction: sp.Expr
    time: sp.Symbol = TIME  # as the page names it

    @property
    def residual(self) -> sp.Expr:
        """The left side: zero along a motion."""
        return self.momentum_rate - self.force + self.friction

    def record(self, page: Derivation) -> None:
        """Write the operator, each of its derivatives and their sum on the page."""
        self.record_terms(page)
        page.say("Together they give", "代入后得到")
        page.show(f"{plain_name(self.coordinate)}_equation", self.residual, 0)

    def record_terms(self, page: Derivation, applied: sp.Expr = 0, prefix: str = "") -> None:
        """Write the operator, equal to the `applied` forces, and each of its derivatives."""
        q, name = self.coordinate, prefix + plain_name(self.coordinate)
        momentum, force = Partial(LAGRANGIAN, rate(q)), Partial(LAGRANGIAN, q)
        friction = Partial(DISSIPATION, rate(q)) if self.friction != 0 else 0
        inertial = Rate(momentum) if self.time.name == TIME.name else Rate(momentum, self.time)
        page.say("The Euler–Lagrange equation for {q} is", "{q} 的欧拉–拉格朗日方程为", q=q)
        page.given(f"{name}_operator", inertial - force + friction, applied, fixes=[rate(q, 2)])
        page.say("Its terms are, one by one,", "其中各项依次为")
        page.show(f"{name}_momentum", momentum, self.momentum)
        page.show(f"{name}_momentum_rate", inertial, self.momentum_rate)
        page.show(f"{name}_force", force, self.force)
        if self.friction != 0:
            page.show(f"{name}_friction", friction, self.friction)


def enter_lagrangian(page: Derivation, kinetic: sp.Expr, potential: sp.Expr) -> None:
    """Enter the Lagrangian in a page's table, with the meaning that it has everywhere."""
    page.symbol(LAGRANGIAN, "Lagrangian", "拉格朗日量", "J")
    page.suppose(LAGRANGIAN, kinetic - potential)


def euler_lagrange(lagrangian: sp.Expr, q: sp.Expr, dissipation: sp.Expr = 0) -> EulerLagrange:
    """Differentiate a Lagrangian for the coordinate `q`. Nothing is simplified."""
    momentum = partial(lagrangian, rate(q))
    friction = partial(dissipation, rate(q))
    return EulerLagrange(q, momentum, rate(momentum), partial(lagrangian, q), friction)

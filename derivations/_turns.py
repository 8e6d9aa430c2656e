"""Turns in space, and the algebra that the pages on rigid bodies share."""

from typing import Any

import sympy as sp

from cradle_sym.symbolic.calculus import frozen

AXES = dict(zip("xyz", sp.eye(3).columnspace(), strict=True))
IDENTITY = sp.Symbol(r"\mathbf{1}")


def bold(name: str, below: str = "") -> sp.Symbol:
    """The symbol of a vector or a tensor. `name` and the subscript are LaTeX."""
    style = "boldsymbol" if name.startswith("\\") else "mathbf"
    return sp.Symbol(rf"\{style}{{{name}}}" + (f"_{{{below}}}" if below else ""))


def cross_matrix(vector: Any) -> Any:
    """The matrix that takes any u to `vector` × u."""
    return sp.Matrix.hstack(*(vector.cross(axis) for axis in AXES.values()))


def axial(skew: Any) -> Any:
    """The vector of which `skew` is the cross matrix."""
    return sp.Matrix([skew[2, 1], skew[0, 2], skew[1, 0]])


def turn(axis: Any, angle: Any) -> Any:
    """The turn about a unit vector: what is along it stays, and the rest goes round a circle."""
    along = axis * axis.T
    return along + (sp.eye(3) - along) * sp.cos(angle) + cross_matrix(axis) * sp.sin(angle)


def pythagoras(expr: Any) -> Any:
    """Expand, and use sin² + cos² = 1 wherever that shortens. Far quicker than `trigsimp`."""

    def shorten(entry: Any) -> Any:
        entry = sp.expand(entry)
        for angle in sorted({f.args[0] for f in entry.atoms(sp.sin, sp.cos)}, key=str):
            sine, cosine = sp.sin(angle) ** 2, sp.cos(angle) ** 2
            forms = [
                sp.expand(entry.xreplace({a: 1 - b})) for a, b in ((sine, cosine), (cosine, sine))
            ]
            entry = min(entry, *forms, key=lambda form: len(sp.Add.make_args(form)))
        return entry

    if isinstance(expr, sp.MatrixBase):
        return expr.applyfunc(pythagoras)
    return frozen(shorten, expr)

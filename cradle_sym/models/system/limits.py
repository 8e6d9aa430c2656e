"""How large a formula may be, and the room that Python needs for the largest."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import sympy as sp

from cradle_sym.errors import InputError
from cradle_sym.symbolic.branches import MOST_PIECES

MOST_ARGUMENTS = 10_000  # terms of a sum, branches of a Piecewise, or arguments of Max
MOST_DEPTH = 200
MOST_SIZE = 2_000_000  # operations, counting a part as often as it occurs
FRAMES = 6000  # of Python's stack. SymPy takes up to thirty for each level of a formula.


class _Part(NamedTuple):
    expr: Any
    depth: int
    size: int


def within_limits(name: str, expr: sp.Expr) -> sp.Expr:
    """Refuse what is too large. A long chain of Piecewise, each the last's else, becomes one."""
    seen: dict[int, _Part] = {}
    kept = []  # SymPy makes some arguments afresh, and a new one could get an old one's id

    def refuse(what: str, limit: int, remedy: str) -> InputError:
        return InputError(f"{name} {what}, but the limit is {limit:,}. {remedy}")

    def measured(part: Any, level: int) -> _Part:
        if level + (seen[id(part)].depth if id(part) in seen else 0) > MOST_DEPTH:
            what = f"nests over {MOST_DEPTH} operations within one another"
            raise refuse(what, MOST_DEPTH, "Write it flatter, as a sum or as one Piecewise.")
        if id(part) not in seen:
            args = _unchained(part)
            kept.append(args)
            if len(args) > MOST_ARGUMENTS + isinstance(part, sp.Piecewise):
                kind = "sum" if part.is_Add else "product" if part.is_Mul else type(part).__name__
                raise refuse(f"has a {kind} of {len(args):,} parts", MOST_ARGUMENTS, "Use fewer.")
            inner = [measured(arg, level + 1) for arg in args]
            same = (x.expr is arg for x, arg in zip(inner, args, strict=True))
            changed = isinstance(args, list) or not all(same)
            depth = max((x.depth + 1 for x in inner), default=0)
            result = _rebuilt(part, [x.expr for x in inner]) if changed else part
            seen[id(part)] = _Part(result, depth, sum(x.size for x in inner) + bool(inner))
        return seen[id(part)]

    whole = measured(expr, 0)
    if whole.size > MOST_SIZE:
        raise refuse(f"has {whole.size:,} operations when written out", MOST_SIZE, "Simplify it.")
    return whole.expr


def _unchained(part: Any) -> Any:
    pieces, last = [], part
    while isinstance(last, sp.Piecewise) and last.args[-1].cond is sp.true:
        if not isinstance(last.args[-1].expr, sp.Piecewise):
            break
        pieces += last.args[:-1]
        last = last.args[-1].expr
    return [*pieces, *last.args] if len(pieces) > MOST_PIECES else part.args


def _rebuilt(part: Any, args: list[Any]) -> Any:
    slow = isinstance(part, sp.Piecewise | sp.Max | sp.Min)
    return part.func(*args, evaluate=False) if slow else part.func(*args)


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Room for SymPy to work on a formula of the greatest depth."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, FRAMES))
    try:
        yield
    except RecursionError:
        raise InputError(
            "a formula, or a derivative of it, nests too deeply for SymPy. Write it flatter, as a "
            "sum or as one Piecewise."
        ) from None
    finally:
        sys.setrecursionlimit(usual)

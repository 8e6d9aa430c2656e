"""Prints expressions as Python that runs on NumPy arrays and that Numba compiles for scalars."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import sympy as sp
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from cradle_sym.errors import InputError
from cradle_sym.symbolic.interpolation import Slope, Table, Value
from cradle_sym.symbolic.table_source import name_in_code

_NUMPY = {name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "log")}
_NUMPY |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_NUMPY |= {"atan2": "arctan2", "sign": "sign", "floor": "floor", "ceiling": "ceil"}
_SCIPY = {"elliptic_k": "ellipk", "erf": "erf", "erfc": "erfc"}
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "coth": "tanh"}
_OTHERS = {"abs", "array", "inf", "maximum", "minimum", "nan", "pi", "sqrt", "where"}
_PLAIN = (sp.Add, sp.Mul, sp.Symbol)
_EXACT_INTEGERS = 2**53

RESERVED = frozenset({*_NUMPY.values(), *_SCIPY.values(), *_OTHERS})


class Ones(sp.Function):
    """1.0 in the shape of its arguments, whatever their values. It costs nothing once compiled."""


def ones_of(names: Iterable[str]) -> str:
    return "*".join(["1.0", *(f"{name}**0" for name in names)])


class Broadcast(sp.Function):
    """Broadcast(value, ones): the value in the shape of `ones`."""


class _Inert(sp.Function):
    """A function in a form that was chosen for its numerics, and that SymPy must not rearrange."""

    @classmethod
    def _should_evalf(cls, arg: Any) -> int:
        return -1


class Exp(_Inert):
    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        return sp.S.One if x.is_Number and x.is_zero else None


class Power(_Inert):
    """Power(base, exponent)."""


class Greatest(_Inert):
    @classmethod
    def eval(cls, *args: sp.Expr) -> sp.Expr | None:
        return args[0] if len(args) == 1 else None


class Where(_Inert):
    """Where(condition, value, otherwise)."""


class CodePrinter(StrPrinter):
    """Knows a fixed list of functions, refuses the rest by name, and notes what to import."""

    printmethod = "_cradle_code"

    def __init__(self, routine: str, *, compiled: bool, points: list[Table]) -> None:
        super().__init__()
        self.points = points  # gains each table that is read
        self.routine = routine
        self.compiled = compiled
        self.numpy_names: set[str] = set()
        self.table_names: set[str] = set()
        self.scipy_names: set[str] = set()

    def _print(self, expr: Any, **settings: Any) -> str:
        if isinstance(expr, _PLAIN) or not isinstance(expr, sp.Basic):
            return super()._print(expr, **settings)
        name = "Piecewise" if isinstance(expr, sp.Piecewise) else type(expr).__name__
        if expr.is_Number or expr.is_NumberSymbol:
            return self._number(expr)
        if expr.is_Relational:
            return f"({self._print(expr.lhs)} {expr.rel_op} {self._print(expr.rhs)})"
        if isinstance(expr, sp.core.function.AppliedUndef):
            raise self._refusal(expr)
        if isinstance(expr, Value | Slope):
            self.points += [expr.table] * (expr.table not in self.points)
            data = name_in_code(self.points.index(expr.table))
            self.table_names |= {reader := f"_{expr.kind.__name__.lower()}", data}
            return f"{reader}({self._print(expr.args[0])}, {data})"
        if name in _NUMPY:
            return self._call(_NUMPY[name], *expr.args)
        if name in _RECIPROCALS:
            return f"(1/{self._call(_RECIPROCALS[name], *expr.args)})"
        if name in _SCIPY and not self.compiled:
            self.scipy_names.add(_SCIPY[name])
            return f"{_SCIPY[name]}({self.stringify(expr.args, ', ')})"
        if hasattr(self, f"_code_{name}"):
            return getattr(self, f"_code_{name}")(*expr.args)
        raise self._refusal(expr)

    def _refusal(self, expr: sp.Basic) -> InputError:
        return InputError(
            f"{self.routine} uses {type(expr).__name__} (in {expr}), which cannot be compiled. "
            "Write it with real elementary functions, Abs, sign, Min, Max or Piecewise."
        )

    def _numpy(self, name: str) -> str:
        self.numpy_names.add(name)
        return name

    def _call(self, name: str, *args: Any) -> str:
        return f"{self._numpy(name)}({', '.join(map(self._print, args))})"

    def _number(self, number: sp.Expr) -> str:
        if number is sp.pi:
            return self._numpy("pi")
        if number is sp.nan:
            return self._numpy("nan")
        if number.is_infinite:
            return ("-" if number < 0 else "") + self._numpy("inf")
        if number.is_Rational and max(abs(number.p), number.q) < _EXACT_INTEGERS:
            return str(number)
        return repr(float(number))

    def _tight(self, expr: sp.Expr) -> str:
        return self.parenthesize(expr, PRECEDENCE["Pow"])

    def _code_Pow(self, base: sp.Expr, exponent: sp.Expr) -> str:
        if exponent.is_Rational and exponent < 0:
            return f"(1/{self._tight(sp.Pow(base, -exponent))})"
        if exponent == sp.S.Half:
            return self._call("sqrt", base)
        if exponent.is_Rational and exponent.q == 2:
            return f"{self._call('sqrt', base)}**{exponent.p}"
        return f"{self._tight(base)}**{self._tight(exponent)}"

    def _code_Abs(self, x: sp.Expr) -> str:
        return f"abs({self._print(x)})"

    def _code_Max(self, *args: sp.Expr) -> str:
        return self._fold("maximum", args)

    _code_Greatest = _code_Max

    def _code_Exp(self, x: sp.Expr) -> str:
        return self._call("exp", x)

    def _code_Power(self, base: sp.Expr, exponent: sp.Expr) -> str:
        return f"(({self._print(base)})**({self._print(exponent)}))"

    def _code_Where(self, *args: Any) -> str:
        return f"{self._call('where', *args)}[()]"

    def _code_Fold(self, *_: Any) -> str:
        """The emitter writes its statements, which leave it in this variable."""
        return "_total"

    def _code_Min(self, *args: sp.Expr) -> str:
        return self._fold("minimum", args)

    def _fold(self, name: str, args: tuple[sp.Expr, ...]) -> str:
        return reduce(lambda a, b: f"{self._numpy(name)}({a}, {b})", map(self._print, args))

    def _code_Mod(self, x: sp.Expr, period: sp.Expr) -> str:
        return f"({self._tight(x)} % {self._tight(period)})"

    def _code_Heaviside(self, x: sp.Expr, at_zero: sp.Expr = sp.S.Half) -> str:
        text = self._print(x)
        return f"(1.0*({text} > 0) + {self._tight(at_zero)}*({text} == 0))"

    def _code_KroneckerDelta(self, i: sp.Expr, j: sp.Expr) -> str:
        return f"(1.0*({self._print(i)} == {self._print(j)}))"

    def _code_Piecewise(self, *pieces: Any) -> str:
        text = self._print(pieces[-1].expr if pieces[-1].cond is sp.true else sp.nan)
        for value, condition in reversed(pieces):
            if condition is not sp.true:  # [()] turns the 0-d array of a scalar into a number
                choice = f"{self._print(condition)}, {self._print(value)}, {text}"
                text = f"{self._numpy('where')}({choice})[()]"
        return text

    def _code_And(self, *args: Any) -> str:
        return f"({' & '.join(map(self._print, args))})"

    def _code_Or(self, *args: Any) -> str:
        return f"({' | '.join(map(self._print, args))})"

    def _code_BooleanTrue(self) -> str:
        return "True"

    def _code_BooleanFalse(self) -> str:
        return "False"

    def _code_Not(self, condition: Any) -> str:
        return f"({self._print(condition)} ^ True)"

    def _code_Ones(self, *args: sp.Symbol) -> str:
        return ones_of(arg.name for arg in args)

    def _code_Broadcast(self, value: sp.Expr, ones: sp.Symbol) -> str:
        return f"{self.parenthesize(value, PRECEDENCE['Add'] if value.is_Add else 0)}*{ones.name}"

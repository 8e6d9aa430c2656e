"""A LaTeX printer whose rules, not its strings, follow a mechanics textbook."""

import math
import re
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from cradle_sym.documents.factors import (
    common_denominator,
    common_factor,
    fraction_sides,
    is_below,
    under_one_power,
    under_one_root,
)
from cradle_sym.documents.measure import width
from cradle_sym.documents.notation import CrossProduct, DotProduct, OrderedSum
from cradle_sym.documents.order import Rank, is_negative, ordered_terms, rank, signed_factors
from cradle_sym.documents.text import symbol_latex, unit_latex

_LONGEST_EXPONENT = 8.0  # em
_ACCENT = re.compile(r"\{*\\(d?dot|hat|bar|tilde|vec)\b")
_DOTS = ["", r"\dot", r"\ddot"]
_NAMED = {name: rf"\{name}" for name in ("sin", "cos", "tan", "cot", "sinh", "cosh", "tanh")}
_NAMED |= {"log": r"\ln", "asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan"}
_NAMED |= {f"a{name}": rf"\operatorname{{ar{name}}}" for name in ("sinh", "cosh", "tanh")}
_NAMED |= {"sign": r"\operatorname{sgn}"}


def latex(expr: Any) -> str:
    """`expr` on one line."""
    return str(TextbookPrinter().doprint(expr))


class TextbookPrinter(LatexPrinter):
    """A bracket, root or fraction wider than `room` em takes a form that can span lines."""

    def __init__(self, room: float = math.inf) -> None:
        super().__init__()
        self.room = room

    def _bracket(self, text: str) -> str:
        if width(text) > self.room:
            return rf"\bigl({text}\bigr)"
        tall = any(command in text for command in (r"\frac", r"\left", r"\sqrt", "^", "dot"))
        return rf"\left({text}\right)" if tall else f"({text})"

    def _factor(self, expr: sp.Expr) -> str:
        text = self._print(expr)
        summed = isinstance(expr, OrderedSum) or (expr.is_Add and not _shared_denominator(expr))
        return self._bracket(text) if summed else text

    def _join(self, factors: Any) -> str:
        """Factors side by side, with a dot or a bracket where they could be misread."""
        text = ""
        for part in map(self._factor, factors):
            if text and part.startswith("-"):
                part = self._bracket(part)
            clash = part[0].isdigit() or (text[-1:].isdigit() and part.startswith(r"\frac"))
            text += (r" \cdot " if clash else " ") + part if text else part
        return text

    def _product(self, factors: list[Any]) -> str:
        if len(factors) == 1:
            return str(self._print(factors[0]))
        return self._join(factors) or "1"

    def _fraction(self, above: list[Any], below: list[Any]) -> str:
        if not below:
            return self._product(above)
        top, bottom = self._product(above), self._product(below)
        if max(width(top), width(bottom)) <= self.room:
            return rf"\frac{{{top}}}{{{bottom}}}"
        top = self._join(above)
        if width(bottom) > self.room:
            return f"{top} {self._bracket(bottom)}^{{-1}}".lstrip()
        return rf"\frac{{1}}{{{bottom}}} {top}"

    def _print_Symbol(self, expr: sp.Symbol, style: str = "plain") -> str:
        return symbol_latex(expr.name)

    _print_Dummy = _print_Symbol

    def _print_Derivative(self, expr: sp.Derivative) -> str:
        if _is_coordinate(expr.expr) and expr.derivative_count < len(_DOTS):
            return symbol_latex(expr.expr.name, _DOTS[expr.derivative_count])
        if (expr.expr.is_Symbol or _is_coordinate(expr.expr)) and len(expr.variable_count) == 1:
            by, count = expr.variable_count[0]
            power = f"^{{{count}}}" if count != 1 else ""
            return rf"\frac{{d{power} {self._print(expr.expr)}}}{{d {self._print(by)}{power}}}"
        if _is_of_one_variable(expr.expr):
            return self._primed(expr, expr.expr.args[0])
        return str(super()._print_Derivative(expr))

    def _print_Subs(self, expr: sp.Subs) -> str:
        inner = expr.expr
        derived = isinstance(inner, sp.Derivative) and _is_of_one_variable(inner.expr)
        if derived and inner.expr.args == expr.variables:
            return self._primed(inner, expr.point[0])
        return str(super()._print_Subs(expr))

    def _primed(self, derivative: sp.Derivative, argument: sp.Expr) -> str:
        """U'(r), for a function that is not specified."""
        name, count = symbol_latex(derivative.expr.name), derivative.derivative_count
        marks = "'" * count if count <= 3 else f"^{{({count})}}"
        name = f"{{{name}}}" if "^" in name or "'" in name else name
        return name + marks + self._bracket(self._print(argument))

    def _print_Function(self, expr: Any, exp: str | None = None) -> str:
        if _is_coordinate(expr):
            return symbol_latex(expr.name)
        if isinstance(expr, AppliedUndef):
            return symbol_latex(expr.name) + self._print_Tuple(expr.args)
        if type(expr).__name__ not in _NAMED:
            return str(super()._print_Function(expr, exp))
        argument = expr.args[0]
        text = self._print(argument)
        number, rest = argument.as_coeff_Mul()
        bare = number.is_positive and (rest.is_Symbol or _is_coordinate(rest))
        power = f"^{{{exp}}}" if exp else ""
        return f"{_NAMED[type(expr).__name__]}{power} {text if bare else self._bracket(text)}"

    _print_log = _print_Function

    def _print_atan2(self, expr: Any, exp: str | None = None) -> str:
        return rf"\operatorname{{atan2}} {self._print_Tuple(expr.args)}"

    def _print_Max(self, expr: Any, exp: str | None = None) -> str:
        return f"\\{type(expr).__name__.lower()} {self._print_Tuple(expr.args)}"

    _print_Min = _print_Max

    def _print_Add(self, expr: sp.Add, order: Any = None) -> str:
        if denominator := _shared_denominator(expr):
            return self._fraction([expr * denominator], [denominator])
        text = ""
        for term in ordered_terms(expr):
            part = self._factor(term)
            sign = " - " if part.startswith("-") else " + "
            text += sign + part.removeprefix("-") if text else part
        return text

    def _print_Rational(self, expr: sp.Rational) -> str:
        size = str(abs(expr.p)) if expr.q == 1 else rf"\frac{{{abs(expr.p)}}}{{{expr.q}}}"
        return f"-{size}" if expr < 0 else size

    def _print_Mul(self, expr: sp.Expr) -> str:
        number, factors = under_one_root(*under_one_power(*signed_factors(expr)))
        sign = "-" if number.is_negative else ""
        p, q = sp.fraction(abs(number))
        above, below = fraction_sides(factors)
        top, bottom = [p] * (p != 1), [q] * (q != 1)
        lone = len(above) == 1 and (above[0].is_Atom or above[0].is_Add or _is_coordinate(*above))
        if not below and not (bottom and lone):
            return sign + self._join([abs(number)] * (abs(number) != 1) + above)
        if tall := [factor for factor in above if _holds_fraction(factor)]:  # no three storeys
            beside = [x for x in above if x in tall or rank(x) >= Rank.ROOT]
            fraction = self._fraction(top + [x for x in above if x not in beside], bottom + below)
            return f"{sign}{fraction} {self._join(beside)}"
        fixed = [factor for factor in above if rank(factor) < Rank.ROOT]
        if fixed and fixed != above and all(rank(factor) < Rank.ROOT for factor in below):
            moving = self._join(factor for factor in above if factor not in fixed)
            return f"{sign}{self._fraction(top + fixed, bottom + below)} {moving}"
        return sign + self._fraction(top + above, bottom + below)

    def _print_Pow(self, expr: sp.Pow) -> str:
        base, exponent = expr.args
        if exponent == -1 and base.is_Add and base.primitive()[0] > 1:
            return self._print_Mul(expr)
        if is_below(expr):
            return self._fraction([], [base**-exponent])
        text = self._print(base)
        if exponent == sp.S.Half and width(text) <= self.room:
            return rf"\sqrt{{{text}}}"
        power = str(exponent) if exponent.is_Rational else self._print(exponent)
        if type(base).__name__ in _NAMED and exponent.is_Integer:
            return self._print_Function(base, power)
        whole = base.is_Symbol or base.is_NumberSymbol or (base.is_Integer and base > 0)
        if not (whole or isinstance(base, AppliedUndef | sp.Derivative | sp.Abs)):
            text = self._bracket(text)
        elif "'" in text or "^" in text:
            # TeX drops the braces round an accented letter, and would then see two superscripts.
            text = self._bracket(text) if _ACCENT.match(text) else f"{{{text}}}"
        return f"{text}^{{{power}}}"

    def _print_Abs(self, expr: sp.Abs, exp: str | None = None) -> str:
        text = self._print(expr.args[0])
        if width(text) > self.room:
            return rf"\bigl|{text}\bigr|"
        return rf"\left|{text}\right|" if r"\frac" in text else rf"\lvert {text}\rvert"

    def _print_Piecewise(self, expr: sp.Piecewise) -> str:
        """Without words, which would have a language."""
        *others, last = (case.cond for case in expr.args)
        conditions = [*others, sp.And(*map(sp.Not, others)) if last is sp.true else last]
        cases = zip((case.expr for case in expr.args), conditions, strict=True)
        rows = r" \\ ".join(f"{latex(value)}, & {latex(condition)}" for value, condition in cases)
        return rf"\begin{{cases}} {rows} \end{{cases}}"

    def _print_ImaginaryUnit(self, expr: sp.Expr) -> str:
        return r"\mathrm{i}"

    def _print_Exp1(self, expr: sp.Expr) -> str:
        return r"\mathrm{e}"  # upright, to tell it from a coefficient of restitution

    def _print_ExpBase(self, expr: sp.Expr, exp: str | None = None) -> str:
        power = latex(expr.args[0])
        if r"\frac" in power or width(power) > _LONGEST_EXPONENT:
            return rf"\exp {self._bracket(self._print(expr.args[0]))}"
        return rf"\mathrm{{e}}^{{{power}}}"

    def _print_Integral(self, expr: sp.Integral) -> str:
        return str(super()._print_Integral(expr)).replace(r"\int\limits", r"\int")

    def _print_Heaviside(self, expr: Any, exp: str | None = None) -> str:
        power = f"^{{{exp}}}" if exp else ""  # SymPy's θ would be read as an angle
        return rf"\operatorname{{H}}{power} {self._bracket(self._print(expr.args[0]))}"

    def _print_KroneckerDelta(self, expr: Any, exp: str | None = None) -> str:
        return rf"\delta_{{{','.join(map(self._print, expr.args))}}}"

    def _print_Partial(self, expr: Any) -> str:
        return rf"\frac{{\partial {self._operand(expr.args[0])}}}{{\partial {latex(expr.args[1])}}}"

    def _print_Rate(self, expr: Any) -> str:
        time = self._print(expr.args[1]) if len(expr.args) > 1 else "t"
        if expr.args[0].is_Symbol or _is_coordinate(expr.args[0]):
            return rf"\frac{{d {self._print(expr.args[0])}}}{{d{time}}}"
        return rf"\frac{{d}}{{d{time}}} {self._bracket(self._print(expr.args[0]))}"

    def _print_Product(self, expr: Any) -> str:
        """A dot product that another factor follows is closed, or that would seem to join it."""
        *first, last = expr.args
        closed = (OrderedSum(x) if isinstance(x, DotProduct) else x for x in first)
        return self._join([*closed, last])

    def _print_OrderedSum(self, expr: Any) -> str:
        return " + ".join(map(self._print, expr.args)).replace("+ -", "- ")

    def _operand(self, expr: sp.Expr) -> str:
        text = self._factor(expr)
        grouped = isinstance(expr, CrossProduct | DotProduct) or text.startswith("-")
        return self._bracket(text) if grouped else text

    def _print_CrossProduct(self, expr: Any) -> str:
        return r" \times ".join(map(self._operand, expr.args))

    def _print_DotProduct(self, expr: Any) -> str:
        return r" \cdot ".join(map(self._operand, expr.args))

    def _print_CrossMatrix(self, expr: Any) -> str:
        return rf"{{[{self._print(expr.args[0])}]}}_{{\times}}"

    def _print_Transposed(self, expr: Any) -> str:
        text = self._print(expr.args[0])
        bare = expr.args[0].is_Symbol and "^" not in text and "'" not in text
        return rf"{text if bare else self._bracket(text)}^{{\mathrm{{T}}}}"

    def _print_Dotted(self, expr: Any) -> str:
        symbol, *order = expr.args
        return symbol_latex(symbol.name, _DOTS[order[0] if order else 1])

    def _print_Applied(self, expr: Any) -> str:
        head, *arguments = expr.args
        if head == sp.Symbol("det") and arguments[0].is_Matrix:
            return self._array(arguments[0], "|", "|")
        return self._print(head) + self._print_Tuple(arguments)

    def _print_Summed(self, expr: Any) -> str:
        return rf"\sum_{{{self._print(expr.args[1])}}} {self._factor(expr.args[0])}"

    def _print_At(self, expr: Any) -> str:
        where = r",\, ".join(f"{latex(x)} = {latex(value)}" for x, value in expr.args[1])
        return rf"\left. {self._factor(expr.args[0])} \right|_{{{where}}}"

    def _print_Entry(self, expr: Any) -> str:
        whole, *place = expr.args
        return f"{self._bracket(self._print(whole))}_{{{','.join(map(latex, place))}}}"

    def _print_WithUnit(self, expr: Any) -> str:
        value, unit = expr.args
        text, space = self._factor(value), "" if unit.name in ("", "°") else r"\,"
        if unit.name.startswith("°") and text.endswith("}") and "^" in text:
            text = self._bracket(text)  # or the sign would be read as part of the exponent
        return f"{text}{space}{unit_latex(unit.name)}"

    def _print_Uncertain(self, expr: Any) -> str:
        value, error, power, bracketed = expr.args
        both = rf"{value.name} \pm {error.name}".replace("inf", r"\infty")
        both = f"({both})" if power or bracketed else both
        return rf"{both} \times 10^{{{power}}}" if power else both

    def _print_Str(self, expr: Any) -> str:
        return unit_latex(expr.name)

    def _print_Float(self, expr: sp.Float) -> str:
        return str(super()._print_Float(expr)).replace(r"\cdot", r"\times")

    def _print_Tuple(self, expr: Any) -> str:
        return self._bracket(r",\; ".join(map(self._print, expr)))

    def _array(self, matrix: Any, left: str, right: str) -> str:
        rows = [" & ".join(map(latex, row)) for row in matrix.tolist()]
        gap = r" \\[1.5ex] " if any(r"\frac" in row for row in rows) else r" \\ "
        # `array`, because amsmath's matrices stop at ten columns
        body = rf"\begin{{array}}{{{'c' * matrix.cols}}}{gap.join(rows)}\end{{array}}"
        return rf"\left{left}{body}\right{right}"

    def _print_MatrixBase(self, expr: Any) -> str:
        factor, matrix = common_factor(expr)
        denominator, matrix = common_denominator(matrix)
        body = self._array(matrix, "[", "]")
        if denominator != 1:
            return rf"\frac{{{latex(factor)}}}{{{latex(denominator)}}} {body}"
        return body if factor == 1 else f"{self._factor(factor)} {body}"


def _is_coordinate(expr: Any) -> bool:
    return isinstance(expr, AppliedUndef) and [str(arg) for arg in expr.args] == ["t"]


def _holds_fraction(factor: sp.Expr) -> bool:
    terms = factor.args if factor.is_Add else ()
    return any(is_below(part) for term in terms for part in sp.Mul.make_args(term))


def _is_of_one_variable(expr: Any) -> bool:
    return isinstance(expr, AppliedUndef) and len(expr.args) == 1


def _shared_denominator(expr: sp.Add) -> sp.Integer | None:
    """SymPy spreads (1 + e)/2 over its terms; this finds the 2 again."""
    numbers, rests = zip(*(term.as_coeff_Mul() for term in expr.args), strict=True)
    sizes = {abs(number) for number in numbers}
    size = sizes.pop()
    plain = all(rest.is_Atom for rest in rests) and not all(map(is_negative, expr.args))
    return sp.Integer(size.q) if plain and not sizes and size.is_Rational and size.q > 1 else None

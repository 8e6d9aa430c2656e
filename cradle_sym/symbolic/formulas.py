"""Reads a formula that a user typed. It is parsed, and no part of it is ever executed.

The limits bound the algebra that follows, and are checked before any of it is done.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, NoReturn

import sympy as sp

from cradle_sym.checks import near
from cradle_sym.errors import InputError
from cradle_sym.symbolic.calculus import TIME
from cradle_sym.symbolic.interpolation import Table, interpolate
from cradle_sym.text.encoding import plain

MOST_CHARACTERS = 10_000
MOST_DEPTH = 20  # of brackets and signs within one another
MOST_NESTED = 7  # functions, powers and quotients of changing quantities within one another
MOST_FACTORS = 12  # changing ones in one product
MOST_POWER = 64  # also of powers of powers, multiplied together
MOST_TERMS = 10_000  # if it were multiplied out
MOST_PRIMES = 2
MOST_ARGUMENTS = 6  # of min and max; also conditions that are joined by and, or by or
MOST_PIECES = 50
LARGEST_NUMBER = 1e300
EXACT_DIGITS = 15  # a longer whole number is rounded as a decimal is
SHOWN = 35  # characters to each side of a mistake

NAME = re.compile(r"[^\W\d]\w*")
TOKEN = re.compile(
    rf"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{NAME.pattern})|(?P<sign>\*\*|[<>]=|\S))"
)
LOOKALIKES = str.maketrans({"′": "'", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "\t": " "})
CONSTANTS = {"pi": sp.pi, "π": sp.pi}
COMPARISONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge}
JOINS = ("and", "or")
_ANGLES = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
# Each with its number of arguments; None is two or more.
FUNCTIONS: dict[str, tuple[Callable[..., Any], int | None]] = {
    **{name: (getattr(sp, name), 1) for name in (*_ANGLES, "sec", "csc", "cot", "sech", "coth")},
    **{prefix + name: (getattr(sp, f"a{name}"), 1) for name in _ANGLES for prefix in ("a", "arc")},
    **{name: (getattr(sp, name), 1) for name in ("exp", "log", "ln", "sqrt", "sign", "floor")},
    **{"abs": (sp.Abs, 1), "ceil": (sp.ceiling, 1), "heaviside": (sp.Heaviside, 1)},
    **{"atan2": (sp.atan2, 2), "mod": (sp.Mod, 2), "min": (sp.Min, None), "max": (sp.Max, None)},
}
ADVICE = {
    ",": "A comma only parts the arguments of a function. Write decimals with a point.",
    ")": "This bracket closes nothing. Remove it, or add the one that opens it.",
    "=": "Give one expression, with no = sign.",
    **dict.fromkeys("&|", "Join conditions with the words and, or."),
    **dict.fromkeys("[]{}", "Use round brackets."),
    **dict.fromkeys(COMPARISONS, "A comparison belongs in if(condition, then, else)."),
}

Lookup = Callable[[str], sp.Expr | Table]


class Token(NamedTuple):
    kind: str  # "number", "name", "sign" or "end"
    text: str
    at: int


class Node(NamedTuple):
    """A parsed part, with what the limits count."""

    expr: Any
    terms: int = 1
    power: float = 1
    primes: int = 0
    nested: int = 0


def typed(text: str) -> str:
    """A formula or a name with its signs made plain."""
    return re.sub(r"[\r\n]", " ", plain(text).translate(LOOKALIKES)).strip()


def is_free_name(name: str) -> bool:
    """Whether a formula could use it for a coordinate or a parameter."""
    return bool(NAME.fullmatch(name)) and name != TIME.name and name not in CONSTANTS


def is_function(name: str) -> bool:
    return name.lower() in (*FUNCTIONS, "if", "piecewise", "interpolate")


def parse(field: str, text: str, lookup: Lookup, *, equation: bool = False) -> sp.Expr:
    """The expression. With `equation`, `a = b` is read as a − b.

    `lookup` gives what a name stands for, or raises an InputError that says why it has no meaning.
    """
    return _parser(field, text, lookup).whole(equation)


def parse_condition(field: str, text: str, lookup: Lookup) -> Any:
    """Such as x > 0 and 1 <= t < 2."""
    parser = _parser(field, text, lookup)
    condition = parser.condition().expr
    if parser.next.kind != "end":
        parser.unexpected()
    return condition


def _parser(field: str, text: str, lookup: Lookup) -> "_Parser":
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"{field} has {len(text):,} characters, but the limit for a formula is "
            f"{MOST_CHARACTERS:,}. Shorten it, or write the system in Python."
        )
    return _Parser(field, typed(text), lookup)


class _Parser:
    """Recursive descent: a sum of products of signed powers of primed atoms."""

    def __init__(self, field: str, text: str, lookup: Lookup) -> None:
        self.field, self.text, self.lookup = field, text, lookup
        found = ((match.lastgroup or "", match) for match in TOKEN.finditer(text))
        self.tokens = [Token(kind, match[kind], match.start(kind)) for kind, match in found]
        self.tokens.append(Token("end", "", len(text)))
        self.position = self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self, *texts: str) -> Token | None:
        if self.next.text not in texts:
            return None
        self.position += 1
        return self.tokens[self.position - 1]

    def fail(self, token: Token, problem: str) -> NoReturn:
        first = max(0, token.at - SHOWN)
        before = "..." * bool(first) + self.text[first : token.at]
        after = self.text[token.at : token.at + SHOWN] + "..." * (token.at + SHOWN < len(self.text))
        line = "".join(c if c.isprintable() else "?" for c in before + after)
        width = sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in before)
        place = f"{self.field}, at character {token.at + 1}"
        raise InputError("\n      ".join([f"{place}: {problem}", line, " " * width + "^"]))

    def unexpected(self, opened: Token | None = None) -> NoReturn:
        token = self.next
        if token.kind == "end" and opened:
            self.fail(opened, "This bracket is never closed. Add a ).")
        if token.kind in ("number", "name") or token.text == "(":
            self.fail(token, "A sign is missing before this. Write a product with *, as in m*g.")
        self.fail(token, ADVICE.get(token.text, f"{token.text!r} has no meaning here. Remove it."))

    def expect(self, text: str, opened: Token) -> None:
        if not self.take(text):
            if text == "," and self.next.text == ")":
                self.fail(self.next, "An argument is missing, as in if(x < 0, -x, 0).")
            self.unexpected(opened)

    @contextmanager
    def deeper(self, token: Token) -> Iterator[None]:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            self.fail(token, f"It nests deeper than the limit of {MOST_DEPTH}. Flatten it.")
        yield
        self.depth -= 1

    def joined(self, token: Token, make: Callable[..., Any], parts: list[Node], terms: int) -> Node:
        if terms > MOST_TERMS:
            self.fail(token, f"Multiplied out, this passes the limit of {MOST_TERMS:,} terms.")
        try:
            expr = make(*(part.expr for part in parts))
        except (ArithmeticError, TypeError, ValueError):
            expr = sp.nan
        if isinstance(expr, sp.Expr):
            self.check_number(token, expr if expr.is_number else expr.as_coeff_Mul()[0])
            if expr.has(sp.zoo, sp.I):
                self.check_number(token, sp.nan)
        power, primes = max(part.power for part in parts), max(part.primes for part in parts)
        nested = max(part.nested for part in parts)
        nested += make not in (sp.Add, _times, sp.And, sp.Or, *COMPARISONS.values()) and expr.has(
            TIME
        )
        if nested > MOST_NESTED:
            self.fail(token, f"Functions and powers nest past the limit of {MOST_NESTED} here.")
        return Node(expr, terms, power, primes, nested)

    def check_number(self, token: Token, number: sp.Expr) -> None:
        try:
            size = abs(float(number))
        except TypeError:
            size = math.nan
        if math.isnan(size):
            self.fail(token, "This has no real value. Look for a zero or a negative number.")
        digits = max(number.p.bit_length(), number.q.bit_length()) if number.is_Rational else 0
        if size > LARGEST_NUMBER or digits > 2 * math.log2(LARGEST_NUMBER):
            self.fail(token, f"This number is past the limit of {LARGEST_NUMBER:g} or its inverse.")

    def whole(self, equation: bool) -> sp.Expr:
        expr = self.sum().expr
        if equation and self.take("="):
            expr -= self.sum().expr
        if self.next.kind != "end":
            self.unexpected()
        return expr

    def sum(self) -> Node:
        first, parts = self.next, [self.product()]
        while sign := self.take("+", "-"):
            part = self.product()
            parts.append(part._replace(expr=-part.expr) if sign.text == "-" else part)
        return self.joined(first, sp.Add, parts, sum(part.terms for part in parts))

    def product(self) -> Node:
        first, parts = self.next, [self.signed()]
        changing = int(parts[0].expr.has(TIME))
        while sign := self.take("*", "/"):
            part = self.signed()
            if sign.text == "/":
                if part.expr.is_zero:
                    self.fail(sign, "This divides by zero.")
                part = self.joined(sign, sp.Pow, [part, Node(-1)], 1)
            parts.append(part)
            if part.expr.has(TIME) and (changing := changing + 1) > MOST_FACTORS:
                self.fail(sign, f"The limit is {MOST_FACTORS} changing factors in a product.")
        return self.joined(first, _times, parts, math.prod(part.terms for part in parts))

    def signed(self) -> Node:
        if not (sign := self.take("+", "-")):
            return self.raised()
        with self.deeper(sign):
            part = self.signed()
        return part._replace(expr=-part.expr) if sign.text == "-" else part

    def raised(self) -> Node:
        base = self.primed()
        if not (sign := self.take("^", "**")):
            return base
        with self.deeper(sign):
            exponent = self.signed()
        fixed = abs(
            float(exponent.expr.as_independent(*exponent.expr.free_symbols, as_Add=True)[0])
        )
        power = max(fixed, 1) * (1 if base.expr.is_number else base.power)
        if power > MOST_POWER:
            self.fail(sign, f"This power comes to {power:g}, but the limit is {MOST_POWER}.")
        terms = math.comb(int(fixed) + base.terms - 1, int(fixed))
        return self.joined(sign, sp.Pow, [base, exponent], terms)._replace(power=power)

    def primed(self) -> Node:
        part = self.atom()
        while sign := self.take("'"):
            if not part.expr.has(TIME):
                self.fail(sign, "A prime is a rate, but this never changes. Is it in coords?")
            if part.primes == MOST_PRIMES:
                self.fail(sign, f"The limit is {MOST_PRIMES} primes on one quantity.")
            rate = part._replace(expr=part.expr.diff(TIME), primes=part.primes + 1)
            terms = max(part.terms, len(sp.Add.make_args(rate.expr)))
            part = self.joined(sign, sp.Add, [rate], terms)
        return part

    def atom(self) -> Node:
        token = self.next
        if self.take("("):
            with self.deeper(token):
                part = self.sum()
            self.expect(")", token)
            return part
        if token.kind not in ("number", "name"):
            if token.text in "[{" and token.text:
                self.unexpected()
            self.fail(token, "A number, a name or a ( must come here.")
        self.position += 1
        if token.kind == "number":
            return Node(self.number(token))
        if self.next.text == "(":
            return self.call(token)
        return Node(self.named(token))

    def number(self, token: Token) -> sp.Expr:
        if token.text.isdigit() and len(token.text) <= EXACT_DIGITS:
            return sp.Integer(int(token.text))
        value = sp.Float(float(token.text))
        self.check_number(token, value)
        return value

    def named(self, token: Token) -> sp.Expr:
        if not is_free_name(token.text):
            return CONSTANTS.get(token.text, TIME)
        try:
            meaning = self.lookup(token.text)
        except InputError as error:
            if token.text in FUNCTIONS:
                self.fail(token, f"Put the argument in brackets, as in {token.text}(x)^2.")
            self.fail(token, str(error))
        if isinstance(meaning, Table):
            self.fail(token, f"This is a table. Say where it is read, as in {token.text}(t).")
        return meaning

    def tabulated(self, name: Token) -> Node:
        """Of interpolate(t, [times], [values]), or of a table by its name."""
        opened, table = self.next, None
        if name.text.lower() != "interpolate":
            with suppress(InputError):
                table = self.lookup(name.text) if is_free_name(name.text) else None
            if not isinstance(table, Table):
                self.fail(name, _no_function(name.text, self.lookup))
        self.take("(")
        with self.deeper(name):
            argument = self.sum()
            lists = [] if table else [self.numbers(), self.numbers()]
        self.expect(")", opened)
        try:
            value = table(argument.expr) if table else interpolate(argument.expr, *lists)
        except InputError as error:
            self.fail(name, str(error))
        return self.joined(name, lambda _: value, [argument], 1)

    def numbers(self) -> list[sp.Expr]:
        if not (self.take(",") and self.take("[")):
            self.fail(self.next, "A list must come here, as in interpolate(t, [0, 1], [0, 5]).")
        items = self.listed(self.sum, MOST_CHARACTERS)
        if not self.take("]"):
            self.fail(self.next, "A comma or a ] must come here.")
        return [item.expr for item in items]

    def call(self, name: Token) -> Node:
        word, opened = name.text.lower(), self.next
        if word not in (*FUNCTIONS, "if", "piecewise"):
            return self.tabulated(name)
        self.take("(")
        with self.deeper(name):
            if word in FUNCTIONS:
                make, parts = FUNCTIONS[word][0], self.listed(self.sum)
            else:
                make, parts = _piecewise, self.branches(opened) if word == "if" else self.pieces()
        self.expect(")", opened)
        wanted = FUNCTIONS[word][1] if word in FUNCTIONS else len(parts)
        if len(parts) != (wanted or max(2, len(parts))):
            count = {1: "one argument", 2: "two arguments"}.get(wanted or 0, "two or more")
            self.fail(name, f"{name.text} takes {count}, not {len(parts)}.")
        return self.joined(name, make, parts, 1)

    def listed(self, item: Callable[[], Any], most: int = MOST_ARGUMENTS) -> list[Any]:
        items = [item()]
        while comma := self.take(","):
            if len(items) == most:
                self.fail(comma, f"The limit is {most} arguments.")
            items.append(item())
        return items

    def branches(self, opened: Token) -> list[Node]:
        """Of if(condition, then, else)."""
        condition = self.condition()
        self.expect(",", opened)
        chosen = self.sum()
        self.expect(",", opened)
        return [chosen, condition, self.sum(), Node(sp.true)]

    def pieces(self) -> list[Node]:
        """Of Piecewise((value, condition), ...), as SymPy writes it."""

        def piece() -> list[Node]:
            if not (opened := self.take("(")):
                self.fail(self.next, "A (value, condition) must come here.")
            value = self.sum()
            self.expect(",", opened)
            condition = Node(sp.true) if self.take("True", "true") else self.condition()
            self.expect(")", opened)
            return [value, condition]

        return [part for pair in self.listed(piece, MOST_PIECES) for part in pair]

    def condition(self) -> Node:
        return self.chained("or", sp.Or, lambda: self.chained("and", sp.And, self.comparison))

    def chained(self, word: str, make: Callable[..., Any], item: Callable[[], Node]) -> Node:
        first, parts = self.next, [item()]
        while token := self.take(word):
            if len(parts) == MOST_ARGUMENTS:
                self.fail(token, f"The limit is {MOST_ARGUMENTS} conditions.")
            parts.append(item())
        return self.joined(first, make, parts, 1)

    def comparison(self) -> Node:
        """Such as x < 0, or 1 <= t < 2, or a whole condition in brackets."""
        if self.opens_condition() and (opened := self.take("(")):
            with self.deeper(opened):
                condition = self.condition()
            self.expect(")", opened)
            return condition
        left = self.sum()
        if self.next.text not in COMPARISONS:
            self.fail(self.next, "A condition needs <, <=, > or >= here.")
        links: list[Node] = []
        while len(links) < 2 and (sign := self.take(*COMPARISONS)):
            right = self.sum()
            links.append(self.joined(sign, COMPARISONS[sign.text], [left, right], 1))
            left = right
        return self.joined(self.next, sp.And, links, 1)

    def opens_condition(self) -> bool:
        """Whether a bracket comes next that holds a comparison, other than as an argument."""
        calls: list[bool] = []
        for i in range(self.position, len(self.tokens)):
            before, text = self.tokens[i - 1], self.tokens[i].text
            if text == "(":
                calls.append(bool(calls) and before.kind == "name" and before.text not in JOINS)
            elif text == ")" and calls:
                calls.pop()
            if not calls or (text in COMPARISONS and not any(calls)):
                break
        return bool(calls) and text in COMPARISONS


def _times(*factors: sp.Expr) -> sp.Expr:
    """From the left, as Python would, so that a file and a script give the same expression."""
    return math.prod(factors[1:], start=factors[0])


def _piecewise(*parts: Any) -> sp.Expr:
    return sp.Piecewise(*zip(parts[::2], parts[1::2], strict=True))


def _no_function(name: str, lookup: Lookup) -> str:
    try:
        known: Any = lookup(name) if is_free_name(name) else sp.S.One
    except InputError:
        hint = near(name, FUNCTIONS) or " There are sin, cos, tan, exp, log, sqrt, abs, min, max..."
        return f"There is no function {name}.{hint}"
    if known.has(TIME):
        return f"Write the coordinate {name} without (t), and a product with *."
    return f"{name} is no function. Write a product with *, as in {name}*(...)."

"""Operations on long numbers. A vector or a matrix is a NumPy array of them."""

from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from cradle_sym.documents import notation

# Derivatives are central differences over STEP, good to its square. Each one nested in another
# costs as many digits as STEP has zeros, which leaves 40 after four.
mp = mpmath.mp.clone()
mp.dps = 128
STEP = mp.mpf(10) ** -22
NOTHING = mp.mpf(10) ** -35  # below this, a result is what the differences leave of zero
ZERO, ONE = mp.mpf(0), mp.mpf(1)


class Unevaluable(Exception):
    """An expression has no value anywhere. The message says why."""


class OutOfRange(Exception):
    """An expression has no value at this point, though it may have at another."""


NO_VALUE = (OutOfRange, ZeroDivisionError, OverflowError)


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray)


def array(values: Any) -> Any:
    return np.array(values, dtype=object)


def flat(value: Any) -> list[Any]:
    return list(value.flat) if is_array(value) else [value]


def units(value: Any) -> list[Any]:
    """For each entry of `value`, what is 1 there and 0 elsewhere."""
    if not is_array(value):
        return [ONE]
    return [array(row).reshape(value.shape) for row in np.eye(value.size, dtype=int).tolist()]


def size(value: Any) -> Any:
    return max(map(abs, flat(value)))


def real(value: Any) -> Any:
    if is_array(value):
        raise Unevaluable("a vector stands where a number must")
    if isinstance(value, mp.mpc) and abs(value.imag) > NOTHING * abs(value.real):
        raise OutOfRange("a value is not real")
    return value.real


def whole(value: Any) -> int:
    return int(mp.nint(real(value)))


def add(a: Any, b: Any) -> Any:
    """A zero adds to anything, and a row to a column of its length."""
    if not (is_array(a) or is_array(b)):
        return a + b
    if not (is_array(a) and is_array(b)):
        several, single = (a, b) if is_array(a) else (b, a)
        if single:
            raise Unevaluable("a number meets a vector or a matrix")
        return several
    if a.shape != b.shape and not (a.shape == b.shape[::-1] and 1 in a.shape):
        raise Unevaluable(f"the shapes {a.shape} and {b.shape} do not match")
    return a + b.reshape(a.shape)


def subtract(a: Any, b: Any) -> Any:
    return add(a, -b)


def multiply(a: Any, b: Any) -> Any:
    if not is_array(b):
        return a * b
    if not is_array(a):
        return b * a
    if a.shape[1] != b.shape[0]:
        raise Unevaluable(f"the shapes {a.shape} and {b.shape} do not multiply")
    product = a @ b
    return product[0, 0] if product.size == 1 else product


def _unordered_product(*factors: Any) -> Any:
    if sum(map(is_array, factors)) > 1:
        raise Unevaluable("SymPy has lost the order of a product of matrices; use Product")
    return reduce(multiply, factors)


def _power(base: Any, exponent: Any) -> Any:
    if is_array(base):
        return array((mp.matrix(base.tolist()) ** whole(exponent)).tolist())
    return _kept_real(mp.power)(base, exponent)


def _kept_real(function: Callable[..., Any]) -> Callable[..., Any]:
    """Real arguments outside the real domain put the point out of range."""

    def kept(*arguments: Any) -> Any:
        if any(map(is_array, arguments)):
            raise Unevaluable("a vector stands where a number must")
        value = function(*arguments)
        if isinstance(value, mp.mpc) and not any(isinstance(x, mp.mpc) for x in arguments):
            raise OutOfRange("a value is not real")
        return value

    return kept


def _space_vector(value: Any) -> list[Any]:
    if len(entries := flat(value)) != 3:
        raise Unevaluable("a cross product needs vectors of three components")
    return entries


def _cross_matrix(a: Any) -> Any:
    x, y, z = _space_vector(a)
    return array([[ZERO, -z, y], [z, ZERO, -x], [-y, x, ZERO]])


def _cross(a: Any, b: Any) -> Any:
    (x, y, z), (u, v, w) = _space_vector(a), _space_vector(b)
    return array([[y * w - z * v], [z * u - x * w], [x * v - y * u]])


def _dot(a: Any, b: Any) -> Any:
    if len(flat(a)) != len(flat(b)):
        raise Unevaluable("a dot product needs vectors of one length")
    return mp.fdot(flat(a), flat(b))


def _entry(value: Any, *place: Any) -> Any:
    table = value if len(place) > 1 else array(flat(value))
    index = tuple(whole(n) - 1 for n in place)
    if not is_array(table) or len(index) != table.ndim:
        raise Unevaluable("an entry is taken of what is no matrix")
    if not all(0 <= n < length for n, length in zip(index, table.shape, strict=True)):
        raise OutOfRange("there is no such entry")
    return table[index]


def _square(value: Any) -> Any:
    if not is_array(value) or value.shape[0] != value.shape[1]:
        raise Unevaluable("a determinant or a trace needs a square matrix")
    return value


def _compared(test: Callable[[Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda a, b: test(real(a) - real(b))


OF_A_MATRIX: dict[str, Callable[[Any], Any]] = {
    "det": lambda value: mp.mpf(1) * mp.det(mp.matrix(_square(value).tolist())),
    "tr": lambda value: _square(value).trace(),
}
_OPERATIONS: dict[type, Callable[..., Any]] = {
    sp.Add: lambda *terms: reduce(add, terms),
    sp.Mul: _unordered_product,
    sp.Pow: _power,
    sp.Tuple: lambda *parts: array([[x] for part in parts for x in flat(part)]),
    sp.Abs: lambda x: mp.norm(flat(x)) if is_array(x) else abs(x),
    sp.Max: lambda *values: max(map(real, values)),
    sp.Min: lambda *values: min(map(real, values)),
    sp.Mod: lambda a, b: real(a) % real(b),
    sp.Heaviside: lambda x, at_zero=ONE / 2: ONE * (real(x) > 0) if x else at_zero,
    sp.KroneckerDelta: lambda a, b: ONE * (whole(a) == whole(b)),
    sp.Eq: _compared(lambda excess: excess == 0),
    sp.Ne: _compared(lambda excess: excess != 0),
    sp.Gt: _compared(lambda excess: excess > 0),
    sp.Ge: _compared(lambda excess: excess >= 0),
    sp.Lt: _compared(lambda excess: excess < 0),
    sp.Le: _compared(lambda excess: excess <= 0),
    sp.And: lambda *truths: all(truths),
    sp.Or: lambda *truths: any(truths),
    sp.Not: lambda truth: not truth,
    notation.OrderedSum: lambda *terms: reduce(add, terms),
    notation.Product: lambda *factors: reduce(multiply, factors),
    notation.Transposed: lambda value: value.T if is_array(value) else value,
    notation.CrossMatrix: _cross_matrix,
    notation.CrossProduct: _cross,
    notation.DotProduct: _dot,
    notation.Entry: _entry,
}
_SAME_NAME = "sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh coth asinh acosh atanh"
_FUNCTIONS = {
    name: name for name in f"{_SAME_NAME} exp log sign floor re im gamma erf erfc".split()
}
_FUNCTIONS |= {"ceiling": "ceil", "conjugate": "conj", "factorial": "factorial"}
_FUNCTIONS |= {"elliptic_k": "ellipk", "elliptic_f": "ellipf", "elliptic_e": "ellipe"}
_OPERATIONS |= {getattr(sp, name): _kept_real(getattr(mp, own)) for name, own in _FUNCTIONS.items()}


def operation(kind: type) -> Callable[..., Any]:
    """What a node of this kind does to the values of its arguments."""
    if kind not in _OPERATIONS:
        raise Unevaluable(f"{kind.__name__} cannot be evaluated")
    return _OPERATIONS[kind]


@cache
def constant(number: Any) -> Any:
    if isinstance(number, sp.logic.boolalg.BooleanAtom):
        return bool(number)
    if not (number.is_number and number.is_finite):
        raise Unevaluable(f"{number} is no finite number")
    parts = (mp.mpf(str(part.evalf(mp.dps))) for part in number.as_real_imag())
    return next(parts) if number.is_real else mp.mpc(*parts)

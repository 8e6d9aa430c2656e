"""What can be a parameter: a symbol, or an element such as m[0] of an array of symbols."""

import re
from collections.abc import Iterable
from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from cradle_sym.checks import is_list, shown
from cradle_sym.errors import InputError

ELEMENTS = (sp.Indexed, MatrixElement)
ARRAYS = (sp.IndexedBase, sp.MatrixSymbol)


def symbols_in(*exprs: sp.Basic) -> set[sp.Expr]:
    """The free symbols, with each element as one. SymPy would add the label of its array."""
    whole = sp.Tuple(*exprs)
    if not whole.has(*ARRAYS):
        return set(whole.free_symbols)
    found, parts = set(), sp.preorder_traversal(whole)
    for part in parts:
        if isinstance(part, (sp.Symbol, *ELEMENTS, *ARRAYS)):
            found.add(part)
            parts.skip()
    return found


def check_elements(name: str, expr: sp.Expr) -> None:
    for array in sorted((x for x in symbols_in(expr) if isinstance(x, ARRAYS)), key=str):
        raise InputError(
            f"{name} holds the whole array {array}, but may hold only its elements. Index it, or "
            "write a matrix out with as_explicit()."
        )
    for element in sorted(expr.atoms(*ELEMENTS), key=str):
        if not isinstance(element.args[0], ARRAYS):
            raise InputError(
                f"{name} holds {element}, which SymPy has not worked out. Write the matrix out "
                "with as_explicit()."
            )
        if not all(index.is_Integer for index in element.args[1:]):
            raise InputError(
                f"{name} holds {element}, but an index must be a whole number. Write the sum "
                f"out, as in sum({element.args[0]}[i] * ... for i in range(3))."
            )


def name_of(key: Any) -> Any:
    """Of a symbol, an element or an array, or such a name as it was typed. Else the key itself."""
    if isinstance(key, ELEMENTS):
        return str(key)
    if isinstance(key, (sp.Symbol, *ARRAYS)):
        return key.name
    if isinstance(key, str) and (typed := re.fullmatch(r"(.+)\[([-\d\s,]+)\]", key)):
        return f"{typed[1]}[{', '.join(index.strip() for index in typed[2].split(','))}]"
    return key


def place_of(parameter: sp.Expr) -> tuple[str, tuple[int, ...]]:
    """Its array's name and its indices; for a symbol, its own name and none."""
    if isinstance(parameter, ELEMENTS):
        return parameter.args[0].name, tuple(map(int, parameter.args[1:]))
    return parameter.name, ()


def subscripted(parameter: sp.Expr) -> sp.Symbol:
    """As a page prints it, and as code names it: k[0, 1] is k_0_1."""
    if not isinstance(parameter, ELEMENTS):
        return parameter
    array, indices = place_of(parameter)
    facts = ("real", "positive", "negative", "nonnegative", "nonpositive", "integer")
    known = {fact: True for fact in facts if getattr(parameter, f"is_{fact}")}
    return sp.Symbol("_".join([array, *map(str, indices)]), **known)


def arrays_of(parameters: Iterable[sp.Expr]) -> dict[str, list[sp.Expr]]:
    """The elements, by the name of their array."""
    arrays: dict[str, list[sp.Expr]] = {}
    for parameter in parameters:
        if isinstance(parameter, ELEMENTS):
            arrays.setdefault(parameter.args[0].name, []).append(parameter)
    return arrays


def element_value(element: sp.Expr, values: Any) -> Any:
    """From the values of its whole array, as Python would index them, or from one for all."""
    array, indices = place_of(element)
    item = values.tolist() if isinstance(values, sp.MatrixBase) else values
    if not is_list(item):
        return item
    for depth, index in enumerate(indices):
        if not is_list(item) and depth and index == 0 and isinstance(element, MatrixElement):
            break  # a column, given as a plain list
        items = list(item) if is_list(item) else []
        if not -len(items) <= index < len(items):
            raise InputError(
                f"{array} is {shown(values)}, which has no item for {element}. Indices count "
                f"from 0: give a longer list, or each value by itself, as {{{element}: 1.0}}."
            )
        item = items[index]
    return (
        item[0] if isinstance(values, sp.MatrixBase) and is_list(item) and len(item) == 1 else item
    )

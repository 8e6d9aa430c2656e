"""Turns expressions into the source of named, documented functions, through `lambdify`."""

import inspect
import keyword
import re
import textwrap
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from cradle_sym.documents.steps import plain_name
from cradle_sym.errors import InputError
from cradle_sym.symbolic.code_printer import RESERVED, Broadcast, CodePrinter, Ones, ones_of
from cradle_sym.symbolic.interpolation import Table
from cradle_sym.symbolic.loops import Fold, Splitter, Tables
from cradle_sym.symbolic.overflow import without_overflow
from cradle_sym.symbolic.sharing import Call, calls_of
from cradle_sym.symbolic.source import docstring, statement, table
from cradle_sym.symbolic.table_source import table_sections

Assignment = tuple[sp.Symbol, sp.Expr]


@dataclass(frozen=True)
class Routine:
    """One function to emit. A Tuple gives a tuple of numbers and a Matrix gives an array."""

    name: str
    arguments: Sequence[Any]  # symbols, coordinates q(t) or their derivatives
    value: Any
    summary: str = ""
    abbreviations: Mapping[Any, sp.Expr] = field(default_factory=dict)  # become local variables
    names: Mapping[Any, str] = field(default_factory=dict)  # in code; by default a symbol's own
    meanings: Mapping[Any, str] = field(default_factory=dict)  # for the docstring
    compiled: bool = True  # if true, whatever Numba cannot compile is refused
    # The places in a Tuple of each formula that may recur under other names. See `sharing`.
    parts: Sequence[Sequence[int]] = ()


class _Body(NamedTuple):
    arguments: list[sp.Symbol]
    assignments: list[Assignment]
    results: list[sp.Expr]


class _Callee(NamedTuple):
    name: str
    borrowed: list[str]


class _Names:
    """Hands out identifiers that clash neither with each other nor with what the code imports."""

    def __init__(self) -> None:
        self.taken = set(RESERVED)

    def new(self, wish: str) -> sp.Symbol:
        letters = unicodedata.normalize("NFKC", wish).replace("'", "_prime")  # as Python reads it
        name = "".join(c if f"_{c}".isidentifier() else "_" for c in letters).strip("_")
        name = name if name.isidentifier() else f"x_{name}"
        while name in self.taken or keyword.iskeyword(name):
            name += "_"
        self.taken.add(name)
        return sp.Symbol(name, real=True)


def emit_module(routines: Iterable[Routine], description: str, points: Iterable[Table] = ()) -> str:
    """The source of a module that needs NumPy alone. No routine in it calls another.

    Their `parts` of one shape become one private function. `points` fixes the order of the tables
    that they read.
    """
    imports: set[str] = set()
    tables, points = Tables(), list(points)
    routines, functions = list(routines), []
    callees: dict[Hashable, _Callee] = {}
    planned = calls_of((x.arguments, x.value, x.parts) for x in routines)
    for routine, calls in zip(routines, planned, strict=True):
        _check(routine)
        for call in (call for call in calls if call.shape not in callees):
            name = f"_formula_{len(callees) + 1}"
            summary = f"A part of {routine.name}, and of whatever has its shape."
            part = replace(routine, arguments=call.arguments, value=call.value, summary=summary)
            source, borrowed = _emit_function(part, imports, tables, points, name)
            functions.append(source)
            callees[call.shape] = _Callee(name, borrowed)
        if calls:
            functions.append(_emit_caller(routine, calls, callees))
        else:
            functions.append(_emit_function(routine, imports, tables, points)[0])
    functions += table_sections(points)
    functions[:0] = [table(name, column) for column, name in tables.names.items()]
    numbers = {repr(abs(x)) for column in tables.names for x in column}
    imports |= numbers & {"inf", "nan"} | ({"array"} if numbers or points else set())
    head = [*docstring(description.split("\n"), indent=""), "", "# fmt: off"]
    if imports:
        line = f"from numpy import {', '.join(sorted(imports))}"
        tall = ["from numpy import (", *(f"    {name}," for name in sorted(imports)), ")"]
        head += [line] if len(line) <= 100 else tall
    return "\n\n\n".join(["\n".join(head), *functions]) + "\n"


def _emit_function(
    routine: Routine, imports: set[str], tables: Tables, points: list[Table], name: str = ""
) -> tuple[str, list[str]]:
    """The source, and what it takes after the routine's arguments.

    With a `name` it is a private function, which its caller hands all that it calls or reads in a
    table. So a tracer that gives the caller other globals reaches it too.
    """
    body = _prepare(routine, tables)
    printer = CodePrinter(routine.name, compiled=routine.compiled, points=points)
    function = sp.lambdify(
        body.arguments,
        _arrange(body.results, routine.value),
        modules=[{}],
        printer=printer,
        cse=lambda results: (body.assignments, results),
        use_imps=False,
        docstring_limit=0,
    )
    *lines, last = textwrap.dedent(inspect.getsource(function).partition("\n")[2]).splitlines()
    if isinstance(routine.value, sp.MatrixBase):
        last = re.sub("^return (.*)", r"return array(\1)", last)
        imports.add("array")
    statements = []
    for (_, value), line in zip(body.assignments, lines, strict=True):
        for indent, code in value.lines(printer.doprint) if isinstance(value, Fold) else ():
            statements += statement(code, "    " + indent)
        statements += statement(line)
    imports |= printer.numpy_names
    borrowed = sorted(printer.numpy_names | printer.table_names) if name else []
    taken = ", ".join([*(x.name for x in body.arguments), *borrowed])
    source = statement(f"def {name or routine.name}({taken}):", indent="")
    source += docstring(_describe(routine, body.arguments), indent="    ")
    if printer.scipy_names:
        source += [f"    from scipy.special import {', '.join(sorted(printer.scipy_names))}", ""]
    return "\n".join(source + statements + statement(last)), borrowed


def _emit_caller(routine: Routine, calls: list[Call], callees: dict[Hashable, _Callee]) -> str:
    names = _Names()
    safe = {x: names.new(routine.names.get(x, plain_name(x))) for x in routine.arguments}
    ones, results = names.new("ones").name, ["0"] * len(routine.value)
    source = statement(f"def {routine.name}({', '.join(x.name for x in safe.values())}):", "")
    source += docstring(_describe(routine, list(safe.values())), indent="    ")
    for n, call in enumerate(calls):
        callee, returned = callees[call.shape], names.new(f"part{n}").name
        given = ", ".join([*(safe[x].name for x in call.arguments), *callee.borrowed])
        source += statement(f"{returned} = {callee.name}({given})")
        for item, place in enumerate(call.places):
            results[place] = f"{returned}[{item}]"
    source += statement(f"{ones} = {ones_of(x.name for x in safe.values())}")
    return "\n".join(source + statement(f"return ({', '.join(f'{x}*{ones}' for x in results)},)"))


def _describe(routine: Routine, arguments: list[sp.Symbol]) -> list[str]:
    pairs = zip(routine.arguments, arguments, strict=True)
    rows = [f"{name}: {routine.meanings[x]}" for x, name in pairs if x in routine.meanings]
    return [routine.summary or routine.name, *([""] if rows else []), *rows]


def _arrange(results: list[sp.Expr], like: Any) -> Any:
    if isinstance(like, sp.MatrixBase):
        return [results[row * like.cols : (row + 1) * like.cols] for row in range(like.rows)]
    return tuple(results) if isinstance(like, sp.Tuple | tuple) else results[0]


def _prepare(routine: Routine, tables: Tables) -> _Body:
    """Give everything a safe name, and work out shared subexpressions once."""
    names, split = _Names(), Splitter(tables)
    short = {x: value for x, value in routine.abbreviations.items() if x not in routine.arguments}
    several = isinstance(routine.value, sp.MatrixBase | sp.Tuple | tuple)
    values = [sp.sympify(x, strict=True) for x in (routine.value if several else [routine.value])]
    values = [split(without_overflow(short.get(value, value))) for value in values]
    short = {x: split(without_overflow(sp.sympify(value))) for x, value in short.items()}
    short |= split.steps
    safe = {x: names.new(routine.names.get(x, plain_name(x))) for x in [*routine.arguments, *short]}
    used = _abbreviations_used(routine, values, short)
    # What a loop works out for each row cannot be shared with anything outside it.
    definitions = {safe[x]: short[x].xreplace(safe) for x in used if isinstance(short[x], Fold)}
    used = [x for x in used if safe[x] not in definitions]
    exprs = [expr.xreplace(safe) for expr in [*(short[x] for x in used), *values]]
    shared, exprs = sp.cse(exprs, symbols=(names.new(f"x{n}") for n in count()))
    definitions |= dict(shared) | {safe[x]: expr for x, expr in zip(used, exprs, strict=False)}
    arguments = [safe[x] for x in routine.arguments]
    return _schedule(arguments, definitions, exprs[len(used) :], names.new("ones"))


def _check(routine: Routine) -> None:
    if not routine.name.isidentifier() or routine.name in RESERVED | set(keyword.kwlist):
        raise InputError(f"{routine.name!r} cannot name a Python function. Choose another name.")
    earlier = set()
    for x in routine.arguments:
        if not isinstance(x, sp.Symbol | AppliedUndef | sp.Derivative):
            raise InputError(
                f"{routine.name} has the argument {x!r}, which is no symbol. "
                "Make it with sympy.Symbol (sympy.E and sympy.I are numbers)."
            )
        if x in earlier:
            raise InputError(f"{routine.name} has the argument {x} twice. List it once.")
        earlier.add(x)


def _abbreviations_used(routine: Routine, values: list[Any], short: dict[Any, Any]) -> list[Any]:
    """Also refuses any symbol that is neither an argument nor an abbreviation."""
    leaves = sp.Tuple(*values).atoms(sp.Symbol, AppliedUndef, sp.Derivative)
    if not short and leaves.issubset(routine.arguments):
        return []
    known = {x: sp.Dummy() for x in [*routine.arguments, *short]}
    meaning = {dummy: x for x, dummy in known.items()}
    pending = list(values)
    used: set[Any] = set()
    while pending:
        expr = pending.pop().xreplace(known)
        loose = expr.atoms(sp.Derivative) or expr.atoms(AppliedUndef) or expr.free_symbols
        if strays := sorted(str(x.xreplace(meaning)) for x in loose if x not in meaning):
            raise InputError(
                f"{routine.name} depends on {', '.join(strays)}, which is not among its arguments "
                f"({', '.join(map(str, routine.arguments))}). Add it, or substitute its value."
            )
        found = {meaning[x] for x in expr.free_symbols} & short.keys() - used
        used |= found
        pending += [short[x] for x in found]
    return [x for x in short if x in used]


def _schedule(
    arguments: list[sp.Symbol], definitions: dict[Any, Any], results: list[Any], ones: sp.Symbol
) -> _Body:
    """Order the assignments, and broadcast each result that lacks some of the arguments."""
    sources = {x: {x} for x in arguments}
    assignments: list[Assignment] = []

    def resolve(expr: sp.Expr) -> set[sp.Symbol]:
        for x in sorted(expr.free_symbols, key=lambda x: x.name):
            if x not in sources:
                sources[x] = resolve(definitions[x])
                assignments.append((x, definitions[x]))
        return set().union(*(sources[x] for x in expr.free_symbols))

    every = set(arguments)
    lacking = [every - resolve(result) for result in results]
    if missing := [x for x in arguments if any(x in absent for absent in lacking)]:
        assignments.append((ones, Ones(*missing)))
    pairs = zip(results, lacking, strict=True)
    return _Body(arguments, assignments, [Broadcast(r, ones) if lack else r for r, lack in pairs])

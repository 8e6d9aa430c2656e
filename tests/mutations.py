"""Plants false equations in the pages, one at a time, and counts those that `verify` finds.

    python tests/mutations.py printed|source [EACH] [TOPIC...]

`printed` changes one side of one displayed equation. `source` changes one operator, number or
function in a file of derivations/, and runs it again; a change that no page shows is not counted.
EACH is the most changes to try on an equation or on a file.
"""

import ast
import os
import random
import signal
import sys
from collections import Counter
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

import sympy as sp

from cradle_sym.documents import notation
from cradle_sym.symbolic.discovery import load_topic, load_topics, run_topic, topic_names
from cradle_sym.symbolic.verification import verify
from cradle_sym.symbolic.verification.meanings import sources

PACKAGE = "cradle_sym.derivations"
GROUPS = (sp.Tuple, sp.MatrixBase)
# Notation whose first argument alone is a quantity; the others name a variable, an index or a unit.
FIRST_ONLY = (notation.Partial, notation.Summed, notation.WithUnit, sp.Integral)
WHOLE = (sp.Derivative, notation.Dotted, sp.core.function.AppliedUndef)


def variants(expr):
    """Each differs from `expr` in one sign, factor, power or function."""
    if isinstance(expr, GROUPS):
        for n, entry in enumerate(entries := list(expr)):
            for other in variants(entry) if entry != 0 else [sp.S.One]:
                changed = [*entries[:n], other, *entries[n + 1 :]]
                matrix = isinstance(expr, sp.MatrixBase)
                yield sp.ImmutableMatrix(*expr.shape, changed) if matrix else sp.Tuple(*changed)
        return
    if isinstance(expr, sp.Rel):
        yield from (expr.func(other, expr.rhs, evaluate=False) for other in variants(expr.lhs))
        return
    yield from (-expr, 2 * expr) if expr != 0 else (sp.S.One,)
    yield from _inner_variants(expr)


def _inner_variants(expr):
    swapped = {sp.sin: sp.cos, sp.cos: sp.sin, sp.tan: sp.cot, sp.Max: sp.Min}
    if expr.func in swapped:
        yield swapped[expr.func](*expr.args)
    if expr.is_Pow:
        yield expr.base ** (expr.exp + 1)
    parts = list(enumerate(expr.args))
    if isinstance(expr, WHOLE):
        parts = []
    elif isinstance(expr, FIRST_ONLY) or expr.is_Pow:
        parts = parts[:1]
    elif isinstance(expr, notation.Applied):
        parts = parts[1:]
    for n, part in parts:
        if isinstance(expr, sp.Piecewise):
            others = [(other, part.cond) for other in variants(part.expr)]
        elif expr.is_Add or isinstance(expr, notation.OrderedSum) or isinstance(part, GROUPS):
            others = variants(part)
        elif expr.is_Mul or expr.is_Pow:
            others = _inner_variants(part)  # a sign or a factor here is one of the whole
        else:
            others = [2 * part, *_inner_variants(part)] if part != 0 else []
        for other in others:
            yield expr.func(*expr.args[:n], other, *expr.args[n + 1 :])


def false_versions(equation):
    """A multiple of what equals zero still does, so those are left out."""
    for n, side in enumerate(equation.sides):
        same = {side}
        if equation.value == 0 and side != 0:
            same |= {-side, 2 * side}
            linear = (notation.Rate, notation.Summed, notation.Applied)
            for k, part in enumerate(side.args if isinstance(side, linear) else ()):
                same.add(side.func(*side.args[:k], 2 * part, *side.args[k + 1 :]))
        for other in dict.fromkeys(variants(side)):
            if other not in same:
                yield (*equation.sides[:n], other, *equation.sides[n + 1 :])


@contextmanager
def planted(equation, sides):
    true = equation.sides
    object.__setattr__(equation, "sides", sides)
    try:
        yield
    finally:
        object.__setattr__(equation, "sides", true)


def fails(page, names=None):
    return not all(verdict.sound for verdict in verify(page, names))


def is_found(page, equation, sides, dependents=()):
    with planted(equation, sides):
        return fails(page, [equation.name]) or any(map(fails, (page, *dependents)))


def edits(source):
    """Each is the number of a node, what changes in it, and its line."""
    swaps = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
    functions = {"sin": "cos", "cos": "sin"}
    for n, node in enumerate(ast.walk(ast.parse(source))):
        if isinstance(node, ast.BinOp) and type(node.op) in swaps:
            change = {"op": swaps[type(node.op)]()}
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            change = {"op": ast.UAdd()}
        elif isinstance(node, ast.Constant) and type(node.value) is int:
            change = {"value": node.value + 1}
        elif isinstance(node, ast.Attribute) and node.attr in functions:
            change = {"attr": functions[node.attr]}
        else:
            continue
        yield n, change, f"{node.lineno}: {ast.unparse(node)[:60]}"


def source_of(name):
    return Path(import_module(f"{PACKAGE}.{name}").__file__).read_text(encoding="utf-8")


def module_from(name, source):
    module = ModuleType(f"{PACKAGE}.{name}")
    module.__package__ = PACKAGE
    exec(compile(source, name, "exec"), vars(module))
    return module


def edited_module(name, place, change):
    tree = ast.parse(source_of(name))
    vars(list(ast.walk(tree))[place]).update(change)
    return module_from(name, tree)


def changed_equations(before, after):
    old = before.equations
    return [k for k, one in after.equations.items() if k not in old or one.sides != old[k].sides]


def source_outcome(name, place, change, dependents):
    """In a process of its own, since it replaces modules."""
    before = load_topic(name)
    try:
        module = edited_module(name, place, change)
    except Exception:
        return "did not run"
    if not (changed := changed_equations(before, module.page)):
        return "not printed"
    if fails(module.page):
        return "found"
    sys.modules[module.__name__] = module
    setattr(sys.modules[PACKAGE], name, module)
    for other in dependents:
        del sys.modules[f"{PACKAGE}.{other.name}"]
        delattr(sys.modules[PACKAGE], other.name)
    try:
        if any(fails(load_topic(other.name)) for other in dependents):
            return "found"
    except Exception:
        return "did not run"
    status = {verdict.name: verdict.status for verdict in verify(module.page, changed)}
    return f"missed in {'a premise' if 'given' in status.values() else 'a step'}: {changed[0]}"


def in_a_process(function, *arguments, seconds=60):
    reading, writing = os.pipe()
    if not (child := os.fork()):
        signal.alarm(seconds)
        try:
            os.write(writing, function(*arguments).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return answer or "did not finish"


def some(items, most, seed):
    items = list(items)
    return random.Random(seed).sample(items, min(most, len(items)))


def campaign(kind, each, names):
    for name in topic_names():  # so that no page comes from the cache, or goes into it
        run_topic(name)
    pages, counts = load_topics(), Counter()
    for name in names or pages:
        page = pages[name]
        dependents = [other for other in pages.values() if page in sources(other)]
        if kind == "printed":
            for equation in page.equations.values():
                for sides in some(false_versions(equation), each, equation.name):
                    found = is_found(page, equation, sides, dependents)
                    premise = equation.grounds.given and sides[2:] == equation.sides[2:]
                    missed = f"missed in {'a premise' if premise else 'a step'}"
                    counts["found" if found else missed] += 1
                    if not found:
                        print(f"{missed}: {name}.{equation.name}: {sides}"[:240], flush=True)
        else:
            for place, change, line in some(edits(source_of(name)), each, name):
                outcome = in_a_process(source_outcome, name, place, change, dependents)
                counts[outcome.partition(":")[0]] += 1
                if outcome.startswith(("missed", "did not finish")):
                    print(f"{outcome}, by {name}.py:{line}", flush=True)
        print(f"After {name}: {dict(counts)}", flush=True)


if __name__ == "__main__":
    campaign(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 10**6, sys.argv[3:])

"""Calls of generated functions from a model's kernels.

Compiled code passes its arguments by position. So before the kernels are compiled, each call is
rewritten to pass just what its function takes, and a keyword that none takes costs nothing.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import inf
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from cradle_sym import manifest
from cradle_sym.formulas.calls import Formulas, MissingFormula, module_of, unknown_symbol
from cradle_sym.language import Message

Aliases = Mapping[str, Formulas]  # by the names under which the kernels call them


class Call(NamedTuple):
    """`offered` has the symbols for which it has values, and `tunable` says if p is at hand."""

    topic: str
    function: str
    offered: frozenset[str]
    tunable: bool


class _Site(NamedTuple):
    """Where a call stands in the source."""

    call: Call
    alias: str
    node: ast.Call
    statement: ast.stmt
    block: list[ast.stmt]

    def worked_out_before(self, key: str, value: ast.expr) -> ast.Name:
        """A new variable for a tuple of which the call takes several entries."""
        name = ast.Name(f"{key}_at_{self.node.lineno}_{self.node.col_offset}")
        self.block.insert(self.block.index(self.statement), ast.Assign([name], value, lineno=0))
        return name


@dataclass(frozen=True, eq=False)
class Linkage:
    """How one kind of model uses the generated code.

    Attributes:
        kernels: The file of its kernels. They call formulas with keywords only.
        variants: The formulas with which that file is compiled, under a name for each choice.
        topics: Those whose symbols with defaults all become its parameters. So does any other
            that a kernel's formula takes.
        others: Formulas that only Python calls.
        optional: The aliases that some runs can do without. The model checks those that it needs.
    """

    kernels: Path
    variants: Mapping[str, Aliases]
    topics: Sequence[str]
    others: Sequence[Formulas] = ()
    optional: Sequence[str] = ()

    @property
    def formulas(self) -> list[Formulas]:
        """All that the model calls."""
        return [*(x for aliases in self.variants.values() for x in aliases.values()), *self.others]

    def _tree(self) -> ast.Module:
        return ast.parse(self.kernels.read_text(encoding="utf-8"))

    @cached_property
    def calls(self) -> list[Call]:
        """All that the kernels make, in any variant."""
        tree = self._tree()
        return [site.call for aliases in self.variants.values() for site in _sites(tree, aliases)]

    def parameters(self, added: Mapping[str, manifest.Added]) -> list[str]:
        """Those of the symbols with defaults on which its runs depend."""

        def counts(function: str) -> bool:
            topic, _, name = function.partition(".")
            return topic in self.topics or any(call[:2] == (topic, name) for call in self.calls)

        return [name for name, one in added.items() if any(map(counts, one.functions))]

    @cached_property
    def added(self) -> list[str]:
        """Its added parameters, in their order in the kernels' `p.added`."""
        return self.parameters(manifest.in_use().parameters)

    def values(self, model: Any) -> list[float]:
        return [getattr(model, name) for name in self.added]

    def notes(self, *topics: str) -> list[Message]:
        """Warnings for a run on these topics, if an edit elsewhere has made a law of one untrue."""
        untrue = manifest.in_use().untrue
        return [
            Message(
                "untrue-derivation",
                f"The run rests on a formula that no longer follows: {one.sentence(topic)}.",
                f"修改其他推导后，derivations/{topic}.py 已不再成立，而本次模拟用到了其中的公式。",
            )
            for topic, one in untrue.items()
            if topic in topics and one.kept and one.causes
        ]

    def linked(self, variant: str = "") -> tuple[str, dict[str, ModuleType]]:
        """The source of the kernels, and the generated modules by its names for them."""
        tree, aliases = self._tree(), self.variants[variant]
        for site in _sites(tree, aliases):
            node = site.node
            try:
                node.args, node.keywords = self._arguments(site, aliases[site.alias]), []
            except MissingFormula:
                if site.alias not in self.optional:
                    raise
                node.func, node.args, node.keywords = ast.Name("float"), [ast.Constant(inf)], []
        modules = {alias: module_of(one.topic) for alias, one in aliases.items()}
        return ast.unparse(tree), {alias: one for alias, one in modules.items() if one}

    def _arguments(self, site: _Site, formulas: Formulas) -> list[ast.expr]:
        call, given = (
            site.call,
            {keyword.arg or "": keyword.value for keyword in site.node.keywords},
        )
        places = {
            symbol: (key, index)
            for key in given.keys() & formulas.groups.keys()
            for index, symbol in enumerate(formulas.groups[key].split())
        }
        arguments: list[ast.expr] = []
        for symbol in formulas.arguments(call.function):
            if symbol in formulas.added(call.function) and call.tunable:
                entry = f"p.added[{self.added.index(symbol)}]"
                arguments.append(ast.parse(entry, mode="eval").body)
            elif symbol in places:
                key, index = places[symbol]
                if not isinstance(given[key], ast.Name):
                    given[key] = site.worked_out_before(key, given[key])
                arguments.append(ast.Subscript(given[key], ast.Constant(index)))
            elif symbol in call.offered:
                arguments.append(given[symbol])
            else:
                raise unknown_symbol(call.topic, call.function, symbol)
        return arguments


def _sites(tree: ast.Module, aliases: Aliases) -> list[_Site]:
    """A call within the arguments of another comes before it."""

    def within(block: list[ast.stmt], tunable: bool) -> Iterator[_Site]:
        for statement in block:
            if isinstance(statement, ast.If | ast.For | ast.While):  # whose heads call no formula
                yield from chain(within(statement.body, tunable), within(statement.orelse, tunable))
                continue
            for node in reversed(list(ast.walk(statement))):
                match node:
                    case ast.Call(ast.Attribute(ast.Name(alias), function)) if alias in aliases:
                        groups, keys = aliases[alias].groups, [x.arg or "" for x in node.keywords]
                        offered = frozenset(x for key in keys for x in groups.get(key, key).split())
                        call = Call(aliases[alias].topic, function, offered, tunable)
                        yield _Site(call, alias, node, statement, block)

    kernels = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    return [
        site
        for kernel in kernels
        for site in within(kernel.body, any(x.arg == "p" for x in kernel.args.args))
    ]

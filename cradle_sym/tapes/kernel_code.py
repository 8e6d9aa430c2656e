"""The functions of `Kernels`, from those of a `Mechanism`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import inf
from typing import Any

from cradle_sym.tapes.layout import Layout, Values, offset, width
from cradle_sym.tapes.tape import Number, Tape
from cradle_sym.tapes.writer import Function, Stores

Functions = Mapping[str, Callable[..., Any]]
STATE, RANGE = "t:r q:a v:a p:a", "first:i count:i"


def table_pointers(function: Function, layout: Layout, body: str, item: str) -> dict[str, str]:
    """To an entry of each table."""
    start, each = width(layout.shared), width(layout.bodies)
    bodies = function.address("%p", start + 1)
    items = function.address(bodies, function.integer("%p", start), each) if each else bodies
    return {
        "body": function.address(bodies, body, each),
        "item": function.address(items, item, width(layout.items)),
    }


class KernelCode:
    def __init__(self, model: Functions, layout: Layout, nq: int, nv: int, reach: int) -> None:
        self.model, self.layout, self.nq, self.nv, self.reach = model, layout, nq, nv, reach
        self.tape = Tape()
        self.p = Values(self.tape, layout)

    def functions(self) -> list[Function]:
        makers = self._motion, self._probe, self._mass, self._energy, self._push
        indexed = [("row", "rows", "jacobian terms"), ("grip", "grips", "terms")]
        indexed.append(("react", "resets", "state terms"))
        return [*(make() for make in makers), *(self._indexed(*role) for role in indexed)]

    def _ask(self, name: str, bodies: int = 1, otherwise: Any = ()) -> Any:
        if name not in self.model:
            return otherwise
        q, v = self.tape.read("q", bodies * self.nq), self.tape.read("v", bodies * self.nv)
        return self.model[name](self.tape.argument("t"), q, v, self.p)

    def _stores(self, names: str, results: Sequence[Sequence[Any]]) -> Stores:
        pairs = zip(names.split(), results, strict=True)
        return {(name, i): self.tape.number(x) for name, xs in pairs for i, x in enumerate(xs)}

    @contextmanager
    def _each_body(
        self, function: Function, first: str, count: str, **strides: int
    ) -> Iterator[tuple[str, dict[str, str]]]:
        """Gives its index, and the inputs as they start at it. A row has a contact after each."""
        if not self.layout.bodies:
            yield "0", function.inputs | table_pointers(function, self.layout, "0", "0")
            return
        with function.loop(0, count) as i:
            body = function.new(f"add i64 {first}, {i}")
            strides = {"q": self.nq, "v": self.nv} | strides
            moved = {
                name: function.address(f"%{name}", i, stride)
                for name, stride in strides.items()
                if name in function.inputs
            }
            yield i, function.inputs | moved | table_pointers(function, self.layout, body, body)

    def _motion(self) -> Function:
        function = Function("motion", f"{STATE} {RANGE} dq:a dv:a dissipated:a supplied:a")
        dq, dv, dissipated, supplied = self._ask("motion")
        stores = self._stores("dq dv dissipated supplied", (dq, dv, [dissipated], [supplied]))
        strides = {"dq": self.nq, "dv": self.nv, "dissipated": 1, "supplied": 1}
        with self._each_body(function, "%first", "%count", **strides) as (_, inputs):
            function.write(self.tape, stores, inputs)
        return function

    def _probe(self) -> Function:
        function = Function("probe", f"{STATE} {RANGE} gaps:a rates:a watches:a", fused=False)
        gaps, rates = self._ask("gaps", self.reach, ((), ()))
        watches = [self.tape.number(x) for x in self._ask("watches", self.reach)]
        stores = self._stores("gaps rates watches", (gaps, rates, watches))
        strides = {"gaps": 1, "rates": 1, "watches": len(watches)}
        with self._each_body(function, "%first", "%count", **strides) as (i, inputs):
            if self.reach == 1:
                function.write(self.tape, stores, inputs)
                return function
            left = function.new(f"sub i64 %count, {i}")
            with function.provided("sgt", left, 1):
                function.write(self.tape, stores, inputs)
            with function.provided("eq", left, 1):
                alone = [inf if self._reads_next(x) else x for x in watches]
                function.write(self.tape, self._stores("watches", [alone]), inputs)
        return function

    def _reads_next(self, number: Number) -> bool:
        sizes = {"q": self.nq, "v": self.nv, "body": width(self.layout.bodies), "item": 0}
        steps = (self.tape.steps[index] for index in self.tape.needed([number]))
        return any(x.detail[1] >= sizes.get(x.detail[0], inf) for x in steps if x.name == "load")

    def _mass(self) -> Function:
        function, nv = Function("mass", f"t:r q:a p:a {RANGE} matrices:a"), self.nv
        if "mass" not in self.model:
            return function
        lower = self.model["mass"](self.tape.argument("t"), self.tape.read("q", self.nq), self.p)
        places = [("matrices", i * nv + j) for i in range(nv) for j in range(i + 1)]
        stores = dict(zip(places, map(self.tape.number, lower), strict=True))
        with self._each_body(function, "%first", "%count", matrices=nv * nv) as (_, inputs):
            function.write(self.tape, stores, inputs)
        return function

    def _energy(self) -> Function:
        function, terms = Function("energy", f"{STATE} terms:a"), self._ask("energy")
        function.write(self.tape, self._stores("terms", [[0.0] * len(terms)]), function.inputs)
        sums = [total + x for total, x in zip(self.tape.read("terms", 3), terms, strict=False)]
        bodies = function.integer("%p", width(self.layout.shared)) if self.layout.bodies else "1"
        with self._each_body(function, "0", bodies) as (_, inputs):
            function.write(self.tape, self._stores("terms", [sums]), inputs)
        return function

    def _push(self) -> Function:
        function = Function("push", "gap:r rate:r p:a k:i terms:a")
        if "push" in self.model:
            terms = self.model["push"](*map(self.tape.argument, ("gap", "rate")), self.p)
            inputs = function.inputs | table_pointers(function, self.layout, "%k", "%k")
            function.write(self.tape, self._stores("terms", [terms]), inputs)
        return function

    def _indexed(self, role: str, name: str, outputs: str) -> Function:
        """Of several formulas, the item's `shape` picks one, or else the index does."""
        arrays = " ".join(f"{x}:a" for x in outputs.split())
        function = Function(role, f"{STATE} k:i {arrays}", fused=False)
        shapes, items = self._ask(name, self.reach), self.layout.items
        inputs = function.inputs | table_pointers(function, self.layout, "%k", "%k")
        choice = "%k" if len(shapes) > 1 else "0"
        if len(shapes) > 1 and "shape" in dict(items):
            choice = function.integer(inputs["item"], offset(items, "shape"))
        for k in function.cases(choice, len(shapes)):
            results = shapes[k] if " " in outputs else [shapes[k]]
            function.write(self.tape, self._stores(outputs, results), inputs)
        return function

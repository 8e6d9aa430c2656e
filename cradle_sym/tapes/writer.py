"""Writes tapes as C functions in LLVM's language, for one number at a time or for several lanes."""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from cradle_sym.runtime.llvm import Part
from cradle_sym.runtime.structs import LANES
from cradle_sym.tapes.tape import CONDITIONS, Number, Step, Tape

TYPES = {"i": "i64", "r": "double", "a": "double*"}
ARITHMETIC = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv"}
COMPARISONS = {"less": "olt", "less_equal": "ole", "equal": "oeq", "not_equal": "une"}
INTRINSICS = {"absolute": "fabs", "power": "pow"}
INTRINSICS |= {name: name for name in ("sqrt", "floor", "ceil", "rint", "exp", "log")}
LIBRARY = {name: name for name in ("tan", "sinh", "cosh", "tanh", "fmod")}
LIBRARY |= {f"arc{x}": f"a{x}" for x in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")}

Inputs = Mapping[str, str | Sequence[str]]  # by name: an LLVM value, or one for each lane
Stores = Mapping[tuple[str, int], Number]  # by the name of an array and an index


class Function:
    """Its arguments are given as "t:r q:a", with a key of `TYPES`. Values are LLVM's names.

    A product that is `fused` with a sum is not rounded, so two equal ones no longer cancel exactly.
    In geometry, that remainder could be the whole gradient of a gap.
    """

    def __init__(self, name: str, arguments: str, *, fused: bool = True) -> None:
        self.flags = "contract" * fused
        pairs = [argument.split(":") for argument in arguments.split()]
        self.name, self.declared = name, set[str]()
        self.inputs = {key: f"%{key}" for key, _ in pairs}
        typed = ", ".join(f"{TYPES[letter]} %{key}" for key, letter in pairs)
        # Without a frame pointer LLVM does not align the lanes that it spills.
        self.lines = [f'define void @taped_{name}({typed}) nounwind "frame-pointer"="all" {{']
        self.entry: list[str] = []

    def new(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def room(self, kind: str, count: int = 1) -> str:
        """On the stack, once for the whole call."""
        self.entry.append(f"%room{len(self.entry)} = alloca {kind}, i64 {count}")
        return f"%room{len(self.entry) - 1}"

    def address(self, array: str, index: int | str, stride: int = 1) -> str:
        place = index if stride == 1 else self.new(f"mul i64 {index}, {stride}")
        return self.new(f"getelementptr double, double* {array}, i64 {place}")

    def load(self, array: str, index: int | str) -> str:
        return self.new(f"load double, double* {self.address(array, index)}")

    def integer(self, array: str, index: int) -> str:
        return self.new(f"fptosi double {self.load(array, index)} to i64")

    def store(self, value: str, array: str, index: int | str) -> None:
        self.lines.append(f"store double {value}, double* {self.address(array, index)}")

    def call(self, function: str, result: str, *arguments: tuple[str, str]) -> str:
        self.declared.add(f"declare {result} @{function}({', '.join(x for x, _ in arguments)})")
        return f"call {result} @{function}({', '.join(map(' '.join, arguments))})"

    @contextmanager
    def provided(self, test: str, a: str | int, b: str | int) -> Iterator[None]:
        """The block runs if a comparison of integers holds."""
        holds, label = self.new(f"icmp {test} i64 {a}, {b}"), f"if{len(self.lines)}"
        self.lines.append(f"br i1 {holds}, label %{label}, label %{label}.end\n{label}:")
        yield
        self.lines.append(f"br label %{label}.end\n{label}.end:")

    @contextmanager
    def loop(self, start: int, stop: str | int, step: int = 1) -> Iterator[str]:
        """Gives the index. Unlike Python's `range`, it runs at least once."""
        label = f"for{len(self.lines)}"
        self.lines += [
            f"br label %{label}.start\n{label}.start:\nbr label %{label}\n{label}:",
            f"%{label}.i = phi i64 [{start}, %{label}.start], [%{label}.next, %{label}.again]",
        ]
        yield f"%{label}.i"
        self.lines.append(f"br label %{label}.again\n{label}.again:")
        self.lines.append(f"%{label}.next = add i64 %{label}.i, {step}")
        more = self.new(f"icmp slt i64 %{label}.next, {stop}")
        self.lines.append(f"br i1 {more}, label %{label}, label %{label}.end\n{label}.end:")

    def cases(self, choice: str, count: int) -> Iterator[int]:
        """Counts through the blocks of which `choice` picks one."""
        label = f"case{len(self.lines)}"
        targets = " ".join(f"i64 {k}, label %{label}.{k}" for k in range(count))
        self.lines.append(f"switch i64 {choice}, label %{label}.end [{targets}]")
        for k in range(count):
            self.lines.append(f"{label}.{k}:")
            yield k
            self.lines.append(f"br label %{label}.end")
        self.lines.append(f"{label}.end:")

    def write(self, tape: Tape, stores: Stores, inputs: Mapping[str, str]) -> None:
        """Work out some numbers and then store them."""
        writer = Writer(self, tape, inputs)
        for (array, index), value in zip(stores, writer.values(stores.values()), strict=True):
            self.store(value, inputs[array], index)

    def text(self) -> str:
        return "\n".join([self.lines[0], *self.entry, *self.lines[1:], "ret void\n}"])


def compile_functions(functions: Sequence[Function]) -> Part:
    declarations = sorted({line for function in functions for line in function.declared})
    text = "\n".join([*declarations, *(function.text() for function in functions)])
    return Part.of(text, {function.name: f"taped_{function.name}" for function in functions})


class Writer:
    """Appends the steps of a tape to a function."""

    def __init__(self, function: Function, tape: Tape, inputs: Inputs, lanes: int = 1) -> None:
        self.function, self.tape, self.inputs, self.lanes = function, tape, inputs, lanes
        self.new, self.names = function.new, dict[int, str]()
        self.real = "double" if lanes == 1 else f"<{lanes} x double>"
        self.truth = "i1" if lanes == 1 else f"<{lanes} x i1>"

    def values(self, numbers: Iterable[Number]) -> list[str]:
        wanted = list(numbers)
        for index in self.tape.needed(wanted, self.names):
            self.names[index] = self._result(self.tape.steps[index])
        return [self._real(number.index) for number in wanted]

    def store_across(self, values: Sequence[str], arrays: Sequence[str], index: int) -> None:
        """Of four values in four lanes: each lane's go side by side into its own array."""
        even, odd = (
            [self._shuffled(values[at], values[at + 1], order) for at in (0, 2)]
            for order in ((0, 4, 2, 6), (1, 5, 3, 7))
        )
        halves = (0, 1, 4, 5), (2, 3, 6, 7)
        across = [self._shuffled(a, b, order) for order in halves for a, b in (even, odd)]
        for value, array in zip(across, arrays, strict=True):
            place = self.function.address(array, index)
            place = self.new(f"bitcast double* {place} to {self.real}*")
            self.function.lines.append(f"store {self.real} {value}, {self.real}* {place}, align 8")

    def _shuffled(self, a: str, b: str, order: Iterable[int]) -> str:
        mask = f"<{self.lanes} x i32> <{', '.join(f'i32 {lane}' for lane in order)}>"
        return self.new(f"shufflevector {self.real} {a}, {self.real} {b}, {mask}")

    def _constant(self, value: float) -> str:
        text = f"0x{struct.pack('>d', value).hex()}"
        return text if self.lanes == 1 else f"<{', '.join([f'double {text}'] * self.lanes)}>"

    def joined(self, values: Sequence[str]) -> str:
        """One value for all lanes, or one for each."""
        if self.lanes == 1:
            return values[0]
        lanes = "undef"
        for lane, value in enumerate(values):
            lanes = self.new(f"insertelement {self.real} {lanes}, double {value}, i32 {lane}")
        return self._shuffled(lanes, lanes, [0] * self.lanes) if len(values) == 1 else lanes

    def _each(self, name: str) -> Sequence[str]:
        given = self.inputs[name]
        return [given] if isinstance(given, str) else given

    def _real(self, index: int) -> str:
        if self.tape.steps[index].name in CONDITIONS:
            return self.new(f"uitofp {self.truth} {self.names[index]} to {self.real}")
        return self.names[index]

    def _condition(self, index: int) -> str:
        if self.tape.steps[index].name in CONDITIONS:
            return self.names[index]
        return self.new(f"fcmp une {self.real} {self.names[index]}, zeroinitializer")

    def _select(self, holds: str, chosen: str, otherwise: str) -> str:
        return self.new(
            f"select {self.truth} {holds}, {self.real} {chosen}, {self.real} {otherwise}"
        )

    def _choice(self, test: str, a: str, b: str, chosen: str, otherwise: str) -> str:
        return self._select(self.new(f"fcmp {test} {self.real} {a}, {b}"), chosen, otherwise)

    def _intrinsic(self, name: str, *x: str) -> str:
        full = f"llvm.{name}.{'' if self.lanes == 1 else f'v{self.lanes}'}f64"
        return self.new(self.function.call(full, self.real, *((self.real, value) for value in x)))

    def _library(self, name: str, *x: str) -> str:
        def call(values: Iterable[str]) -> str:
            return self.new(self.function.call(name, "double", *(("double", v) for v in values)))

        if self.lanes == 1:
            return call(x)
        taken = f"extractelement {self.real} {{}}, i32 {{}}"
        lanes = range(self.lanes)
        return self.joined([call([self.new(taken.format(v, i)) for v in x]) for i in lanes])

    def _result(self, step: Step) -> str:
        name, operands, detail = step
        if name == "constant":
            return self._constant(float.fromhex(detail))
        if name == "argument":
            return self.joined(self._each(detail))
        if name == "load":
            return self.joined([self.function.load(x, detail[1]) for x in self._each(detail[0])])
        if name == "item":
            return self.function.load(self.names[operands[0]], detail)
        if name in ("and", "or", "xor"):
            return self.new(f"{name} {self.truth} {', '.join(map(self._condition, operands))}")
        if name == "where":
            return self._select(self._condition(operands[0]), *map(self._real, operands[1:]))
        x = [self._real(index) for index in operands]
        if name in ("solution", "reading", "callback", "pack", "dots", "lane"):
            return str(getattr(self, f"_{name}")(x, detail))
        return self._arithmetic(name, x)

    def dot(self, x: Sequence[str]) -> str:
        """The sum of the products of each two."""
        total = self.new(f"fmul contract {self.real} {x[0]}, {x[1]}")
        for a, b in zip(x[2::2], x[3::2], strict=True):
            total = self._intrinsic("fmuladd", a, b, total)
        return total

    def _arithmetic(self, name: str, x: list[str]) -> str:
        real, zero = self.real, "zeroinitializer"
        if name in ARITHMETIC:
            return self.new(f"{ARITHMETIC[name]} {self.function.flags} {real} {x[0]}, {x[1]}")
        if name == "dot":
            return self.dot(x)
        if name in COMPARISONS:
            return self.new(f"fcmp {COMPARISONS[name]} {real} {x[0]}, {x[1]}")
        if name in INTRINSICS:
            return self._intrinsic(INTRINSICS[name], *x)
        if name in LIBRARY:
            return self._library(LIBRARY[name], *x)
        if name == "negative":
            return self.new(f"fneg {self.function.flags} {real} {x[0]}")
        if name == "next":  # the last lane has none
            return self._shuffled(x[0], x[0], [*range(1, self.lanes), self.lanes - 1])
        if name == "sign":
            positive = self._choice("ogt", x[0], zero, self._constant(1.0), x[0])
            return self._choice("olt", x[0], zero, self._constant(-1.0), positive)
        if name in ("maximum", "minimum"):  # either passes NaN on, as NumPy's do
            other = self._choice("ogt" if name == "maximum" else "olt", *x, *x)
            return self._choice("uno", x[0], x[0], x[0], other)
        assert name == "remainder", name  # with the sign of the divisor
        rest = self._library("fmod", *x)
        sign = self._intrinsic("copysign", self._constant(1.0), x[1])
        signed = self.new(f"fmul {real} {rest}, {sign}")
        return self._choice("olt", signed, zero, self.new(f"fadd {real} {rest}, {x[1]}"), rest)

    def _pack(self, x: list[str], _: None) -> str:
        """Single numbers into lanes. `dots` sums products of such, and `lane` takes one out."""
        return self._wide.joined([*x, *x[-1:] * (LANES - len(x))])

    def _dots(self, x: list[str], _: None) -> str:
        return self._wide.dot(x)

    def _lane(self, x: list[str], lane: int) -> str:
        return self.new(f"extractelement {self._wide.real} {x[0]}, i32 {lane}")

    @cached_property
    def _wide(self) -> "Writer":
        return Writer(self.function, self.tape, self.inputs, LANES)

    def _reading(self, x: list[str], function: str) -> str:
        """At x[0], of the table that starts at x[1] among the parameters."""
        table = self.function.address("%p", self.new(f"fptosi double {x[1]} to i64"))
        return self.new(
            self.function.call(function, "double", ("double", x[0]), ("double*", table))
        )

    def _solution(self, x: list[str], n: int) -> str:
        """Of a lower triangle by rows, and a right-hand side."""
        function = self.function
        room = function.room("double", n * (n + 1))
        places = [*(n + i * n + j for i in range(n) for j in range(i + 1)), *range(n)]
        for value, place in zip(x, places, strict=True):
            function.store(value, room, place)
        arguments = ("double*", function.address(room, n)), ("i64", str(n)), ("double*", room)
        function.lines.append(function.call("solve_symmetric", "void", *arguments))
        return room

    def _callback(self, x: list[str], place: int) -> str:
        """See `layout.Values.call`."""
        function = self.function
        room, address = function.room("double", len(x)), function.integer("%p", place)
        for index, value in enumerate(x):
            function.store(value, room, index)
        with function.provided("sgt", address, 0):
            function.store(self.new(f"fneg double {function.load('%p', place)}"), "%p", place)
            called = self.new(f"inttoptr i64 {address} to void (double*, double*)*")
            slot = function.address("%p", place)
            function.lines.append(f"call void {called}(double* {slot}, double* {room})")
        return room

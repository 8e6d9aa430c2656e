"""Writes tapes as C functions in LLVM's language."""

import struct
from collections.abc import Iterator, Mapping, Sequence

from cradle_sym.runtime.llvm import Part
from cradle_sym.runtime.tape import CONDITIONS, Step, Tape

TYPES = {"i": "i64", "r": "double", "a": "double*"}
ARITHMETIC = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv"}
COMPARISONS = {"less": "olt", "less_equal": "ole", "equal": "oeq", "not_equal": "une"}
INTRINSICS = {"absolute": "fabs", "power": "pow"}
INTRINSICS |= {name: name for name in ("sqrt", "floor", "ceil", "rint", "exp", "log")}
LIBRARY = {name: name for name in ("tan", "sinh", "cosh", "tanh", "fmod")}
LIBRARY |= {f"arc{x}": f"a{x}" for x in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")}
CALLS = {name: f"llvm.{function}.f64" for name, function in INTRINSICS.items()} | LIBRARY


def compile_tapes(functions: Mapping[str, tuple[str, Sequence[Tape]]]) -> Part:
    """Each has a key of `TYPES` for each argument, and its tapes.

    Of several tapes, the last integer argument picks one.
    """
    declarations: set[str] = set()
    bodies = [
        "\n".join(_function(name, letters, tapes, declarations))
        for name, (letters, tapes) in functions.items()
    ]
    text = "\n".join([*sorted(declarations), *bodies])
    return Part.of(text, {name: f"taped_{name}" for name in functions})


def _function(name: str, letters: str, tapes: Sequence[Tape], declared: set[str]) -> Iterator[str]:
    arguments = ", ".join(f"{TYPES[letter]} %a{i}" for i, letter in enumerate(letters))
    for k, tape in enumerate(tapes):
        yield f"define void @taped_{name}{f'_{k}' * (len(tapes) > 1)}({arguments}) nounwind {{"
        yield from _Writer(tape, declared).lines()
        yield "ret void\n}"
    if len(tapes) > 1:
        cases = " ".join(f"i64 {k}, label %case{k}" for k in range(len(tapes)))
        yield f"define void @taped_{name}({arguments}) nounwind {{"
        yield f"switch i64 %a{letters.rindex('i')}, label %case0 [{cases}]"
        for k in range(len(tapes)):
            yield f"case{k}:\ntail call void @taped_{name}_{k}({arguments})\nret void"
        yield "}"


class _Writer:
    def __init__(self, tape: Tape, declared: set[str]) -> None:
        self.tape, self.declared = tape, declared
        self.text: list[str] = []

    def lines(self) -> list[str]:
        for index in self.tape.needed(list(self.tape.stores.values())):
            step = self.tape.steps[index]
            if step.name not in ("constant", "argument"):
                self.text.append(f"%s{index} = {self.instruction(step)}")
        for (argument, place), index in self.tape.stores.items():
            self.store(index, f"%a{argument}", place)
        return self.text

    def new(self, instruction: str) -> str:
        self.text.append(f"%t{len(self.text)} = {instruction}")
        return f"%t{len(self.text) - 1}"

    def real(self, index: int) -> str:
        step = self.tape.steps[index]
        if step.name == "constant":
            return f"0x{struct.pack('>d', float.fromhex(step.detail)).hex()}"
        if step.name == "argument":
            return f"%a{step.detail}"
        return (
            self.new(f"uitofp i1 %s{index} to double") if step.name in CONDITIONS else f"%s{index}"
        )

    def condition(self, index: int) -> str:
        if self.tape.steps[index].name in CONDITIONS:
            return f"%s{index}"
        return self.new(f"fcmp une double {self.real(index)}, 0.0")

    def address(self, array: str, place: int | str) -> str:
        return self.new(f"getelementptr double, double* {array}, i64 {place}")

    def store(self, index: int, array: str, place: int) -> None:
        value, address = self.real(index), self.address(array, place)
        self.text.append(f"store double {value}, double* {address}")

    def call(self, function: str, *arguments: tuple[str, str], result: str = "double") -> str:
        self.declared.add(f"declare {result} @{function}({', '.join(x for x, _ in arguments)})")
        return f"call {result} @{function}({', '.join(map(' '.join, arguments))})"

    def choice(self, test: str, a: str, b: str, chosen: str, otherwise: str) -> str:
        holds = self.new(f"fcmp {test} double {a}, {b}")
        return f"select i1 {holds}, double {chosen}, double {otherwise}"

    def instruction(self, step: Step) -> str:
        name, operands, detail = step
        if name in ("and", "or", "xor"):
            return f"{name} i1 {self.condition(operands[0])}, {self.condition(operands[1])}"
        if name == "where":
            holds, chosen, otherwise = self.condition(operands[0]), *map(self.real, operands[1:])
            return f"select i1 {holds}, double {chosen}, double {otherwise}"
        if name in ("load", "item"):
            array, place = (
                (f"%s{operands[0]}", detail) if operands else (f"%a{detail[0]}", detail[1])
            )
            return f"load double, double* {self.address(array, place)}"
        if name == "solution":
            return self.solution(operands, detail)
        return self.arithmetic(name, [self.real(index) for index in operands], detail)

    def arithmetic(self, name: str, x: list[str], detail: tuple[str, int]) -> str:
        if name in ARITHMETIC:
            return f"{ARITHMETIC[name]} contract double {x[0]}, {x[1]}"
        if name in COMPARISONS:
            return f"fcmp {COMPARISONS[name]} double {x[0]}, {x[1]}"
        if name in CALLS:
            return self.call(CALLS[name], *(("double", value) for value in x))
        if name == "negative":
            return f"fneg contract double {x[0]}"
        if name == "sign":
            positive = self.new(self.choice("ogt", x[0], "0.0", "1.0", x[0]))
            return self.choice("olt", x[0], "0.0", "-1.0", positive)
        if name in ("maximum", "minimum"):  # either passes NaN on, as NumPy's do
            other = self.new(self.choice("ogt" if name == "maximum" else "olt", *x, *x))
            return self.choice("uno", x[0], x[0], x[0], other)
        if name == "remainder":  # with the sign of the divisor
            rest = self.new(self.call("fmod", *(("double", value) for value in x)))
            sign = self.new(self.call("llvm.copysign.f64", ("double", "1.0"), ("double", x[1])))
            signed, wrapped = (
                self.new(f"fmul double {rest}, {sign}"),
                self.new(f"fadd double {rest}, {x[1]}"),
            )
            return self.choice("olt", signed, "0.0", wrapped, rest)
        function, argument = detail  # a reading, of the table that starts at x[1] in that array
        table = self.address(f"%a{argument}", self.new(f"fptosi double {x[1]} to i64"))
        return self.call(function, ("double", x[0]), ("double*", table))

    def solution(self, operands: tuple[int, ...], detail: tuple[str, int]) -> str:
        """The operands are a lower triangle by rows, and a right-hand side."""
        function, n = detail
        room = self.new(f"alloca double, i64 {n * (n + 1)}")
        places = [*(n + i * n + j for i in range(n) for j in range(i + 1)), *range(n)]
        for index, place in zip(operands, places, strict=True):
            self.store(index, room, place)
        arguments = ("double*", self.address(room, n)), ("i64", str(n)), ("double*", room)
        self.text.append(self.call(function, *arguments, result="void"))
        return f"getelementptr double, double* {room}, i64 0"

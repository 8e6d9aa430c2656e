"""The function of an `Expansion`, from those of a `Mechanism`."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

from cradle_sym.engine.workspace import TERMS
from cradle_sym.runtime.structs import LANES
from cradle_sym.tapes.analytic import AnalyticTape
from cradle_sym.tapes.convolutions import HALF, WIDTH, blocks_for, convolve, place_of
from cradle_sym.tapes.guards import cleared, dependencies
from cradle_sym.tapes.kernel_code import Functions, table_pointers
from cradle_sym.tapes.layout import Layout, Values, width
from cradle_sym.tapes.series import Looped, Packed, Series, Unrolled
from cradle_sym.tapes.tape import Number, Tape
from cradle_sym.tapes.writer import Function, Writer

# Products of two series. More are no quicker unrolled; more again, and DOP853 is the quicker; and
# then the wait to compile outweighs even the proof that no impact or event is missed.
MOST_UNROLLED, MOST_FOR_SPEED, MOST_FOR_PROOF = 20, 100, 1000
MOST_COUPLED = 40  # velocities: the factors of a larger mass matrix would take minutes


class Verdict(IntEnum):
    WORTHWHILE, SLOW, TABLE, CALLBACK, TOO_LARGE = range(5)


class SeriesCode:
    """Traces a model. `results` are the rows of a body that follow its state and its ledgers."""

    def __init__(self, model: Functions, layout: Layout, nq: int, nv: int, reach: int) -> None:
        self.layout, self.lanes = layout, LANES if layout.bodies else 1
        sizes = {"q": nq, "v": nv, "body": width(layout.bodies)}
        self.tape = tape = AnalyticTape(sizes if layout.bodies else {})
        t, p = tape.argument("t"), Values(tape, layout)
        q, v = tape.read("q", reach * nq), tape.read("v", reach * nv)
        dq, dv, *powers = model["motion"](t, q[:nq], v[:nv], p)
        self.state, self.rates = [*q[:nq], *v[:nv]], [tape.number(x) for x in (*dq, *dv)]
        self.powers = [tape.number(x) for x in powers]
        gaps = model["gaps"](t, q, v, p)[0] if "gaps" in model else ()
        watches, whens = (model[x](t, q, v, p) if x in model else () for x in ("watches", "whens"))
        crossings = [*(cleared(tape, tape.number(gap)) for gap in gaps), *whens]
        results = [self._masked(tape.number(x)) for x in (*watches, *crossings)]
        self.needed, guards = dependencies(tape, [*self.state, *self.rates, *self.powers, *results])
        guards = [self._masked(guard) for guard in guards]
        self.needed |= dependencies(tape, guards)[0] | {tape.number(1.0).index}
        self.results, self.guards, self.crossings = [*results, *guards], len(guards), len(crossings)
        self.rows = len(self.state) + len(self.powers) + len(self.results)
        self.spare_rows, self.products = self.rows * (self.lanes - 1), tape.products(self.needed)

    def _masked(self, x: Number) -> Number:
        """The last body has no next."""
        tape = self.tape
        return tape.apply("where", tape.argument("paired"), x, 1.0) if x.index in tape.paired else x

    @property
    def verdict(self) -> Verdict:
        steps = [self.tape.steps[index] for index in self.needed]
        if any(step.name == "callback" for step in steps):
            return Verdict.CALLBACK
        if any(step.name == "reading" for step in steps):
            return Verdict.TABLE
        if any(step.name == "solution" and step.detail > MOST_COUPLED for step in steps):
            return Verdict.TOO_LARGE
        most = MOST_FOR_PROOF if self.crossings else MOST_FOR_SPEED
        return Verdict.WORTHWHILE if self.products <= most else Verdict.SLOW

    def functions(self, insist: bool) -> list[Function]:
        """`expand` if it can be had, and one that gives the verdict and an `Expansion`'s sizes."""
        verdict, describe = self.verdict, Function("describe", "sizes:a")
        wanted = verdict == Verdict.WORTHWHILE or (insist and verdict == Verdict.SLOW)
        found = [self._expand()] if wanted else []
        sizes = verdict, self.rows, self.guards, self.spare_rows, self.products
        for index, size in enumerate(sizes):
            describe.store(f"{size:d}.0", "%sizes", index)
        return [describe, *found]

    def _expand(self) -> Function:
        function, out = Function("expand", "t:r span:r p:a first:i count:i series:a"), Tape()
        state = {
            x.index: (out.load("series", row * TERMS), rate)
            for row, (x, rate) in enumerate(zip(self.state, self.rates, strict=True))
        }
        state[self.tape.argument("t").index] = out.argument("t"), self.tape.number(1.0)
        arguments = self.tape, self.needed, state, out
        if self.lanes == 1 and self.products > MOST_UNROLLED:
            self._looped(function, Looped(*arguments))
        elif self.lanes == 1:
            rows = self._unrolled(Packed(*arguments))
            stores = {("series", n * TERMS + k): x for n, row in rows for k, x in enumerate(row)}
            function.write(out, stores, self._inputs(function))
        else:
            self._in_lanes(function, out, self._unrolled(Unrolled(*arguments)))
        return function

    def _inputs(self, function: Function) -> dict[str, str]:
        return function.inputs | table_pointers(function, self.layout, "0", "0")

    def _column(self, series: Series, k: Number | int) -> list[Number]:
        """One coefficient of each row."""
        now = series.order(k)
        ledgers = [series.integral(power.index) for power in self.powers]
        state, results = ([now.get(x.index, series.zero) for x in xs] for xs in self._kept)
        return [*state, *ledgers, *results]

    @property
    def _kept(self) -> tuple[list[Number], list[Number]]:
        return self.state, self.results

    def _starts(self, series: Series) -> list[Number]:
        state, results = ([series.starts[x.index] for x in xs] for xs in self._kept)
        return [*state, *[series.zero] * len(self.powers), *results]

    def _unrolled(self, series: Unrolled) -> list[tuple[int, Sequence[Number]]]:
        """Without the rows that are always zero, as the engine's array starts."""
        columns = [self._starts(series), *(self._column(series, k) for k in range(1, TERMS))]
        rows = enumerate(zip(*columns, strict=True))
        return [(n, row) for n, row in rows if any(x.value != 0 for x in row)]

    def _looped(self, function: Function, series: Looped) -> None:
        """After the engine's rows come those of the rates, and then the blocks of the products."""
        out, inputs = series.out, self._inputs(function)
        column, writer = self._column(series, out.argument("k")), Writer(function, out, inputs)
        rows = self.rows + len(series.rates)
        inputs["sums"] = blocks = function.address("%series", rows * TERMS)

        def store(array: str, numbers: Mapping[int, Number]) -> None:
            for place, number in numbers.items():
                function.store(writer.values([number])[0], array, place)

        def by_place(column: list[Number], by_step: dict[int, Number]) -> dict[int, Number]:
            rates = (by_step.get(index, series.zero) for index in series.rates)
            return {TERMS * n: number for n, number in enumerate([*column, *rates])}

        store("%series", by_place(self._starts(series), series.starts))
        writer.values(x for factors in series.factors.values() for x in factors if x is not None)
        factors = {
            place_of(n) + side * HALF: series.now[index]
            for pair, n in series.products.items()
            for side, index in enumerate(pair)
        }
        with function.loop(1, TERMS) as k:
            convolve(function, blocks, len(series.products), k)
            present = function.address("%series", k)
            inputs["k"] = function.new(f"sitofp i64 {k} to double")
            inputs["before"] = function.address(present, self.rows * TERMS - 1)
            store(function.address(blocks, k, WIDTH), factors)
            store(present, by_place(column, series.now))
        self.spare_rows = len(series.rates) + 2 * WIDTH * blocks_for(len(series.products))

    def _in_lanes(
        self, function: Function, out: Tape, rows: list[tuple[int, Sequence[Number]]]
    ) -> None:
        """Each pass has one body in common with the next, since its last lane has no neighbour."""
        last, size = function.new("sub i64 %count, 1"), self.rows * TERMS
        with function.loop(0, last, LANES - 1) as base:
            lanes: dict[str, list[str]] = {"series": [], "body": [], "item": [], "paired": []}
            targets = []
            for lane in range(LANES):
                i = function.new(f"add i64 {base}, {lane}")
                targets.append(function.address("%series", i, size))
                paired = function.new(f"icmp slt i64 {i}, {last}")
                i = function.new(f"select i1 {paired}, i64 {i}, i64 {last}")
                body = function.new(f"add i64 %first, {i}")
                given = table_pointers(function, self.layout, body, body)
                given["series"] = function.address("%series", i, size)
                given["paired"] = function.new(f"uitofp i1 {paired} to double")
                for name, value in given.items():
                    lanes[name].append(value)
            writer = Writer(function, out, {**function.inputs, **lanes}, LANES)
            for k in range(0, TERMS, LANES):
                writer.values(x for _, row in rows for x in row[k : k + LANES])
                for n, row in rows:
                    writer.store_across(writer.values(row[k : k + LANES]), targets, n * TERMS + k)

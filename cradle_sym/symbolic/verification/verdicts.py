"""Compares the sides of each equation at points that obey what is given."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import sympy as sp
from mpmath.libmp import prec_to_dps

from cradle_sym.documents.grounds import Case
from cradle_sym.documents.notation import OrderedSum
from cradle_sym.documents.steps import Derivation, Equation
from cradle_sym.symbolic.verification.arithmetic import (
    NO_VALUE,
    NOTHING,
    ONE,
    OutOfRange,
    Unevaluable,
    flat,
    mp,
    size,
    subtract,
)
from cradle_sym.symbolic.verification.borders import are_equivalent
from cradle_sym.symbolic.verification.dependence import Dependence
from cradle_sym.symbolic.verification.meanings import Meanings, Variable
from cradle_sym.symbolic.verification.points import Point
from cradle_sym.symbolic.verification.samples import Sample

Status = Literal["checked", "given", "false", "unchecked"]

TOLERANCE = 1e-12  # relative; an integral over a volume is good to little more
SAMPLES, MOST_REDRAWN = 2, 12
# Of the samples drawn, some are out of range. Only so many expressions are spent on those.
LEAST_DRAWN, MOST_DRAWN, COSTLY = 12, 80, 100_000
# An integer or a corner needs more samples, for as long as they come cheaply.
SAMPLES_IF_BRANCHED, CHEAP = 40, 1500


@dataclass(frozen=True)
class Verdict:
    """What became of one equation.

    Attributes:
        name: The equation's own. One that is not printed, and has none, is named by its left side.
        status: "checked" if every side follows from what is given. "given" if its first step is
            a premise, or only repeats one, and any further sides follow. "false" if two sides
            differ. "unchecked" if it is neither marked nor can be tested.
        reason: Why it is false or unchecked.
    """

    name: str
    status: Status
    reason: str = ""
    printed: bool = True

    @property
    def sound(self) -> bool:
        return self.status in ("checked", "given")

    def __str__(self) -> str:
        return f"{self.name} is {self.status}" + (f": {self.reason}." if self.reason else ".")


def verify(page: Derivation, names: Collection[str] | None = None) -> Iterator[Verdict]:
    """A verdict on each equation of a page in order, or on those of these `names`.

    The same page always gets the same verdicts. Nothing is raised for a page that is wrong, and
    nothing is worked out until it is asked for.
    """
    settings: dict[Case | None, _Setting] = {}
    printed = [step for step in page.steps if isinstance(step, Equation)]
    shown, stated = set(map(id, printed)), set(map(id, page.argument))
    for equation in [*page.argument, *(one for one in printed if id(one) not in stated)]:
        case = equation.grounds.case
        if names is not None and equation.name not in names:
            continue
        if case not in settings:
            settings[case] = _Setting(page, case)
        if id(equation) not in shown and settings[case].only_supposes(equation):
            continue
        try:
            status, reason = settings[case].judge(equation), ""
        except _Wrong as wrong:
            status, reason = "false", str(wrong)
        except Unevaluable as error:
            status, reason = "unchecked", str(error)
        except RecursionError:
            status, reason = "unchecked", "its symbols are defined by each other"
        yield Verdict(
            equation.name or str(equation.sides[0]), status, reason, id(equation) in shown
        )


class _Wrong(Exception):
    """Two sides differ."""


class _Setting:
    """One case of a page, with the points that its equations share."""

    def __init__(self, page: Derivation, case: Case | None) -> None:
        self.page, self.meanings = page, Meanings(page, case)
        self.dependence = Dependence(self.meanings)
        self.expansion = next((c for c in reversed(self.meanings.cases) if c.small), None)
        self._points: dict[int, list[Point] | OutOfRange] = {}

    def only_supposes(self, equation: Equation) -> bool:
        premise = id(equation) in self.meanings.adopted or len(equation.sides) == 1
        return equation.grounds.given and premise

    def judge(self, equation: Equation) -> Status:
        sides, grounds, meanings = equation.sides, equation.grounds, self.meanings
        if id(equation) in meanings.unmarked:
            raise Unevaluable(f"nothing says what {sides[0]} means. Mark a definition as given")
        if len(sides) == 1:
            return self._judge_condition(equation)
        if any(left == right for left, right in [*pairwise(sides), *_equalities(grounds.solves)]):
            raise Unevaluable("it compares an expression with itself")
        adopted = id(equation) in meanings.adopted
        links: dict[str, tuple[Any, ...]] = {
            f"sides {n} and {n + 1}": pair for n, pair in enumerate(pairwise(sides), start=1)
        }
        assumed = [name for name, pair in links.items() if frozenset(pair) in meanings.premises]
        for name in assumed:
            del links[name]
        conditions = {f"the sides of condition {n}": c for n, c in enumerate(grounds.solves, 1)}
        if conditions and getattr(
            sides[0], "is_positive", False
        ):  # SymPy lets no such condition be written
            links["its value and its sign"] = (sp.Gt(sides[0], 0, evaluate=False),)
        if links or conditions:
            self._compare(links | conditions, _tolerance(equation))
        if conditions and adopted and not self._matters(equation, conditions):
            raise Unevaluable("its conditions hold for another value too")
        return "given" if assumed and not (conditions and adopted) else "checked"

    def _judge_condition(self, equation: Equation) -> Status:
        """An inequality must hold exactly where those do that it solves."""
        (claim,), meant = equation.sides, equation.grounds.solves
        if not isinstance(claim, sp.Rel | sp.And | sp.Or):
            raise Unevaluable("it has only one side")
        if equation.grounds.given:
            return "given"
        if not meant or _equalities(meant) or (claim,) in meant:
            raise Unevaluable("no other inequality says what this one means. Give one as solves")

        def truths(sample: Sample) -> tuple[bool, bool]:
            point = self._placed(sample)
            if not all(point.value(*limit) for limit in self.meanings.limits):
                raise OutOfRange("what is supposed does not hold")
            true = all(point.value(one, self.page) for (one,) in meant)
            return bool(point.value(claim, self.page)), true

        if not are_equivalent(truths, self._samples()):
            raise _Wrong("it does not hold exactly where its conditions do")
        return "checked"

    def _samples(self) -> Iterator[Sample]:
        for number in range(MOST_DRAWN):
            with suppress(*NO_VALUE):
                yield self._at(number)[0].sample

    def _compare(self, links: dict[str, tuple[Any, ...]], tolerance: float) -> None:
        compared, why, start = 0, "", self._work()
        for number in range(MOST_DRAWN):
            try:
                points = self._at(number)
                wrong = [
                    name for name, link in links.items() if not self._holds(link, points, tolerance)
                ]
            except NO_VALUE as error:
                why = str(error) or "it divides by zero"
                if number >= LEAST_DRAWN and self._work() > start + COSTLY:
                    break
                continue
            if wrong:
                raise _Wrong(f"{wrong[0]} differ{self._example(links[wrong[0]], points[0])}")
            compared += 1
            more = points[0].sample.branched and self._work() < start + CHEAP
            if compared >= (SAMPLES_IF_BRANCHED if more else SAMPLES):
                return
        if compared < SAMPLES:
            raise Unevaluable(f"wherever it was tried, {why}")

    def _work(self) -> int:
        return sum(
            found[0].sample.work for found in self._points.values() if isinstance(found, list)
        )

    def _holds(self, link: tuple[Any, ...], points: list[Point], tolerance: float) -> bool:
        if len(link) == 1:
            return bool(points[0].value(link[0], self.page))
        values = [[point.value(side, self.page) for side in link] for point in points]
        try:
            misses = [flat(subtract(*pair)) for pair in values]
        except Unevaluable as error:
            raise _Wrong(str(error)) from error
        terms = [t for side in link if isinstance(side, sp.Add | OrderedSum) for t in side.args]
        scale = max(size(points[0].value(part, self.page)) for part in (*link, *terms))
        if not all(mp.isfinite(x) for x in (scale, *misses[0])):
            raise OutOfRange("a value is not finite")
        if self.expansion is None:
            return bool(size(max(misses[0], key=abs)) <= tolerance * scale + NOTHING)
        # Halving the small quantities must shrink the miss by more than any term that is kept.
        shrink, noise = 2 ** -(self.expansion.order + 0.5), tolerance**2 * scale + NOTHING
        pairs = list(zip(*misses, strict=True))
        if all(abs(first) <= noise for first, _ in pairs):
            return True
        if link[1] != 0 and size(values[1][1]) <= shrink * size(values[0][1]):
            raise Unevaluable(f"to order {self.expansion.order} it says only that 0 = 0")
        return all(abs(a) <= noise or abs(b) <= shrink * abs(a) for a, b in pairs)

    def _matters(self, equation: Equation, conditions: dict[str, tuple[Any, ...]]) -> bool:
        """Whether the conditions fail for a solution that is a little too large."""
        solved = self.meanings.adopted[id(equation)]
        for number in range(MOST_DRAWN):
            try:
                points = [
                    point.pinning({x: point.variable(x) * 1.125 + 0.0625 for x in solved})
                    for point in self._at(number)
                ]
                if not all(self._holds(one, points, TOLERANCE) for one in conditions.values()):
                    return True
            except NO_VALUE:
                continue
        return False

    def _at(self, number: int) -> list[Point]:
        """One point, or in an expansion two, the second at half the size."""
        if number not in self._points:
            try:
                self._points[number] = [self._point(number, scale) for scale in self._scales()]
            except NO_VALUE as error:
                self._points[number] = OutOfRange(str(error))
        if isinstance(found := self._points[number], OutOfRange):
            raise found
        return found

    def _scales(self) -> list[Any]:
        """So small that the first term left out is still far above the noise."""
        if self.expansion is None:
            return [ONE]
        scale = mp.mpf(10) ** -min(6, 15 / (self.expansion.order + 1))
        return [scale, scale / 2]

    def _point(self, number: int, scale: Any) -> Point:
        small = sp.Tuple(*self.expansion.small) if self.expansion else None
        names = self.meanings.named(small, self.page) if small else []
        redrawn: Counter[Variable] = Counter()
        for _ in range(MOST_REDRAWN):
            sample = Sample(self.dependence, number, frozenset(names or ()), scale, redrawn)
            point = self._placed(sample)
            broken = next((one for one in self.meanings.limits if not point.value(*one)), None)
            if broken is None:
                return point
            redrawn.update(self.dependence.of(*broken) or ())
        raise OutOfRange("what is supposed does not hold")

    def _placed(self, sample: Sample) -> Point:
        point = Point(sample)
        for case in self.meanings.cases:
            point = point.where(case.at.items(), self.page) if case.at else point
        return point

    def _example(self, link: tuple[Any, ...], point: Point) -> str:
        if len(link) == 1:
            return ""
        left, right = (flat(point.value(side, self.page)) for side in link)
        left, right = (x * max(len(left), len(right)) if len(x) == 1 else x for x in (left, right))
        a, b = max(zip(left, right, strict=True), key=lambda pair: abs(pair[0] - pair[1]))
        if self.expansion:
            return f" at order {self.expansion.order} or below"
        return f", as {mp.nstr(a, 6)} from {mp.nstr(b, 6)}"


def _equalities(conditions: Any) -> list[Any]:
    return [sides for sides in conditions if len(sides) == 2]


def _tolerance(equation: Equation) -> float:
    """A decimal number is good to the digits that it prints with."""
    digits = [
        prec_to_dps(number._prec)  # noqa: SLF001
        for side in equation.sides
        for number in side.atoms(sp.Float)
    ]
    return max([TOLERANCE, *(5 * 10.0**-count for count in digits)])

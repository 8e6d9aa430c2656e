"""The balance of one coordinate in a potential: where it lies, and whether it is stable."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import Applied, Dotted, OrderedSum, Product
from cradle_sym.language import Words
from cradle_sym.models.system.algebra.conditions import with_positive
from cradle_sym.models.system.algebra.forms import shortest
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.algebra.trigonometry import put
from cradle_sym.models.system.answers.hamiltonian import slope
from cradle_sym.models.system.pages.worksheet import Worksheet, listing


class Well:
    """`symbol` is the potential, `value` its formula in `q`, and `inertia` that of `q`."""

    def __init__(
        self, sheet: Worksheet, name: str, symbol: sp.Symbol, value: sp.Expr, q: sp.Symbol
    ):
        self.sheet, self.name, self.symbol, self.q = sheet, name, symbol, q
        tidy = sheet.tidier()
        first = slope(tidy, value, q)
        self.slope = first if first.has(*sheet.p) else shortest(tidy.ratio(first), first)
        self.curvature = slope(tidy, first, q)
        self.first, self.second = (sp.Symbol(symbol.name + marks) for marks in ("'", "''"))
        self.frequency = sheet.letter("Omega", "omega", "nu")
        self._introduced = False

    def write_derivatives(self) -> None:
        sheet, q = self.sheet, self.sheet.shown(self.q)
        for n, (symbol, value) in enumerate(
            [(self.first, self.slope), (self.second, self.curvature)], 1
        ):
            sheet.suppose(Applied(symbol, q), sp.Derivative(self.symbol, (q, n)))
            sheet.show(
                f"{self.name}_{'slope' if n == 1 else 'curvature'}", Applied(symbol, q), value
            )

    def at(self, expr: sp.Expr, place: dict[Any, Any]) -> sp.Expr:
        value = put(expr, place)
        return sp.S.Zero if is_zero(value) else self.sheet.tidy.quotient(value)

    def write_frequency(
        self, name: str, where: sp.Expr, curvature: sp.Expr, inertia: sp.Expr
    ) -> None:
        """`where` is what stands for the place in V″(…)."""
        sheet, Omega = self.sheet, self.frequency
        xi = sheet.letter("xi", "eta", "epsilon")
        if self._introduced:
            sheet.page.say(
                "The frequency of small oscillations follows from", "微振动的频率由下式给出："
            )
        else:
            sheet.page.symbol(Omega, "angular frequency of small oscillations", "微振动的角频率")
            sheet.page.symbol(xi, "small displacement", "微小位移")
            rough = sheet.e.dissipation != 0
            sheet.say(
                f"{'Without friction, a' if rough else 'A'} small displacement {{xi}} obeys "
                "{inertial} to the first order. That is {law}, with",
                f"{'不计阻力，' * rough}微小位移 {{xi}} 在一阶近似下满足 {{inertial}}，"
                "即 {law}，其中",
                xi=xi,
                inertial=_equal(
                    Product(inertia, Dotted(xi, 2)), -Product(Applied(self.second, where), xi)
                ),
                law=_equal(OrderedSum(Dotted(xi, 2), Product(Omega**2, xi)), 0),
            )
        self._introduced = True
        square = sheet.tidy.quotient(curvature, inertia)
        ratio = Applied(self.second, where) / inertia
        with sheet.page.case():
            sheet.suppose(Omega, sp.sqrt(ratio))
            sheet.show(f"{name}_frequency", Omega**2, ratio, square, boxed=True)


def _equal(left: Any, right: Any) -> sp.Basic:
    return sp.Eq(left, right, evaluate=False)


def in_words(condition: Any) -> tuple[Words, dict[str, Any]]:
    return listing("c", sorted(sp.And.make_args(condition), key=sp.default_sort_key))


def write_existence(sheet: Worksheet, exists: Any) -> None:
    if exists is not sp.true:
        (en, zh), maths = in_words(exists)
        sheet.say(f"It exists if {en}.", f"它存在的条件是 {zh}。", **maths)


def write_stability(sheet: Worksheet, stable: Any, exists: Any = sp.true) -> None:
    signless = [x for x in sheet.e.p if stable is not None and stable.has(x) and not x.is_positive]
    if stable is None:
        sheet.page.say(
            "The stiffness alone does not decide whether it is stable.",
            "仅凭刚度不能判定它是否稳定。",
        )
    elif stable is sp.false:
        sheet.page.say("So it is unstable.", "因此它是不稳定的。")
    elif exists is not sp.true and _parts(stable) <= _parts(exists):
        sheet.page.say("So it is stable wherever it exists.", "因此只要它存在，就是稳定的。")
    elif stable is sp.true:
        sheet.page.say("So it is stable.", "因此它是稳定的。")
    elif len(signless) > 1 and with_positive(stable, signless) is sp.false:
        # A file declares no signs, and "stable if g l < 0" would read as if that could be.
        (en, zh), maths = listing("p", signless)
        (needs, needs_zh), conditions = in_words(stable)
        sheet.say(
            f"So with {en} positive it is unstable: stability would need {needs}.",
            f"因此当 {zh} 均为正时它是不稳定的：稳定要求 {needs_zh}。",
            **maths,
            **conditions,
        )
    else:
        (en, zh), maths = in_words(stable)
        sheet.say(f"So it is stable if {en}.", f"因此它稳定的条件是 {zh}。", **maths)


def _parts(condition: Any) -> set[Any]:
    return {x.canonical for x in sp.And.make_args(condition) if x is not sp.true}

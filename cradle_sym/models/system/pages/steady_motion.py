"""The sections of a linear system's page on a steady motion, and the equations about it."""

from typing import Any

import sympy as sp

from cradle_sym.documents.notation import OrderedSum, Product
from cradle_sym.models.system.algebra.determinants import TooLarge, cramer
from cradle_sym.models.system.algebra.forms import terms
from cradle_sym.models.system.algebra.roots import is_zero
from cradle_sym.models.system.algebra.trigonometry import put
from cradle_sym.models.system.pages.motion import divided
from cradle_sym.models.system.pages.worksheet import Worksheet, indexed, listing
from cradle_sym.models.system.rolling import steering
from cradle_sym.models.system.small_motions import SmallMotions
from cradle_sym.models.system.stability import Linearisation

_MOST_TERMS = 6  # of the determinant that eliminates the cyclic rates
_RATES = ("omega_0", "omega_1", "omega_2", "omega_3", "w")


def write_steady_motion(
    sheet: Worksheet, linear: SmallMotions, shifts: list[sp.Expr]
) -> tuple[Linearisation, sp.Matrix, sp.Matrix, list[int]]:
    """Returns the equations of the kept coordinates, their steering, drives and indices."""
    page, e = sheet.page, sheet.e
    names = [q.name for q in sheet.coords]
    places = dict(zip(e.q, map(e.freeze, linear.equilibrium.values()), strict=True))
    places = {q: _named(sheet, x, indexed(sheet.shown(q), 0).name) for q, x in places.items()}
    rates, tied = _named_rates(sheet, linear)
    state = places | e.at_rest | rates
    loads = sp.Matrix(len(linear.loads), 1, [*map(e.freeze, linear.loads)])
    rubbing = e.freeze(linear.source.thaw(linear.sliding.forces))
    forces = sheet.forcing + rubbing + sheet.held.T * loads
    _write_state(sheet, state, tied, put(forces, state))
    page.section("Small motions", "微小运动")
    page.say("Disturb it a little, by writing", "设运动受到微小扰动，令")
    for q, v, own, xi in zip(e.q, e.v, sheet.coords, shifts, strict=True):
        if own != xi:
            page.symbol(xi, "displacement from the steady motion", "偏离稳态运动的位移")
            steady = [places[q]] * (places[q] != 0) + [Product(rates.get(v, 0), e.t)] * (v in rates)
            sheet.given(f"{own.name}_displacement", own, OrderedSum(*steady, xi))
    sheet.rename(shifts)
    raw = sheet.mass, -e.jacobian(forces, e.v), -e.jacobian(forces, e.q), sheet.held
    whole = Linearisation(*(_tidied(sheet, put(x, state)) for x in raw))
    drives = put(forces, state).applyfunc(lambda x: sp.Add(*(y for y in terms(x) if y.has(e.t))))
    held = list(sheet.whole.conserved) if len(sheet.whole.conserved) < len(names) else []
    held = [] if e.definition.rolling else held
    write_omissions(sheet, linear)
    page.say("To the first order, the equations of motion are then", "保留到一阶，运动方程成为")
    changes = sp.Matrix(len(e.multipliers), 1, e.multipliers) - loads
    for i, name in enumerate(names):
        right = drives[i] + whole.held.col(i).dot(changes) if e.multipliers else drives[i]
        label = f"{name}_coupled" if i not in held and (held or len(names) == 1) else name
        sheet.show(f"{label}_equation", _left_side(sheet, whole, i, range(len(names))), right)
    steered = _tidied(sheet, put(steering(e), state))
    if e.definition.rolling:
        page.say("and the constraints on the velocities are", "速度约束成为")
    for k in e.definition.rolling:
        left = whole.held.row(k).dot(e.v) + steered.row(k).dot(e.q)
        sheet.show(f"linear_constraint_{k + 1}", left, 0)
    kept = [i for i in range(len(names)) if i not in held]
    try:
        reduced = _write_elimination(sheet, whole, held, kept) if held else whole
    except TooLarge:
        reduced, kept = whole, list(range(len(names)))
    changed = bool(tied) and (not e.definition.rolling or any(x.has(*tied) for x in whole))
    if changed:
        page.say(
            "With the condition for the steady motion, this leaves", "再利用稳态运动的条件，得"
        )
    elif held or len(kept) == 1:
        page.say("This leaves", "于是得到")
    reduced = Linearisation(*(_tidied(sheet, x.xreplace(tied)) for x in reduced))
    if len(kept) > 1 and (held or changed):
        for n, i in enumerate(kept):
            left = _left_side(sheet, reduced, n, kept)
            sheet.show(f"{names[i]}_reduced_equation", left, drives[i], boxed=True)
    return reduced, steered.xreplace(tied), drives.extract(kept, [0]), kept


def write_omissions(sheet: Worksheet, linear: SmallMotions) -> None:
    """What has become of dry friction and of events in the linear equations."""
    page, kept = sheet.page, linear.equations
    if linear.sliding.slips:
        page.say(
            "Where the slip stays away from zero, friction is a smooth force, and is expanded with "
            "the others.",
            "在滑移速度不为零处，摩擦力是光滑的力，与其他力一同展开。",
        )
    if linear.sliding.stuck:
        page.say(
            "Dry friction that can stick has no linear form, and is left out of these equations "
            "and their frequencies.",
            "可能黏着的干摩擦不能线性化，以下方程及其频率均未计入。",
        )
    if any(event.reset for event in kept.definition.events):
        page.say("What follows holds between events.", "以下结论在两次事件之间成立。")


def _named(sheet: Worksheet, value: sp.Expr, *letters: str) -> sp.Expr:
    """A decimal gets a letter, or its sines and powers would fill the equations with digits."""
    if not value.is_Float or value.is_zero:
        return sp.S.Zero if value.is_zero else value
    symbol = sp.Symbol(sheet.take(sheet.letter(*letters)).name, real=True)
    sheet.abbreviations[symbol] = value
    return symbol


def _named_rates(sheet: Worksheet, linear: SmallMotions) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """A rate that was given as a formula gets a letter, so that the equations stay short."""
    e, rates = sheet.e, {}
    tied = {e.freeze(x): e.freeze(value) for x, value in linear.tied.items()}
    for q, v in zip(sheet.definition.coords, e.v, strict=True):
        if q in linear.rates:
            rates[v] = _named(sheet, e.freeze(linear.rates[q]), *_RATES)
            if rates[v].free_symbols and not rates[v].is_Symbol:
                letter = sheet.take(sheet.letter(*_RATES))
                tied[letter], rates[v] = rates[v].xreplace(tied), letter
    return rates, tied


def _write_state(
    sheet: Worksheet, state: dict[Any, Any], tied: dict[Any, Any], forces: Any
) -> None:
    page, e = sheet.page, sheet.e
    page.section("Steady motion", "稳态运动")
    page.say("Take the motion in which", "考虑如下运动：")
    for own, q, v in zip(sheet.coords, e.q, e.v, strict=True):
        x = v if state[v] != 0 else q
        sheet.show(f"{own.name}_equilibrium", x, state[x])
    if sheet.abbreviations:
        page.say("where", "其中")
    for n, (symbol, value) in enumerate(sheet.abbreviations.items(), 1):
        sheet.show(f"place_{n}", symbol, value)
    left = [x for force in forces if not is_zero(x := sheet.tidy(-force)) and not x.has(e.t)]
    if left:
        if tied or not sheet.abbreviations:
            page.say("The equations of motion allow it if", "运动方程允许这一运动的条件是")
        else:
            page.say("The equations of motion allow it, since", "运动方程允许这一运动，因为")
        for n, balance in enumerate(left, 1):
            sums = [x for x in sp.Mul.make_args(balance) if x.is_Add and x.has(*tied)]
            balance = sums[0] if len(sums) == 1 else balance
            factor = sheet.tidy.common_factor(balance) if balance.is_Add else sp.S.One
            sheet.show(f"steady_balance_{n}", divided(balance, factor), 0)
    if tied:
        page.say("that is, if" if left else "where", "即" if left else "其中")
    for x, value in tied.items():
        sheet.show(f"steady_{x.name}", x, sheet.tidy.ratio(value), boxed=True)


def _tidied(sheet: Worksheet, matrix: sp.Matrix) -> sp.Matrix:
    return matrix.applyfunc(lambda x: sp.S.Zero if is_zero(x) else sheet.tidy.quotient(x))


def _left_side(sheet: Worksheet, linear: Linearisation, i: int, kept: Any) -> sp.Expr:
    columns = ([column[n] for n in kept] for column in (sheet.a, sheet.e.v, sheet.e.q))
    return sp.Add(*(x.row(i).dot(column) for x, column in zip(linear, columns, strict=False)))


def _write_elimination(
    sheet: Worksheet, whole: Linearisation, held: list[int], kept: list[int]
) -> Linearisation:
    """A conserved momentum gives its coordinate's rate in terms of the others."""
    e, (M, C, K, constraints) = sheet.e, whole
    v, q = (sp.Matrix([column[i] for i in kept]) for column in (e.v, e.q))
    others = M.extract(held, kept) * v + C.extract(held, kept) * q
    rates = sp.Matrix(
        [above / below for above, below in cramer(M.extract(held, held), -others, _MOST_TERMS)]
    )
    (en, zh), maths = listing("q", [sheet.coords[i] for i in held])
    what = (
        "equations of {} say that their momenta are"
        if held[1:]
        else "equation of {} says that its momentum is"
    )
    sheet.say(
        f"The {what.format(en)} conserved. For a disturbance that leaves "
        f"{'them' if held[1:] else 'it'} unchanged,",
        f"{zh} 的方程表明相应的广义动量守恒。若扰动不改变该动量，则",
        **maths,
    )
    A, B = (_tidied(sheet, rates.jacobian(column)) for column in (v, q))
    for n, i in enumerate(held):
        sheet.show(f"held_rate_{n + 1}", e.v[i], A.row(n).dot(v) + B.row(n).dot(q))
    mass, turning = M.extract(kept, held), C.extract(kept, held)
    return Linearisation(
        M.extract(kept, kept) + mass * A,
        C.extract(kept, kept) + mass * B + turning * A,
        K.extract(kept, kept) + turning * B,
        constraints.extract(list(range(constraints.rows)), kept),
    )

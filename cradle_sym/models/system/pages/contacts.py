"""The sections of a system's page on the impact at each contact."""

import sympy as sp

from cradle_sym.documents.notation import DotProduct, Partial, Product, Rate, Transposed
from cradle_sym.models.system.equations import Row
from cradle_sym.models.system.pages.responses import inverse_mass, responses, suppose_jump
from cradle_sym.models.system.pages.rough_impact import write_rough_impact
from cradle_sym.models.system.pages.worksheet import MASS, Worksheet, indexed

_LONGEST_WRITTEN_OUT = 40  # operations in a result that is also shown without abbreviations
GRADIENT, RESPONSE, HELD = (sp.Symbol(rf"\mathbf{{{letter}}}") for letter in "nwA")
_GRADIENT_ROW, _HELD_COLUMNS = (sp.Symbol(rf"{x.name}^{{\mathrm{{T}}}}") for x in (GRADIENT, HELD))
_REACTIONS = sp.Symbol(r"\boldsymbol{\nu}")
_LOSS = sp.Symbol(r"\Delta E")


def write_contacts(sheet: Worksheet) -> None:
    page, rough = sheet.page, {x.dry.contact: x for x in sheet.places if x.normal}
    for k, gap in enumerate(sheet.gaps):
        page.symbol(gap, "gap of a contact", "接触间隙")
        if len(sheet.gaps) == 1:
            page.section("Impact", "碰撞")
        else:
            page.section(f"Impact at contact {k + 1}", f"接触 {k + 1} 处的碰撞")
        with page.case():
            if k in rough:
                write_rough_impact(sheet, k, rough[k], explained=k != next(iter(rough)))
            else:
                _write_contact(sheet, k, gap)


def _write_contact(sheet: Worksheet, k: int, gap: sp.Symbol) -> None:
    page, tidy, row, name = sheet.page, sheet.tidy, sheet.e.rows[k], f"contact_{k + 1}"
    u = page.symbol(sheet.letter("u", "u_n"), "rate of a gap before impact", "碰前间隙的变化率")
    letters = ["mu"] * (not sheet.places) + ["m_eff"]
    mu = page.symbol(sheet.letter(*letters), "effective mass at a contact", "接触处的有效质量")
    P = page.symbol(sheet.letter("P", "J", "P_n"), "impulse", "冲量")
    page.symbol(GRADIENT, "gradient of a gap", "间隙的梯度")
    page.symbol(RESPONSE, "change of the velocities per unit impulse", "单位冲量引起的速度变化")
    page.symbol(_LOSS, "energy lost in an impact", "碰撞损失的能量")

    if f"{name}_gap" not in page.equations:
        page.say("The contact is open while its gap is positive:", "间隙为正时，接触处于分离状态：")
        sheet.given(f"{name}_gap", gap, row.value)
    page.say("The gradient of the gap, and its rate of change, are", "间隙的梯度及其变化率为")
    gradient, speed = tidy(row.gradient.T), tidy(row.rate)
    slopes = sp.Matrix([Partial(gap, q) for q in sheet.coords])
    sheet.suppose(GRADIENT, slopes)
    sheet.suppose(_GRADIENT_ROW, Transposed(GRADIENT))
    sheet.show(f"{name}_gradient", GRADIENT, *[slopes] * (len(slopes) <= 4), gradient)
    velocities = sp.Symbol(r"\dot{\mathbf{q}}")
    moving = Partial(gap, sheet.time) if row.wall_rate != 0 else 0
    sheet.suppose(velocities, sp.Matrix(sheet.e.v))
    sheet.suppose(u, Rate(gap))
    sheet.show(f"{name}_rate", u, Product(_GRADIENT_ROW, velocities) + moving, speed)
    response, mass = _write_response(sheet, name, gradient, mu)

    e = sheet.e.freeze(sheet.definition.contacts[k].restitution)
    if e.is_Float and float(e).is_integer():  # or 1.0 and 0.5 would stand in every formula
        e = sp.Integer(e)
    page.say(
        "By Newton's law, with the restitution {e}, the gap opens after the impact at the rate "
        "{after}. The impulse is therefore",
        "由牛顿恢复定律，恢复系数为 {e} 时，碰后间隙的变化率为 {after}。因此冲量为",
        e=sheet.shown(e),
        after=sheet.shown(-e * u),
    )
    _suppose_impact(sheet, row, P, e)
    whole = {u: speed, mu: mass}
    impulse = sp.Mul(-1, 1 + e, mu, u)
    sheet.show(f"{name}_impulse", P, impulse, *_written_out(impulse, whole), boxed=True)
    page.say("and the velocities just after the impact are", "碰后瞬间的速度为")
    for q, v, share in zip(sheet.coords, sheet.e.v, response, strict=True):
        sheet.show(f"{name}_{q.name}_after", sheet.just_after(v), v + share * P, boxed=True)
    whole[u] = -speed if speed.could_extract_minus_sign() else speed  # it is squared
    _write_loss(sheet, name, row, (1 - e**2) * mu * u**2 / 2, whole)
    page.say(
        "If the gap stays closed, a force along {n} keeps it at zero, until it would have to pull.",
        "若间隙保持闭合，则沿 {n} 的接触力使其维持为零，直到该力将变为拉力时接触脱开。",
        n=GRADIENT,
    )


def _write_loss(
    sheet: Worksheet, name: str, row: Row, loss: sp.Expr, whole: dict[sp.Expr, sp.Expr]
) -> None:
    if row.wall_rate != 0:
        sheet.page.say(
            "Apart from the work of the moving wall, the impact takes away the energy",
            "除去运动壁面所做的功，碰撞损失的能量为",
        )
    else:
        sheet.page.say("The impact takes away the energy", "碰撞损失的能量为")
    sheet.show(f"{name}_energy_lost", _LOSS, loss, *_written_out(loss, whole), boxed=True)


def _written_out(expr: sp.Expr, values: dict[sp.Expr, sp.Expr]) -> list[sp.Expr]:
    whole = expr.xreplace(values)
    return [whole] if sp.count_ops(whole) <= _LONGEST_WRITTEN_OUT else []


def _write_response(
    sheet: Worksheet, name: str, gradient: sp.Matrix, mu: sp.Symbol
) -> tuple[sp.Matrix, sp.Expr]:
    """Returns the response and the effective mass, or their symbols if they have no short form."""
    page, held = sheet.page, sheet.held
    page.say(
        "An impulse acts along the gradient, and leaves the coordinates as they are. For a unit "
        "impulse the velocities change by {w}, where",
        "冲量沿梯度方向作用，坐标在碰撞瞬间不变。单位冲量使速度改变 {w}，它满足",
        w=RESPONSE,
    )
    reaction = Product(_HELD_COLUMNS, _REACTIONS) if held.rows else 0
    sheet.suppose(RESPONSE, sp.Matrix(_shares(sheet)))
    reactions = suppose_jump(sheet, _shares(sheet), gradient)
    if held.rows:
        for symbol, value in ((_REACTIONS, reactions), (HELD, held), (_HELD_COLUMNS, held.T)):
            sheet.suppose(symbol, value)
    sheet.show(f"{name}_balance", Product(MASS, RESPONSE), GRADIENT + reaction)
    if held.rows:
        page.say(
            "The rows of {A} are the gradients of the constraints, whose impulses {nu} ensure that",
            "{A} 的各行是各约束的梯度，约束冲量 {nu} 保证",
            A=HELD,
            nu=_REACTIONS,
        )
        sheet.show(f"{name}_held", Product(HELD, RESPONSE), 0)
    definition = 1 / Product(_GRADIENT_ROW, RESPONSE)
    solution = _solved(sheet, gradient)
    if solution is None:
        page.say(
            "This is solved in numbers at each impact. It gives the effective mass",
            "每次碰撞时用数值方法求解此式，得到有效质量",
        )
        sheet.given(f"{name}_effective_mass", mu, definition)
        return sp.Matrix(_shares(sheet)), mu
    page.say("The solution, and the effective mass at the contact, are", "其解及接触处的有效质量为")
    sheet.show(f"{name}_response", RESPONSE, solution[0])
    sheet.given(f"{name}_effective_mass", mu, definition, solution[1])
    return solution


def _solved(sheet: Worksheet, gradient: sp.Matrix) -> tuple[sp.Matrix, sp.Expr] | None:
    if (response := responses(sheet, gradient)) is None:
        return None
    plain = not sheet.held.rows and sheet.mass.is_diagonal()
    if plain or not (inverse := inverse_mass(sheet)):
        return response, sheet.tidy.ratio(sp.S.One, gradient.dot(response))
    adjugate, determinant = inverse
    return response, sheet.tidy.ratio(determinant, gradient.dot(adjugate * gradient))


def _suppose_impact(sheet: Worksheet, row: Row, P: sp.Symbol, e: sp.Expr) -> None:
    """For the step checker: Newton's law fixes the impulse, and the loss is that of the energy."""
    before, after = sp.Matrix(sheet.e.v), sp.Matrix([sheet.just_after(v) for v in sheet.e.v])
    sheet.suppose(after, before + P * sp.Matrix(_shares(sheet)))
    sheet.suppose(row.gradient.dot(after) + row.wall_rate, -e * row.rate, fixes=[P])
    fall = (before - after).dot(sheet.mass * (before + after)) / 2
    dragged = P * DotProduct(_REACTIONS, sheet.held * before) if sheet.held.rows else 0
    sheet.suppose(_LOSS, fall - P * row.wall_rate + dragged)


def _shares(sheet: Worksheet) -> list[sp.Symbol]:
    """The entries of the response."""
    stem = sheet.letter("w", family=True)
    return [indexed(stem, i + 1) for i in range(len(sheet.e.q))]

"""The worked derivation of a system: from its description to the answers."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial

from cradle_sym.documents.notation import with_unit
from cradle_sym.models.system.equations import Equations
from cradle_sym.models.system.limits import deep_recursion
from cradle_sym.models.system.pages.accelerations import write_accelerations
from cradle_sym.models.system.pages.constraints import write_constraints
from cradle_sym.models.system.pages.contacts import write_contacts
from cradle_sym.models.system.pages.dalembert import (
    write_conserved_momenta,
    write_dalembert,
    write_motions,
)
from cradle_sym.models.system.pages.description import (
    write_assumptions,
    write_energies,
    write_forces,
    write_points,
)
from cradle_sym.models.system.pages.effective_potential import write_effective_potential
from cradle_sym.models.system.pages.equilibria import write_equilibria
from cradle_sym.models.system.pages.events import write_events
from cradle_sym.models.system.pages.expansion import write_small_motions
from cradle_sym.models.system.pages.friction import write_friction, write_kept_friction
from cradle_sym.models.system.pages.integrals import write_energy, write_hamiltonian, write_momenta
from cradle_sym.models.system.pages.motion import write_equations
from cradle_sym.models.system.pages.sticking_and_sliding import write_sticking_and_sliding
from cradle_sym.models.system.pages.worksheet import Worksheet
from cradle_sym.models.system.parameters import name_of
from cradle_sym.models.system.small_motions import SmallMotions
from cradle_sym.symbolic.stored_pages import stored_page
from cradle_sym.symbolic.topic import Topic

Values = dict[str, float] | None
VALUES = ("Values of the parameters", "参数的取值")


@deep_recursion()
def system_page(equations: Equations, linear: SmallMotions | None, values: Values) -> Topic:
    """A linear system's page begins with the system that it came from."""
    return _stored(_system_page, equations, linear, values)


@deep_recursion()
def small_motions_page(linear: SmallMotions, values: Values) -> Topic:
    """The linear system alone, to follow the page of its source."""
    return _stored(_small_motions_page, linear.equations, linear, values)


def _stored(
    write: Callable[..., Topic], equations: Equations, linear: SmallMotions | None, values: Values
) -> Topic:
    """Equations count by what they were made from, since their plain symbols are always new."""
    parts = [getattr(linear, field.name) for field in fields(linear)] if linear else []
    algebras = [x for x in (equations, *parts) if isinstance(x, Equations)]
    plain = [x for e in algebras for x in e.arguments if x not in e.parameters]
    origins = [(e.definition, e.written, e.parameters) for e in algebras]
    inputs = write.__name__, origins, parts, values and dict(values)
    return stored_page(inputs, [*algebras, *plain], partial(write, equations, linear, values))


def _system_page(equations: Equations, linear: SmallMotions | None, values: Values) -> Topic:
    values = values or (linear.values if linear else None)
    if values:
        values = {name: values[name] for name in map(name_of, equations.parameters)}
    title = equations.definition.title
    default = ("Lagrange's equations", "拉格朗日方程")
    if equations.motions:
        default = ("Equations of motion by d'Alembert's principle", "用达朗贝尔原理建立运动方程")
    page = Topic(title) if title else Topic(*(_linear_title(linear) if linear else default))
    sheet = Worksheet(page, linear.source if linear else equations)
    sheet.enter_symbols()
    motions = [write_motions] * bool(sheet.e.motions)
    steps = (write_assumptions, write_points, *motions, write_energies, write_forces)
    for write in (*steps, write_constraints):
        write(sheet)
    if linear:
        sheet.prefix = "nonlinear_"
        write_friction(sheet)
        if sheet.e.motions or sheet.places or not sheet.is_linear:
            (write_dalembert if sheet.e.motions else write_equations)(sheet)
        sheet.prefix = ""
        write_small_motions(sheet, linear, values)
        sheet = Worksheet(page, equations)
        write_kept_friction(sheet)
    else:
        _write_answers(sheet, values)
    write_contacts(sheet)
    write_events(sheet)
    if values:
        _write_values(sheet, values, linear)
    if not (linear.source if linear else equations).definition.meanings:
        page.quantities.clear()  # the text introduces each symbol of its own
    return page


def _small_motions_page(_: Equations, linear: SmallMotions, values: Values) -> Topic:
    page = Topic(*_linear_title(linear))
    write_small_motions(Worksheet(page, linear.source), linear, values)
    page.quantities.clear()
    return page


def _linear_title(linear: SmallMotions) -> tuple[str, str]:
    if linear.rates:
        return "Small motions about a steady motion", "稳态运动附近的微小运动"
    return "Small motions about an equilibrium", "平衡位置附近的微小运动"


def _write_answers(sheet: Worksheet, values: Values) -> None:
    write_friction(sheet)
    (write_dalembert if sheet.e.motions else write_equations)(sheet)
    with sheet.rounding(sheet.tidy.decimals):  # a quotient of decimals has no end of digits
        write_accelerations(sheet)
        write_sticking_and_sliding(sheet)
        if not sheet.too_long:
            _write_integrals(sheet, values)


def _write_integrals(sheet: Worksheet, values: Values) -> None:
    by_dalembert = bool(sheet.e.motions)
    (write_conserved_momenta if by_dalembert else write_momenta)(sheet)
    write_energy(sheet)
    if not by_dalembert:
        write_hamiltonian(sheet)
        write_effective_potential(sheet, values)
    write_equilibria(sheet, values)


def _write_values(sheet: Worksheet, values: dict[str, float], linear: SmallMotions | None) -> None:
    page, used = sheet.page, sheet.whole.used | (linear.source.used if linear else set())
    meanings = (linear.source if linear else sheet.whole).definition.meanings
    page.section(*VALUES)
    rows = [
        (printed, with_unit(values[name], meanings.get(name, ("", "", ""))[2], digits=10))
        for p, printed in zip(sheet.whole.parameters, sheet.parameters, strict=True)
        if (name := name_of(p)) and p in used and (p in sheet.whole.used or values[name])
    ]
    page.table([("Parameter", "参数"), ("Value", "数值")], rows)

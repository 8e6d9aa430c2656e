"""Which pages a system's report has."""

from cradle_sym.documents.joining import chosen
from cradle_sym.documents.notation import rounded
from cradle_sym.documents.steps import Derivation, Text
from cradle_sym.errors import CradleError
from cradle_sym.figures.letters import symbols
from cradle_sym.language import Words
from cradle_sym.models.system.model import CompiledSystem
from cradle_sym.models.system.pages.page import VALUES, small_motions_page
from cradle_sym.models.system.parameters import name_of, subscripted
from cradle_sym.reporting.contents import Report
from cradle_sym.reporting.setting import setting_page
from cradle_sym.reporting.wording import Wording
from cradle_sym.symbolic.calculus import TIME, rate


class SystemWording(Wording):
    def name(self, i: int) -> Words:
        name = symbols([one.name for one in self.run.model.coordinates])[i]
        return name, f" {name} "


class SystemReport(Report[CompiledSystem]):
    wording = SystemWording

    def title(self) -> Words:
        title = self.model.system.definition.title
        return (title, title) if title else ("A mechanical system", "力学系统")

    def setting(self) -> Derivation:
        system, values, rows = self.model.system, self.model.parameters, []
        for symbol in system.parameters:
            en, zh, unit = system.definition.meanings.get(name_of(symbol), ("", "", ""))
            maths = {"symbol": subscripted(symbol)}
            name = Text(f"{en} {{symbol}}", f"{zh or en} {{symbol}}", maths)
            rows.append([name, rounded(values[name_of(symbol)], 10), unit])
        coords = [q.func(TIME) for q in system.coords]  # which the printer sets with dots
        return setting_page(self.run, rows, [*coords, *map(rate, coords)])

    def derivations(self) -> list[Derivation]:
        """The system's title heads the whole report, and its values are on the first page."""
        system = self.model.system
        page = system.page(self.model.parameters)
        page.title = Text("Derivation", "推导")
        return chosen([page], (), [VALUES[0]] * bool(system.parameters))

    def comparison(self) -> list[Derivation]:
        """The derivation of the linear model comes before its figures."""
        pages, run = super().comparison(), self.run
        if self.model.system.small_motions:
            return pages
        if self.compared:
            linear = self.compared.linear.model
        else:
            try:
                linear = self.model.linearised(run.q[0], run.v[0], run.t[0], None).linear.model
            except CradleError:  # the comparison says why
                return pages
        assert isinstance(linear, CompiledSystem) and linear.system.small_motions
        return [small_motions_page(linear.system.small_motions, linear.parameters), *pages]

"""Which pages a system's report has."""

from cradle_sym.documents.notation import rounded
from cradle_sym.documents.steps import Derivation, Text
from cradle_sym.figures.letters import symbols
from cradle_sym.language import Words
from cradle_sym.models.system.model import CompiledSystem
from cradle_sym.reporting.contents import Report
from cradle_sym.reporting.setting import setting_page
from cradle_sym.reporting.wording import Wording
from cradle_sym.symbolic.calculus import rate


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
            en, zh, unit = system.definition.meanings.get(symbol.name, ("", "", ""))
            name = Text(f"{en} {{symbol}}", f"{zh or en} {{symbol}}", {"symbol": symbol})
            rows.append([name, rounded(values[symbol.name], 10), unit])
        return setting_page(self.run, rows, [*system.coords, *map(rate, system.coords)])

    def derivations(self) -> list[Derivation]:
        """The system's title heads the whole report, and its values are on the first page."""
        system = self.model.system
        page = system.page(self.model.parameters if system.small_motions else None)
        page.title = Text("Derivation", "推导")
        return [page]

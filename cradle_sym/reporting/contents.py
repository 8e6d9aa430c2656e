"""Which pages the report of a kind of model has."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, NamedTuple

from cradle_sym.analysis.comparison import Comparison
from cradle_sym.documents.steps import Derivation
from cradle_sym.language import Words
from cradle_sym.model import M, Model
from cradle_sym.reporting.comparison import comparison_page
from cradle_sym.reporting.ledger import add_ledger
from cradle_sym.reporting.modes import modes_pages
from cradle_sym.reporting.motion import MOTION, motion_page
from cradle_sym.reporting.setting import parameter_rows, setting_page
from cradle_sym.reporting.wording import Wording
from cradle_sym.run import Run
from cradle_sym.scenario.scenario import Scenario


class Contents(NamedTuple):
    title: Words
    pages: list[Derivation]


class Report(Generic[M]):
    """`of_results` has the reports of what the kind's own functions return."""

    of_results: ClassVar[Mapping[type, Callable[[Any], Contents]]] = {}
    wording: ClassVar[type[Wording]] = Wording

    def __init__(
        self, scenario: Scenario[M], run: Run[M], compared: Comparison | None = None
    ) -> None:
        self.compared = compared  # if the user has made the comparison
        self.scenario, self.run, self.model = scenario, run, run.model
        self.words = self.wording(run)

    def title(self) -> Words:
        return f"The motion of a {self.model.noun}", "模型的运动"

    def pages(self) -> list[Derivation]:
        motion = motion_page(self.run, self.words)
        return [self.setting(), *self.derivations(), self.balances(), motion, *self.comparison()]

    def contents(self) -> Contents:
        """Its pages, and after the motion that of any friction or events."""
        pages = self.pages()
        titles = [page.title.en for page in pages]
        place = titles.index(MOTION[0]) + 1 if MOTION[0] in titles else len(pages)
        return Contents(self.title(), [*pages[:place], *modes_pages(self.run), *pages[place:]])

    def setting(self) -> Derivation:
        return setting_page(self.run, parameter_rows(self.model))

    def derivations(self) -> list[Derivation]:
        return self.model.derivation().pages

    def balances(self) -> Derivation:
        page = Derivation("Energy", "能量")
        add_ledger(page, self.run)
        return page

    def comparison(self) -> list[Derivation]:
        """Nothing, for a kind that never has a linear model."""
        if type(self.model).linearised is Model.linearised:
            return []
        return [comparison_page(self.scenario, self.run, self.words, both=self.compared)]

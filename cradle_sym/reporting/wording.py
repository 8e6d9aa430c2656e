"""What the pages of a report call a model's coordinates."""

from cradle_sym.language import Words
from cradle_sym.run import Run


class Wording:
    coordinates: Words = ("coordinates", "坐标")
    phase: Words = ("Phase portraits: rate against coordinate.", "相图：坐标的变化率与坐标的关系。")
    contact: Words = ("Contact", "接触点")

    def __init__(self, run: Run) -> None:
        self.run = run

    def name(self, i: int) -> Words:
        """Of one coordinate, within a sentence."""
        name = self.run.model.coordinates[i].name
        return name, f" {name} "

    def contact_name(self, k: int) -> str:
        return str(k + 1)

"""A system on the command line."""

from cradle_sym.cli.summary import Summary
from cradle_sym.models.system.model import CompiledSystem


class SystemSummary(Summary[CompiledSystem]):
    def heading(self) -> str:
        title = " ".join(self.model.system.definition.title.split())
        printable = "".join(filter(str.isprintable, title))
        return f"{printable or 'A system'}{self.values()}."

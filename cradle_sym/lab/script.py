"""A user's script in the lab. It has run once; the page can change its numbers, never its code."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.errors import InputError
from cradle_sym.scenario.scenario import ModelScenario
from cradle_sym.scenario.script import named_run
from cradle_sym.sweeps.parcel import pickled_whole

OPENING = """\
# What is changed in the script's run, in SI units and radians.
# 对脚本中模拟的修改，采用国际单位制和弧度。
"""


class Script(NamedTuple):
    source: str
    variable: str  # that holds its run
    scenario: ModelScenario[Any]

    def continued(self, changed: ModelScenario[Any], parameters: list[str]) -> str:
        """The script, with lines that run it again as `changed`."""
        values = {name: _plain(changed.model.parameters[name]) for name in parameters}
        model = f"{self.variable}.model" + f".with_parameters(**{values!r})" * bool(values)
        start = [repr(_plain(x)) for x in (changed.q0, changed.v0)]
        options = [f"{name}={_plain(x)!r}" for name, x in changed.options().items()]
        arguments = "".join(f"        {x},\n" for x in (model, *start, *options))
        return (
            f'{self.source.rstrip()}\n\nif __name__ == "__main__":  # as changed in the lab\n'
            f"    import cradle_sym\n\n    run = cradle_sym.simulate(\n{arguments}    )\n"
        )


def pickled_script(path: Path, source: str) -> bytes:
    variable, run = named_run(path)
    script = Script(source, variable, ModelScenario.of_run(run).detached())
    try:
        return pickled_whole(script)
    except Exception as error:  # whatever the user's functions hold may refuse in its own way
        raise InputError(
            f"the model of {path} cannot be sent to the lab's processes ({error}). "
            "Let its functions use only numbers and arrays."
        ) from error


def _plain(value: Any) -> Any:
    """Numbers, words and lists of them, whose `repr` is a literal."""
    return np.asarray(value).tolist()

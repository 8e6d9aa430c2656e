"""Units: functions that are compiled and cached apart, when a run first calls them.

The caller holds an empty slot. On finding it empty, it asks `Units.address` then and there, and
goes on with the answer. Numba is imported only to compile.
"""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cradle_sym.errors import CradleError
from cradle_sym.runtime import raising
from cradle_sym.runtime.cache import build_cached, digest
from cradle_sym.runtime.llvm import Part, export, link

if TYPE_CHECKING:
    from cradle_sym.runtime.helper import Helper

Function = TypeVar("Function", bound=Callable[..., Any])


class Units:
    """Those of one engine. Each goes by its path, as in `package.module:function`.

    `home` is the path of this object, which a helper process needs.
    """

    def __init__(
        self, name: str, depends_on: Callable[[], Iterable[bytes]], home: str = ""
    ) -> None:
        self.name, self.depends_on, self.home = name, depends_on, home
        self._helpers: list[Helper] = []
        self.declared: list[str] = []  # by the modules imported so far
        self._addresses: dict[str, dict[str, int]] = {}
        self._lock = threading.RLock()
        self._symbol, self._loader = f"cradle_sym_units_of_{name}", self.address
        export(self._symbol, id(self._loader))

    def unit(self, function: Function, module: str = "") -> Function:
        """In place of `kernel`. Its arguments and its result must be annotated.

        With a `module`, the function only stands for the one of its name there.
        """
        from cradle_sym.runtime.slots import call_through_slot

        path = f"{module or function.__module__}:{function.__name__}"
        self.declared.append(path)
        call_through_slot(function, path, self._symbol)
        return function

    def unit_in(self, module: str) -> Callable[[Function], Function]:
        """Declares a unit that is written in a module which the caller may not import."""
        return partial(self.unit, module=module)

    def address(self, path: str) -> int:
        """Of a function in Numba's calling convention."""
        return self._linked(path, list)[path.partition(":")[2]]

    def caller(self, path: str, likely: Sequence[str] = ()) -> raising.Caller:
        """For Python to call a function of one or two integers, without the GIL.

        If it has to be compiled, another core meanwhile compiles the units that it `likely` calls.
        """
        addresses = self._linked(path, lambda: [raising.wrapper()], likely)
        return raising.Caller(addresses, path.partition(":")[2])

    @cached_property
    def key(self) -> bytes:
        """Taken once, since all the units of a process must agree on the layout of its structs."""
        return digest(self.depends_on())

    def _linked(
        self, path: str, further: Callable[[], list[Part]], likely: Sequence[str] = ()
    ) -> dict[str, int]:
        module, _, function = path.partition(":")

        def build(source: Path) -> list[Part]:
            from cradle_sym.runtime.helper import Helper

            if module not in sys.modules and digest(self.depends_on()) != self.key:
                raise CradleError("cradle-sym's files have changed since it started. Start again.")
            if self.home and os.path.exists(source):  # noqa: PTH110 (else there is no cache to share)
                self._helpers.append(Helper(self.home, likely))

            from cradle_sym.runtime.numba_parts import annotated_function

            return [annotated_function(module, function), *further()]

        with self._lock:
            if path not in self._addresses:
                for helper in self._helpers:
                    helper.wait_for(path)
                name = re.sub("[^a-z_]", "", f"{self.name}_{function}")
                self._addresses[path] = link(build_cached(name, f"# {path}\n", [self.key], build))
            return self._addresses[path]

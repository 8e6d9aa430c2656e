"""Machine code as data: making it from LLVM's language, storing it, and linking it in.

None of this needs Numba, whose import takes longer than most runs.
"""

import ctypes
import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple, Self

from llvmlite import binding

ALWAYS_NEEDED = ("exp", "pow", "memset")  # LLVM calls such functions without declaring them


class Part(NamedTuple):
    """An object file."""

    code: bytes
    entries: Mapping[str, str]  # the symbols of its functions, by their roles
    needs: tuple[str, ...]  # the symbols that it leaves to others

    @classmethod
    def of(cls, module: Any, entries: Mapping[str, str], code: bytes | None = None) -> Self:
        """From the text of a module, which is compiled unless its code is given."""
        machine, module = _machine(), binding.parse_assembly(module)
        symbols = (*module.functions, *module.global_variables)
        needs = (x.name for x in symbols if x.is_declaration and not x.name.startswith("llvm."))
        if code is None:
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            module.verify()
            code = machine.emit_object(module)
        return cls(code, entries, tuple(needs))


def packed(parts: list[Part]) -> bytes:
    index = [(len(part.code), dict(part.entries), part.needs) for part in parts]
    return b"".join([json.dumps(index).encode(), b"\n", *(part.code for part in parts)])


def unpacked(data: bytes) -> list[Part]:
    index, _, rest = data.partition(b"\n")
    parts = []
    for size, entries, needs in json.loads(index):
        parts.append(Part(rest[:size], entries, tuple(needs)))
        rest = rest[size:]
    return parts


_linked: list[Any] = []  # code is never unloaded: its addresses may be anywhere


def link(parts: list[Part]) -> dict[str, int]:
    """The address of each entry."""
    addresses = {}
    for part in parts:
        linker = binding.create_mcjit_compiler(binding.parse_assembly(""), _machine())
        _provide((*ALWAYS_NEEDED, *part.needs))
        linker.add_object_file(binding.ObjectFileRef.from_data(part.code))
        linker.finalize_object()
        _linked.append(linker)
        for role, symbol in part.entries.items():
            addresses[role] = linker.get_function_address(symbol)
    return addresses


def export(symbol: str, address: int) -> None:
    """Let code that is linked later call a function by name."""
    binding.add_symbol(symbol, address)


def _provide(symbols: tuple[str, ...]) -> None:
    """LLVM would end the process over a symbol that it cannot find."""
    for symbol in symbols:
        if symbol.startswith("Py") and hasattr(ctypes.pythonapi, symbol):
            export(symbol, ctypes.cast(ctypes.pythonapi[symbol], ctypes.c_void_p).value or 0)
        elif symbol.startswith("numba_") and symbol in _helpers():
            export(symbol, _helpers()[symbol])
    if sys.platform == "win32" or not all(map(binding.address_of_symbol, symbols)):
        from numba.core.registry import cpu_target

        cpu_target.target_context.refresh()  # which exports Numba's helpers


@cache
def _helpers() -> dict[str, int]:
    """The C functions with which Numba's code reports an exception, loaded without the rest."""
    with suppress(Exception):
        folders: Any = find_spec("numba").submodule_search_locations  # type: ignore[union-attr]
        spec: Any = PathFinder.find_spec("numba._helperlib", folders)
        return {f"numba_{name}": at for name, at in module_from_spec(spec).c_helpers.items()}
    return {}


@cache
def processor() -> tuple[str, str]:
    """Its name and features. Numba's settings for them hold here too."""
    with suppress(RuntimeError):  # later versions do this themselves, and refuse to be asked
        binding.initialize()
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    name = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else None)
    if features is None:
        try:
            found = binding.get_host_cpu_features()
        except RuntimeError:  # LLVM cannot list them on every system
            return name, ""
        if os.environ.get("NUMBA_ENABLE_AVX") == "0":
            found.update({feature: False for feature in found if feature.startswith("avx")})
        features = found.flatten()
    return name, features


def target() -> str:
    """All that tells this machine's code from another's."""
    return f"{binding.llvm_version_info} {binding.get_process_triple()} {processor()}"


def _machine() -> Any:
    """A new one each time, since a linker takes its machine for its own."""
    name, features = processor()
    kind = binding.Target.from_triple(binding.get_process_triple())
    placement = {"x86": "static", "ppc": "pic"}.get(kind.name[:3], "default")
    return kind.create_target_machine(name, features, 2, placement, "jitdefault", jit=True)

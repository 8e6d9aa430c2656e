"""Compares generated files with what the derivations give now."""

import difflib
import inspect
from typing import Any, NamedTuple

import numpy as np

from cradle_sym.symbolic.generation import VERSION_FILE

_SAMPLES = 96
_TOLERANCE = 1e-10


class Comparison(NamedTuple):
    drifted: list[str]
    diff: str  # of the drifted files
    warnings: list[str]


def compare(stored: dict[str, str], fresh: dict[str, str]) -> Comparison:
    """Under one version of SymPy any difference is drift. Across versions, the numbers decide."""
    version = stored[VERSION_FILE].split()[-1] if VERSION_FILE in stored else None
    other_sympy = version is not None and stored[VERSION_FILE] != fresh[VERSION_FILE]
    changed = [name for name in sorted({*stored, *fresh}) if stored.get(name) != fresh.get(name)]
    equivalent = [name for name in changed if other_sympy and _equivalent(name, stored, fresh)]
    drifted = [name for name in changed if name not in equivalent]
    diff = "".join(_diff(name, stored.get(name, ""), fresh.get(name, "")) for name in drifted)
    current = fresh[VERSION_FILE].split()[-1]
    warning = (
        f"the stored files come from SymPy {version}, and this is {current}. "
        "Where only their text differs, and not their numbers, that is not counted as drift."
    )
    return Comparison(drifted, diff, [warning] if other_sympy else [])


def _diff(name: str, old: str, new: str) -> str:
    lines = difflib.unified_diff(
        old.split("\n"), new.split("\n"), f"stored/{name}", f"derived/{name}", lineterm=""
    )
    return "".join(f"{line}\n" for line in lines)


def _equivalent(name: str, stored: dict[str, str], fresh: dict[str, str]) -> bool:
    if name not in stored or name not in fresh:
        return False
    if name.endswith(".py"):
        return same_numbers(stored[name], fresh[name])
    if name.endswith(".tex"):  # LaTeX cannot be evaluated; the module beside it speaks for it
        module = name.removesuffix(".tex") + ".py"
        return _comments(stored[name]) == _comments(fresh[name]) and same_numbers(
            stored.get(module, ""), fresh.get(module, "")
        )
    return name == VERSION_FILE


def _comments(latex: str) -> list[str]:
    return [line for line in latex.splitlines() if line.startswith("%")]


def same_numbers(old_source: str, new_source: str) -> bool:
    """Whether two modules have the same constants, and functions that agree on seeded samples."""
    new = _contents(new_source)
    try:
        old = _contents(old_source)
        with np.errstate(all="ignore"):
            return old.keys() == new.keys() and all(_agree(old[key], new[key]) for key in new)
    except Exception:  # a stored file that fails in any way has drifted
        return False


def _contents(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    return {
        name: value
        for name, value in namespace.items()
        if inspect.isfunction(value) or isinstance(value, np.ndarray)
    }


def _agree(old: Any, new: Any) -> bool:
    if isinstance(new, np.ndarray):
        return bool(np.array_equal(old, new))
    signature = inspect.signature(new)
    if inspect.signature(old) != signature or old.__doc__ != new.__doc__:
        return False
    random, shape = np.random.default_rng(0), (len(signature.parameters), _SAMPLES)
    positive = random.uniform(0.1, 2, shape)
    indices = random.integers(1, 4, shape).astype(float)
    signed = positive * random.choice([-1, 1], shape)
    return all(_close(old(*x), new(*x), signs=x is signed) for x in (positive, indices, signed))


def _close(old: Any, new: Any, *, signs: bool) -> bool:
    old, new = np.asarray(old), np.asarray(new)
    if old.shape != new.shape:
        return False
    defined = np.isfinite(old) & np.isfinite(new)
    if not signs and not np.array_equal(np.isfinite(old), np.isfinite(new)):
        return False  # with a negative mass or length, equal forms may differ in being defined
    scale = np.median(np.abs(new[defined])) if defined.any() else 0.0
    return bool(np.allclose(old[defined], new[defined], _TOLERANCE, _TOLERANCE * scale))

"""The `regenerate` command."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym import kinds, project
from cradle_sym.checks import counted, listed
from cradle_sym.cli.options import Json
from cradle_sym.cli.output import print_json, print_warnings
from cradle_sym.errors import CradleError, InputError
from cradle_sym.manifest import Manifest
from cradle_sym.scenario.form import form_of
from cradle_sym.scenario.scenario import ARGUMENTS

# A parameter is a flag too, and would hide these, which have other names in the commands' code.
COMMON_FLAGS = ("help", "set", "json", "out", "project", "format", "lang")


def regenerate(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; print a diff and exit 1 on drift.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Use this folder instead of generated/.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rebuild generated/ from derivations/, and say what an edit has made untrue."""
    from cradle_sym.symbolic import regeneration

    folder = regeneration.target_folder(out, writing=not check)
    if check:
        own = project.root() != project.BUILT_IN
        flags = f" --project {project.quoted(project.root())}" * own + f" --out {out}" * bool(out)
        _check(folder, as_json, f"cradle-sym regenerate{flags}")
        return
    sources = project.digests(project.root() / "derivations")
    files, manifest = regeneration.generation()
    takers = _takers(manifest)
    written, removed = regeneration.write(files, folder)
    if project.root() != project.BUILT_IN and folder.resolve() == project.root() / "generated":
        project.stamp(project.root(), sources)
    warnings = _warnings(manifest, takers)
    print_warnings(warnings)
    if as_json:
        answer: dict[str, Any] = {"folder": str(folder), "written": written, "removed": removed}
        answer |= {"parameters": takers, "untrue": list(manifest.untrue), "warnings": warnings}
        print_json(answer)
        return
    for verb, names in (("Wrote", written), ("Removed", removed)):
        if names:
            print(f"{verb} {', '.join(names)}")
    for name, names in takers.items():
        if names:
            print(f"{name} is a parameter of {listed(f'[{kind}]' for kind in names)}.")
    print(f"{folder} is up to date.")


def _takers(manifest: Manifest) -> dict[str, list[str]]:
    """For each symbol with a default, the kinds that get it as a parameter."""
    from cradle_sym.symbolic.generation import linkages

    takers: dict[str, list[str]] = {name: [] for name in manifest.parameters}
    for kind, linkage in linkages().items():
        for name in linkage.parameters(manifest.parameters):
            takers[name].append(kind)
            model, keys = None, [*COMMON_FLAGS, *ARGUMENTS]
            with suppress(ImportError, InputError):  # from what is about to be replaced
                tables = form_of(kind).tables.values()
                keys += [x for table in tables for x, key in table.items() if not key.added]
                model = kinds.imported(kinds.KINDS[kind].model)
            if model:
                model.refuse_taken(name, manifest.parameters[name], keys)
    return takers


def _warnings(manifest: Manifest, takers: dict[str, list[str]]) -> list[str]:
    found = []
    for topic, untrue in manifest.untrue.items():
        lost = [name for name in untrue.equations if name not in untrue.kept]
        text = f"{untrue.sentence(topic)}."
        text += f" Left out until it is mended: {listed(lost)}." if lost else ""
        text += f" Runs still use {listed(untrue.kept)}, as written." if untrue.kept else ""
        found.append(text + " Nothing of it is generated." * (not untrue.equations))
    for name, symbol in manifest.parameters.items():
        if not takers[name]:
            where = f"only in {listed(symbol.functions)}" if symbol.functions else "in no function"
            found.append(
                f"{name} has a default, but is no parameter of a model, since no run depends on "
                f"it: it is {where}. Use it in a force, an energy, a gap or an elastic contact."
            )
    return found


def _check(folder: Path, as_json: bool, remedy: str) -> None:
    from cradle_sym.symbolic import drift, regeneration

    result = drift.compare(regeneration.read_generated(folder), regeneration.build())
    print_warnings(result.warnings)
    if as_json:
        print_json({"folder": str(folder), **result._asdict()})
    elif result.drifted:
        print(result.diff, end="")
    else:
        print(f"{folder} is up to date.")
    if result.drifted:
        raise CradleError(
            f"the derivations no longer give {counted(len(result.drifted), 'file')} of {folder}: "
            f"{', '.join(result.drifted)}. Run: {remedy}"
        )

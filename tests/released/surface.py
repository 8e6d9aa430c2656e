"""Describes the public interface as data: names, arguments, flags, JSON keys and CSV columns.

Once test_interface.py passes, running this file records what is new in surface.json.
"""

import inspect
import io
import json
import re
from contextlib import chdir, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import sympy as sp
import typer

import cradle_sym as cs
from cradle_sym.cli import main

RECORD = Path(__file__).with_name("surface.json")
EXAMPLES = Path(__file__).parents[2] / "examples"
LINES = [
    "run --duration 0.5",
    "run --players 8 --ball-mass 0.3 --duration 0.4",
    "compare --duration 1",
    "compare --integrators --duration 1",
    "collide --velocities 1,0,0",
    "collide --velocities 1,0,0 --contact all",
    "sweep --vary restitution=0.9,1 --duration 1",
    "sweep --vary sag=0.1,0.12 --duration 0.1",
    "drum steady",
    "drum correct",
    "fit swing.csv --length 0.8 --end 8",
    "report --balls 1 --duration 0.2 -o r.md",
    "derive pendulum",
    "derive pendulum --list",
    "derive pendulum -o p.tex",
    "regenerate --check",
]
WITH_TABLES = ("run", "compare", "collide", "sweep")


def arguments(function):
    """Name, kind and default of each."""
    found = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def members(thing):
    """Each public attribute, with its arguments if it is a method."""
    described = {}
    for name in (name for name in dir(thing) if not name.startswith("_")):
        static = inspect.getattr_static(thing, name)
        method = inspect.isfunction(static) or isinstance(static, staticmethod | classmethod)
        described[name] = arguments(getattr(thing, name)) if method else None
    return described


def objects():
    """One of everything that the public functions return."""
    x, (m, k) = sp.Function("x")(sp.Symbol("t")), sp.symbols("m k", positive=True)
    wall = cs.Contact(x + 2)
    system = cs.System([x], kinetic=m * x.diff() ** 2 / 2, potential=k * x**2 / 2, contacts=[wall])
    scenario = cs.load(EXAMPLES / "desk.toml")
    run, cradle = scenario.run(), scenario.model
    both = cs.compare(cradle, [-0.5], duration=1)
    study = cs.compare_integrators(cradle, [-0.5], duration=1)
    swing = cs.fit(EXAMPLES / "recordings/swing.csv", end=8)
    t = np.linspace(0, 3, 40)
    compiled = system.compile({m: 1, k: 1})
    return {
        "Cradle": cradle, "Drum": cs.Drum(), "RigidBody": cs.RigidBody(1, [1, 2, 3]),
        "Contact": wall, "System": system, "compiled system": compiled,
        "linear system": system.linearize(), "impact": system.impact(),
        "derivation": system.derivation(), "scenario": scenario, "Run": run,
        "energy": run.energy, "first collision": cs.first_collision(run),
        "totals": cs.first_collision(run).before, "collision": cs.collide([1, 0]),
        "comparison": both, "period row": both.period[0], "impact row": both.impacts[0],
        "integrators": study, "method": study.methods["rk4"], "spectrum": cs.spectrum(run),
        "swings": cs.swings(run), "animation": cs.animate(run),
        "sweep": cs.sweep(scenario, {"duration": [0.1]}), "pendulum fit": swing,
        "linear fit": swing.linear, "estimate": swing.period,
        "model fit": cs.fit((t, np.cos(t)), compiled, free="k"),
        "steady play": cs.drum_steady(cs.Drum()), "correction": cs.drum_correct(cs.Drum()),
        "World": cs.World([cs.Plane(), cs.Sphere(0.1, position=[0, 0, 1])]),
        "Topic": cs.Topic("title"), "equilibrium": system.equilibria()[0],
    }  # fmt: skip


def flags(command, name=""):
    found = {name: sorted(flag for one in command.params for flag in one.opts)}
    for word, inner in getattr(command, "commands", {}).items():
        found |= flags(inner, f"{name} {word}".strip())
    return found


def key_paths(value, path=""):
    if isinstance(value, list):
        return key_paths(value[0], f"{path}[]") if value else []
    if not isinstance(value, dict):
        return [path]
    return [one for key, inner in value.items() for one in key_paths(inner, f"{path}.{key}")]


def output(line):
    """The keys of a command's JSON, and the header of each table that it writes."""
    words = [str(EXAMPLES / "recordings" / w) if w == "swing.csv" else w for w in line.split()]
    words += ["--out", "."] * (words[0] in WITH_TABLES)
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()) as out:
        with suppress(SystemExit):
            main([*words, "--json"])
        tables = sorted(Path().glob("*.csv"))
        headers = {table.name: table.read_text("utf-8").partition("\n")[0] for table in tables}
    return {"keys": key_paths(json.loads(out.getvalue())), "tables": headers}


def functions():
    public = {name: getattr(cs, name) for name in cs.__all__}
    errors = [name for name in public if name.endswith("Error") or name == "Run"]
    return {name: [] if name in errors else arguments(one) for name, one in public.items()}


@cache
def attributes():
    return {name: members(thing) for name, thing in objects().items()}


def commands():
    from cradle_sym.cli.app import application

    return flags(typer.main.get_command(application()))


def promised(found):
    """Of the attributes, those that are recorded already or that the users' manual names."""
    pages = set(EXAMPLES.with_name("docs").glob("*.md"))
    manual = (p.read_text("utf-8") for p in pages if p.stem not in ("architecture", "new-model"))
    named = set(re.findall(r"`(?:\w+\.)*(\w+)[`(]", "".join(manual)))
    recorded = json.loads(RECORD.read_text("utf-8"))["attributes"]
    return {
        name: {a: x for a, x in own.items() if a in named or a in recorded.get(name, ())}
        for name, own in found.items()
    }


if __name__ == "__main__":
    new = {"functions": functions(), "attributes": promised(attributes()), "commands": commands()}
    new["output"] = {line: output(line) for line in LINES}
    parts = [
        f' "{part}": {{\n'
        + ",\n".join(
            f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items()
        )
        + "\n }"
        for part, entries in new.items()
    ]
    RECORD.write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")

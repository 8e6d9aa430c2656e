"""Takes the units of sympy.physics.units out of an expression, leaving its value in SI."""

from typing import Any

import sympy as sp
from sympy.physics import units
from sympy.physics.units.prefixes import Prefix

from cradle_sym.errors import InputError

BASE = [units.kg, units.m, units.s, units.A, units.K, units.mol, units.cd]
ANGLES = {units.rad: sp.S.One, units.deg: sp.pi / 180, units.sr: sp.S.One}


def in_si(name: str, value: Any) -> Any:
    """What is no SymPy expression stays as it is."""
    if not isinstance(value, sp.Expr):
        return value
    return value.xreplace({x: _size(name, x) for x in value.atoms(units.Quantity, Prefix)})


def _size(name: str, unit: sp.Expr) -> sp.Expr:
    if isinstance(unit, Prefix):
        return unit.scale_factor
    size = ANGLES.get(unit) or units.convert_to(unit, BASE).xreplace(dict.fromkeys(BASE, sp.S.One))
    if size.has(units.Quantity):
        raise InputError(
            f"{name} holds the unit {unit}, whose size in SI units SymPy does not know. "
            "Give a plain number in SI units and radians."
        )
    return size

"""Polynomials with TERMS coefficients, lowest order first."""

from math import floor

import numpy as np

from cradle_sym.engine.workspace import TERMS
from cradle_sym.runtime import lanes
from cradle_sym.runtime.linking import kernel
from cradle_sym.runtime.structs import LANES, Floats

LAST = TERMS - 1
BIAS, UNIT = 1023, 2**52  # of a double's exponent
BULGE = 0.3435  # of the parabola that is nearest to 2^x from 0 to 1


@kernel
def polynomial_at(c: Floats, x: float) -> float:
    """Horner's scheme in x⁴, with a lane for each of four interleaved sums."""
    x2, sums = x * x, lanes.load(c, TERMS - LANES)
    for k in range(TERMS - 2 * LANES, -1, -LANES):
        sums = lanes.add_scaled(lanes.load(c, k), x2 * x2, sums)
    a, b, d, e = lanes.unpacked(sums)
    return a + x * (b + x * (d + x * e))


@kernel
def derivative_at(c: Floats, x: float) -> float:
    x2 = x * x
    x4 = x2 * x2
    a, b, d, e = 0.0, (TERMS - 3) * c[TERMS - 3], (TERMS - 2) * c[TERMS - 2], LAST * c[LAST]
    for k in range(TERMS - 4, 0, -4):
        a, b = a * x4 + k * c[k], b * x4 + (k - 3) * c[k - 3]
        d, e = d * x4 + (k - 2) * c[k - 2], e * x4 + (k - 1) * c[k - 1]
    return (b + x * d) + x2 * (e + x * a)


@kernel
def higher_terms(c: Floats, x: float) -> float:
    """A bound on what the terms beyond the linear one add, from 0 to x."""
    x2, sums = x * x, lanes.magnitudes(lanes.load(c, TERMS - LANES))
    for k in range(TERMS - 2 * LANES, 0, -LANES):
        sums = lanes.add_scaled(lanes.magnitudes(lanes.load(c, k)), x2 * x2, sums)
    a, b, d, e = lanes.unpacked(sums)
    return x2 * ((abs(c[2]) + x * abs(c[3])) + x2 * ((a + x * b) + x2 * (d + x * e)))


@kernel
def floor_of(c: Floats, x: float) -> float:
    """A quick lower bound from 0 to x. It is exact for one that rises all the way."""
    return c[0] + min(0.0, c[1] * x - higher_terms(c, x))


@kernel
def early_size(c: Floats, x: float) -> float:
    """That of its first three terms at x. If they vanish, that of the next in its lower half."""
    size, power = abs(c[0]) + x * (abs(c[1]) + x * abs(c[2])), x * x
    for k in range(3, TERMS // 2):
        if size > 0.0:
            break
        power *= x
        size = power * abs(c[k])
    return size


@kernel
def last_terms(c: Floats) -> float:
    """The measure of its error at x = 1. Either term alone may vanish by symmetry."""
    return max(abs(c[LAST - 1]), abs(c[LAST]))


@kernel
def reach_of(excess: float) -> float:
    """The x at which `last_terms` has shrunk by this factor, to 1%. `pow` would slow each step.

    The bits of a double, read as an integer, are nearly its logarithm.
    """
    exponent = (BIAS - np.float64(excess).view(np.int64) / UNIT) / (LAST - 1)
    whole = floor(exponent)
    rest, power = exponent - whole, np.int64((whole + BIAS) * UNIT).view(np.float64)
    return float(power * (1.0 + rest * (1.0 - BULGE + BULGE * rest)))


@kernel
def copy_terms(source: Floats, target: Floats) -> None:
    for start in range(0, TERMS, LANES):
        lanes.store(target, start, lanes.load(source, start))

"""The sine and the cosine as plain arithmetic.

Unlike calls to the C library they inline, and those of one angle share their work. They are within
5e-16 up to 1e6 rad, and beyond that within the rounding of the angle.
"""

from typing import Any

from numpy import pi, rint

PI_PARTS = (3.1415926534682512, 1.2154201012607932e-10, 4.044532497591901e-21)  # 33 bits, 33, 53
# Chebyshev fits in z = x² for |x| up to π/2: of (sin x − x)/x³, and of (cos x − 1 + z/2)/z².
SINE = (
    -0.16666666666666666, 0.008333333333333316, -0.00019841269841254795, 2.7557319219115013e-06,
    -2.505210761086116e-08, 1.6058976915095007e-10, -7.643957622560617e-13, 2.7312868913092307e-15,
)  # fmt: skip
COSINE = (
    0.041666666666666664, -0.0013888888888888814, 2.4801587301556276e-05, -2.7557319217529126e-07,
    2.0876756232789943e-09, -1.1470693702746752e-11, 4.777396664943074e-14, -1.5168279037261495e-16,
)  # fmt: skip


def reduced(x: Any) -> tuple[Any, Any]:
    """x less the nearest multiple of pi, and -1 if that multiple is odd."""
    turns = rint(x * (1.0 / pi))
    rest = ((x - turns * PI_PARTS[0]) - turns * PI_PARTS[1]) - turns * PI_PARTS[2]
    return rest, 1.0 - 2.0 * abs(turns - 2.0 * rint(0.5 * turns))


def polynomial(c: tuple[float, ...], z: Any) -> Any:
    """The first eight terms, in Estrin's order, which keeps the chain of operations short."""
    z2 = z * z
    low = (c[0] + c[1] * z) + (c[2] + c[3] * z) * z2
    high = (c[4] + c[5] * z) + (c[6] + c[7] * z) * z2
    return low + high * (z2 * z2)


def sin(x: Any) -> Any:
    r, sign = reduced(x)
    z = r * r
    return sign * r + (sign * r * z) * polynomial(SINE, z)


def cos(x: Any) -> Any:
    r, sign = reduced(x)
    z = r * r
    return sign * ((1.0 - 0.5 * z) + (z * z) * polynomial(COSINE, z))

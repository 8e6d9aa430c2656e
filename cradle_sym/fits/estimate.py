"""A fitted value with its uncertainty, and how a lab report writes them."""

import math
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN, Context, Decimal

PLAIN_POWERS = range(-4, 6)  # outside these, a power of ten stands for the zeros
_EXACT = Context(prec=700, rounding=ROUND_HALF_EVEN)


@dataclass(frozen=True)
class Estimate:
    """A value and its standard uncertainty, in SI units and radians. It prints rounded.

    The error is infinite where the data say nothing of the value.
    """

    value: float
    error: float

    def __str__(self) -> str:
        value, error, power = rounded(self)
        return f"({value} ± {error})e{power}" if power else f"{value} ± {error}"

    def __float__(self) -> float:
        return self.value


def as_json(estimate: Estimate | None) -> dict[str, float | None] | None:
    if estimate is None:
        return None
    error = estimate.error if math.isfinite(estimate.error) else None
    return {"value": estimate.value, "error": error}


def rounded(estimate: Estimate) -> tuple[str, str, int]:
    """The digits of the value and of the error, and their shared power of ten.

    The error keeps one digit, or two if the first is 1 or 2. The value ends at the same place.
    """
    value, error = estimate.value, estimate.error
    if not 0 < error < math.inf:
        return f"{value:z.6g}", f"{error:g}", 0
    short = Decimal(f"{error:.1e}")
    last = short.adjusted() - (short.as_tuple().digits[0] < 3)
    both = [_EXACT.quantize(Decimal(repr(x)), Decimal(1).scaleb(last)) for x in (value, error)]
    power = max(map(abs, both)).adjusted()
    power = 0 if power in PLAIN_POWERS and last <= 0 else power
    digits = [f"{x.scaleb(-power, _EXACT):zf}" for x in both]
    return digits[0], digits[1], power

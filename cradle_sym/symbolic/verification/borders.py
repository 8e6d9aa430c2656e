"""Whether two conditions are the same: at some samples, and on each side of their border."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from cradle_sym.symbolic.verification.arithmetic import NO_VALUE, Unevaluable
from cradle_sym.symbolic.verification.samples import Sample

HALVINGS = 24  # of the way between two samples: a border that is off by 1e-7 is found
LEAST_TRIED, BORDERS = 6, 2

Truths = Callable[[Sample], tuple[bool, bool]]


def are_equivalent(truths: Truths, samples: Iterable[Sample]) -> bool:
    """`truths` says whether each holds. Raises Unevaluable if no border is ever crossed."""
    latest: dict[bool, Sample] = {}
    crossed = 0
    for tried, sample in enumerate(samples, 1):
        with suppress(*NO_VALUE):
            claimed, true = truths(sample)
            if claimed != true:
                return False
            latest[true] = sample
            if len(latest) == 2 and crossed < BORDERS:
                if not _share_border(truths, latest[True], latest[False]):
                    return False
                crossed += 1
        if crossed == BORDERS and tried >= LEAST_TRIED:
            break
    if not crossed:
        raise Unevaluable("wherever it was tried it came out the same, so it could not fail")
    return True


def _share_border(truths: Truths, inside: Sample, outside: Sample) -> bool:
    low, high = 0.0, 1.0
    for _ in range(HALVINGS):
        # Not the very middle, where two samples of opposite signs might meet at zero.
        share = 0.47 * low + 0.53 * high
        claimed, true = truths(inside.towards(outside, share))
        if claimed != true:
            return False
        low, high = (share, high) if true else (low, share)
    return True

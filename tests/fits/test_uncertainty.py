import numpy as np
import pytest
from references.swings import noise

from cradle_sym.fits.estimate import Estimate
from cradle_sym.fits.uncertainty import covariance

T = np.arange(600) / 30
CURVE = np.exp(-0.05 * T) * np.cos(3.5 * T)
TURNED = np.exp(-0.05 * T) * np.sin(3.5 * T)
JACOBIAN = np.column_stack([CURVE, TURNED, T * CURVE, T * TURNED, np.ones(len(T))])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("memory", "sizes"), [(0.0, 1.0), (0.9, 1.0), (0.0, 0.05 + np.abs(TURNED))]
)
def test_errors_match_the_exact_ones_and_cover_the_truth(memory, sizes):
    sizes, rng, rows = sizes * np.ones(len(T)), np.random.default_rng(0), np.arange(len(T))
    weights = np.linalg.pinv(JACOBIAN)
    exact = weights @ (np.outer(sizes, sizes) * memory ** np.abs(rows - rows[:, None])) @ weights.T
    shifts, errors = [], []
    for _ in range(200):
        y = sizes * noise(rng, len(T), 1.0, memory)
        shifts.append(weights @ y)
        columns = JACOBIAN[:, None], (y - JACOBIAN @ shifts[-1])[:, None], CURVE[:, None]
        errors.append(np.sqrt(covariance(*columns, T, 54).diagonal()))
    assert np.median(errors, axis=0) == pytest.approx(np.sqrt(exact.diagonal()), rel=0.15)
    covered = np.mean(np.abs(shifts) < 1.96 * np.array(errors), axis=0)
    assert np.all((covered >= 0.9) & (covered <= 0.99))


@pytest.mark.parametrize(
    ("value", "error", "written"),
    [
        (9.81234, 0.047, "9.81 ± 0.05"),
        (9.81234, 0.0123, "9.812 ± 0.012"),
        (9.8, 0.0297, "9.80 ± 0.03"),
        (1.23456, 0.097, "1.23 ± 0.10"),
        (-0.00001, 0.004, "0.000 ± 0.004"),
        (175.3, 4.2, "175 ± 4"),
        (1234.0, 56.0, "(1.23 ± 0.06)e3"),
        (2.34e-7, 5e-8, "(2.3 ± 0.5)e-7"),
        (0.5, np.inf, "0.5 ± inf"),
    ],
)
def test_rounding_is_that_of_a_lab_report(value, error, written):
    assert str(Estimate(value, error)) == written

"""The source of the Runge-Kutta tableau, so that a run need not import SciPy's solvers."""

import textwrap

import numpy as np

from cradle_sym.symbolic.source import WIDTH, docstring

_ARRAYS = {
    "A": "Weights of the earlier stages in each stage. The last three serve the dense output.",
    "B": "Weights of the stages in the step.",
    "C": "Times of the stages, as fractions of the step.",
    "E3": "Weights of the third-order error estimate.",
    "E5": "Weights of the fifth-order error estimate.",
    "D": "Weights of the stages in the dense output.",
}


def emit_tableau(description: str) -> str:
    """A module with SciPy's Dormand-Prince 8(5,3) coefficients, to the last bit."""
    from scipy.integrate._ivp import dop853_coefficients

    lines = [*docstring(description.split("\n"), ""), "", "# fmt: off", "from numpy import array"]
    for name, meaning in _ARRAYS.items():
        values = getattr(dop853_coefficients, name)
        lines += ["", f"# {meaning}", f"{name} = array(["]
        for row in np.atleast_2d(values).tolist():
            text = f"{row}," if values.ndim == 2 else f"{str(row)[1:-1]},"
            lines += textwrap.wrap(
                text,
                WIDTH,
                initial_indent=" " * 4,
                subsequent_indent=" " * (3 + values.ndim),
                break_on_hyphens=False,
            )
        lines.append("])")
    return "\n".join(lines) + "\n"

"""Machine code from a tape gives what NumPy gives for the same generated function."""

import ctypes

import numpy as np
import pytest

from cradle_sym.runtime import llvm
from cradle_sym.tapes.tape import Tape
from cradle_sym.tapes.writer import Function, compile_functions

VALUES = [-np.inf, -7.5, -1.0, -0.3, 0.0, 0.3, 1.0, 2.0, 40.5, np.inf, np.nan]
UNARY = (
    "sqrt floor ceil sign exp log tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh"
)
FORMULAS = [
    *(f"np.{name}(x)" for name in UNARY.split()),
    *(f"np.{name}(x, y)" for name in ("maximum", "minimum", "arctan2")),
    *(f"x {sign} y" for sign in ("+", "-", "*", "/", "**", "<", "<=", ">", ">=", "==", "!=")),
    *("x**5", "x**-3", "x**0", "2**x", "x**0.3", "-abs(x)", "x % 2", "3 % abs(x)", "x % -0.25"),
    *("np.float64(2) / x", "np.float64(1) < x", "1.0*(x > 0) + 0.5*(x == 0)"),
    "where(((x > 0) & (y > 0)) | ((x < y) ^ True), x, np.nan)[()]",
]


def compiled(results):
    code = Function("f", "given:a k:i result:a")
    for k in code.cases("%k", len(results)):
        code.write(results[k].tape, {("result", 0): results[k]}, code.inputs)
    address = llvm.link([compile_functions([code])])["f"]
    function = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)(address)

    def call(k, *arguments):
        given, result = np.array(arguments, float), np.empty(1)
        function(given.ctypes.data, k, result.ctypes.data)
        return result[0]

    return call


def traced(formula):
    tape = Tape()
    x, y = tape.read("given", 2)
    return tape.number(eval(formula, {**vars(np), "np": np, "x": x, "y": y}))


def test_every_operation_is_numpys():
    call = compiled([traced(formula) for formula in FORMULAS])
    x, y = np.meshgrid(VALUES, VALUES)
    for k, formula in enumerate(FORMULAS):
        with np.errstate(all="ignore"):
            wanted = eval(formula, {"np": np, "x": x, "y": y, "where": np.where}) + 0.0
            ours = np.vectorize(call)(k, x, y)
        np.testing.assert_allclose(ours, wanted, rtol=1e-14, err_msg=formula)


def test_a_sine_and_a_cosine_of_one_angle_share_their_work():
    sizes = [len(traced(f).tape.steps) for f in ("sin(x)", "sin(x) * cos(x)")]
    assert sizes[1] < 1.7 * sizes[0]
    call = compiled([traced("sin(x) * cos(x)")])
    assert call(0, 1000.0, 0) == pytest.approx(np.sin(2000) / 2, abs=1e-15)


def test_a_branch_on_a_traced_number_is_refused():
    with pytest.raises(TypeError, match="no value to branch on"):
        traced("x if x > 0 else y")


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_the_inlined_sine_and_cosine_match_numpy(name):
    ours, theirs = np.vectorize(compiled([traced(f"{name}(x)")])), getattr(np, name)
    rng = np.random.default_rng(0)
    x = np.concatenate([rng.uniform(-7, 7, 5000), rng.uniform(-1e6, 1e6, 5000)])
    np.testing.assert_allclose(ours(0, x), theirs(x), rtol=0, atol=5e-16)
    assert ours(0, 1e-200) == theirs(1e-200)
    assert ours(0, 1e12) == pytest.approx(theirs(1e12), abs=np.spacing(1e12))

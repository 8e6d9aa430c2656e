"""From a model's formulas to machine code, without Numba.

Each line imports only from those below it:

    mechanism
    kernel_code, series_code
    series, guards
    analytic, convolutions
    identities, layout, writer
    tape, loops
    trigonometry
"""

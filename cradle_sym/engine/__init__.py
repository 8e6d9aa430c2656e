"""The event-driven engine: stepping, events, impact laws and persistent contact, for any model.

Each line imports only from those below it:

    loop, friction/
    stepping/, reactions
    contact/
    output
    events/
    interpolant, dynamics, requests
    thresholds, polynomials
    packing
    workspace, units

Those are compiled. `machine_code` compiles them, `method` picks the stepper, `driver` runs them
and `results` reads the run.
"""

"""The event-driven engine: stepping, events, impact laws and persistent contact, for any model.

Each line imports only from those below it:

    loop, friction/
    stepping/, reactions
    contact/
    output
    events/
    interpolant, dynamics, requests
    thresholds
    packing
    workspace, units

Those are compiled. `machine_code` compiles them, `driver` runs them and `results` reads the run.
"""

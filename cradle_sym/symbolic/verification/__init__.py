"""Checks every equation of a page in numbers. See docs/derivations.md.

    for verdict in verify(load_topic("pendulum")):
        if not verdict.sound:
            print(verdict)

`meanings` gathers what is given, `points` draws values that obey it and evaluates there with
`arithmetic` and `quadrature`, and `verdicts` compares the sides. No algebra of SymPy's is used, so
a mistake in the algebra of a page cannot repeat itself in the check.
"""

from cradle_sym.symbolic.verification.verdicts import Verdict, verify

__all__ = ["Verdict", "verify"]

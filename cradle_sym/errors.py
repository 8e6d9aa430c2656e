"""The errors that cradle-sym raises on purpose."""

from typing import Any


class CradleError(Exception):
    """Base of every error of cradle-sym."""


class InputError(CradleError, ValueError):
    """Input that cannot be used. The message names the field, the value and the remedy."""


class SimulationError(CradleError):
    """A run that could not reach its end. `run` holds what it had computed by then."""

    def __init__(self, message: str, run: Any = None) -> None:
        super().__init__(message)
        self.run = run


class UnfitInputError(SimulationError, InputError):
    """Input whose fault shows only in the course of its run."""


class EndlessRunError(UnfitInputError):
    """Input whose first steps show that its run could never end."""

"""A job as bytes, for a worker in another process."""

import pickle
import sys
from contextlib import suppress
from functools import cache, lru_cache
from types import ModuleType

from cradle_sym import project
from cradle_sym.errors import CradleError, InputError
from cradle_sym.sweeps.batches import Job
from cradle_sym.sweeps.fingerprint import is_users


def packed(job: Job) -> bytes:
    return pickle.dumps((_formulas(), _pickled(job)))


@cache
def _formulas() -> dict[str, str]:
    return project.digests(project.root() / "generated")


def _pickled(job: Job) -> bytes:
    try:
        return pickled_whole(job)
    except Exception as error:
        what = "the model" + " or an outcome" * any(x.own for x in job.outcomes.values())
        raise InputError(
            f"{what} cannot be sent to another process ({error}). Give workers=1."
        ) from error


def pickled_whole(value: object) -> bytes:
    """The user's own modules go along as they now stand in memory.

    By name, a worker would find the module that it imported for an earlier sweep, or none.
    """
    import cloudpickle

    registered = cloudpickle.list_registry_pickle_by_value()
    own = [module for module in _users_modules() if module.__name__ not in registered]
    try:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        with suppress(Exception):  # such a module may hold what cannot be sent, as an open file
            return bytes(cloudpickle.dumps(value))
    finally:
        for module in own:
            with suppress(ValueError):
                cloudpickle.unregister_pickle_by_value(module)
    return bytes(cloudpickle.dumps(value))


@lru_cache(maxsize=4)
def unpacked(job: bytes) -> Job:
    """Once in each worker, since a System has algebra to do when it arrives."""
    formulas, pickled = pickle.loads(job)
    if formulas != _formulas():
        raise CradleError(
            f"a worker has other formulas, those of {project.root()}. Start it again, with "
            f"{project.VARIABLE} naming a copy of the project that the sweep uses."
        )
    return pickle.loads(pickled)


def _users_modules() -> list[ModuleType]:
    return [
        module
        for name, module in sys.modules.copy().items()
        if type(module) is ModuleType
        and module.__name__ == name
        and name.partition(".")[0] != "__main__"
        and is_users(module)
    ]

import pytest

from cradle_sym.lab.jobs import Desk
from cradle_sym.lab.request import Request


@pytest.fixture(scope="session")
def ask():
    """Answer a request in this process. One desk serves all, so that a system is derived once."""
    desk = Desk(None)
    return lambda job, text, **others: desk.answer(job, Request(text, **others))

"""Every warning that a report can show has its Chinese, with the same numbers."""

import json
import pickle
import re
from types import SimpleNamespace

import numpy as np
import pytest

import cradle_sym as cs
from cradle_sym.engine.results import ledger_warning, run_warnings
from cradle_sym.models.cradle.linear_start import fitted_start

STARTS = [(cs.Cradle(), [0.0]), (cs.Drum(start=-1), cs.Drum().rest())]


def every_alarm(model, q0):
    """The engine's words for a run in which all that it watches has gone wrong."""
    problem = model.problem(q0, None, 0.0)
    record = SimpleNamespace(
        alarms=np.tile([1.25e-5, 11], (len(problem.watches), 1)),
        gain_time=0.75,
        friction_gain_time=0.25,
        paradox_time=0.125,
        estimate_time=0.5,
        impact_count=2_000_000,
        state_count=3_000_000,
        contact_count=1,
        sticking_count=0,
        event_count=0,
        log_limit=1_000_000,
    )
    return run_warnings(problem, record)


@pytest.fixture(scope="module")
def warnings():
    overlapping = np.array([0.01, 0.0])
    return [
        *(warning for start in STARTS for warning in every_alarm(*start)),
        *ledger_warning(np.array([[1.0, 0, 0, 0, 0], [0.75, 0, 0, 0, 0]])),
        *fitted_start(cs.Cradle(2), overlapping, overlapping)[1],
    ]


def test_every_warning_is_translated_with_its_own_numbers(warnings):
    def numbers(text):
        return set(re.findall(r"\d(?:[\d,.]*\d)?(?:e-\d+)?", text))

    for warning in warnings:
        chinese = warning.zh
        assert not re.findall(r"[a-z]{2,}", chinese)
        assert set() < numbers(chinese) <= numbers(warning)


def test_a_warning_is_a_plain_sentence_that_keeps_its_code_and_its_chinese(warnings):
    for warning in warnings:
        copy = pickle.loads(pickle.dumps(warning))
        assert (copy, copy.code, copy.zh) == (warning, warning.code, warning.zh)
        assert json.loads(json.dumps(warning)) == warning
    assert len({warning.code for warning in warnings}) == 14

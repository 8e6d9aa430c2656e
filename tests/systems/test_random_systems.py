"""What must hold for every system. For a long hunt, set RANDOM_SYSTEMS=100 and RANDOM_RUNS=50."""

import os
from collections import Counter

import numpy as np
import pytest
from random_cases import APART, Case, Subject, check_against_twin, check_gaps, check_ledger
from references.random_systems import mechanism
from references.smooth_motion import SmoothMotion

import cradle_sym as cs

SYSTEMS = int(os.environ.get("RANDOM_SYSTEMS", "9"))
RUNS = int(os.environ.get("RANDOM_RUNS", "30"))


def check_against_scipy(case, run):
    """Over ten rows at most, somewhere between two impacts or changes of contact."""
    closed, opened = run.contacts["closed"], np.nan_to_num(run.contacts["opened"], nan=np.inf)
    changes = np.sort(np.concatenate([run.impacts["t"], closed, opened]))
    before, up_to = (np.searchsorted(changes, run.t, side) for side in ("left", "right"))
    starts = np.flatnonzero(before[:-2] == up_to[2:])
    if not len(starts) or run.impact_count > len(run.impacts):
        return "not compared with SciPy"
    first = case.rng.choice(starts)
    rows = first + np.flatnonzero(up_to[first : first + 10] == before[first])
    held = run.contacts["contact"][(closed < run.t[first]) & (opened > run.t[first])]
    size, time = case.sizes(), case.scales[2]
    times, q, v = run.t[rows] / time, run.q[rows] / size, run.v[rows] * time / size
    exact = case.subject.reference.states(case.numbers, times, q[0], v[0], held)
    ours = np.hstack([q, v])
    assert np.abs(ours - exact).max() < APART * max(1, np.abs(v).max()), "SciPy differs"
    return "as SciPy"


def check(case):
    run, twin = case.run(), case.run(twin=True)
    check_ledger(case, run)
    check_ledger(case, twin)
    check_gaps(case, run)
    return check_against_scipy(case, run), check_against_twin(case, run, twin)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "number"), [(41, 35), (52, 32), (68, 9)])
def test_round_off_in_a_speed_without_a_scale_prolongs_no_cascade(seed, number):
    check(Case(Subject(seed, mechanism, SmoothMotion), number))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SYSTEMS))
def test_any_system(seed):
    subject, verdicts, faults = Subject(seed, mechanism, SmoothMotion), Counter(), {}
    for number in range(RUNS):
        try:
            verdicts.update(check(Case(subject, number)))
        except (AssertionError, cs.CradleError) as error:
            faults[number] = str(error)
    assert not faults
    assert min(verdicts["as SciPy"], verdicts["as its twin"]) > RUNS / 4, verdicts

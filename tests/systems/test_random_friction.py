"""What must hold with dry friction. For a long hunt, set RANDOM_SYSTEMS=40 and RANDOM_RUNS=50."""

import os
from collections import Counter

import numpy as np
import pytest
from random_cases import ROWS, Case, Subject, check_against_twin, check_gaps, check_ledger
from references.frictional_stepping import FrictionalStepping
from references.random_friction import rough_mechanism
from references.smooth_motion import function_of_state

import cradle_sym as cs

SYSTEMS = int(os.environ.get("RANDOM_SYSTEMS", "5"))
RUNS = int(os.environ.get("RANDOM_RUNS", "20"))
STRETCH, STEPS = 10, (1_000, 4_000, 16_000)  # rows, and ever finer steps over them
CLOSE = 1e-4  # in the run's units: half of the coarsest step at unit speed


def subject_of(seed):
    subject = Subject(seed, rough_mechanism, FrictionalStepping)
    usual = subject.mechanism.usual
    slips = [part for slips, *_ in usual.frictions for part in [*slips, 0][:2]]
    subject.slips = function_of_state(usual.coords, subject.mechanism.draws, slips)
    return subject


def check_cones(case, run):
    """Against the contacts' own forces, and the slips as the mechanism defines them."""
    _, mass, time = case.scales
    length, frictions = case.scales[0], case.subject.mechanism.usual.frictions
    assert np.diff(run.energy.lost_to_friction).min() > -1e-7 * mass * (length / time) ** 2
    states = zip(run.t / time, run.q / case.sizes(), run.v * time / case.sizes(), strict=True)
    slips = np.array([case.subject.slips(*state, case.numbers) for state in states], float)
    forces = np.atleast_3d(run.friction_forces)
    for f, (_, contact, *values) in enumerate(frictions):
        sliding, static = (float(value.subs(case.si)) for value in values)
        load = np.ones(ROWS + 1) if contact is None else run.forces[:, contact]
        error = 1e-6 * static * np.maximum(load, 0 if contact is None else mass * length / time**2)
        size, slip = np.linalg.norm(forces[:, f], axis=1), slips[:, 2 * f :][:, : forces.shape[2]]
        assert (size <= static * load + error).all(), "a force leaves its cone"
        speed = np.linalg.norm(slip, axis=1)
        moving = (speed > 1e-4) & (run.t > 0)
        wanted = -(sliding * load[moving] / speed[moving])[:, None] * slip[moving]
        wrong = np.linalg.norm(forces[moving, f] - wanted, axis=1)
        assert (wrong <= error[moving] * (1 + 0.01 / speed[moving])).all(), "not Coulomb's force"
        for _, stuck, slipped in run.sticking[run.sticking["friction"] == f]:
            assert speed[(run.t > stuck) & ~(run.t >= slipped)].max(initial=0) < 1e-7, "it creeps"


def check_against_stepping(case, run):
    """Over a stretch with a change of mode in it, if there is any. The scheme has to converge."""
    if case.values[case.subject.mechanism.excess]:
        return "static friction"
    changes = np.concatenate([run.impacts["t"], run.sticking["stuck"], run.sticking["slipped"]])
    changes = changes[changes < run.t[-STRETCH]]
    first = max(0, np.searchsorted(run.t, case.rng.choice(changes) if len(changes) else 0) - 3)
    rows, size, time = [first, first + STRETCH], case.sizes(), case.scales[2]
    impacts = run.impacts["t"]
    impacts = impacts[(impacts >= run.t[first]) & (impacts <= run.t[rows[1]])]
    if len(impacts) and (run.warnings or case.law == "sequential" and not alone(run, impacts)):
        return "another law of impact"
    (start, end), q, v = run.t[rows] / time, run.q[rows] / size, run.v[rows] * time / size
    for steps in STEPS:
        place, _ = case.subject.reference.march(case.numbers, start, q[0], v[0], end - start, steps)
        error = np.abs(place - q[1]).max() / max(1, np.abs(v).max())
        if error < CLOSE:
            return "as the scheme"
    raise AssertionError(f"the scheme differs by {error:.2g} from row {first}")


def alone(run, times):
    """Whether no other contact touched at any of these impacts."""
    closed, opened = run.contacts["closed"], np.nan_to_num(run.contacts["opened"], nan=np.inf)
    lasting = (closed < times[:, None]) & (opened >= times[:, None])
    return len(set(times)) == len(times) and not lasting.any()


def check(case):
    run, twin = case.run(), case.run(twin=True)
    check_ledger(case, run)
    check_ledger(case, twin)
    check_gaps(case, run)
    check_cones(case, run)
    return check_against_stepping(case, run), check_against_twin(case, run, twin)


@pytest.mark.slow
def test_a_box_that_is_wedged_in_a_corner_gains_no_energy():
    subject = subject_of(36)
    for case in (Case(subject, number) for number in (7, 10, 15)):
        check_ledger(case, case.run())


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "number"), [(16, 8), (6, 15)])
def test_an_impact_beside_a_contact_that_never_moved_is_not_taken_for_drift(seed, number):
    case = Case(subject_of(seed), number)
    assert case.run().impact_count > 0 and case.run(twin=True).impact_count > 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SYSTEMS))
def test_any_system_with_friction(seed):
    subject, verdicts, faults = subject_of(seed), Counter(), {}
    for number in range(RUNS):
        try:
            verdicts.update(check(Case(subject, number)))
        except (AssertionError, cs.CradleError) as error:
            faults[number] = str(error)
    assert not faults
    assert min(verdicts["as the scheme"], verdicts["as its twin"]) >= RUNS / 4, verdicts

"""Every equation of every page is checked in numbers or marked as given, and false ones fail."""

import mutations
import pytest

from cradle_sym.symbolic.discovery import load_topic, topic_names
from cradle_sym.symbolic.verification import verify

COSTLY = ("dalembert", "inertia", "hertz", "newton_euler")
MOST_GIVEN = 0.25  # of all printed equations


@pytest.fixture(scope="module")
def verdicts():
    found = {}
    return lambda name: found.setdefault(name, found.get(name) or list(verify(load_topic(name))))


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * (name in COSTLY)) for name in topic_names()],
)
def test_each_equation_is_checked_or_given(verdicts, name):
    assert [str(verdict) for verdict in verdicts(name) if not verdict.sound] == []
    printed = [verdict.name for verdict in verdicts(name) if verdict.printed]
    assert printed == list(load_topic(name).equations)


@pytest.mark.slow
def test_little_is_taken_as_given(verdicts):
    printed = [one.status for name in topic_names() for one in verdicts(name) if one.printed]
    assert printed.count("given") < MOST_GIVEN * len(printed)


@pytest.mark.slow
@pytest.mark.parametrize("name", topic_names())
def test_false_versions_of_checked_equations_are_found(name):
    page = load_topic(name)
    steps = [one for one in page.equations.values() if not one.grounds.given]
    for equation in mutations.some(steps, 3, name):
        (sides,) = mutations.some(mutations.false_versions(equation), 1, equation.name)
        assert mutations.is_found(page, equation, sides), (equation.name, sides)


@pytest.mark.parametrize(
    ("name", "true", "false", "culprit"),
    [
        ("pendulum", "T - V, kinetic - potential", "T + V, kinetic + potential", "lagrangian"),
        ("pendulum", "disc_mass * (R**2 - z**2) / 2", "disc_mass * (R**2 - z**2)", "sphere_spin"),
        ("collision", "after.jacobian(before)", "after.jacobian(before).T", "left_after"),
        ("linear_gap", "truncate(across, angles, 1)", "truncate(across, angles, 0)", "horizontal"),
        ("rigid_motion", "rate(column) + w.cross", "rate(column) - w.cross", "circling_x"),
    ],
)
def test_a_mistake_in_the_computation_is_found(name, true, false, culprit):
    source = mutations.source_of(name)
    assert true in source
    page = mutations.module_from(name, source.replace(true, false)).page
    first = next(verdict for verdict in verify(page) if not verdict.sound)
    assert (first.status, first.name.startswith(culprit)) == ("false", True), first


def test_a_changed_premise_shows_which_later_page_it_makes_untrue():
    pendulum, period, linear_gap = map(load_topic, ("pendulum", "period", "linear_gap"))
    equation = pendulum.equations["potential_energy"]
    heavier = (equation.sides[0], *(2 * side for side in equation.sides[1:]))
    with mutations.planted(equation, heavier):
        assert mutations.fails(period, ["exact_period"])
        assert not mutations.fails(linear_gap)

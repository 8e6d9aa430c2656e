"""The frictional contact problem on matrices alone. Its kernels run here as plain Python."""

from types import SimpleNamespace

import numpy as np
import pytest

from cradle_sym.engine.friction.cones import solve_cones
from cradle_sym.engine.friction.equalities import cancel_slacks, factorise_held
from cradle_sym.engine.workspace import DRAGGING, GRIPPING, NONE, UNILATERAL, Cones
from cradle_sym.runtime.structs import Ints


def problem(jacobian, b, friction, slips, role=GRIPPING):
    """Its rows are the normals, and then the slips of each in turn."""
    n, contacts = len(b), len(friction)
    c = SimpleNamespace(count=n)
    for name, field in Cones.fields.items():
        if field.shape:
            kind = int if field.kind is Ints else float
            setattr(c, name, np.zeros((n,) * len(field.shape), kind))
    owner = np.repeat(np.arange(contacts), slips)
    c.matrix, c.b = jacobian @ jacobian.T, np.array(b, float)
    c.role = np.r_[[UNILATERAL] * contacts, [role] * len(owner)]
    c.first = np.r_[np.arange(contacts), contacts + slips * owner]
    c.last = c.first + (slips - 1) * (np.arange(n) >= contacts)
    c.normal = np.r_[[NONE] * contacts, owner]
    c.coefficient = np.r_[np.zeros(contacts), np.array(friction)[owner]]
    c.tolerance[:], c.stiffness[:] = 1e-13, 1
    return c


def solve(c):
    with np.errstate(all="ignore"):
        return solve_cones(c)


def assert_coulomb(c, contacts, slips):
    slack = c.matrix @ c.x + c.b
    close = 1e-10 * max(1.0, abs(c.x).max())
    assert np.minimum(c.x, slack)[:contacts] == pytest.approx(0, abs=close)
    forces, rates = (a[contacts:].reshape(contacts, slips) for a in (c.x, slack))
    limits = c.coefficient[contacts::slips] * c.x[:contacts]
    assert (np.linalg.norm(forces, axis=1) <= limits + close).all()
    greatest = limits * np.linalg.norm(rates, axis=1)  # it dissipates all that it can
    assert -(forces * rates).sum(axis=1) == pytest.approx(greatest, abs=close * abs(c.b).max())


def random_impact(seed):
    """A plastic impact always has a solution, however redundant its contacts are."""
    rng = np.random.default_rng(seed)
    contacts, slips, freedoms = rng.integers(1, 5), rng.integers(1, 3), rng.integers(2, 9)
    jacobian = rng.normal(size=(contacts * (1 + slips), freedoms))
    jacobian[:contacts, 0] = abs(jacobian[:contacts, 0]) + 0.3  # there is a way out
    b = jacobian @ rng.normal(size=freedoms)
    return problem(jacobian, b, rng.uniform(0.05, 1.2, contacts), slips), contacts, slips


@pytest.mark.parametrize("seed", range(30))
def test_random_impacts_obey_the_laws(seed):
    c, contacts, slips = random_impact(seed)
    assert solve(c) <= 1
    assert_coulomb(c, contacts, slips)


def test_a_square_that_lands_flat_shares_the_impulse_evenly():
    corners = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    normals = [[0, 0, 1, y, -x, 0] for x, y in corners]
    slips = [row for x, y in corners for row in ([1, 0, 0, 0, 0, -y], [0, 1, 0, 0, 0, x])]
    jacobian = np.array(normals + slips, float)
    c = problem(jacobian, jacobian @ [3, 4, -1, 0, 0, 0], [0.5] * 4, 2)
    assert solve(c) <= 1
    assert jacobian.T @ c.x == pytest.approx([-0.3, -0.4, 1, 0, 0, 0], abs=1e-12)
    assert c.x == pytest.approx([0.25] * 4 + [-0.075, -0.1] * 4, abs=1e-9)


@pytest.mark.parametrize(("friction", "solvable"), [(1.3, True), (1.4, False)])
def test_painleves_rod_has_no_force_beyond_four_thirds(friction, solvable):
    angle = np.arctan(2)  # where the threshold is least
    jacobian = np.array([[0, 1, -(3**0.5) * np.cos(angle)], [1, 0, 3**0.5 * np.sin(angle)]])
    c = problem(jacobian, [-1, 0], [friction], 1, DRAGGING)
    c.direction[1] = -1
    assert (solve(c) <= 1) == solvable
    if solvable:
        assert c.x[0] == pytest.approx(1 / (1.6 - 1.2 * friction))


def test_redundant_rows_take_the_forces_of_least_norm():
    rng = np.random.default_rng(1)
    jacobian = rng.normal(size=(9, 4))
    c = problem(jacobian, jacobian @ rng.normal(size=4), [1, 1, 1], 2)
    factorise_held(c)
    c.slack[:] = c.b
    cancel_slacks(c)
    assert c.rank == 4
    assert c.trial == pytest.approx(-np.linalg.pinv(c.matrix, 1e-10) @ c.b, abs=1e-12)

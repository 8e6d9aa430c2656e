"""Whatever a release offered to programs is still there, in the same place."""

import json

import numpy as np
import pytest

from cradle_sym.run import Energy
from released import surface

RELEASED = json.loads(surface.RECORD.read_text("utf-8"))


def assert_takes(present, released):
    """Every released call still binds as it did, and needs nothing new."""
    old, new = ({name: (kind, default) for name, kind, default in x} for x in (released, present))
    for name, (kind, default) in old.items():
        if kind.startswith("VAR_"):
            assert kind in [other for other, _ in new.values()]
        else:
            assert new[name][0] == kind
            assert default is None or new[name][1] == default
    in_order = [name for name in old if old[name][0].startswith("POSITIONAL")]
    assert list(new)[: len(in_order)] == in_order
    for name in new.keys() - old.keys():
        assert new[name][1] is not None or new[name][0].startswith("VAR_"), name


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_a_function_or_class_takes_its_arguments(name):
    assert_takes(surface.functions()[name], RELEASED["functions"][name])


def test_objects_keep_their_attributes_and_methods():
    for name, released in RELEASED["attributes"].items():
        present = surface.attributes()[name]
        assert released.keys() - present.keys() == set(), name
        for member, arguments in released.items():
            if arguments is not None:
                assert_takes(present[member], arguments)


def test_commands_keep_their_flags():
    present = surface.commands()
    for name, flags in RELEASED["commands"].items():
        assert set(flags) - set(present[name]) == set(), name


@pytest.mark.parametrize("line", RELEASED["output"])
def test_json_keys_and_csv_columns_stay_in_their_order(line):
    present, released = surface.output(line), RELEASED["output"][line]
    assert [key for key in present["keys"] if key in released["keys"]] == released["keys"]
    for name, header in released["tables"].items():
        assert f"{present['tables'][name]},".startswith(f"{header},")


def test_a_lost_or_changed_argument_is_noticed():
    released = [["a", "POSITIONAL_OR_KEYWORD", None], ["b", "POSITIONAL_OR_KEYWORD", "1"]]
    for present in (released[:1], released[::-1], [released[0], [*released[1][:2], "2"]]):
        with pytest.raises((AssertionError, KeyError)):
            assert_takes(present, released)


def test_a_ledger_still_takes_its_five_released_lines():
    line = np.array([1.0, 3.0])
    energy = Energy(line, line, line, line, line)
    assert energy.residual.tolist() == [-1.0, -7.0]
    assert energy.lost_to_friction.tolist() == energy.lost_to_solver.tolist() == [0.0, 0.0]

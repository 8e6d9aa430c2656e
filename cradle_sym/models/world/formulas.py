"""The generated formulas of a world."""

from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import Formulas, arguments_of, function_of

inertias = Formulas("inertia", {"edges": "l_x l_y l_z"})
solids = Formulas("contact_problem", {"a": "a_1 a_2 a_3", "b": "b_1 b_2 b_3"})

# What its engine calls, and with how many arguments.
COMPILED = {
    "rigid_motion": {
        "acceleration": 5, "angular_acceleration": 9, "potential_energy": 3, "quaternion_rate": 7,
        "to_world": 7,
    },
    "contact_problem": {
        "contact_row": 13, "impulse_work": 3, "least_speed": 2, "rebound": 2, "relaxed_impulse": 4,
    },
}  # fmt: skip


def refuse_changed_formulas() -> None:
    """The engine passes its arguments by position, and has no values for new ones."""
    for topic, counts in COMPILED.items():
        for name, count in counts.items():
            if len(arguments_of(function_of(topic, name))) != count:
                raise InputError(
                    f"a world cannot run, since an edit of derivations/{topic}.py has changed "
                    f"which symbols {name} takes. Undo that edit, and regenerate. A body's loads "
                    "can add a constant force."
                )

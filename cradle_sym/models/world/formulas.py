"""The generated formulas of a world."""

from cradle_sym.errors import InputError
from cradle_sym.formulas.calls import Formulas, arguments_of, function_of

inertias = Formulas("inertia", {"edges": "l_x l_y l_z"})
solids = Formulas("contact_problem", {"a": "a_1 a_2 a_3", "b": "b_1 b_2 b_3"})

# What its engine calls, and with which arguments in which order.
COMPILED = {
    "rigid_motion": {
        "acceleration": "Fx Fy Fz m g",
        "angular_acceleration": "wx wy wz tx ty tz I1 I2 I3",
        "potential_energy": "rz m g",
        "quaternion_rate": "qw qx qy qz wx wy wz",
        "to_world": "qw qx qy qz x y z",
    },
    "contact_problem": {
        "contact_row": "n_x n_y n_z k_x k_y k_z r_x r_y r_z s s_x s_y s_z",
        "impulse_work": "P u u_after",
        "least_speed": "G h",
        "rebound": "u e",
        "relaxed_impulse": "P u c M",
    },
}


def refuse_changed_formulas() -> None:
    """The engine passes its arguments by position, and has no values for new ones."""
    for topic, calls in COMPILED.items():
        for name, passed in calls.items():
            if list(arguments_of(function_of(topic, name))) != passed.split():
                raise InputError(
                    f"a world cannot run, since an edit of derivations/{topic}.py has changed "
                    f"the arguments of {name}. Undo that edit, and regenerate. A body's loads "
                    "can add a constant force."
                )

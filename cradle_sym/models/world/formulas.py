"""The generated formulas of a world."""

from cradle_sym.formulas.calls import Formulas

inertias = Formulas("inertia", {"edges": "l_x l_y l_z"})
solids = Formulas("contact_problem", {"a": "a_1 a_2 a_3", "b": "b_1 b_2 b_3"})

"""A rigid body on the command line."""

from cradle_sym.checks import counted, listed
from cradle_sym.cli.summary import Summary, added_sentence
from cradle_sym.models.body.loads import LOAD_NAMES
from cradle_sym.models.body.model import RigidBody


class BodySummary(Summary[RigidBody]):
    plots = ("overview", "phase", "momentum")

    def heading(self) -> str:
        body = self.model
        moments = ", ".join(f"{moment:.5g}" for moment in body.principal[0])
        facts = [f"gravity {body.gravity:g} m/s^2"]
        if body.pivot is not None:
            facts.append(f"a pivot at ({', '.join(f'{x:g}' for x in body.pivot)}) m")
        if body.contact_points:
            facts.append(counted(len(body.contact_points), "contact point"))
        if body.radii.any():
            radii = ", ".join(f"{a:g}" for a in dict.fromkeys(body.radii.tolist()))
            facts[-1] += f" of radius {radii} m"
        sliding, static = body.coefficients
        if static:
            facts.append(f"friction {sliding:g}" + f" (static {static:g})" * (static != sliding))
        facts += [name for name in LOAD_NAMES if getattr(body, name) is not None]
        return (
            f"A rigid body of {body.mass:g} kg, with principal moments {moments} kg m^2.\n"
            f"It has {listed(facts)}.{added_sentence(body)}"
        )

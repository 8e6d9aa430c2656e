"""The functions of `calls.py` as kernels, each passing just what its formula takes."""

from typing import Any

from cradle_sym.formulas.calls import function_of
from cradle_sym.runtime.linking import kernel
from cradle_sym.world.linkage import LINKAGE

_source, _modules = LINKAGE.linked()
_linked: dict[str, Any] = {"__name__": __name__}
exec(compile(_source, LINKAGE.kernels, "exec"), _linked)
_linked.update(_modules)
for _call in LINKAGE.calls:
    kernel(function_of(_call.topic, _call.function))

acceleration = kernel(_linked["acceleration"])
angular_acceleration = kernel(_linked["angular_acceleration"])
potential_energy = kernel(_linked["potential_energy"])
quaternion_rate = kernel(_linked["quaternion_rate"])
to_world = kernel(_linked["to_world"])
contact_row = kernel(_linked["contact_row"])
impulse_work = kernel(_linked["impulse_work"])
least_speed = kernel(_linked["least_speed"])
rebound = kernel(_linked["rebound"])
relaxed_impulse = kernel(_linked["relaxed_impulse"])

"""The generated formulas that compiled code calls."""

from cradle_sym.generated import contact_problem, rigid_motion
from cradle_sym.runtime.linking import kernel

MODULES = (contact_problem, rigid_motion)

acceleration = kernel(rigid_motion.acceleration)
angular_acceleration = kernel(rigid_motion.angular_acceleration)
potential_energy = kernel(rigid_motion.potential_energy)
quaternion_rate = kernel(rigid_motion.quaternion_rate)
to_world = kernel(rigid_motion.to_world)

contact_row = kernel(contact_problem.contact_row)
impulse_work = kernel(contact_problem.impulse_work)
least_speed = kernel(contact_problem.least_speed)
rebound = kernel(contact_problem.rebound)
relaxed_impulse = kernel(contact_problem.relaxed_impulse)

"""How the engine calls each generated formula. `formulas.py` links and compiles these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cradle_sym.formulas.calls import Formulas

if TYPE_CHECKING:
    from cradle_sym.runtime.structs import Floats
    from cradle_sym.world.vectors import Quaternion, Six, Vector

rigid = Formulas(
    "rigid_motion",
    {"F": "Fx Fy Fz", "w": "wx wy wz", "q": "qw qx qy qz", "c": "x y z"}
    | {"tau": "tx ty tz", "moments": "I1 I2 I3"},
)
contact = Formulas(
    "contact_problem",
    {name: f"{name}_x {name}_y {name}_z" for name in "nkr"} | {"scale": "s s_x s_y s_z"},
)


def acceleration(force: Vector, mass: float) -> Vector:
    """Without gravity, which may have any direction."""
    return rigid.acceleration(F=force, m=mass, g=0.0)


def angular_acceleration(spin: Vector, torque: Vector, moments: Vector) -> Vector:
    return rigid.angular_acceleration(w=spin, tau=torque, moments=moments)


def potential_energy(height: float, mass: float, gravity: float) -> float:
    return rigid.potential_energy(rz=height, m=mass, g=gravity)


def quaternion_rate(q: Quaternion, spin: Vector) -> Quaternion:
    return rigid.quaternion_rate(q=q, w=spin)


def to_world(q: Quaternion, a: Vector) -> Vector:
    return rigid.to_world(q=q, c=a)


def contact_row(
    direction: Vector, own_direction: Vector, arm: Vector, scale: Floats | tuple[float, ...]
) -> Six:
    return contact.contact_row(n=direction, k=own_direction, r=arm, scale=scale)


def impulse_work(impulse: float, before: float, after: float) -> float:
    return contact.impulse_work(P=impulse, u=before, u_after=after)


def least_speed(gap: float, span: float) -> float:
    return contact.least_speed(G=gap, h=span)


def rebound(speed: float, restitution: float) -> float:
    return contact.rebound(u=speed, e=restitution)


def relaxed_impulse(impulse: float, speed: float, target: float, mass: float) -> float:
    return contact.relaxed_impulse(P=impulse, u=speed, c=target, M=mass)

"""A spinning top, let go at a tilt, nods and precesses instead of falling."""

import numpy as np
from scipy.spatial.transform import Rotation

import cradle_sym as cs

top = cs.RigidBody(mass=0.2, inertia=[1.3e-4, 1.3e-4, 2.5e-4], pivot=[0, 0, -0.05])
tilted = Rotation.from_euler("ZXZ", [0, 30, 0], degrees=True)
run = cs.simulate(top, *top.state(orientation=tilted, angular_velocity=[0, 0, 100]), duration=2)

if __name__ == "__main__":
    precession, nutation, _ = np.unwrap(top.orientation(run).as_euler("ZXZ"), axis=0).T
    print(f"It precesses at {precession[-1] / run.t[-1]:.2f} rad/s on average,")
    print(f"and nods through {np.degrees(np.ptp(nutation)):.1f} degrees")
    cs.plot(run).savefig("heavy_top.png")
    cs.animate(run, slow=4).save("heavy_top.gif")

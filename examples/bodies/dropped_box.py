"""A box lands on an edge, rattles from side to side, and comes to rest on a face."""

from scipy.spatial.transform import Rotation

import cradle_sym as cs

box = cs.RigidBody.box(1.0, [0.3, 0.2, 0.1], restitution=0.4)
tilted = Rotation.from_euler("x", 25, degrees=True)
run = cs.simulate(box, *box.state(position=[0, 0, 0.5], orientation=tilted), duration=1.5)

if __name__ == "__main__":
    print(f"At rest from {run.contacts['closed'].max():.4f} s, after {run.impact_count} impulses")
    print(f"The floor carries {run.forces[-1].sum():.4f} N")
    cs.plot(run).savefig("dropped_box.png")
    cs.animate(run, slow=3).save("dropped_box.gif")

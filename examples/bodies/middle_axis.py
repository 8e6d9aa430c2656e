"""A book spun about its middle axis turns over again and again, with no torque on it."""

import numpy as np

import cradle_sym as cs

book = cs.RigidBody.box(0.5, [0.24, 0.16, 0.03], gravity=0, contact_points=[])
run = cs.simulate(book, *book.state(angular_velocity=[0.01, 6, 0.01]), duration=12)

if __name__ == "__main__":
    flips = run.t[1:][np.diff(np.sign(run.v[:, 4])) != 0]
    print("It turns over at", ", ".join(f"{t:.2f} s" for t in flips))
    print(f"Its angular momentum varies by {np.ptp(book.angular_momentum(run), axis=0).max():.1g}")
    cs.plot(run).savefig("middle_axis.png")
    cs.animate(run, fps=25).save("middle_axis.gif")

"""The tilt of the drum after 0.1 s, when some of eight players pull too hard or too early."""

import numpy as np

import cradle_sym as cs

PLAYERS = np.arange(1, 9)
CASES = [  # who starts 0.1 s early, and who pulls 90 N in place of 80
    ([], [1]),
    ([], [1, 2]),
    ([], [1, 4]),
    ([1], []),
    ([1, 2], []),
    ([1, 4], []),
    ([1], [1]),
    ([2, 5], [1, 4]),
    ([5, 8], [1, 4]),
]

print(f"{'early':<8}{'strong':<8}{'tilt (deg)':>10}{'lowest at (deg)':>17}")
for early, strong in CASES:
    start = np.where(np.isin(PLAYERS, early), -0.1, 0.0)
    drum = cs.Drum(force=np.where(np.isin(PLAYERS, strong), 90.0, 80.0), start=start)
    end = cs.simulate(drum, drum.rest(), start_time=start.min(), duration=0.1 - start.min()).q[-1]
    who = "".join(f"{','.join(map(str, group)) or '-':<8}" for group in (early, strong))
    print(f"{who}{np.degrees(drum.tilt(end)):10.5f}{np.degrees(drum.tilt_direction(end)):17.1f}")

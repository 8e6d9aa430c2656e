"""Time `cradle-sym run` as a whole process: with an empty cache, and then with a full one."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from timing import in_turn, seconds

with tempfile.TemporaryDirectory() as cache:
    command = partial(
        subprocess.run,
        [sys.executable, "-m", "cradle_sym", "run"],
        env=os.environ | {"CRADLE_SYM_CACHE": cache},
        capture_output=True,
        check=True,
    )
    print(f"first ever {seconds(command):6.2f} s")
    print(f"warm       {in_turn([command], 9)[0]:6.2f} s")

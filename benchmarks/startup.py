"""Time commands as whole processes: the first with an empty cache, and the rest with a full one."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from timing import Job, in_turn, seconds

DESK = Path(__file__).parents[1] / "examples" / "desk.toml"

with tempfile.TemporaryDirectory() as folder:

    def command(*words: object) -> None:
        subprocess.run(
            [sys.executable, "-m", "cradle_sym", *map(str, words)],
            env=os.environ | {"CRADLE_SYM_CACHE": folder},
            capture_output=True,
            check=True,
        )

    def afresh(job: Job) -> None:
        """With the machine code in the cache, but no part of a document."""
        for kind in ("figure", "font", "page", "topic"):
            for entry in Path(folder).glob(f"{kind}_*"):
                shutil.rmtree(entry)
        job()

    print(f"run, first ever {seconds(partial(command, 'run')):6.2f} s")
    plain, desk = in_turn([partial(command, "run"), partial(command, "run", DESK)], 9)
    print(f"run             {plain:6.2f} s\nrun desk.toml   {desk:6.2f} s")
    report = partial(command, "report", "--out", Path(folder, "report.html"))
    report()  # which compiles the linear model
    angles = count(31)
    derive = partial(command, "derive")
    jobs: list[tuple[str, Job]] = [
        ("report, first", partial(afresh, report)),
        ("  again", report),
        ("  another start", lambda: report(f"--angles={-next(angles)}")),
        ("derive, first", partial(afresh, derive)),
        ("  again", derive),
    ]
    for name, job in jobs:
        print(f"{name:<16}{in_turn([job], 3)[0]:6.2f} s")

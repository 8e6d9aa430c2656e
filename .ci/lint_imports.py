"""Run import-linter on a copy of the package that is laid out as the wheel is.

In a checkout, derivations/ and generated/ join cradle_sym only at run time, out of its sight.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> int:
    skip = shutil.ignore_patterns("__pycache__")
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(scratch, "cradle_sym")
        shutil.copytree(ROOT / "cradle_sym", package, ignore=skip)
        for name in ("derivations", "generated"):
            shutil.copytree(ROOT / name, package / name, ignore=skip, dirs_exist_ok=True)
        shutil.copy(ROOT / "pyproject.toml", scratch)
        linter = Path(sysconfig.get_path("scripts"), "lint-imports")
        return subprocess.run([linter], cwd=scratch).returncode


if __name__ == "__main__":
    sys.exit(main())

"""Projects with edited derivations, used through the real command."""

import os
import subprocess
import sys

import pytest


class Project:
    def __init__(self, folder, keep=None):
        """Only the topics to `keep` stay, since each takes time to derive."""
        self.folder = folder
        self.command("init", str(folder), use=False)
        for path in (folder / "derivations").glob("[!_]*.py"):
            if keep is not None and path.stem not in keep:
                path.unlink()

    def edit(self, topic, *pairs):
        path = self.folder / "derivations" / f"{topic}.py"
        text = path.read_text(encoding="utf-8")
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        path.write_text(text, encoding="utf-8")

    def add(self, topic, line, *pairs):
        """Put a line before the first assumption."""
        self.edit(topic, "\npage.assume(", f"\n{line}\npage.assume(", *pairs)

    def command(self, *words, status=0, use=True, cwd=None):
        flags = ["--project", str(self.folder)] * use
        return self._run(["-m", "cradle_sym", *map(str, words), *flags], status, {}, cwd)

    def python(self, code, status=0):
        source = f"import json, numpy as np, cradle_sym as cs\n{code}"
        return self._run(["-c", source], status, {"CRADLE_SYM_PROJECT": str(self.folder)})

    def generated(self):
        return {path.name: path.read_bytes() for path in self.folder.glob("generated/*.*")}

    def _run(self, words, status, environment, cwd=None):
        result = subprocess.run(
            [sys.executable, *words],
            cwd=cwd or self.folder.parent,
            env=os.environ | {"PYTHONUTF8": "1"} | environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == status, result.stderr
        assert words[0] == "-c" or "Traceback" not in result.stderr
        return result


@pytest.fixture(scope="session")
def new_project():
    return Project

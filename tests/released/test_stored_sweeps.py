import shutil
from pathlib import Path

import pytest

from released.stored_sweeps import SWEEPS


@pytest.mark.parametrize("name", SWEEPS)
def test_a_released_table_resumes_and_keeps_its_rows(name, tmp_path):
    stored = Path(__file__).with_name("sweeps") / f"{name}.csv"
    header, first, *_ = lines = stored.read_text("utf-8").splitlines()
    path = Path(shutil.copy(stored, tmp_path))
    SWEEPS[name](path=path, workers=1)
    assert path.read_text("utf-8").splitlines() == lines

    path.write_text(f"{header}\n{first}\n", "utf-8")
    table = SWEEPS[name](path=path, workers=1)
    resumed = path.read_text("utf-8").splitlines()
    assert resumed[:2] == lines[:2]
    assert len(resumed) == len(lines)
    assert not any(table["error"])

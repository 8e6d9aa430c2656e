"""A known swing, and a way to write it as a file."""

from types import SimpleNamespace

import numpy as np
import pytest


@pytest.fixture
def true():
    t = np.arange(240) / 30
    theta = 0.7 * np.exp(-0.05 * t) * np.cos(3.5 * t)
    omega = -0.05 * theta - 0.7 * 3.5 * np.exp(-0.05 * t) * np.sin(3.5 * t)
    x, y = 0.3 + 0.8 * np.sin(theta), 1.1 - 0.8 * np.cos(theta)
    return SimpleNamespace(t=t, theta=theta, deg=np.degrees(theta), omega=omega, x=x, y=y)


@pytest.fixture
def write(tmp_path):
    """Writes `head`, then `row` filled from the columns. `edit` changes the list of rows."""

    def write(head, row, *columns, comma=False, edit=list, encoding="utf-8", name="swing.csv"):
        rows = [row.format(*values) for values in zip(*columns, strict=True)]
        rows = [text.replace(".", ",") for text in rows] if comma else rows
        path = tmp_path / name
        path.write_bytes((head + "\n".join(edit(rows)) + "\n").encode(encoding))
        return path

    return write

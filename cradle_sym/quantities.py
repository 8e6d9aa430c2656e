"""Arrays of numbers, and the labels that say what they hold."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Label(NamedTuple):
    """The name of a column and its SI unit, which is empty where the model does not know it."""

    name: str
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

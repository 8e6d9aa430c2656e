"""Arrays, lists, mappings and data frames as a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cradle_sym.checks import is_list, listed, shown
from cradle_sym.errors import InputError
from cradle_sym.recordings import cells
from cradle_sym.recordings.headings import heading
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.table import MOST_COLUMNS, Column, Table
from cradle_sym.text.encoding import plain


def table_from_memory(data: Any) -> Table:
    named = _named_columns(data)
    if len(named) > MOST_COLUMNS:
        raise InputError(f"the data is over the limit of {MOST_COLUMNS:,} columns.")
    columns = [_column(i, name, values) for i, (name, values) in enumerate(named, 1)]
    lengths = [len(column.values) for column in columns]
    if len(set(lengths)) > 1:
        counts = listed(f"{length:,}" for length in lengths[:10])
        raise InputError(f"the columns have {counts} values, but must be equally long.")
    if not any(lengths):
        raise InputError("the data is empty. Give times and values, such as (t, theta).")
    return Table("the data", columns, np.arange(lengths[0]) + 1, Notes(), "row")


def _named_columns(data: Any) -> list[tuple[object, Any]]:
    if hasattr(data, "index") and hasattr(data, "to_numpy"):  # pandas, whose index may be time
        columns = list(data.items()) if data.ndim == 2 else [(data.name, data)]
        timed = data.index.name or data.index.dtype.kind in "fmM"
        return columns + [(data.index.name or "t", data.index)] * bool(timed)
    if isinstance(data, Mapping):
        return list(data.items())
    if names := getattr(getattr(data, "dtype", None), "names", None):
        return [(name, data[name]) for name in names]
    items = list(data) if is_list(data) else []
    if items and not any(map(is_list, items)):
        return [("", data if hasattr(data, "__len__") else items)]
    if not items or not all(is_list(item) and hasattr(item, "__len__") for item in items):
        raise InputError(
            f"the data is {shown(data)}, but must be a file's name, or columns such as (t, theta)."
        )
    if len(items) > len(items[0]) and len(set(map(len, items))) == 1:
        items = list(zip(*items, strict=True))
    return [("", item) for item in items]


def _column(number: int, name: object, values: Any) -> Column:
    name, unit = name if isinstance(name, str) else "", ""
    if hasattr(values, "magnitude"):  # Pint
        unit, values = f"{values.units:~}", values.magnitude
    if not is_list(values) or getattr(values, "ndim", 1) != 1:
        raise InputError(f"column {name or number} is {shown(values)}, but must be a flat list.")
    array = np.ma.asarray(values) if hasattr(values, "dtype") else np.array(values, dtype=object)
    if array.dtype.kind in "mM":
        since = array - array[:1] if array.dtype.kind == "M" else array
        array, unit = since / np.timedelta64(1, "s"), "s"
    if array.dtype.kind in "fiu":
        floats = np.ma.filled(array.astype(np.float64), np.nan)
        return Column(number, heading(name, unit), np.where(abs(floats) < 1e100, floats, np.nan))
    texts = [plain(cells.as_cell(value)) for value in array.tolist()]
    parsed = cells.parse(texts, cells.decimal_marks("\n".join(texts)))
    head = heading(name, unit or parsed.unit)
    return Column(number, head, parsed.values, parsed.unreadable, parsed.clock)

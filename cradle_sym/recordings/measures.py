"""What the columns of a swing hold: an angle, a position or a rate."""

from typing import Any

from cradle_sym.checks import choice
from cradle_sym.errors import InputError
from cradle_sym.recordings import angles, encoders
from cradle_sym.recordings.sentence import Notes
from cradle_sym.recordings.table import Column, Table
from cradle_sym.recordings.units import Unit

MEASURES = ("angle", "position", "rate")  # in one, up to two and up to three columns


def checked_measure(measured: Any, unit: Unit | None) -> str | None:
    """What the user has said that the columns hold. The unit of a rate says so too."""
    of_rate = bool(unit and unit.kind == "rate")
    if measured is None:
        return "rate" if of_rate else None
    measured = choice("--measured", measured, MEASURES)
    if unit and (measured == "position" or (of_rate and measured != "rate")):
        raise InputError(
            f"--measured is {measured}, but {unit.symbol} is no unit of that. Leave out "
            f"{'--counts' if encoders.is_count(unit) else '--angle-unit'}, or change --measured."
        )
    return str(measured)


def are_headed(columns: list[Column]) -> bool:
    """Whether their headings say what they hold."""
    return all(column.heading.kind in MEASURES or column.heading.unit for column in columns)


def unit_of(column: Column, measured: str | None, given: Unit | None, notes: Notes) -> Unit | None:
    """A heading that --measured overrules has no say in the unit either."""
    head = column.heading
    if measured and head.unit and head.unit.kind not in ("angle", measured):
        return given and angles.stated_unit(column, given, notes)
    return angles.stated_unit(column, given, notes)


def measure_of(
    table: Table, columns: list[Column], measured: str | None, given: Unit | None, notes: Notes
) -> str:
    """Whether the columns hold an angle, a position or a rate."""
    kinds = {column.heading.kind for column in columns}
    if measured and len(columns) <= MEASURES.index(measured) + 1:
        if not given and kinds & set(MEASURES) - {measured}:
            label = columns[0].label
            notes.warn(
                f"{label.en} is read as {'an' if measured == 'angle' else 'a'} {measured}, as "
                "--measured says, against its heading.",
                f"{label.zh}按 --measured {measured} 读取，与表头不符。",
            )
        return measured
    if measured:
        wanted = ("one angle", "one position, or x and y", "one to three axes")
        raise InputError(
            f"--measured {measured} takes {wanted[MEASURES.index(measured)]}, but there are "
            f"{len(columns)} columns. Choose among them with --columns. {table.offer()}"
        )
    if len(columns) <= 3 and kinds == {"rate"}:
        return "rate"
    if len(columns) == 1:
        unit = angles.stated_unit(columns[0], given, Notes()) if kinds <= {"", "other"} else None
        if kinds & {"acceleration", "speed"} and not given:
            raise InputError(
                f"{columns[0].label.en} is a speed or an acceleration, which does not give the "
                "angle of a swing. If it is a rate of turning, give --measured rate."
            )
        if unit and unit.kind == "rate":
            return "rate"
        counts = given or encoders.COUNTS.search(columns[0].heading.text)
        return "position" if kinds == {"position"} and not counts else "angle"
    if len(columns) == 2 and not kinds & {"angle", "rate", "acceleration", "speed"}:
        return "position"
    raise InputError(
        "--columns must name the time and then one angle, or x and y, or a gyroscope's axes (with "
        f"--measured rate if they have no heading). {table.offer()}"
    )

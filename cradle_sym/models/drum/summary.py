"""A drum's run in a few lines, as JSON, and as a table of its tilt and tensions."""

from pathlib import Path
from typing import Any

import numpy as np

from cradle_sym.cli.output import MOST_ROWS, table
from cradle_sym.cli.summary import impact_sentence
from cradle_sym.csv_tables import write_csv
from cradle_sym.models.drum.model import Drum
from cradle_sym.run import Run


def drum_json(run: Run) -> dict[str, Any]:
    direction = float(run.model.tilt_direction(run.q[-1]))
    return run.summary() | {
        "tilt": float(run.model.tilt(run.q[-1])),
        "tilt_direction": None if np.isnan(direction) else direction,
        "holding_tension": run.model.holding_tension,
    }


def drum_summary(run: Run) -> str:
    drum = run.model
    span = f"From {run.t[0]:g} s to {run.t[-1]:g} s." + f" {impact_sentence(run)}" * drum.ball
    return "\n\n".join([f"{drum_heading(drum)}\n{span}", pulls(drum), _end(run), _ledger(run)])


def drum_heading(drum: Drum) -> str:
    """What was simulated, so that a value that was misread shows at once."""
    ball = f"{drum.ball_mass:g} kg from {drum.ball_height:g} m, restitution {drum.restitution:g}"
    return (
        f"A drum of {drum.mass:g} kg, radius {drum.radius:g} m, height {drum.height:g} m.\n"
        f"{drum.players:,} players on ropes of {drum.rope:g} m hold it {drum.sag:g} m below "
        f"their hands with {drum.holding_tension:.2f} N each."
    ) + f"\nA ball of {ball}." * drum.ball


def pulls(drum: Drum) -> str:
    """Who pulls how hard, and when."""
    header = ["player", "force (N)", "start (s)"] + ["stop (s)"] * (drum.stop is not None)
    each = zip(*map(drum._each, ("force", "start", "stop")), strict=True)
    rows = [
        [str(i), f"{force:.3f}", f"{start:z.4f}", f"{stop:z.4f}"][: len(header)]
        for i, (force, start, stop) in enumerate(each, 1)
    ]
    if all(row[1:] == rows[0][1:] for row in rows):
        rows = [["all", *rows[0][1:]]]
    elif len(rows) > MOST_ROWS:
        rows[MOST_ROWS // 2 : 1 - MOST_ROWS // 2] = [["..."] * len(header)]
    return table(header, rows) + (f"\n  repeated every {drum.period:.5g} s" if drum.period else "")


def leaning(drum: Drum, q: Any) -> str:
    direction = drum.tilt_direction(q)
    if np.isnan(direction):
        return "0 deg (level)"
    place = round(direction / (2 * np.pi) * drum.players, 3) % drum.players
    first, second = int(place) + 1, (int(place) + 1) % drum.players + 1
    who = f"between players {first} and {second}" if place % 1 else f"player {first}"
    return (
        f"{np.degrees(drum.tilt(q)):.5f} deg, lowest toward "
        f"{round(np.degrees(direction), 1) % 360:.1f} deg ({who})"
    )


def write_drum_csv(run: Run, path: Path) -> None:
    drum = run.model
    header = ["t (s)", "tilt (rad)", "tilt_direction (rad)"]
    header += [f"tension_{i} (N)" for i in range(1, drum.players + 1)]
    angles = [drum.tilt(run.q), drum.tilt_direction(run.q)]
    write_csv(path, header, [run.t, *angles, *drum._tensions(run.t).T])


def _end(run: Run) -> str:
    drum, q, v = run.model, run.q[-1], run.v[-1]
    lines = [
        "At the end",
        f"  tilt    {leaning(drum, q)}",
        f"  drum    {q[2]:z.5f} m above its rest, upward speed {v[2]:z.4f} m/s",
    ]
    if drum.ball:
        height = q[-1] - drum.height / 2
        lines.append(f"  ball    {height:z.5f} m above the resting head, at {v[-1]:z.4f} m/s")
    return "\n".join(lines)


def _ledger(run: Run) -> str:
    energy = run.summary()["energy"]
    rows = {
        "at the start": energy["initial"],
        "work of the ropes": energy["work"],
        "lost in impacts": energy["lost_in_impacts"],
        "at the end": energy["final"],
    }
    lines = [f"  {name:<18}{joules:z12.5g} J" for name, joules in rows.items()]
    return "\n".join(
        ["Energy", *lines, f"  {'numerical error':<18}{abs(energy['residual']):12.1e} J"]
    )

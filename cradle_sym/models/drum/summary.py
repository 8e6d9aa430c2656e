"""A drum's run in a few lines, as JSON, and as a table of its tilt and tensions."""

from pathlib import Path
from typing import Any

import numpy as np

from cradle_sym.cli.output import MOST_ROWS, table
from cradle_sym.cli.summary import LEDGER, Summary, added_sentence, ledger, span_sentence
from cradle_sym.csv_tables import write_csv
from cradle_sym.models.drum.model import Drum
from cradle_sym.models.drum.pulse import Pulse, first_pulse
from cradle_sym.run import Run


class DrumSummary(Summary[Drum]):
    plots = ("overview",)

    def heading(self) -> str:
        return drum_heading(self.model) + added_sentence(self.model)

    def text(self, run: Run[Drum]) -> str:
        entries = {key: name for key, name in LEDGER.items() if key != "lost_to_damping"}
        energy = ledger(run, entries | {"work": "work of the ropes"})
        head = f"{self.heading()}\n{span_sentence(run)}"
        strike = [pulse_lines(pulse)] if (pulse := first_pulse(run)) else []
        return "\n\n".join([head, pulls(self.model), *strike, _end(run), energy])

    def json(self, run: Run[Drum]) -> dict[str, Any]:
        direction = float(self.model.tilt_direction(run.q[-1]))
        pulse = first_pulse(run)
        return run.summary() | {
            "tilt": float(self.model.tilt(run.q[-1])),
            "tilt_direction": None if np.isnan(direction) else direction,
            "holding_tension": self.model.holding_tension,
            "first_strike": pulse.summary() if pulse else None,
        }

    def write_tables(self, run: Run[Drum], folder: Path) -> list[Path]:
        drum, paths = self.model, [*super().write_tables(run, folder), folder / "drum.csv"]
        header = ["t (s)", "tilt (rad)", "tilt_direction (rad)"]
        header += [f"tension_{i} (N)" for i in range(1, drum.players + 1)]
        angles = [drum.tilt(run.q), drum.tilt_direction(run.q)]
        write_csv(paths[-1], header, [run.t, *angles, *drum.tensions(run.t).T])
        return paths


def drum_heading(drum: Drum) -> str:
    ball = f"{drum.ball_mass:g} kg from {drum.ball_height:g} m, restitution {drum.restitution:g}"
    ball += f", stiffness {drum.stiffness:g} N/m" if drum.soft else ""
    return (
        f"A drum of {drum.mass:g} kg, radius {drum.radius:g} m, height {drum.height:g} m.\n"
        f"{drum.players:,} players on ropes of {drum.rope:g} m hold it {drum.sag:g} m below "
        f"their hands with {drum.holding_tension:.2f} N each."
    ) + f"\nA ball of {ball}." * drum.ball


def pulls(drum: Drum) -> str:
    """Who pulls how hard, and when."""
    header = ["player", "force (N)", "start (s)"] + ["stop (s)"] * (drum.stop is not None)
    each = zip(*map(drum.each, ("force", "start", "stop")), strict=True)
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


def pulse_lines(pulse: Pulse) -> str:
    lasting = "  the ball stays on the head"
    if pulse.duration is not None:
        lasting = f"  lasts    {1e3 * pulse.duration:.5g} ms\n  impulse  {pulse.impulse:.5g} N s"
    return (
        f"The first strike, at {pulse.start:z.5g} s and {pulse.speed:z.5g} m/s\n"
        f"  peak     {pulse.force.max():.5g} N\n{lasting}"
    )


def _end(run: Run[Drum]) -> str:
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

"""The answers to the drum's design questions, as text."""

from __future__ import annotations

from math import degrees
from typing import TYPE_CHECKING

from cradle_sym.cli.output import table
from cradle_sym.models.drum.summary import drum_heading, leaning, pulls

if TYPE_CHECKING:
    from cradle_sym.models.drum.correction import Correction
    from cradle_sym.models.drum.steady_play import SteadyPlay


def steady_summary(play: SteadyPlay) -> str:
    drum = play.run.model
    return f"""\
{drum_heading(drum)}

At each strike
  ball             {play.ball_speed:.4f} m/s down, then up
  drum, upward     {play.drum_speed:z.4f} m/s, then {play.drum_speed_after:z.4f} m/s
  level            {play.strike_level:z.4f} m above the drum's rest
  transfer ratio   {play.transfer_ratio:.4f}
  work per player  {play.work_per_player:z.5g} J

The pull, with the strike at 0 s
{pulls(drum)}

Check: {len(play.heights)} strikes, simulated with the ball
  heights          {", ".join(f"{height:.6f}" for height in play.heights)} m
  work per player  {round(play.simulated_work, 9):z.5g} J"""


def correction_summary(plan: Correction) -> str:
    drum, strike = plan.run.model, plan.run.impact_states[0]
    rows = [
        [
            f"{row['error']} {row['size']:+g} {'N' if row['error'] == 'force' else 's'}",
            "all" if row["player"] is None else str(row["player"] + 1),
            f"{degrees(row['angle_after']):.4f}",
            f"{row['height']:.4f}",
        ]
        for row in plan.sensitivity
    ]
    return f"""\
{drum_heading(drum)}

The pull, with the stray ball leaving at 0 s
{pulls(drum)}

Check: simulated with the ball
  strike           at {strike["t"]:.4f} s, with the drum rising at {strike["v_before"][2]:.4f} m/s
  tilt             {leaning(drum, strike["q"])}
  in closed form   {degrees(plan.needed_tilt):.5f} deg
  the ball leaves  {degrees(plan.angle_after):.5f} deg off the vertical, for {plan.height:.6f} m

With one error, at its worst
{table(["error", "player", "off vertical (deg)", "height (m)"], rows)}"""

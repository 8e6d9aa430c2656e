"""The page of a run's sticking and sliding, and of its events."""

from typing import Any

from cradle_sym.analysis import modes
from cradle_sym.documents.notation import with_unit
from cradle_sym.documents.steps import Derivation
from cradle_sym.reporting.motion import drawing
from cradle_sym.reporting.tables import shortened
from cradle_sym.run import Run

FEWEST_IN_A_SECTION = 5  # events


def modes_pages(run: Run) -> list[Derivation]:
    """None for a run without dry friction or events."""
    if not modes.has_modes(run):
        return []
    rough, eventful = bool(run.friction_contacts), bool(len(run.events))
    titles = {
        (True, False): ("Sticking and sliding", "黏着与滑动"),
        (False, True): ("Events", "事件"),
    }
    page = Derivation(*titles.get((rough, eventful), ("Friction and events", "摩擦与事件")))
    page.figure(drawing(run, "modes"), "What happens when.", "各时段的状态。")
    if rough:
        _add_friction(page, run)
    if eventful:
        _add_events(page, run)
    return [page]


def _add_friction(page: Derivation, run: Run) -> None:
    page.say(
        "Friction takes {loss} in all. It takes none while it sticks.",
        "摩擦共耗散 {loss}，黏着期间不耗散能量。",
        loss=with_unit(float(run.energy.lost_to_friction[-1]), "J"),
    )
    header = [("Place", "位置"), ("Times stuck", "黏着次数"), ("Sticking (s)", "黏着 (s)")]
    header += [("Sliding (s)", "滑动 (s)"), ("At the end", "末态")]
    rows: list[list[Any]] = []
    for place in modes.friction_places(run):
        times = modes.times_at(run, place)
        rows.append([place.name, str(times.spells), times.stuck, times.sliding, times.last])
    page.table(header, shortened(rows), "The time in each mode.", "各状态的持续时间。")
    page.figure(
        drawing(run, "friction"),
        "The force of friction. It is within its limit while it sticks, and on it while it slides.",
        "摩擦力。黏着时它在允许范围之内，滑动时位于其边界上。",
    )


def _add_events(page: Derivation, run: Run) -> None:
    if run.stopped:
        page.say(
            "An event stops the run at {time}.",
            "模拟在 {time} 时因事件而终止。",
            time=with_unit(float(run.t[-1]), "s", 7),
        )
    header = [("Event", "事件"), ("Count", "次数"), ("First (s)", "首次 (s)")]
    header += [("Last (s)", "末次 (s)"), ("Mean interval (s)", "平均间隔 (s)")]
    rows = [
        [
            str(k + 1),
            f"{len(t):,}",
            t[0],
            t[-1],
            (t[-1] - t[0]) / (len(t) - 1) if t[1:].size else None,
        ]
        for k, t in modes.event_times(run).items()
    ]
    page.table(header, shortened(rows), "The events that happened.", "发生的事件。")
    if len(run.events) >= FEWEST_IN_A_SECTION:
        page.figure(
            drawing(run, "poincare"),
            "The state at each event, before any reset.",
            "每次事件发生时（重置之前）的状态。",
        )

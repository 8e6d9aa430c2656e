"""`cradle-sym animate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cradle_sym.cli.options import File, Set, given, scenario_flags
from cradle_sym.cli.output import output_file, print_warnings, print_written
from cradle_sym.language import checked_language, figure_fonts
from cradle_sym.scenario.loader import load_with_flags

# The energy trace: its spacing in s, its fewest points, and its most points times coordinates.
TRACE_STEP, FEWEST_POINTS, MOST_VALUES = 0.02, 1500, 500_000
CROWD_VALUES = 2_000_000  # even the fewest points hold no more, which matters in a large world

Out = Annotated[
    Path | None,
    typer.Option(
        "--out", "-o", metavar="FILE", help="Write a .gif, .html or .mp4, and open no window."
    ),
]
Slow = Annotated[
    float, typer.Option(metavar="X", help="Play this many times slower; below 1, faster.")
]
Fps = Annotated[float, typer.Option(metavar="X", help="Frames a second, from 1 to 50.")]
Lang = Annotated[str, typer.Option(metavar="en|zh", help="The language of the labels.")]


@scenario_flags(sample="makes no difference here: every frame has its own state")
def animate(
    file: File = None,
    changes: Set = None,
    out: Out = None,
    slow: Slow = 1,
    fps: Fps = 50,
    lang: Lang = "en",
    **flags: Any,
) -> None:
    """Play a motion to scale and in real time, in a window or to a file.

    For example: cradle-sym animate --lift 2 --slow 4 -o cradle.gif
    """
    scenario = load_with_flags(file, given(flags, changes))

    from cradle_sym.figures.animation import player, timeline, window

    coordinates = len(scenario.model.coordinates)
    pace = timeline.checked_pace(slow, fps, scenario.span, coordinates)
    checked_language(lang)
    if out is None or out.suffix.lower() != ".html":  # a browser has its own fonts
        figure_fonts(lang)
    if out is None:
        window.require_screen("-o cradle.gif")
    else:
        player.checked_suffix(out)
        out = output_file(out)
    sample = _sample(pace.step, scenario.span, coordinates)
    run = scenario.with_keys({"run.sample": sample}).run()
    print_warnings(run.warnings)
    animation = player.animate(run, slow=slow, fps=fps, lang=lang)
    if out is None:
        animation.show()
    else:
        animation.save(out)
        print_written([out])


def _sample(step: float, duration: float, coordinates: int) -> float:
    """A whole part of the frames' step, so that one run serves them and a smooth energy trace."""
    fewest = min(FEWEST_POINTS, CROWD_VALUES / coordinates)
    points = max(fewest, min(duration / TRACE_STEP, MOST_VALUES / coordinates))
    return step / max(1, int(points * step / duration))

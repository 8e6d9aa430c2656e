"""A scene without the player, for a document."""

from matplotlib.figure import Figure

from cradle_sym.figures.animation.scene import scene_of
from cradle_sym.run import Run

WIDTH, LOWEST, TALLEST, FOOT = 7.2, 0.8, 2.6, 0.15  # inches


def start_figure(run: Run) -> Figure:
    scene = scene_of(run.model, run.t[:1], run.q[:1])
    height = FOOT + min(max(scene.aspect * WIDTH, LOWEST), TALLEST)
    figure = Figure(figsize=(WIDTH, height))
    figure.set_layout_engine("none")
    scene.draw(figure, (0.05, FOOT / height, 0.9, 1 - FOOT / height))
    scene.move(0)
    return figure

"""The figures: one function for each, returning it. Those listed here take any task or results."""

from ctsl.plots.power import power_curves
from ctsl.plots.results import cumulative_steps, kl_curves, learning, steps_by_visit, total_steps
from ctsl.plots.task import draw_task

__all__ = [
    "cumulative_steps",
    "draw_task",
    "kl_curves",
    "learning",
    "power_curves",
    "steps_by_visit",
    "total_steps",
]

"""The figures: one function for each, returning it. Those listed here take any results."""

from ctsl.plots.power import power_curves
from ctsl.plots.results import cumulative_steps, kl_curves, learning, steps_by_visit, total_steps

__all__ = [
    "cumulative_steps",
    "kl_curves",
    "learning",
    "power_curves",
    "steps_by_visit",
    "total_steps",
]

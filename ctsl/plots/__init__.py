"""The figures: one function for each, returning it. Those listed here take any results."""

from ctsl.plots.inside import beliefs, path
from ctsl.plots.power import power_curves
from ctsl.plots.results import cumulative_steps, kl_curves, learning, steps_by_visit, total_steps
from ctsl.plots.style import agent_colors, agent_lines, interval

__all__ = [
    "agent_colors",
    "agent_lines",
    "beliefs",
    "cumulative_steps",
    "interval",
    "kl_curves",
    "learning",
    "path",
    "power_curves",
    "steps_by_visit",
    "total_steps",
]

"""The paper's main result in one figure."""

from collections.abc import Mapping
from string import ascii_uppercase

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ctsl.analysis import curves, stats
from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.task import GOAL
from ctsl.running.results import Results


def flip(simulations: Mapping[str, Results]) -> Figure:
    """A row for each titled simulation: which goals go with which mappings, and who is quickest."""
    rows = len(simulations)
    figure, axes = style.figure(rows, 2, height=1.7 * rows, width_ratios=[1, 4], squeeze=False)
    for (pairs, race), (title, results) in zip(axes, simulations.items(), strict=True):
        _draw_pairs(pairs, results.task)
        _draw_steps(race, curves.total_steps(results))
        race.set_title(title, loc="left", fontsize=11, weight="bold", parse_math=False)
    race.set_xlabel("Key presses to finish the task (fewer is better)")
    return figure


def _draw_pairs(ax: Axes, task: Task) -> None:
    """A table of goals by mappings, with a dot for each context."""
    mappings = pd.factorize(np.array([context.mapping for context in task.contexts]))[0]
    counts = pd.crosstab(pd.factorize(task.goals)[0], mappings).to_numpy()
    colours = np.where(counts > 0, GOAL, "white")
    for (goal, mapping), count in np.ndenumerate(counts):
        ax.bar(mapping, 1, 1, goal - 0.5, color=colours[goal, mapping], edgecolor="0.7")
        dots = mapping + 0.4 * (np.arange(count) - (count - 1) / 2)
        ax.plot(dots, [goal] * count, "o", color=style.INK, markersize=3.5)
    goals, kinds = counts.shape
    ax.set_xticks(range(kinds), map(str, range(1, kinds + 1)))
    ax.set_yticks(range(goals), ascii_uppercase[:goals])
    ax.set(xlim=(-0.5, kinds - 0.5), ylim=(goals - 0.5, -0.5), aspect="equal")
    ax.set(xlabel="Mapping", ylabel="Goal")
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color="0.7")


def _draw_steps(ax: Axes, totals: pd.DataFrame) -> None:
    """A bar for each agent's mean, with its 95% interval. The lowest is labelled in bold."""
    quickest = totals.mean().idxmin()
    for row, (name, steps) in enumerate(totals.items()):
        look, mean = style.look(str(name)), stats.mean(steps)
        high = mean.interval[1]
        ax.barh(look.label, mean.value, 0.7, color=look.color, xerr=high - mean.value, capsize=3)
        text, weight = (", quickest", "bold") if name == quickest else ("", "normal")
        ax.text(high, row, f"  {mean.value:.0f}{text}", va="center", weight=weight)
        ax.update_datalim([(high * (1.3 if name == quickest else 1.08), 0)])  # room for the text
    ax.autoscale_view()
    ax.set_xlim(left=0)
    ax.invert_yaxis()
    ax.tick_params(axis="y", length=0)

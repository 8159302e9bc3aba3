"""The paper's question and its answer, in figures narrow enough for a phone."""

from collections.abc import Mapping
from string import ascii_uppercase
from textwrap import fill

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.task import GOAL
from ctsl.running.results import Results
from ctsl_book.why.figures import WIDTH


def worlds(tasks: Mapping[str, Task]) -> Figure:
    """Which goals go with which mappings, in each titled task."""
    figure, axes = style.figure(1, len(tasks), width=WIDTH, height=2.3, squeeze=False)
    for ax, (title, task) in zip(axes[0], tasks.items(), strict=True):
        _draw_pairs(ax, task)
        ax.set_title(fill(title, 20), fontsize=10, parse_math=False)
    return figure


def flip(simulations: Mapping[str, Results]) -> Figure:
    """A row for each titled simulation: which goals go with which mappings, and who is quickest."""
    rows = len(simulations)
    options = {"width_ratios": [1, 3], "squeeze": False}
    figure, axes = style.figure(rows, 2, width=WIDTH, height=1.6 * rows, **options)
    for (pairs, race), (title, results) in zip(axes, simulations.items(), strict=True):
        _draw_pairs(pairs, results.task)
        _draw_steps(race, results.runs)
        race.set_title(title, loc="left", fontsize=10, parse_math=False)
    race.set_xlabel("Key presses (fewer is better)")
    return figure


def _draw_pairs(ax: Axes, task: Task) -> None:
    """A table of goals by mappings, with a dot for each context."""
    goals = [ascii_uppercase[number] for number in pd.factorize(task.goals)[0]]
    mappings = pd.factorize(np.array([context.mapping for context in task.contexts]))[0] + 1
    counts = pd.crosstab(np.array(goals), mappings, rownames=["Goal"], colnames=["Mapping"])
    dots = {"annot": counts.map("•".__mul__), "fmt": "", "annot_kws": {"color": style.INK}}
    tiles = {"cmap": ["0.95", GOAL], "vmin": 0, "vmax": 1, "linewidths": 1.5, "square": True}
    sns.heatmap(counts, cbar=False, xticklabels=1, yticklabels=1, ax=ax, **dots, **tiles)
    ax.tick_params(length=0, labelrotation=0, labelsize=9)


def _draw_steps(ax: Axes, runs: pd.DataFrame) -> None:
    """A bar for each agent's mean, with its 95% interval. The lowest is labelled in bold."""
    looks = style.agent_colors(runs) | {"errorbar": style.interval, "saturation": 1}
    sns.barplot(runs, x="steps", y="agent", legend=False, ax=ax, **looks)
    means = runs.groupby("agent", sort=False).steps.mean()
    for row, (name, mean) in enumerate(means.items()):
        label = f" {style.look(str(name)).label}: {mean:.0f}"
        ax.text(
            0, row, label, color="w", va="center", weight="bold" if mean == means.min() else None
        )
    ax.set(xlabel="", ylabel="", yticks=[])

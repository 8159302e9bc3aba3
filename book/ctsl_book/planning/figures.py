"""Figures for the chapter on keys, moves and planning. Arrays over cells are indexed [x, y]."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from ctsl.engine.arrays import Floats
from ctsl.engine.grid import MOVES
from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.task import draw_grid
from ctsl_book.shared.words import chance

# Both stay light enough for dark text on top.
WARM = LinearSegmentedColormap.from_list("warm", ["white", style.ORANGE])
COOL = LinearSegmentedColormap.from_list("cool", ["white", style.SKY])


def cell_values(panels: Mapping[str, Floats]) -> Figure:
    """Named tables with a number for each cell, on one colour scale."""
    figure, axes = style.figure(1, len(panels), height=2.7, sharey=True, squeeze=False)
    top = max(values.max() for values in panels.values())
    for ax, (title, values) in zip(axes[0], panels.items(), strict=True):
        _numbers(ax, values.T, "{:.1f}".format, cmap=WARM, vmax=top, square=True)
        ax.set(xlabel="x", ylim=(0, values.shape[1]))
        ax.set_title(title, fontsize=10)
    axes[0, 0].set_ylabel("y")
    return figure


def key_tables(counts: Floats, move_given_key: Floats, key_given_move: Floats) -> Figure:
    """A table of presses, (keys, moves and none), and its two normalisations, (keys, moves)."""
    figure, axes = style.figure(1, 3, height=3.1, sharey=True)
    panels = {
        "A. Presses counted": (counts, "{:.0f}".format),
        "B. Pr(move | key), by row": (move_given_key, chance),
        "C. Pr(key | move), by column": (key_given_move, chance),
    }
    for ax, (title, (table, form)) in zip(axes, panels.items(), strict=True):
        _numbers(ax, table, form, cmap=COOL, xticklabels=MOVES[: table.shape[1]])
        ax.set_title(title, fontsize=10)
    axes[0].set_ylabel("Key")
    return figure


def paths(task: Task, steps: pd.DataFrame) -> Figure:
    """The route of each trial in one run's ``steps``, in a task with a single hidden goal."""
    trials = steps.groupby("trial")
    figure, axes = style.figure(1, trials.ngroups, height=2.2, sharey=True, squeeze=False)
    for visit, (ax, (_, rows)) in enumerate(zip(axes[0], trials, strict=True), start=1):
        draw_grid(ax, task.grid)
        route = np.vstack([rows[["x", "y"]].iloc[0], rows[["next_x", "next_y"]]])
        # A slow drift keeps a retraced line in view.
        drift = np.linspace(-0.3, 0, len(route))[:, None] * min(1, len(route) / 20)
        ax.plot(*(route + drift).T, "-o", color=style.INK, linewidth=1, markevery=[0], markersize=6)
        ax.plot(*task.grid.xy[task.goals[0]], "*", color=style.ORANGE, markersize=15, zorder=1.5)
        ax.set_title(f"Visit {visit}: {len(rows)} steps", fontsize=10)
        ax.label_outer()
    return figure


def _numbers(ax: Axes, table: Floats, form: Callable[[float], str], **options: Any) -> None:
    """A heat map with each entry written on it."""
    texts, ink = np.vectorize(form)(table), {"fontsize": 9, "color": style.INK}
    sns.heatmap(table, vmin=0, annot=texts, fmt="", annot_kws=ink, cbar=False, ax=ax, **options)
    ax.tick_params(length=0, labelsize=9, labelrotation=0)
    ax.spines[:].set(visible=True, color="0.7")

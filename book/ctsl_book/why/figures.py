"""Schematics for the opening pages, narrow enough for a phone."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ctsl.engine.grid import LETTERS, OFFSETS, Cell, Grid
from ctsl.plots import style
from ctsl.plots.task import GOAL, KEY, draw_grid, draw_keys

WIDTH = 4.2  # inches
GAP = {"wspace": 0.1}  # between panels


def tables(panels: Mapping[str, tuple[pd.DataFrame, pd.DataFrame]]) -> Figure:
    """Two titled tables, each given as its texts and its shades: 0 is grey, 1 yellow and 2 blue."""
    layout = GAP | {"width_ratios": [len(texts.columns) + 1 for texts, _ in panels.values()]}
    figure, axes = style.figure(1, 2, width=WIDTH, height=2.2, sharey=True, gridspec_kw=layout)
    tiles = {"cmap": ["0.95", GOAL, KEY], "vmin": 0, "vmax": 2, "linewidths": 1.5, "cbar": False}
    for ax, (title, (texts, shades)) in zip(axes, panels.items(), strict=True):
        ink = {"color": style.INK, "size": 14}
        sns.heatmap(shades.astype(int), annot=texts, fmt="", annot_kws=ink, ax=ax, **tiles)
        ax.set_title(title, fontsize=11)
        ax.tick_params(length=0, labelrotation=0)
    return figure


def scenes(panels: Mapping[str, tuple[Cell | None, str, str]], side: int, start: Cell) -> Figure:
    """Titled grids above their keys. Each has a goal or None, a mapping, and the keys pressed."""
    height, layout = 0.9 + WIDTH / len(panels), GAP | {"height_ratios": [5, 1]}
    figure, axes = style.figure(2, len(panels), width=WIDTH, height=height, gridspec_kw=layout)
    for (ax, keys), (title, (goal, mapping, presses)) in zip(axes.T, panels.items(), strict=True):
        draw_grid(ax, Grid((side, side)), marks={goal: "★"} if goal else None)
        ways = OFFSETS[[LETTERS.index(mapping[int(key)]) for key in presses]]
        tails = start + np.cumsum(ways, axis=0) - ways
        arrows = {"units": "xy", "scale_units": "xy", "scale": 1.35, "width": 0.08, "zorder": 4}
        ax.quiver(*tails.T, *ways.T, color=style.INK, **arrows)
        ax.plot(*start, "o", color=style.INK, markersize=9)
        ax.set(xticks=[], yticks=[], xlabel="", ylabel="")
        ax.set_title(title, fontsize=11)
        draw_keys(keys, [mapping])
        keys.xaxis.tick_bottom()
        keys.set_xlabel("Keys")
    return figure

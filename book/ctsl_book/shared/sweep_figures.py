"""Figures of sweeps and of changed settings, with a panel for each task."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl_book.shared.panels import finish

SYMBOLS = {"alpha": "α", "beta": "β", "gamma": "γ", "slip": "Chance of a slip"}


def profile(table: pd.DataFrame, setting: str, *, paper: float) -> Figure:
    """Each agent's mean steps at evenly spaced values of a setting, with the paper's shaded."""
    tried = sorted(table[setting].unique())
    figure, axes = style.figure(1, table["task"].nunique(), squeeze=False)
    for ax, (task, runs) in zip(axes[0], table.groupby("task", sort=False), strict=True):
        placed = runs.assign(place=runs[setting].map(tried.index)).reset_index(drop=True)
        sns.lineplot(placed, x="place", y="steps", ax=ax, **style.agent_lines(runs))
        if paper in tried:
            ax.axvline(tried.index(paper), color="0.92", linewidth=16, zorder=0)
        ax.set_xticks(range(len(tried)), [f"{value:g}" for value in tried], fontsize=9)
        ax.set(title=task, xlabel=SYMBOLS.get(setting, setting), ylabel="Total steps in a run")
    return finish(figure)


def forest(found: Mapping[str, pd.Series], *, xlabel: str) -> Figure:
    """For each task, estimates indexed by change and agent, as points with 95% intervals."""
    changes, agents = (next(iter(found.values())).index.unique(level) for level in range(2))
    height = 1.3 + 0.55 * len(changes)
    width = style.WIDTH if len(found) > 1 else 5
    figure, axes = style.figure(
        1, len(found), height=height, width=width, sharey=True, squeeze=False
    )
    offsets = 0.2 * (np.arange(len(agents)) - (len(agents) - 1) / 2)
    for ax, (task, estimates) in zip(axes[0], found.items(), strict=True):
        for agent, offset in zip(agents, offsets, strict=True):
            own, look = estimates.xs(agent, level=1)[changes], style.look(agent)
            x, low, high = np.transpose([(e.value, *e.interval) for e in own])
            y = np.arange(len(changes)) + offset
            ax.hlines(y, low, high, color=look.color)
            ax.plot(x, y, markersize=4.5, **look._replace(linestyle="")._asdict())
        for row in range(0, len(changes), 2):
            ax.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
        if ax.dataLim.x0 <= 0:
            ax.axvline(0, color=style.GREY, linewidth=0.8, zorder=1)
        ax.set(title=task, xlabel=xlabel, ylim=(len(changes) - 0.5, -0.5))
        ax.set_yticks(range(len(changes)), changes)
        ax.tick_params(axis="y", length=0)
    axes[0, 0].legend()
    return finish(figure)

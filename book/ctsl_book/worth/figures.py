"""Figures for the chapter on what clustering is worth."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl_book.shared import contrasts
from ctsl_book.shared.panels import finish
from ctsl_book.worth import savings
from ctsl_book.worth.worlds import HABITS

CAUSES = {"Goals": "#332288", "Keys": "#44AA99", "Needless search": "0.8"}


def clouds(table: pd.DataFrame) -> Figure:
    """Each agent's saving: a dot for each world, and the mean with its interval."""
    steps = contrasts.by_run(table, ["one_goal", "kind"]).sort_index()
    means = savings.in_worlds(table)
    kinds = list(table["kind"].unique())
    figure, axes = style.figure(1, 2, height=3.6, sharey=True)
    for ax, (stops, habit) in zip(axes, HABITS.items(), strict=True):
        for place, kind in enumerate(kinds):
            own = steps.xs((stops, kind))
            for agent, x in zip(savings.CLUSTERING, (place - 0.2, place + 0.2), strict=True):
                look = style.look(agent)
                mean = means[agent][stops, kind]
                saved = 100 * (1 - own[agent] / own["flat"])
                spread = np.linspace(x - 0.12, x + 0.12, len(saved))
                ax.plot(spread, saved, ".", color=look.color, alpha=0.3, markersize=4)
                ax.plot([x, x], mean.interval, color=style.INK)
                marked = look._replace(linestyle="")._asdict()
                ax.plot(x, mean.value, markeredgecolor=style.INK, markersize=6, **marked)
        ax.axhline(0, color=style.GREY, linewidth=0.8)
        ax.set_xticks(range(len(kinds)), [kind.capitalize() for kind in kinds])
        ax.set(title=habit, xlabel="Kind of world")
    axes[0].set_ylabel("Steps saved (% of flat's)")
    axes[0].legend()
    return finish(figure)


def bars(table: pd.DataFrame) -> Figure:
    """Each agent's mean ``steps`` with each ``habit``, and a panel for each task."""
    figure, axes = style.figure(1, table["task"].nunique())
    for ax, (task, part) in zip(axes, table.groupby("task"), strict=True):
        part = part.replace({"agent": {"oracle": "Oracle"}})
        looks = style.agent_colors(part) | {"errorbar": style.interval, "saturation": 1}
        looks |= {"err_kws": {"color": "0.6", "linewidth": 1.5}}
        sns.barplot(part, x="habit", y="steps", ax=ax, **looks)
        ax.set(title=task, xlabel=None, ylabel="Total steps in a run")
    return finish(figure)


def stacked(causes: pd.DataFrame) -> Figure:
    """Mean savings, by task and cause (rows) and agent (columns). Losses hang below zero."""
    tasks = causes.index.unique("task")
    figure, axes = style.figure(1, len(tasks), sharey=True)
    for ax, task in zip(axes, tasks, strict=True):
        parts = causes.xs(task).T[list(CAUSES)].rename(index=str.capitalize)
        parts.plot.bar(
            stacked=True, color=[*CAUSES.values()], rot=0, width=0.6, edgecolor="white", ax=ax
        )
        ax.axhline(0, color=style.INK, linewidth=0.8)
        ax.set(title=task, xlabel=None, ylabel="Steps saved in a run")
    return finish(figure)

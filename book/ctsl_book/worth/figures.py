"""Figures for the chapter on what clustering is worth."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl_book.shared.panels import finish


def bars(table: pd.DataFrame, x: str, ylabel: str) -> Figure:
    """Each agent's mean ``steps`` for each value of ``x``, with a panel for each task."""
    figure, axes = style.figure(1, table["task"].nunique())
    for ax, (task, part) in zip(axes, table.groupby("task"), strict=True):
        part = part.replace({"agent": {"oracle": "Oracle"}})
        looks = style.agent_colors(part) | {"errorbar": style.interval, "saturation": 1}
        looks |= {"err_kws": {"color": "0.6", "linewidth": 1.5}}
        sns.barplot(part, x=x, y="steps", ax=ax, **looks)
        ax.axhline(0, color=style.GREY, linewidth=0.8)
        ax.set(title=task, xlabel=None, ylabel=ylabel)
    return finish(figure)

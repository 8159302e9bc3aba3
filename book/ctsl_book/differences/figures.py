"""The figure for the page on where the paper's text and its program differ."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ctsl import plots
from ctsl.plots import style


def added_steps(table: pd.DataFrame, baseline: str) -> Figure:
    """For each task, the steps that each change adds to the ``baseline``, run by run."""
    before = table[table["change"] == baseline][["task", "agent", "run", "steps"]]
    added = table[table["change"] != baseline].merge(before, on=["task", "agent", "run"])
    added["added"] = added["steps_x"] - added["steps_y"]
    figure, axes = style.figure(
        1, added["task"].nunique(), height=4.8, sharex=True, sharey=True, squeeze=False
    )
    for ax, (task, own) in zip(axes[0], added.groupby("task", sort=False), strict=True):
        sns.pointplot(
            own,
            x="added",
            y="change",
            **plots.agent_colors(own),
            markers=[style.look(agent).marker for agent in own["agent"].unique()],
            errorbar=plots.interval,
            dodge=0.5,
            linestyle="none",
            markersize=4,
            err_kws={"linewidth": 1.2},
            ax=ax,
        )
        rows = own["change"].nunique()
        for row in range(0, rows, 2):
            ax.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
        ax.axvline(0, color=style.GREY, linewidth=0.8, zorder=1)
        ax.set(title=task, xlabel="Change in total steps", ylabel="", ylim=(rows - 0.5, -0.5))
        ax.get_legend().remove()
    handles, agents = axes[0, 0].get_legend_handles_labels()
    labels = [style.look(agent).label for agent in agents]
    figure.legend(handles, labels, frameon=False, loc="outside lower center", ncols=len(labels))
    return figure

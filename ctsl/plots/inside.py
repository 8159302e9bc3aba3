"""Figures of a single run: what the agent believed, and where it went."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctsl.engine import barriers, checks
from ctsl.plots import style
from ctsl.plots.task import KEY, draw_grid
from ctsl.running.beliefs import Beliefs
from ctsl.tables.recording import Tasks, read_steps

LEADING = 3  # how many partitions are listed


def beliefs(tables: Beliefs) -> Figure:
    """One run's beliefs, from :func:`ctsl.beliefs` or :meth:`ctsl.Results.beliefs`.

    Each belief has a row. On the left is the chance that the trial's context (the dot) shares a
    cluster with each other one (grey until met). On the right are the best partitions at the last
    trial. The bottom row has the estimate that each goal pays, with a dot on the true one.
    """
    partitions, pairs, goals = checks.instance("tables", tables, Beliefs)
    if goals["run"].nunique() != 1:
        raise checks.refusal("tables", "the beliefs of one run", goals["run"].unique().tolist())
    trials = goals.drop_duplicates("trial").set_index("trial")["context"]
    goals = goals[goals["belief"] == goals["belief"].iloc[-1]]  # of a meta-agent, the mixture
    if "x" in goals:
        goals = goals[goals["goal"].isin(goals["goal"][goals["true"]])]
    names = partitions["belief"].unique()
    heights = [max(trials.nunique(), 6)] * len(names) + [max(goals["goal"].nunique(), 3)]
    figure, axes = style.figure(
        len(heights),
        2,
        height=min(0.4 + 0.17 * sum(heights) + 0.5 * len(heights), 14),
        height_ratios=heights,
        width_ratios=[3, 2],
    )
    for (left, right), name in zip(axes, names, strict=False):
        shared = pairs[(pairs["belief"] == name) & (pairs["first"] == pairs["context"])]
        _over_trials(left, shared, "second", trials.unique(), trials)
        left.set_title(
            f"{name.capitalize()} belief: shares a cluster with", loc="left", fontsize=10
        )
        _leading(right, partitions.query("belief == @name and trial == trial.max()"))
    left, right = axes[-1]
    true = goals[goals["true"]].set_index("trial")["goal"]
    _over_trials(left, goals, "goal", goals["goal"].unique(), true)
    left.set_title("Goal pays" + " (1 until visited)" * ("x" in goals), loc="left", fontsize=10)
    left.set_xlabel("Trial")
    right.set_axis_off()
    bar = right.inset_axes((0, 0.6, 1, 0.25))
    figure.colorbar(left.collections[0], bar, orientation="horizontal", label="Probability")
    return figure


def _over_trials(ax: Axes, table: pd.DataFrame, column: str, rows: Any, dots: pd.Series) -> None:
    """A heat map with a column for each trial, and a dot in the row that ``dots`` names."""
    wide = table.pivot(index=column, columns="trial", values="probability")
    wide = wide.reindex(index=rows, columns=dots.index).astype(float)
    ax.pcolormesh(wide.to_numpy(), vmin=0, vmax=1, cmap="Blues")
    ax.invert_yaxis()
    ax.spines[:].set_visible(False)
    x, y = np.arange(len(dots)) + 0.5, wide.index.get_indexer(pd.Index(dots)) + 0.5
    ax.scatter(x, y, s=np.clip(600 / len(x), 3, 20), color=style.ORANGE, linewidths=0)
    labels = [style.short(name, 12) for name in rows]
    ax.set_yticks(np.arange(len(rows)) + 0.5, labels, parse_math=False)
    every = max(1, int(MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(0, len(x))[1]))
    ax.set_xticks(x[::every], dots.index[::every])
    ax.tick_params(length=0, labelsize=9)
    ax.set_facecolor("0.9")


def _leading(ax: Axes, partitions: pd.DataFrame) -> None:
    best = partitions.nlargest(LEADING, "probability")
    ax.barh(range(len(best)), best["probability"], height=0.9, color=KEY)
    for y, text in enumerate(best["partition"]):
        wrapped = textwrap.fill(style.short(text, 68), 36)
        ax.text(0.02, y, wrapped, va="center", fontsize=9, parse_math=False, in_layout=False)
    ax.set(xlim=(0, 1), ylim=(LEADING - 0.5, -0.5), yticks=[])
    ax.tick_params(labelsize=9)
    capped = "capped" in partitions and partitions["capped"].any()
    ax.set_title("Best partitions, last trial" + " (capped)" * bool(capped), loc="left", size=10)


def path(task: Tasks, steps: pd.DataFrame, *, ax: Axes | None = None) -> Figure:
    """One trial's path, from its shaded start, with its goals and barriers.

    Arrows darken as the trial goes on. A number counts the presses that did not leave a cell.

    Args:
        task: The task, or a dict from each run to its own.
        steps: The trial's rows, from a recording or from :attr:`ctsl.Results.steps`.
        ax: Axes to draw on, in place of a new figure.
    """
    recording = read_steps(task, steps, whole_runs=False)
    now, step, own = recording.before, recording.step, recording.tasks[0]
    if (trials := now.starting.sum()) > 1:
        raise ValueError(f"steps must be the rows of one trial of one run, but it has {trials}")
    ax = style.figure(width=3.4)[1] if ax is None else checks.instance("ax", ax, Axes)
    xy, context = own.grid.xy, own.contexts[now.context[0]]
    cells = map(tuple, xy[now.doors[0] if own.labels else own.goals[now.context[:1]]])
    marks = dict(zip(cells, [style.short(label, 5) for label in own.labels or "★"], strict=True))
    layout = () if now.barriers is None else barriers.pairs(own.grid, now.barriers[0])
    draw_grid(ax, own.grid, marks=marks, shaded=[now.cell[0]], barriers=layout)
    moved = step.cell != step.next_cell
    start, way = xy[step.cell[moved]], xy[step.next_cell[moved]] - xy[step.cell[moved]]
    start = start + 0.12 * way + 0.09 * way[:, ::-1] * [1, -1]  # keep right, so returns show
    colours = sns.color_palette("Blues", as_cmap=True)(np.linspace(1, 0.5, len(way))[::-1])
    ax.quiver(*start.T, *way.T, color=colours, units="xy", scale_units="xy", scale=1.4, width=0.05)
    for cell, presses in zip(*np.unique(step.cell[~moved], return_counts=True), strict=True):
        x, y = xy[cell] + 0.28
        ax.text(x, y, presses, color=style.VERMILION, size=9, ha="center", va="center")
    outcome = f"{len(moved)} press{'es' * (len(moved) > 1)}, {'un' * (not step.reward[-1])}paid"
    ax.set_title(
        f"Context {style.short(context.name, 12)}: {outcome}", fontsize=10, parse_math=False
    )
    return ax.figure  # type: ignore[return-value]

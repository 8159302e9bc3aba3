"""Figures of any simulation's results: Figs 2B-C, 3B-C and S1 Fig."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ctsl.analysis import curves
from ctsl.engine import checks
from ctsl.plots import style
from ctsl.running.results import Results

FEW = 6  # more series than this get a taller figure, with the legend under the axes


def steps_by_visit(results: Results, *, ax: Axes | None = None) -> Figure:
    """Mean steps in a trial against its number within its context (Figs 2B and 3B, left)."""
    per_run = curves.steps_by_visit(results)
    return draw_curves(
        results, per_run, ax, xlabel="Visit to the context", ylabel="Steps per trial"
    )


def cumulative_steps(results: Results, *, ax: Axes | None = None) -> Figure:
    """Mean steps taken so far against the number of trials done (S1 Fig, left)."""
    per_run = curves.cumulative_steps(results)
    return draw_curves(results, per_run, ax, xlabel="Trials done", ylabel="Steps so far")


def total_steps(results: Results, *, ax: Axes | None = None) -> Figure:
    """Each agent's steps in a run, as a violin with the mean on it (Figs 2B and 3B, right)."""
    looks = _looks(results)
    figure, ax = on_axes(ax, len(looks))
    runs: dict[str, Any] = {"data": results.runs, "x": "agent", "y": "steps", "ax": ax}
    runs |= style.agent_colors(results.runs) | {"legend": False, "dodge": False}
    sns.violinplot(**runs, inner=None, cut=0, linewidth=0, alpha=0.35, saturation=1)
    means: dict[str, Any] = {"markers": [look.marker for look in looks.values()], "linewidth": 1.5}
    sns.pointplot(**runs, **means, errorbar=style.interval, capsize=0.2, markersize=5)
    labels = [look.label for look in looks.values()]
    crowded = len(labels) * max(map(len, labels)) > 36
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if crowded else {}
    if len(looks) > FEW:
        slant = {"rotation": 90, "fontsize": 9}
    ax.set_xticks(range(len(looks)), labels, parse_math=False, **slant)
    ax.set(xlabel=None, ylabel="Total steps in a run")
    _flag_unfinished(ax, results)
    return figure


def kl_curves(results: Results) -> Figure:
    """How far the estimates of reward and mapping are from the truth (Figs 2C and 3C).

    The steps must have been recorded. Meta-agents have no estimates of their own and are left
    out, as are agents that learn transitions from the mapping's panel.
    """
    rewards, mappings = curves.kl_reward(results), curves.kl_mapping(results)
    figure, (left, right) = _figure(len(_looks(results)), columns=2)
    draw_curves(results, rewards, left, xlabel="Visit to the context", ylabel="Reward KL (bits)")
    draw_curves(results, mappings, right, xlabel="Steps taken in the context")
    right.set_ylabel("Mapping KL (bits)")
    return figure


def learning(results: Results, *, cumulative: bool = False) -> Figure:
    """Two panels: :func:`steps_by_visit` (or :func:`cumulative_steps`) and :func:`total_steps`."""
    figure, (left, right) = _figure(len(_looks(results)), columns=2)
    curve = cumulative_steps if checks.flag("cumulative", cumulative) else steps_by_visit
    curve(results, ax=left)
    total_steps(results, ax=right)
    return figure


def draw_curves(results: Results, per_run: pd.DataFrame, ax: Axes | None, **labels: str) -> Figure:
    """A line for each agent's column of ``per_run``, whose index is (x, run)."""
    looks = {name: look for name, look in _looks(results).items() if name in per_run}
    figure, ax = on_axes(ax, len(looks))
    x = str(per_run.index.names[0])
    tidy = per_run[list(looks)].melt(var_name="agent", ignore_index=False).dropna().reset_index()
    if len(tidy):
        marks: dict[str, Any] = {"markersize": 5.5, "markeredgewidth": 0}
        marks["markevery"] = max(1, tidy[x].nunique() // 8)
        marks["err_kws"] = {"linewidth": 0, "alpha": min(0.2, 0.8 / len(looks))}  # or they muddy
        options = style.agent_lines(results.runs) | marks | {"hue_order": list(looks)}
        sns.lineplot(tidy, x=x, y="value", ax=ax, legend=False, **options)
        legend(ax, looks.values(), columns_below=2 if len(looks) > FEW else 0)
    else:
        ax.text(0.5, 0.5, "No agent has this estimate", ha="center", transform=ax.transAxes)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 4, 5, 10], integer=True, min_n_ticks=1))
    ax.set(ylim=(0, None), **labels)
    _flag_unfinished(ax, results)
    return figure


def _looks(results: Results) -> dict[str, style.Look]:
    return style.looks_for(checks.instance("results", results, Results).runs["agent"].unique())


def legend(ax: Axes, looks: Iterable[style.Look], *, columns_below: int = 0) -> None:
    """A legend that shows any name as it is written, inside the axes or in columns below them."""
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": columns_below}
    options: dict[str, Any] = below if columns_below else {}
    lines = [Line2D([], [], markersize=4.5, **look._asdict()) for look in looks]
    names, size = [str(line.get_label()) for line in lines], 9 if len(lines) > FEW else None
    for text in ax.legend(lines, names, frameon=False, fontsize=size, **options).get_texts():
        text.set_parse_math(False)


def on_axes(ax: Axes | None, series: int) -> tuple[Any, Axes]:
    """``ax`` and its figure, or new ones with room for so many series."""
    return _figure(series) if ax is None else (checks.instance("ax", ax, Axes).figure, ax)


def _figure(series: int, columns: int = 1) -> tuple[Figure, Any]:
    return style.figure(1, columns, height=3.2 if series <= FEW else 3.8 + 0.1 * series)


def _flag_unfinished(ax: Axes, results: Results) -> None:
    if unfinished := int((~results.runs["finished"]).sum()):
        note = f"{unfinished} of {len(results.runs)} runs were cut short"
        ax.set_title(note, loc="right", fontsize=9, color=style.GREY)

"""Figures for the chapter on where each strategy wins. Each takes a ``landscape.survey``."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ctsl.plots import style
from ctsl_book.map.landscape import FIXED, values
from ctsl_book.shared.panels import finish

BITS = "Mutual information (bits)"
STEPS = "Steps saved by joint, per context"
#: By the number of contexts. Longer tasks are darker, and none has an agent's colour.
LENGTHS = {
    4: style.Look("4", "#E0A030", "v", ":"),
    8: style.Look("8", "#D0608A", "s", "-."),
    16: style.Look("16", "#8040A0", "D", "--"),
    32: style.Look("32", "#302060", "o", "-"),
    64: style.Look("64", "#000000", "X", (0, (6, 2))),
}


def advantage(found: pd.DataFrame) -> Figure:
    """Joint's advantage in the grid world, beside the advantage that its loss in bits predicts."""
    figure, (simulated, predicted) = style.figure(1, 2, height=3.8)
    _advantage(simulated, found)
    simulated.set(title="Simulated", ylabel=STEPS)
    for contexts, tasks in found.groupby("contexts"):
        style.line(predicted, _bits(tasks), tasks["predicted"], agent=_length(contexts))
    _sides(predicted)
    predicted.set(title="Predicted", ylabel="Bits saved by joint, per context")
    return finish(figure, title="Contexts")


def side_by_side(surveys: Mapping[str, pd.DataFrame]) -> Figure:
    """Joint's advantage in several surveys of the same tasks, on one scale."""
    figure, axes = style.figure(1, len(surveys), height=3.8, sharey=True, squeeze=False)
    for ax, (title, found) in zip(axes.flat, surveys.items(), strict=True):
        _advantage(ax, found)
        ax.set_title(title)
    axes[0, 0].set_ylabel(STEPS)
    return finish(figure, title="Contexts")


def against_prediction(found: pd.DataFrame) -> Figure:
    """Steps saved against bits saved, with a line for each number of contexts."""
    figure, ax = style.figure(width=4.8, height=3.8)
    for contexts, tasks in found.groupby("contexts"):
        _with_intervals(ax, tasks["predicted"], tasks["advantage"], _length(contexts))
    for line in (ax.axhline, ax.axvline):
        line(0, color="0.8", linewidth=0.8, zorder=0)
    ax.set(xlabel="Predicted: bits saved per context", ylabel="Simulated: steps saved per context")
    ax.legend()
    return finish(figure, title="Contexts")


def regret(found: pd.DataFrame) -> Figure:
    """Each agent's regret against information, with a panel for each number of contexts."""
    lengths = found.groupby("contexts")
    width = min(style.WIDTH, 3 + 1.5 * lengths.ngroups)
    figure, axes = style.figure(1, lengths.ngroups, width=width, sharey=True, squeeze=False)
    for ax, (contexts, tasks) in zip(axes.flat, lengths, strict=True):
        for agent in (*FIXED, "meta"):
            _with_intervals(ax, _bits(tasks), tasks[agent], style.look(agent))
        ax.set_title(f"{contexts} contexts", fontsize=11)
        ax.set(xlabel="Information (bits)", xticks=[0, 0.5, 1])
        ax.xaxis.set_major_formatter("{x:g}")
        ax.legend()
    axes[0, 0].set_ylabel("Regret (steps per context)")
    return finish(figure)


def _advantage(ax: Axes, found: pd.DataFrame) -> None:
    for contexts, tasks in found.groupby("contexts"):
        _with_intervals(ax, _bits(tasks), tasks["advantage"], _length(contexts))
    _sides(ax)


def _sides(ax: Axes) -> None:
    """Rule off the joint agent's wins from the independent agent's, and name the two sides."""
    ax.axhline(0, color=style.GREY, linewidth=0.8, zorder=0)
    for agent, x, y, align in [("joint", 0.03, 0.94, "left"), ("independent", 1, 0.03, "right")]:
        look = style.look(agent)
        ax.text(x, y, f"{look.label} wins", color=look.color, ha=align, transform=ax.transAxes)
    ax.set_xlabel(BITS)
    ax.legend()


def _with_intervals(ax: Axes, x: Any, estimates: pd.Series, look: style.Look) -> None:
    style.line(ax, x, values(estimates), agent=look)
    low, high = zip(*(estimate.interval for estimate in estimates), strict=True)
    ax.vlines(x, low, high, color=look.color, linewidth=1)


def _bits(tasks: pd.DataFrame) -> pd.Index:
    return tasks.index.get_level_values("bits")


def _length(contexts: Any) -> style.Look:
    return LENGTHS.get(contexts, style.Look(str(contexts), style.GREY, "P"))

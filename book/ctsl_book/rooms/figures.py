"""The diabolical rooms: the panels of Fig 4, and where the cost arises."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from ctsl.analysis import stats
from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.results import draw_curves
from ctsl.plots.task import START, draw_keys
from ctsl.running.results import Results
from ctsl_book.rooms import diabolical
from ctsl_book.rooms.diabolical import COSTS, Growth
from ctsl_book.rooms.growth import LAWS

ONWARD, BACK = "#A6E3CF", "#F6C9A8"
PITCH = 1.3  # from one room to the next, in room widths


def schematic(task: Task) -> Figure:
    """The rooms in a row, with where each door leads, above their mappings (Fig 4A)."""
    figure, (ax, keys) = style.figure(2, 1, height=3.2, height_ratios=[1.9, 1])
    mappings = list(dict.fromkeys(room.mapping for room in task.contexts))
    for i, room in enumerate(task.contexts):
        _draw_room(ax, task, i)
        name = f"Room {i + 1}\nmapping {mappings.index(room.mapping) + 1}"
        ax.text(PITCH * i + 0.5, 0.5, name, ha="center", va="center", size=8)
    end = PITCH * len(task.contexts)
    rail = [end - PITCH + 0.89, -0.25, -0.25, end - PITCH + 0.11], [-0.25, -0.25, 1.25, 1.25]
    ax.plot(*rail, color=style.VERMILION, linewidth=1.2)
    _arrow(ax, (-0.25, 0.11), (0, 0.11), style.VERMILION)
    ax.text(end / 2, -0.35, "A wrong door leads back to room 1", ha="center", va="top", size=9)
    ax.text(end, 0.9, " Exit", va="center", size=9)
    ax.set(xlim=(-0.3, end + 0.35), ylim=(-0.6, 1.3), aspect="equal")
    ax.set_axis_off()
    draw_keys(keys, mappings)
    keys.set_yticks(range(len(mappings)), [f"Mapping {i + 1}" for i in range(len(mappings))])
    keys.set_box_aspect(0.3)
    keys.set_title("Key", size=9)
    return figure


def distributions(runs: pd.DataFrame) -> Figure:
    """Both costs: histograms on the left, and means and medians on the right (Fig 4B)."""
    figure, axes = style.figure(2, 2, height=5, width_ratios=[3, 2])
    for (left, right), (cost, name) in zip(axes, COSTS.items(), strict=True):
        table = diabolical.costs(runs, cost)
        top = table.to_numpy().max()
        width = np.ceil(top / 40)
        for agent in table:
            look = style.look(str(agent))
            drawn = {"bins": np.arange(0.5, top + width, width), "color": look.color}
            left.hist(table[agent], alpha=0.25, **drawn)
            left.hist(table[agent], histtype="step", ls=look.linestyle, label=look.label, **drawn)
        left.set(xlabel=f"{name.capitalize()} in a run", ylabel="Runs")
        _bars(right, table)
        beside = np.arange(table.shape[1]) + 0.22
        right.plot(beside, table.median(), "D", color=style.INK, mfc="white", label="Median")
        right.set_ylabel(f"Mean {name}")
    for ax in axes[0]:
        ax.legend(frameon=False)
    return figure


def mistakes(results: Results) -> Figure:
    """How many wrong doors each agent takes in each room, and what one of them costs."""
    figure, (left, right) = style.figure(1, 2)
    wrong, back = diabolical.wrong_doors(results), diabolical.way_back(results)
    draw_curves(results, wrong, left, xlabel="Room", ylabel="Wrong doors in a run")
    draw_curves(results, back, right, xlabel="Room", ylabel="Key presses to get back")
    if legend := left.get_legend():
        legend.remove()
    return figure


def growth(sweep: Growth, xlabel: str) -> Figure:
    """Both costs (columns) with both laws (rows), each on axes that make it straight (4C, 4D)."""
    figure, axes = style.figure(2, 2, height=5.4, sharex=True)
    for row, law in zip(axes, LAWS, strict=True):
        for ax, (cost, name) in zip(row, COSTS.items(), strict=True):
            for agent, own in sweep.runs.groupby("agent", sort=False):
                look, fit = style.look(str(agent)), sweep.fits[cost, str(agent), law]
                ax.plot(fit.span, fit.mean(fit.span), color=look.color, linestyle=look.linestyle)
                _points(ax, own, cost, look)
            ax.set_title(f"{law.capitalize()} law", size=10)
            ax.set_ylabel(name.capitalize())
    for linear, logarithmic in axes.T:
        linear.set_ylim(0, None)
        logarithmic.set(yscale="log", xlabel=xlabel)
        logarithmic.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        logarithmic.yaxis.set_major_formatter(StrMethodFormatter("{x:.0f}"))
        logarithmic.yaxis.set_minor_formatter(NullFormatter())
    axes[0, 0].legend(frameon=False, loc="upper left")
    return figure


def other_rooms(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Mean costs (rows) in several sets of rooms (columns), given a table of runs for each."""
    figure, axes = style.figure(2, len(tables), height=4.4, sharey="row", sharex=True)
    for row, (cost, name) in zip(axes, COSTS.items(), strict=True):
        for ax, runs in zip(row, tables.values(), strict=True):
            _bars(ax, diabolical.costs(runs, cost))
            for label in ax.get_xticklabels():
                label.set(rotation=35, ha="right", rotation_mode="anchor")
        row[0].set_ylabel(f"Mean {name}")
    for ax, title in zip(axes[0], tables, strict=True):
        ax.set_title(title, size=10)
    return figure


def _draw_room(ax: Axes, task: Task, i: int) -> None:
    left, side = PITCH * i, 0.22
    ax.add_patch(Rectangle((left, 0), 1, 1, fc="white", ec=style.GREY))
    corners = dict(zip(task.labels, task.doors or (), strict=True))
    for label, cell in {"S": (0, 0), **corners}.items():
        x, y = np.divide(cell, np.subtract(task.size, 1)) * (1 - side) + (left, 0)
        onward = label == task.contexts[i].goal
        colour = START if label == "S" else ONWARD if onward else BACK
        ax.add_patch(Rectangle((x, y), side, side, fc=colour, ec=style.GREY))
        ax.text(x + side / 2, y + side / 2 - 0.01, label, ha="center", va="center", size=8)
        if onward:
            to = (left + PITCH, 0.9 if i + 1 == len(task.contexts) else side / 2)
            _arrow(ax, (x + side, y + side / 2), to, style.GREEN)
        elif label != "S":
            path = [x + side / 2] * 2, (1, 1.25) if y else (0, -0.25)
            ax.plot(*path, color=style.VERMILION, linewidth=1.2, linestyle=":")


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float], colour: str) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "linewidth": 1.2}
    ax.annotate("", end, start, arrowprops=look)


def _margin(sample: pd.Series) -> float:
    mean = stats.mean(sample)
    return mean.interval[1] - mean.value


def _bars(ax: Axes, table: pd.DataFrame) -> None:
    looks = [style.look(agent) for agent in table.columns]
    labels, colours = [look.label for look in looks], [look.color for look in looks]
    ax.bar(labels, table.mean(), yerr=table.apply(_margin), color=colours, alpha=0.7, capsize=3)
    ax.tick_params("x", labelsize=9)


def _points(ax: Axes, runs: pd.DataFrame, cost: str, look: style.Look) -> None:
    """Means with intervals. One that includes unfinished runs is hollow, and says how many."""
    points = runs.assign(stopped=~runs["finished"]).groupby("task")
    mean, stopped = points[cost].mean(), points["stopped"].sum()
    drawn: dict[str, Any] = {"color": look.color, "marker": look.marker, "ms": 5, "ls": ""}
    ax.errorbar(mean.index, mean, points[cost].agg(_margin), label=look.label, lw=1, **drawn)
    short = mean[stopped > 0]
    ax.plot(short.index, short, mfc="white", zorder=3, **drawn)
    for x, y, n in zip(short.index, short, stopped[stopped > 0], strict=True):
        ax.annotate(str(n), (x, y), (5, -8), textcoords="offset points", size=8, color=style.INK)

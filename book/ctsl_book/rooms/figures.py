"""The diabolical rooms: the panels of Fig 4, and where the cost arises."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from ctsl.engine.task import Task
from ctsl.plots import style
from ctsl.plots.results import draw_curves
from ctsl.plots.task import START, draw_keys
from ctsl.running.results import Results
from ctsl_book.rooms import diabolical
from ctsl_book.rooms.diabolical import COSTS, Growth
from ctsl_book.rooms.growth import LAWS
from ctsl_book.shared.panels import finish

ONWARD, BACK = "#A6E3CF", "#F6C9A8"
PITCH = 1.3  # from one room to the next, in room widths


def schematic(task: Task) -> Figure:
    """The rooms in a row, with where each door leads, above their mappings (Fig 4A)."""
    figure, (ax, keys) = style.figure(2, 1, height=3.2, height_ratios=[1.9, 1])
    mappings = list(dict.fromkeys(room.mapping for room in task.contexts))
    for i, room in enumerate(task.contexts):
        _draw_room(ax, task, i)
        name = f"Room {i + 1}\nmapping {mappings.index(room.mapping) + 1}"
        ax.text(PITCH * i + 0.5, 0.5, name, ha="center", va="center", size=9)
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
        width = np.ceil(runs[cost].max() / 40)  # whole, so that each bar covers as many values
        bins = np.arange(0.5, runs[cost].max() + width, width)
        sns.histplot(runs, x=cost, bins=bins, element="step", ax=left, **style.agent_colors(runs))
        left.set(xlabel=f"{name.capitalize()} in a run", ylabel="Runs")
        _bars(right, runs, "agent", cost)
        medians = runs.groupby("agent", sort=False)[cost].median()
        beside = np.arange(len(medians)) + 0.22
        right.plot(beside, medians, "D", color=style.INK, mfc="white", label="Median")
        right.legend()
    return finish(figure, "B")


def mistakes(results: Results) -> Figure:
    """How many wrong doors each agent takes in each room, and what one of them costs."""
    figure, (left, right) = style.figure(1, 2)
    wrong, back = diabolical.wrong_doors(results), diabolical.way_back(results)
    draw_curves(results, wrong, left, xlabel="Room", ylabel="Wrong doors in a run")
    draw_curves(results, back, right, xlabel="Room", ylabel="Key presses to get back")
    return finish(figure)


def growth(sweep: Growth, xlabel: str, letter: str = "") -> Figure:
    """Both costs (columns) with both laws (rows), each on axes that make it straight (4C, 4D)."""
    figure, axes = style.figure(2, 2, height=5.6, sharex=True)
    looks = style.agent_lines(sweep.runs) | {"err_style": "bars", "dashes": False, "linestyle": ""}
    for row, law in zip(axes, LAWS, strict=True):
        for ax, (cost, name) in zip(row, COSTS.items(), strict=True):
            sns.lineplot(sweep.runs, x="task", y=cost, ax=ax, **looks)
            for agent in sweep.runs["agent"].unique():
                look, fit = style.look(agent), sweep.fits[cost, agent, law]
                ax.plot(fit.span, fit.mean(fit.span), color=look.color, linestyle=look.linestyle)
            ring_unfinished(ax, sweep.runs, "task", cost)
            ax.set_title(f"{law.capitalize()} law", size=10)
            ax.locator_params("x", integer=True)
            ax.set(xlabel=xlabel, ylabel=name.capitalize())
    for linear, logarithmic in axes.T:
        linear.set_ylim(0, None)
        log_scale(logarithmic)
    return finish(figure, letter)


def ring_unfinished(ax: Axes, runs: pd.DataFrame, x: str, cost: str) -> None:
    """Ring each mean that includes runs which met the step limit."""
    points = runs.groupby(["agent", x]).agg({cost: "mean", "finished": "all"}).reset_index()
    if len(short := points[~points["finished"]]):
        ring: dict[str, Any] = {"s": 130, "facecolors": "none", "edgecolors": style.INK}
        ax.scatter(short[x], short[cost], label="Some runs were stopped", zorder=3, **ring)
        ax.legend()


def log_scale(ax: Axes) -> None:
    """Make the vertical scale logarithmic, with plain numbers on it."""
    ax.set_yscale("log")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:.0f}"))
    ax.yaxis.set_minor_formatter(NullFormatter())


def other_rooms(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Both mean costs in several sets of rooms, given a table of runs for each."""
    figure, axes = style.figure(2, width=4.8, height=4.8, sharex=True)
    runs = pd.concat([own.assign(task=name) for name, own in tables.items()], ignore_index=True)
    for ax, cost in zip(axes, COSTS, strict=True):
        _bars(ax, runs, "task", cost)
    return finish(figure)


def _draw_room(ax: Axes, task: Task, i: int) -> None:
    left, side = PITCH * i, 0.22
    ax.add_patch(Rectangle((left, 0), 1, 1, fc="white", ec=style.GREY))
    corners = dict(zip(task.labels, task.doors or (), strict=True))
    for label, cell in {"S": (0, 0), **corners}.items():
        x, y = np.divide(cell, np.subtract(task.size, 1)) * (1 - side) + (left, 0)
        onward = label == task.contexts[i].goal
        colour = START if label == "S" else ONWARD if onward else BACK
        ax.add_patch(Rectangle((x, y), side, side, fc=colour, ec=style.GREY))
        ax.text(x + side / 2, y + side / 2 - 0.01, label, ha="center", va="center", size=9)
        if onward:
            to = (left + PITCH, 0.9 if i + 1 == len(task.contexts) else side / 2)
            _arrow(ax, (x + side, y + side / 2), to, style.GREEN)
        elif label != "S":
            path = [x + side / 2] * 2, (1, 1.25) if y else (0, -0.25)
            ax.plot(*path, color=style.VERMILION, linewidth=1.2, linestyle=":")


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float], colour: str) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "linewidth": 1.2}
    ax.annotate("", end, start, arrowprops=look)


def _bars(ax: Axes, runs: pd.DataFrame, x: str, cost: str) -> None:
    looks = style.agent_colors(runs) | {"errorbar": style.interval, "saturation": 1}
    sns.barplot(runs, x=x, y=cost, ax=ax, **looks)
    ax.set(xlabel=None, ylabel=f"Mean {COSTS[cost]}")

"""The 2020 experiments: their designs, their results, and which models can be told apart."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ctsl.plots import style
from ctsl.plots.task import GOAL, KEY
from ctsl_book.experiment import experiments, people


def designs() -> Figure:
    """For each design, its training and test contexts in a table of goals by mappings."""
    figure, axes = style.figure(2, 2, width=4.2, height=4.8, height_ratios=[1, 2])
    for ax, (name, design) in zip(axes.flat, experiments.DESIGNS.items(), strict=True):
        old, new = design.training.split(), design.test.split()
        goals = sorted({word[0] for word in old})
        for y, goal in enumerate(goals):
            for x, mapping in enumerate(experiments.MAPPINGS):
                pair = goal + mapping
                trials = [word[2:] for word in old if word.startswith(pair)]
                tests = [f"T{i}" for i, word in enumerate(new, 1) if word.startswith(pair)]
                _tokens(ax, x, y - 0.21, trials, "circle,pad=0.15", KEY)
                _tokens(ax, x, y + 0.25, tests, "square,pad=0.15", GOAL)
        ax.hlines(np.arange(len(goals) + 1) - 0.5, -0.5, 1.5, "0.7", linewidth=0.8, clip_on=False)
        ax.vlines([-0.5, 0.5, 1.5], -0.5, len(goals) - 0.5, "0.7", linewidth=0.8, clip_on=False)
        ax.set_xticks([0, 1], experiments.MAPPINGS)
        ax.set_yticks(range(len(goals)), goals)
        ax.set(xlim=(-0.5, 1.5), ylim=(1.5 if name[0] == "1" else 3.5, -0.5), ylabel="Goal")
        ax.set_title(f"Experiment {name.replace(' ', ', ')}\nMapping", fontsize=10)
        ax.xaxis.tick_top()
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
    return figure


def _tokens(ax: Axes, x: float, y: float, texts: list[str], shape: str, colour: str) -> None:
    box = {"boxstyle": shape, "facecolor": colour, "edgecolor": style.GREY}
    for i, text in enumerate(texts):
        at = x + 0.44 * (i - (len(texts) - 1) / 2)
        ax.text(at, y, text, ha="center", va="center", size=9, bbox=box)


def label_contrasts(ax: Axes) -> None:
    """Name the axes and agents of a plot with a row for each contrast, and rule off the rows."""
    handles, agents = ax.get_legend_handles_labels()
    labels = [style.look(agent).label for agent in agents]
    ax.legend(handles, labels, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    ax.axvline(0, color=style.GREY, linewidth=0.8, zorder=0)
    for row in ax.get_yticks()[1:]:
        ax.axhline(row - 0.5, color="0.9", linewidth=0.8)
    ax.set(xlabel="Difference in the share of rewarded trials", ylabel="Experiment and contrast")


def contrasts(table: pd.DataFrame) -> Figure:
    """A panel for each contrast of :func:`~ctsl_book.experiment.outcomes.beside_authors`."""
    columns = table["contrast"].nunique() // 2
    figure, axes = style.figure(2, columns, height=4.0, sharex=True, sharey=True)
    theirs = Line2D([], [], color=style.INK, marker="|", markersize=13, linestyle="")
    ours = Line2D([], [], color=style.GREY, marker="o", markersize=5)
    for ax, (name, rows) in zip(axes.T.flat, table.groupby("contrast", sort=False), strict=True):
        ax.axvline(0, color="0.85", linewidth=1)
        for y, row in enumerate(rows.to_dict("records")):
            look = style.look(row["agent"])
            ax.plot([row["low"], row["high"]], [y, y], color=look.color)
            ax.plot(row["ours"], y, color=look.color, marker=look.marker, markersize=5)
        ax.plot(rows["authors"], range(len(rows)), "|", color=style.INK, markersize=13)
        ax.set_yticks(range(len(rows)), [style.look(agent).label for agent in rows["agent"]])
        ax.set_ylim(len(rows) - 0.5, -0.5)
        ax.set_title(f"Exp. {name}", fontsize=10)
    figure.supxlabel("Difference in the share of rewarded trials (simulated)", fontsize=10)
    labels = ["Ours, with its 95% interval", "The authors'"]
    figure.legend([ours, theirs], labels, loc="outside upper center", ncols=2, frameon=False)
    return figure


def beside_people(panels: Mapping[str, Mapping[str, pd.DataFrame]]) -> Figure:
    """Six panels of some agents' ``people.scores`` in Experiment 3, over the people's."""
    figure, axes = style.figure(2, 3, height=5.2, sharey=True)
    places = np.array([0, 1.3, 2.9, 3.9, 4.9, 5.9])
    bounds = people.FIRST_TRIALS
    for letter, ax, (title, agents) in zip("ABCDEF", axes.flat, panels.items(), strict=True):
        bars = ax.bar(places, people.THIRD, color="0.85", label="People")
        ax.vlines(places[2:] - 0.25, bounds["low"], bounds["high"], color=style.GREY, linewidth=1)
        ax.axhline(people.CHANCE[3], color=style.GREY, linewidth=0.8, linestyle=":")
        for shift, (agent, runs) in enumerate(agents.items()):
            look = style.look(agent)
            scores = runs[people.THIRD.index]
            low, high = np.clip([style.interval(scores[name]) for name in scores], 0, 1).T
            x = places + 0.3 * shift
            ax.vlines(x, low, high, color=look.color, linewidth=1.2)
            dots = {"color": look.color, "marker": look.marker, "markersize": 4.5, "linestyle": ""}
            ax.plot(x, scores.mean(), label=f"{look.label} (simulated)", clip_on=False, **dots)
        ax.set_xticks(places, ["Train", "Test", *people.FIRST], fontsize=9)
        ax.set_title(f"{letter}. {title}", fontsize=10, loc="left")
        ax.set_ylim(0, 1)
    for ax in axes[1]:
        ax.set_xlabel("(first trials)", x=0.67, fontsize=9)
    for ax in axes[:, 0]:
        ax.set_ylabel("Share of trials rewarded")
    handles = [bars, *axes[0, 0].lines[1:]]
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
    return figure


def confusion(wins: pd.DataFrame) -> Figure:
    """How many of each agent's participants (rows) each model (columns) explains best."""
    figure, ax = style.figure(width=4.9, height=2.6)
    named = wins.round(1).rename(index=str.capitalize, columns=str.capitalize)
    most = wins.sum(axis=1).max()
    sns.heatmap(named, cmap="Blues", vmin=0, vmax=most, annot=True, fmt="g", cbar=False, ax=ax)
    ax.set(xlabel="Model with the most evidence", ylabel="Simulated as")
    ax.tick_params(length=0, labelrotation=0, labelsize=9)
    return figure

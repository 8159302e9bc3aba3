"""The meta-agents: the panels of Fig 6, the prior's effect, and the regression of Eq 22."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ctsl.paper.studies import READINGS
from ctsl.plots import style
from ctsl.plots.results import total_steps
from ctsl.running.results import Results
from ctsl_book.meta import sensitivity
from ctsl_book.meta.arbitration import NAMES, SIMULATIONS, Outcomes
from ctsl_book.shared.panels import finish


def schematic() -> Figure:
    """How the two agents, the draw of an actor and the world are joined (Fig 6A)."""
    figure, ax = style.figure(height=2.7)
    boxes = {
        "independent": (1, 3, "Independent\nagent", style.BLUE),
        "joint": (1, 1, "Joint\nagent", style.VERMILION),
        "actor": (5, 2, "Draw the actor\nwith Pr(joint)", style.GREEN),
        "world": (9, 2, "Grid\nworld", style.GREY),
    }
    drawn = {}
    for name, (x, y, text, colour) in boxes.items():
        box = {"boxstyle": "round,pad=0.6", "fc": "white", "ec": colour, "lw": 2}
        drawn[name] = ax.text(x, y, text, ha="center", va="center", bbox=box)
    links = [("independent", "actor", 0), ("joint", "actor", 0), ("actor", "world", 0)]
    for start, end, bend in [*links, ("world", "independent", 0.25), ("world", "joint", -0.25)]:
        arrow = {"arrowstyle": "-|>", "color": style.INK, "connectionstyle": f"arc3,rad={bend}"}
        patches = {"patchA": drawn[start].get_bbox_patch(), "patchB": drawn[end].get_bbox_patch()}
        ax.annotate("", boxes[end][:2], boxes[start][:2], arrowprops=arrow | patches)
    notes = [(2.6, 2, "each offers a policy\nand predicts reward"), (7.2, 2.25, "key press")]
    notes += [(5.4, y, "move and reward") for y in (4.25, -0.25)]
    for across, up, note in notes:
        ax.text(across, up, note, ha="center", va="center", size=9)
    ax.set(xlim=(0, 10), ylim=(-0.5, 4.5))
    ax.set_axis_off()
    return figure


def race(races: Mapping[str, Results]) -> Figure:
    """Total steps, with a panel for each task: Figs 6B and 6C."""
    figure, axes = style.figure(1, len(races))
    for ax, (title, results) in zip(axes, races.items(), strict=True):
        _totals(ax, results)
        ax.set_title(title)
    return finish(figure, "BC")


def trust(races: Mapping[str, Results]) -> Figure:
    """Pr(joint) at the end of each trial, with a panel for each task: Figs 6D and 6E."""
    figure, axes = style.figure(1, len(races), sharey=True)
    for ax, (title, results) in zip(axes, races.items(), strict=True):
        _both_rules(ax, results)
        ax.set(title=title, ylabel="Pr(joint)")
    return finish(figure, "DE")


def performance(outcomes: Outcomes) -> Figure:
    """Total steps in each simulation (a row) under each reading (a column): Figs 6B and 6C."""
    figure, panels = _grid(height=5, sharey="row")
    for key, ax in panels.items():
        _totals(ax, outcomes[key], rotation=30, ha="right")
        ax.set_ylabel(f"{SIMULATIONS[key[0]]}\nTotal steps" if key[1] == READINGS[0] else "")
    return finish(figure, "B  C")


def weights(outcomes: Outcomes) -> Figure:
    """Pr(joint) at the end of each trial, laid out likewise: Figs 6D and 6E."""
    figure, panels = _grid(height=4.8, sharey=True)
    for (sim, reading), ax in panels.items():
        _both_rules(ax, outcomes[sim, reading])
        ax.set_ylabel(f"{SIMULATIONS[sim]}\nPr(joint)")
    return finish(figure, "D  E")


def priors(trials: pd.DataFrame) -> Figure:
    """What the prior does to Pr(joint), above, and to total steps, below."""
    figure, axes = style.figure(2, 2, height=5.6)
    trials = trials.sort_values("prior").assign(prior=lambda t: t["prior"].map("{:g}".format))
    looks: dict[str, Any] = {"hue": "prior", "palette": "viridis", "errorbar": style.interval}
    for (top, bottom), (sim, title) in zip(axes.T, SIMULATIONS.items(), strict=True):
        own = trials[trials["task"] == sim]
        _over_trials(top, own, **looks)
        steps = own.groupby(["prior", "run"], sort=False)["steps"].sum().reset_index()
        sns.pointplot(steps, x="prior", y="steps", markersize=4, ax=bottom, **looks)
        top.set(title=title, ylabel="Pr(joint)")
        bottom.set(xlabel="Prior Pr(joint)", ylabel="Mean total steps")
        bottom.tick_params("x", labelsize=9)
    return finish(figure, title="Prior Pr(joint)")


def tracking(races: Mapping[str, Results]) -> Figure:
    """Pr(joint) against Eq 22 as printed, with a panel for each task."""
    figure, axes = style.figure(1, len(races), sharey=True)
    for ax, (title, results) in zip(axes, races.items(), strict=True):
        _regression(ax, sensitivity.points(results), "printed", title)
    return finish(figure)


def information(outcomes: Outcomes) -> Figure:
    """Pr(joint) against Eq 22, computed both ways, under ``published``."""
    figure, axes = style.figure(2, 2, height=5.4, sharey=True)
    for row, (sim, name) in zip(axes, SIMULATIONS.items(), strict=True):
        points = sensitivity.points(outcomes[sim, "published"])
        for ax, (measure, title) in zip(row, sensitivity.MEASURES.items(), strict=True):
            _regression(ax, points, measure, title)
        row[0].set_ylabel(f"{name}\nPr(joint)")
    return finish(figure)


def _totals(ax: Axes, results: Results, *, rotation: int = 0, ha: Any = "center") -> None:
    total_steps(results, ax=ax)
    names = [NAMES.get(agent, agent.capitalize()) for agent in results.runs["agent"].unique()]
    ax.set_xticks(range(len(names)), names, rotation=rotation, ha=ha, size=9)


def _both_rules(ax: Axes, results: Results) -> None:
    trials = results.trials.dropna(subset="p_joint")
    _over_trials(ax, trials, markevery=4, **style.agent_lines(trials))
    for label in ax.legend().get_texts():
        label.set_text(NAMES[label.get_text()])


def _regression(ax: Axes, points: pd.DataFrame, measure: str, title: str) -> None:
    """The mean at each value of the information, sized by its share of the points, and the fit."""
    means = points.groupby(measure)["p_joint"].agg(["mean", "size"])
    area = 15 + 900 * means["size"].to_numpy() / len(points)
    look: dict[str, Any] = {"color": style.GREEN, "alpha": 0.6, "label": "Mean of the first visits"}
    sns.scatterplot(means, x=measure, y="mean", s=area, ax=ax, **look)
    bars: dict[str, Any] = {"err_style": "bars", "errorbar": style.interval, "linestyle": ""}
    sns.lineplot(points, x=measure, y="p_joint", color=style.GREEN, ax=ax, **bars)
    fit = sensitivity.regression(points[measure], points["p_joint"])
    x = np.linspace(means.index.min(), means.index.max())
    sns.lineplot(x=x, y=fit.predict(x), errorbar=None, color=style.INK, label="Fitted curve", ax=ax)
    ax.set(xlabel="Information (bits)", ylabel="Pr(joint)", ylim=(-0.06, 1.08), xmargin=0.1)
    ax.set_title(f"{title}: slope {fit.slope.value:z.1f}", size=10)


def _grid(**options: Any) -> tuple[Figure, dict[tuple[str, str], Axes]]:
    figure, axes = style.figure(len(SIMULATIONS), len(READINGS), **options)
    for ax, reading in zip(axes[0], READINGS, strict=True):
        ax.set_title(reading, size=10, family="monospace")
    keys = [(sim, reading) for sim in SIMULATIONS for reading in READINGS]
    return figure, dict(zip(keys, axes.flat, strict=True))


def _over_trials(ax: Axes, trials: pd.DataFrame, **looks: Any) -> None:
    sns.lineplot(trials, x=trials["trial"] + 1, y="p_joint", ax=ax, **looks)
    ax.axhline(0.5, color="0.8", linewidth=0.8, zorder=0)
    ax.set(ylim=(-0.04, 1.04), xlabel="Trial")
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))

"""The meta-agents: the panels of Fig 6, the prior's effect, and the regression of Eq 22."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import special

from ctsl.paper.studies import READINGS
from ctsl.plots import style
from ctsl.plots.results import total_steps
from ctsl_book.meta import arbitration, sensitivity
from ctsl_book.meta.arbitration import RULES, SIMULATIONS, Outcomes

SHORT = ["Ind.", "Joint", "Bayes", "RL"]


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


def performance(outcomes: Outcomes) -> Figure:
    """Total steps in each simulation (a row) under each reading (a column): Figs 6B and 6C."""
    figure, panels = _grid(height=5, sharey="row")
    for key, ax in panels.items():
        total_steps(outcomes[key], ax=ax)
        ax.set_xticks(range(len(SHORT)), SHORT, rotation=0, ha="center", size=9)
        ax.set_ylabel(f"{SIMULATIONS[key[0]]}\nTotal steps" if key[1] == READINGS[0] else "")
    return figure


def weights(outcomes: Outcomes) -> Figure:
    """Pr(joint) at the end of each trial, laid out likewise: Figs 6D and 6E."""
    figure, panels = _grid(height=4.6, sharey=True)
    for (sim, reading), ax in panels.items():
        for rule, label in zip(RULES, ("Bayesian", "RL"), strict=True):
            p = arbitration.p_joint(outcomes[sim, reading], rule)
            _curve(ax, p, style.look(rule)._replace(label=label))
        _probability_axes(ax)
        ax.set_ylabel(f"{SIMULATIONS[sim]}\nPr(joint)" if reading == READINGS[0] else "")
    ax.legend(frameon=False, loc="lower right")
    return figure


def priors(trials: pd.DataFrame) -> Figure:
    """What the prior does to Pr(joint), above, and to total steps, below."""
    figure, axes = style.figure(2, 2, height=5.2)
    for (top, bottom), (sim, title) in zip(axes.T, SIMULATIONS.items(), strict=True):
        own = trials[trials["task"] == sim]
        steps = own.pivot_table("steps", "run", "prior", "sum")
        for i, prior in enumerate(steps.columns):
            colour = colormaps["viridis"](0.85 * i / (steps.shape[1] - 1))
            rows = own[own["prior"] == prior]
            p = rows.pivot_table("p_joint", "run", rows["trial"] + 1)
            _curve(top, p, style.Look(f"{prior:g}", colour))  # type: ignore[arg-type]
            bottom.errorbar(i, steps[prior].mean(), _margin(steps)[prior], marker="o", color=colour)
        _probability_axes(top)
        top.set(title=title, ylabel="Pr(joint)")
        bottom.set_xticks(range(steps.shape[1]), [f"{p:g}" for p in steps.columns], size=8)
        bottom.set(xlabel="Prior Pr(joint)", ylabel="Mean total steps")
    figure.legend(
        *top.get_legend_handles_labels(), title="Prior", loc="outside right upper", frameon=False
    )
    return figure


def information(outcomes: Outcomes) -> Figure:
    """Pr(joint) against Eq 22, computed both ways, with the fitted curves, under ``published``."""
    figure, axes = style.figure(2, 2, height=4.8, sharey=True)
    for row, (sim, name) in zip(axes, SIMULATIONS.items(), strict=True):
        points = sensitivity.points(outcomes[sim, "published"])
        for ax, (measure, title) in zip(row, sensitivity.MEASURES.items(), strict=True):
            bits, p = points[measure], points["p_joint"]
            fit, x = sensitivity.regression(bits, p), np.linspace(bits.min(), bits.max())
            ax.plot(bits, p, ".", color=style.GREY, alpha=0.15)
            ax.plot(p.groupby(bits).mean(), "D", color=style.INK, mfc="white", markersize=5)
            ax.plot(x, fit.predict(x), color=style.GREEN, linewidth=2)
            ax.set_title(f"{title}: slope {fit.slope.value:z.1f}", size=10)
            ax.set_xlabel("Information (bits)")
        row[0].set_ylabel(f"{name}\nPr(joint)")
    return figure


def _grid(**options: Any) -> tuple[Figure, dict[tuple[str, str], Axes]]:
    figure, axes = style.figure(len(SIMULATIONS), len(READINGS), **options)
    for ax, reading in zip(axes[0], READINGS, strict=True):
        ax.set_title(reading, size=10, family="monospace")
    keys = [(sim, reading) for sim in SIMULATIONS for reading in READINGS]
    return figure, dict(zip(keys, axes.flat, strict=True))


def _margin(runs: pd.DataFrame) -> pd.Series:
    return runs.sem() * special.stdtrit(len(runs) - 1, 0.975)


def _curve(ax: Axes, runs: pd.DataFrame, look: style.Look) -> None:
    mean, margin = runs.mean(), _margin(runs)
    band = (mean - margin, mean + margin)
    style.line(ax, mean.index, mean, band, agent=look, markevery=max(1, len(mean) // 5))


def _probability_axes(ax: Axes) -> None:
    ax.axhline(0.5, color="0.8", linewidth=0.8, zorder=0)
    ax.set(ylim=(-0.04, 1.04), xlabel="Trial")
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))

"""Figures for the chapter on where each strategy wins. Each takes a ``landscape.survey``."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from ctsl.analysis.stats import Estimate
from ctsl.plots import style
from ctsl_book.map.landscape import values

# Tints of the agents' colours, pale enough to write on.
SIDES = LinearSegmentedColormap.from_list("sides", ["#5FA8D3", "white", "#EC9A5A"])
REGRET = LinearSegmentedColormap.from_list("regret", ["white", "#CF8DB2"])
BITS = "Mutual information (bits)"


def advantage(found: pd.DataFrame) -> Figure:
    """Joint's advantage in the grid world, beside the advantage that its loss in bits predicts."""
    figure, axes = style.figure(1, 2, height=_height(found), sharey=True)
    panels = {
        "Simulated: steps saved by joint": (
            values(found["advantage"]),
            found["advantage"].map(lambda lead: f"{lead.value:+z.1f}\n± {_margin(lead):.1f}"),
        ),
        "Predicted: bits saved by joint": (
            found["predicted"],
            found["predicted"].map("{:+z.2f}".format),
        ),
    }
    for ax, (title, (numbers, labels)) in zip(axes, panels.items(), strict=True):
        reach = max(numbers.abs().max(), 0.01)
        _tiles(ax, numbers, labels, cmap=SIDES, vmin=-reach, vmax=reach)
        ax.set_title(title, fontsize=11)
        ax.set_xlabel(BITS)
    axes[0].set_ylabel("Contexts")
    return figure


def against_prediction(found: pd.DataFrame) -> Figure:
    """Steps saved against bits saved, with a line for each number of contexts."""
    figure, ax = style.figure(height=3.8)
    colours = [style.INK, style.GREEN, style.PURPLE, style.ORANGE, style.SKY]
    looks = cycle(zip(colours, "osD^v", strict=True))
    for (contexts, row), (colour, marker) in zip(found.groupby("contexts"), looks, strict=False):
        lead, look = row["advantage"], {"color": colour, "marker": marker, "linewidth": 1}
        label = f"{contexts} contexts"
        ax.errorbar(row["predicted"], values(lead), lead.map(_margin), label=label, **look)
    for line in (ax.axhline, ax.axvline):
        line(0, color=style.GREY, linewidth=0.8, zorder=1)
    ax.set(xlabel="Predicted: bits saved per context", ylabel="Simulated: steps saved per context")
    ax.legend(frameon=False, loc="lower right")
    return figure


def regret(found: pd.DataFrame) -> Figure:
    """Each agent's regret over the map, on one scale."""
    agents = [agent for agent in style.AGENTS if agent in found]
    figure, axes = style.figure(1, len(agents), height=_height(found), sharey=True)
    most = max(0.1, *(values(found[agent]).max() for agent in agents))
    for ax, agent in zip(axes, agents, strict=True):
        labels = found[agent].map(lambda e: f"{e.value:z.1f}\n± {_margin(e):.1f}" if e.se else "0")
        _tiles(ax, values(found[agent]), labels, cmap=REGRET, vmin=0, vmax=most)
        ax.set_title(style.look(agent).label, fontsize=11)
    axes[0].set_ylabel("Contexts")
    figure.supxlabel(BITS, fontsize=10)
    return figure


def _tiles(ax: Axes, numbers: pd.Series, labels: pd.Series, **colours: Any) -> None:
    """A labelled tile for each task. Where there is none, the hatched ground shows."""
    grid, texts = numbers.unstack("bits"), labels.unstack("bits").to_numpy()
    edges = (np.arange(n + 1) - 0.5 for n in grid.shape[::-1])
    ax.patch.set(hatch="///", edgecolor="0.85")
    ax.pcolormesh(*edges, grid, edgecolors="face", **colours)
    for y, x in np.argwhere(grid.notna()):
        ax.text(x, y, texts[y, x], ha="center", va="center", size=9, color=style.INK)
    ax.set_xticks(range(grid.shape[1]), [f"{bits:.2g}" for bits in grid.columns])
    ax.set_yticks(range(len(grid)), map(str, grid.index))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(True)


def _height(found: pd.DataFrame) -> float:
    return 1 + 0.55 * len(found.index.unique("contexts"))


def _margin(estimate: Estimate) -> float:
    return estimate.interval[1] - estimate.value

"""Figures for the chapter on one learner for every world."""

from collections.abc import Mapping

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ctsl.engine.arrays import Floats
from ctsl.plots import style
from ctsl_book.map.figures import REGRET

OURS = style.Look("", style.ORANGE, "P")
LOOKS = style.looks_for(["independent", "joint", "meta", "oracle"])


def seats(tables: Mapping[str, Floats], true: tuple[int, int]) -> Figure:
    """Each prior's chances for a newcomer after two goals and two mappings, and its true seat."""
    figure, axes = style.figure(1, len(tables), height=2.6, sharey=True)
    for ax, (name, weights) in zip(axes, tables.items(), strict=True):
        chances = pd.DataFrame(weights / weights.sum(), ["A", "B", "new"], ["1", "2", "new"])
        looks = {"cmap": REGRET, "vmin": 0, "vmax": 0.3, "annot_kws": {"color": style.INK}}
        sns.heatmap(chances, annot=True, fmt=".3f", cbar=False, linewidths=1, ax=ax, **looks)
        ax.add_patch(Rectangle(true[::-1], 1, 1, fill=False, edgecolor=style.INK, linewidth=2))
        ax.set(title=name.capitalize(), xlabel="Mapping")
        ax.tick_params(length=0, labelrotation=0)
    axes[0].set_ylabel("Goal")
    return figure


def regrets(found: pd.DataFrame) -> Figure:
    """Estimates in percent, with a row for each agent and a column for each task."""
    figure, axes = style.figure(1, found.shape[1], sharex=True, sharey=True)
    for ax, task in zip(axes, found, strict=True):
        for y, (agent, regret) in enumerate(found[task].items()):
            look = LOOKS.get(str(agent), OURS)
            ax.plot(regret.interval, [y, y], color=look.color)
            ax.plot(regret.value, y, look.marker, color=look.color)
            at = regret.interval[1], y
            ax.annotate(f"{regret.value:z.0f}", at, (6, 0), textcoords="offset points", va="center")
        ax.axvline(0, color="0.8", linewidth=0.8, zorder=0)
        ax.set(title=task, xlabel="Regret (% of steps)", xmargin=0.2)
    axes[0].set_yticks(range(len(found)), [style.look(a).label.capitalize() for a in found.index])
    axes[0].invert_yaxis()
    return figure

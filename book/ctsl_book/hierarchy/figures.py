"""Figures for the chapter on whether one learner can win everywhere."""

from collections.abc import Mapping

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ctsl.engine.arrays import Floats
from ctsl.plots import style
from ctsl_book.shared import sweep_figures

SHADES = sns.blend_palette(["white", "#CF8DB2"], as_cmap=True)


def seats(tables: Mapping[str, Floats], true: tuple[int, int]) -> Figure:
    """Each prior's chances for a newcomer after two goals and two mappings, and its true seat."""
    figure, axes = style.figure(1, len(tables), height=2.4, width=5, sharey=True)
    for ax, (name, weights) in zip(axes, tables.items(), strict=True):
        chances = pd.DataFrame(weights / weights.sum(), ["A", "B", "new"], ["1", "2", "new"])
        looks = {"cmap": SHADES, "vmin": 0, "vmax": 0.3, "annot_kws": {"color": style.INK}}
        sns.heatmap(chances, annot=True, fmt=".3f", cbar=False, linewidths=1, ax=ax, **looks)
        ax.add_patch(Rectangle(true[::-1], 1, 1, fill=False, edgecolor=style.INK, linewidth=2))
        ax.set(title=name.capitalize(), xlabel="Mapping")
        ax.tick_params(length=0, labelrotation=0)
    axes[0].set_ylabel("Goal")
    return figure


def regrets(found: pd.DataFrame, *leagues: str) -> Figure:
    """`tournament.regrets`, with a panel for each of these leagues."""
    named = found.rename(columns={"hierarchical": "Hierarchical"})
    panels = {league: pd.Series(named.xs(league).stack()) for league in leagues}
    return sweep_figures.forest(panels, xlabel="Regret (% of steps)")
